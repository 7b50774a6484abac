//! One compilation from end to end: its thread, its steps and its diagnostics.

use crate::diagnostics::{call_notes, explain};
use crate::frontend::optional::{self, Optional};
use crate::frontend::{Files, FrontEnd, Reach};
use crate::{DebugLevel, Diagnostic, Error, ErrorKind, Options, Reflection, Severity, Source, Warnings};
use inkwell::context::Context;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;
use vulcl_passes::{ErrorKind as Fault, Report};

/// Clang recurses as deep as the source nests. Only the pages that it touches cost anything.
pub const STACK_SIZE: usize = 512 << 20;

/// A program with more LLVM instructions is not lowered twice just to place a warning or a limit.
const LARGE_PROGRAM: usize = 50_000;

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
        running
            .join()
            .unwrap_or_else(|panic| Err(Diagnostic::bug("diagnostics", panic_message(&*panic)).into()))
    })
}

fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

struct Job<'a> {
    sources: &'a [Source],
    options: &'a Options,
    llvm_text: Option<bool>,
    on_step: Option<fn(&'static str)>,
    skip_teardown: bool,
}

/// Line tables slow a compilation down, so only one that has something to say is repeated with them.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Compile,
    /// Also find source lines and call chains.
    Explain,
    /// The same, but stop before lowering a large program.
    ExplainCheaply,
}

/// One pass over the inputs.
struct Attempt {
    artifact: Option<Artifact>,
    /// What came up before lowering.
    early: Vec<Diagnostic>,
    late: Vec<(Severity, vulcl_passes::Error)>,
    files: Files,
    /// Known only to an attempt that explains.
    reach: Option<Reach>,
    report: Report,
}

impl Attempt {
    fn has_bug(&self) -> bool {
        self.late.iter().any(|(_, error)| error.kind == Fault::Bug)
    }
}

impl Job<'_> {
    fn run(&self, process: &mut Process) -> Result<Product, Error> {
        let mut attempt = self.attempt(self.options, Purpose::Compile);
        let Options { target, clspv, verify_comments, .. } = self.options;
        let refused = optional::refused(&attempt.early, target);
        if !refused.is_empty() && !clspv && !verify_comments && self.llvm_text.is_none() {
            attempt = self.forgive_unreached(attempt, refused);
        } else if !attempt.late.is_empty() && !attempt.has_bug() {
            self.find_places(&mut attempt);
        }
        let Attempt { artifact, mut early, late, files, reach, report } = attempt;
        (process.dumps, process.timings) = (report.dumps, report.timings);
        let reach = reach.unwrap_or_default();
        early.extend(late.iter().map(|&(severity, ref error)| Diagnostic {
            severity,
            ..explain(error, &files, &reach, report.current)
        }));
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

    fn find_places(&self, attempt: &mut Attempt) {
        let needs_line = |(severity, error): &(Severity, vulcl_passes::Error)| {
            *severity == Severity::Error && error.location.is_none() && error.kind != Fault::Limit
        };
        let purpose =
            if attempt.late.iter().any(needs_line) { Purpose::Explain } else { Purpose::ExplainCheaply };
        let again = self.attempt(self.options, purpose);
        if again.artifact.is_some() == attempt.artifact.is_some()
            && !again.late.is_empty()
            && !again.has_bug()
        {
            attempt.late = again.late;
        }
        attempt.reach = again.reach;
    }

    /// Clang refuses what the target lacks wherever it stands, but it is an error only where a kernel reaches it.
    fn forgive_unreached(&self, mut strict: Attempt, mut refused: Vec<&Optional>) -> Attempt {
        let mut again = self.attempt(&optional::granted(self.options, &refused), Purpose::Explain);
        let Some(reach) = &again.reach else { return strict };
        refused.retain(|feature| feature.stands(reach, &again.files));
        if refused.is_empty() {
            return again;
        }
        let stands = |message: &str| refused.iter().any(|feature| feature.is_in(message));
        let reached = |said: &Diagnostic| {
            let at = said
                .location
                .as_ref()
                .filter(|_| said.severity == Severity::Error && stands(&said.message))?;
            let calls = call_notes(&reach.calls_to(&at.file, at.line, at.column)?, &again.files);
            Some(Diagnostic { notes: [&said.notes[..], &calls].concat(), ..said.clone() })
        };
        let errors: Vec<_> = strict.early.iter().filter_map(reached).collect();
        if !errors.is_empty() {
            strict.early = errors;
        }
        again.late.retain(|(_, error)| error.kind != Fault::Bug && !stands(&error.message));
        Attempt { artifact: None, early: strict.early, ..again }
    }

    /// `language` is what the front end follows.
    fn attempt(&self, language: &Options, purpose: Purpose) -> Attempt {
        let mut attempt = Attempt {
            artifact: None,
            early: Vec::new(),
            late: Vec::new(),
            files: Files::new(&self.options.headers),
            reach: None,
            report: Report::default(),
        };
        let context = ManuallyDrop::new(Context::create());
        match catch_unwind(AssertUnwindSafe(|| self.steps(&context, language, purpose, &mut attempt))) {
            Ok(Ok(artifact)) => attempt.artifact = artifact,
            Ok(Err(error)) => attempt.early.extend(error.diagnostics),
            Err(panic) => {
                attempt.late.push((Severity::Error, vulcl_passes::Error::bug(panic_message(&*panic))))
            }
        }
        if !attempt.report.errors.is_empty() {
            // The steps go on after an error to find more, and what they then trip over is no fault of theirs.
            attempt.late.retain(|(_, error)| error.kind != Fault::Bug);
            attempt.late.splice(..0, attempt.report.errors.drain(..).map(|error| (Severity::Error, error)));
            attempt.artifact = None;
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
        language: &Options,
        purpose: Purpose,
        attempt: &mut Attempt,
    ) -> Result<Option<Artifact>, Error> {
        let Attempt { early, late, files, reach, report, .. } = attempt;
        let &Self { sources, options, .. } = self;
        let explains = purpose != Purpose::Compile;
        // The bounds check reports source lines.
        let least = if explains || options.check_bounds { DebugLevel::Lines } else { DebugLevel::None };
        let debug = options.debug.max(least);
        let mut front = FrontEnd {
            options: language,
            files,
            warnings: early,
            debug,
            is_output: self.llvm_text.is_some(),
        };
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

        *reach = explains.then(|| Reach::of(&module));
        if purpose == Purpose::ExplainCheaply
            && reach.as_ref().is_some_and(|reach| reach.size > LARGE_PROGRAM)
        {
            return Ok(None);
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
            late.extend(report.warnings.drain(..).map(|warning| (severity, warning)));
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
            Err(error) => {
                late.push((Severity::Error, error));
                Ok(None)
            }
        }
    }
}
