//! One compilation from end to end: its thread, its steps and its diagnostics.

use crate::frontend::{Files, FrontEnd};
use crate::{
    DebugLevel, Diagnostic, Error, ErrorKind, Note, Options, Reflection, Severity, Source, Warnings,
};
use inkwell::context::Context;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;
use vulcl_passes::{Report, SourceLocation};

/// Clang recurses as deep as the source nests. Only the pages that it touches cost anything.
pub const STACK_SIZE: usize = 512 << 20;

/// A compiled program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The SPIR-V module.
    pub words: Vec<u32>,
    /// What a host needs to know to run it.
    pub reflection: Reflection,
    /// What the compiler had to say.
    pub warnings: Vec<Diagnostic>,
    /// The files that were read, for a build system to watch.
    pub dependencies: Vec<PathBuf>,
}

impl Output {
    /// The module as a `.spv` file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        crate::encode::bytes(&self.words)
    }
}

/// Compiles and links `sources` into one module.
pub fn compile(sources: &[Source], options: &Options) -> Result<Output, Error> {
    build(sources, options, None, &mut Process::default())?.into_output()
}

pub enum Artifact {
    Spirv(Vec<u32>, Box<Reflection>),
    Llvm(Vec<u8>),
    /// `-verify` writes nothing.
    Nothing,
}

pub struct Product {
    pub artifact: Artifact,
    pub warnings: Vec<Diagnostic>,
    pub dependencies: Vec<PathBuf>,
}

impl Product {
    pub fn into_output(self) -> Result<Output, Error> {
        let Artifact::Spirv(words, reflection) = self.artifact else {
            return Err(Error::new(ErrorKind::Usage, "-verify gives no module"));
        };
        Ok(Output {
            words,
            reflection: *reflection,
            warnings: self.warnings,
            dependencies: self.dependencies,
        })
    }
}

/// What an executable that exists for one compilation adds to it, and learns whether or not it fails.
#[derive(Default)]
pub struct Process {
    /// Called on the compiler's thread as it turns to the front end, to reading IR, and to lowering.
    pub on_step: Option<fn(&'static str)>,
    /// Leave LLVM's memory to the operating system.
    pub skip_teardown: bool,
    pub dumps: String,
    pub timings: Vec<(&'static str, Duration)>,
}

/// Compiles to SPIR-V, or with `llvm_text` stops at the linked IR, as text or as bitcode.
pub fn build(
    sources: &[Source],
    options: &Options,
    llvm_text: Option<bool>,
    process: &mut Process,
) -> Result<Product, Error> {
    options.check()?;
    let job =
        Job { sources, options, llvm_text, on_step: process.on_step, skip_teardown: process.skip_teardown };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("vulcl".into()).stack_size(STACK_SIZE);
        let running = thread.spawn_scoped(scope, || job.run(process));
        let running = running.map_err(|why| {
            Error::new(ErrorKind::Limit, format!("cannot start the compiler's thread: {why}"))
        })?;
        running.join().unwrap_or_else(|panic| Err(panicked("diagnostics", &*panic).into()))
    })
}

fn panicked(step: &str, panic: &(dyn std::any::Any + Send)) -> Diagnostic {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    Diagnostic::bug(step, text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
}

struct Job<'a> {
    sources: &'a [Source],
    options: &'a Options,
    llvm_text: Option<bool>,
    on_step: Option<fn(&'static str)>,
    skip_teardown: bool,
}

/// One pass over the inputs.
struct Attempt {
    artifact: Option<Artifact>,
    /// What came up before lowering.
    early: Vec<Diagnostic>,
    late: Vec<Diagnostic>,
    files: Files,
    report: Report,
}

impl Job<'_> {
    fn run(&self, process: &mut Process) -> Result<Product, Error> {
        // The bounds check reports source lines.
        let least = if self.options.check_bounds { DebugLevel::Lines } else { DebugLevel::None };
        let debug = self.options.debug.max(least);
        let Attempt { artifact, mut early, mut late, files, report } = self.attempt(debug);
        (process.dumps, process.timings) = (report.dumps, report.timings);

        // Line tables slow every compilation down, so only one that has something to say pays for them.
        let unplaced = late.iter().any(|said| said.location.is_none() && said.kind != ErrorKind::Bug);
        if unplaced && debug == DebugLevel::None && self.sources.iter().any(|source| !source.is_ir) {
            let again = self.attempt(DebugLevel::Lines);
            let agrees = again.artifact.is_some() == artifact.is_some() && !again.late.is_empty();
            if agrees && again.late.iter().all(|said| said.kind != ErrorKind::Bug) {
                late = again.late;
            }
        }
        early.append(&mut late);
        let inputs = self.sources.iter().filter(|source| source.on_disk).map(|source| source.name.clone());
        match artifact {
            Some(artifact) if early.iter().all(|said| said.severity == Severity::Warning) => Ok(Product {
                artifact,
                warnings: early,
                dependencies: inputs.chain(files.dependencies()).collect(),
            }),
            _ => Err(Error { diagnostics: early }),
        }
    }

    fn attempt(&self, debug: DebugLevel) -> Attempt {
        let files = Files::new(&self.options.headers);
        let mut attempt =
            Attempt { artifact: None, early: Vec::new(), late: Vec::new(), files, report: Report::default() };
        let context = ManuallyDrop::new(Context::create());
        match catch_unwind(AssertUnwindSafe(|| self.steps(&context, debug, &mut attempt))) {
            Ok(Ok(artifact)) => attempt.artifact = artifact,
            Ok(Err(error)) => attempt.early.extend(error.diagnostics),
            Err(panic) => attempt.late.push(panicked(attempt.report.current, &*panic)),
        }
        if !self.skip_teardown || !attempt.late.is_empty() {
            drop(ManuallyDrop::into_inner(context));
        }
        attempt
    }

    fn step<T>(&self, report: &mut Report, name: &'static str, step: impl FnOnce() -> T) -> T {
        self.on_step.inspect(|tell| tell(name));
        report.time(name, step)
    }

    /// `None` means that lowering failed, and `attempt.late` says why.
    fn steps(
        &self,
        context: &Context,
        debug: DebugLevel,
        attempt: &mut Attempt,
    ) -> Result<Option<Artifact>, Error> {
        let Attempt { early, late, files, report, .. } = attempt;
        let &Self { sources, options, .. } = self;
        let mut front =
            FrontEnd { options, files, warnings: early, debug, is_output: self.llvm_text.is_some() };
        let mut modules = Vec::new();
        for source in sources {
            modules.extend(match source.is_ir {
                true => Some(self.step(report, "read-ir", || front.read_ir(context, source))?),
                false => self.step(report, "clang", || front.compile(context, source, sources.len() == 1))?,
            });
        }
        if options.verify_comments {
            return Ok(Some(Artifact::Nothing));
        }
        // The context frees the modules that are left in it.
        let module = ManuallyDrop::new(self.step(report, "link", || front.link(modules, sources))?);
        if let Some(text) = self.llvm_text {
            return Ok(Some(Artifact::Llvm(crate::llvm::module::serialise(&module, text))));
        }

        let mut config = options.config();
        if options.debug == DebugLevel::Full {
            config.sources = files.sources();
        }
        self.on_step.inspect(|tell| tell("lower"));
        let lowered = crate::lower::run(&module, &config, report);
        if options.warnings != Warnings::Ignore {
            let severity =
                if options.warnings == Warnings::Deny { Severity::Error } else { Severity::Warning };
            late.extend(
                report.warnings.iter().map(|warning| Diagnostic { severity, ..explain(warning, files, "") }),
            );
        }
        match lowered {
            Ok(produced) => {
                let mut words = produced.words;
                if options.strip_reflection {
                    words = vulcl_reflection::strip(&words)
                        .map_err(|why| Diagnostic::bug("strip", &why.to_string()))?;
                }
                Ok(Some(Artifact::Spirv(words, Box::new(produced.reflection))))
            }
            Err(errors) => {
                late.extend(errors.iter().map(|error| explain(error, files, report.current)));
                Ok(None)
            }
        }
    }
}

/// A pass's error, with its source lines, and its call chain as notes from the inside out.
fn explain(error: &vulcl_passes::Error, files: &Files, last_step: &str) -> Diagnostic {
    let locate =
        |place: &Option<SourceLocation>| place.as_ref().map(|at| files.locate(&at.file, at.line, at.column));
    let plain = |kind| Diagnostic { help: error.help.clone(), ..Diagnostic::error(kind, &error.message) };
    let mut diagnostic = match error.kind {
        vulcl_passes::ErrorKind::Program => plain(ErrorKind::Program),
        vulcl_passes::ErrorKind::Unsupported => plain(ErrorKind::Unsupported),
        vulcl_passes::ErrorKind::Limit => plain(ErrorKind::Limit),
        vulcl_passes::ErrorKind::Bug => Diagnostic::bug(error.pass.unwrap_or(last_step), &error.message),
    };
    diagnostic.location = locate(&error.location);
    let calls = error.call_chain.iter().enumerate().rev().map(|(depth, call)| Note {
        message: format!("reached from {}'{}'", if depth == 0 { "kernel " } else { "" }, call.function),
        location: locate(&call.location),
    });
    diagnostic.notes = calls.collect();
    diagnostic
}
