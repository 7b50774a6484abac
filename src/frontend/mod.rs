//! Turns the inputs into one linked LLVM module.

mod advice;
mod environment;
mod files;
mod kernels;
pub(crate) mod optional;
mod reach;
mod source;

pub(crate) use files::Files;
pub(crate) use reach::Reach;
pub use source::Source;
pub(crate) use source::{decode_text, read_file, read_limited};

use crate::llvm::{clang, module};
use crate::{Arch, DebugLevel, Diagnostic, Error, ErrorKind, Options};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{TargetData, TargetTriple};
use std::path::Path;
use vulcl_reflection::Kernel;

/// Code takes Clang far longer than as many tokens of a table, so names have a limit of their own.
const LIMITS: clang::Limits = clang::Limits {
    tokens: 12_000_000,
    names: 1_000_000,
    expansions: 4_000_000,
    inner_tokens: 8_000_000,
    made_token_size: 100_000,
    includes: 100_000,
    instantiations: 100_000,
    instantiated_bytes: 80_000_000,
};

/// What Clang gives `spir64`; `spir` adds 32-bit pointers.
const DATA_LAYOUT: &str =
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

pub(crate) struct FrontEnd<'a> {
    pub options: &'a Options,
    pub files: &'a mut Files,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub debug: DebugLevel,
    /// The module is the output, so it needs its names, and the functions that no kernel calls.
    pub is_output: bool,
}

impl FrontEnd<'_> {
    /// `None` only says that the comments that `-verify` checks were right.
    pub fn compile<'c>(
        &mut self,
        context: &'c Context,
        source: &Source,
        alone: bool,
    ) -> Result<Option<Module<'c>>, Error> {
        let options = self.options;
        // Clang would take a leading dash for an option.
        let dashed = source.name.as_os_str().as_encoded_bytes().starts_with(b"-");
        let name = if dashed { Path::new(".").join(&source.name) } else { source.name.clone() };
        self.files.add(&name, source.text()?);

        let keep_names = self.is_output || self.debug != DebugLevel::None || !options.print_after.is_empty();
        let mut arguments = environment::arguments(options, self.debug, keep_names);
        arguments.extend([
            "-main-file-name".into(),
            name.file_name().unwrap_or_default().into(),
            name.into(),
        ]);
        let mut outcome = clang::compile(context, self.files, &arguments, LIMITS, alone && !self.is_output);
        if !outcome.clean {
            outcome.diagnostics.iter_mut().for_each(|said| advice::add(said, options));
            let cause = self.files.failure.take().map(|error| error.diagnostics).unwrap_or_default();
            return Err(Error { diagnostics: cause.into_iter().chain(outcome.diagnostics).collect() });
        }
        self.warnings.extend(outcome.diagnostics);
        outcome.kernels.iter().for_each(|kernel| kernels::annotate(context, kernel));
        Ok(outcome.module.filter(|_| !options.verify_comments))
    }

    pub fn read_ir<'c>(&mut self, context: &'c Context, source: &Source) -> Result<Module<'c>, Error> {
        let is_bitcode = source::is_bitcode(&source.bytes);
        let bytes = if is_bitcode { source.bytes.clone() } else { source.text()? };
        let module = module::parse(context, &bytes).map_err(|why| {
            let why = why.lines().next().unwrap_or_default().trim_start_matches(':');
            let (place, why) = why.split_once(" error: ").unwrap_or(("", why));
            let mut numbers = place.split(':').map(str::parse::<u32>);
            if let (Some(Ok(line)), Some(Ok(column))) = (numbers.next(), numbers.next()) {
                self.files.add(&source.name, bytes.clone());
                let mut error = Diagnostic::error(ErrorKind::Program, why);
                error.location = Some(self.files.locate(&source.name.to_string_lossy(), line, column));
                return error;
            }
            source.error(&format!("is damaged bitcode, or is from an LLVM newer than 22: {why}"))
        })?;
        module::verify(&module).map_err(|why| source.error(&format!("is not valid LLVM IR: {why}")))?;

        let triple = module.get_triple().as_str().to_string_lossy().into_owned();
        let arch = match triple.split('-').next().unwrap_or_default() {
            "" => self.options.language.arch,
            "spir" | "spirv32" => Arch::Spir,
            "spir64" | "spirv64" => Arch::Spir64,
            _ => {
                let error = source.error(&format!("was compiled for '{triple}', not for spir or spir64"));
                return Err(error.with_help("give Clang '-target spir' or '-target spir64'").into());
            }
        };
        module.set_triple(&TargetTriple::create(arch.triple()));
        let pointers = if arch == Arch::Spir { "p:32:32-" } else { "" };
        module.set_data_layout(&TargetData::create(&format!("e-{pointers}{DATA_LAYOUT}")).get_data_layout());
        Ok(module)
    }

    /// Links the modules of `sources`, and keeps the kernels that the options choose.
    pub fn link<'c>(&self, modules: Vec<Module<'c>>, sources: &[Source]) -> Result<Module<'c>, Error> {
        let mut modules = modules.into_iter();
        let linked = modules.next().ok_or_else(|| Error::new(ErrorKind::Usage, "there is no input"))?;
        for (next, source) in modules.zip(&sources[1..]) {
            let failed = |why: &str| {
                Error::new(ErrorKind::Link, format!("cannot link '{}': {why}", source.name.display()))
            };
            if next.get_triple() != linked.get_triple() {
                return Err(failed("its pointers have another width than those of the inputs before it"));
            }
            module::link(&linked, next).map_err(|why| failed(&why))?;
        }
        if self.options.abi.physical_storage_buffers
            && linked.get_triple() == TargetTriple::create(Arch::Spir.triple())
        {
            return Err(Error::new(ErrorKind::Conflict, "-physical-storage-buffers needs input for spir64"));
        }
        self.choose_kernels(&linked)?;
        Ok(linked)
    }

    fn choose_kernels(&self, module: &Module<'_>) -> Result<(), Error> {
        let wanted = &self.options.kernels;
        if wanted.is_empty() {
            return Ok(());
        }
        let kernels = module::kernels(module);
        let names = || kernels.iter().map(|kernel| kernel.0.as_str());
        let missing = wanted.iter().filter(|name| !names().any(|known| known == *name)).map(|name| {
            let error = Diagnostic::error(ErrorKind::Usage, format!("there is no kernel named '{name}'"));
            let all = names().take(20).collect::<Vec<_>>().join(", ");
            error.with_help(format!("the kernels are: {all}")).suggest(name, "", names())
        });
        let diagnostics: Vec<_> = missing.collect();
        if !diagnostics.is_empty() {
            return Err(Error { diagnostics });
        }
        kernels
            .iter()
            .filter(|kernel| !wanted.contains(&kernel.0) && !kernel.0.starts_with(Kernel::INITIALIZER))
            .for_each(|kernel| module::demote(kernel.1));
        Ok(())
    }
}
