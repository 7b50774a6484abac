//! The order of the passes, and the runner that verifies, dumps and times them.

use crate::ir::{Function, Module, Stage, verify};
use crate::{Config, Error};
use crate::{
    bounds, copies, disguise, legalize, limits, memory, pointers, resources, share, simplify, spill,
    structurize, tables, unroll, zero_local,
};
use rustix::time::{ClockId, clock_gettime};
use std::time::Duration;

type Pass = fn(&mut Module, &Config) -> Result<(), Error>;

/// Each pass, with the stage that the module is in once it has run.
const PASSES: &[(&str, Pass, Stage)] = &[
    ("limits", limits::run, Stage::Imported),
    ("copies", copies::run, Stage::Imported),
    ("shapes", legalize::shapes, Stage::Shaped),
    ("pointers", pointers::run, Stage::Rooted),
    ("bounds", bounds::run, Stage::Rooted),
    ("zero-local", zero_local::run, Stage::Rooted),
    ("simplify", simplify::run, Stage::Rooted),
    ("unroll", unroll::run, Stage::Rooted),
    ("tables", tables::run, Stage::Rooted),
    ("spill", spill::run, Stage::Rooted),
    ("resources", resources::run, Stage::Bound),
    ("fold", simplify::run, Stage::Bound),
    ("merge", memory::merge::run, Stage::Bound),
    ("memory", memory::run, Stage::Typed),
    ("share", share::run, Stage::Typed),
    ("intrinsics", legalize::intrinsics, Stage::Typed),
    ("floats", legalize::floats, Stage::Typed),
    ("integers", legalize::integers, Stage::Legal),
    ("cleanup", simplify::run, Stage::Legal),
    ("disguise", disguise::run, Stage::Legal),
    ("vectors", simplify::vectors::run, Stage::Legal),
    ("structurize", structurize::run, Stage::Structured),
];

/// What a compilation has to tell besides its result.
#[derive(Debug, Default)]
pub struct Report {
    pub warnings: Vec<Error>,
    /// Those of [`Module::errors`]. If there are any, the compilation has failed, whatever the steps return.
    pub errors: Vec<Error>,
    /// The dumps that [`Config::print_after`] asked for.
    pub dumps: String,
    pub timings: Vec<(&'static str, Duration)>,
    /// The step that is running, to blame for a panic.
    pub current: &'static str,
}

impl Report {
    /// Runs one step of the compilation and records its processor time.
    pub fn time<T>(&mut self, name: &'static str, step: impl FnOnce() -> T) -> T {
        self.current = name;
        let start = processor_time();
        let result = step();
        self.timings.push((name, processor_time().saturating_sub(start)));
        result
    }

    /// Adds a dump, if the configuration asks for one after `name`.
    pub fn dump(&mut self, config: &Config, name: &str, text: impl FnOnce() -> String) {
        if config.print_after.iter().any(|wanted| wanted == name || wanted == "all") {
            self.dumps += &format!("; after {name}\n{}\n", text());
        }
    }
}

/// Unlike the wall clock, this does not count what else the machine is doing.
fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The names that [`Config::print_after`] takes, in the order that the steps run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    ["builtins", "optimize", "import"].into_iter().chain(PASSES.iter().map(|pass| pass.0))
}

/// Lowers an imported module until the producer can translate it.
pub fn run(module: &mut Module, config: &Config, report: &mut Report) -> Result<(), Error> {
    finish_step(module, config, report, "import")?;
    for &(name, pass, stage) in PASSES {
        let step =
            || pass(module, config).map(|()| module.functions.values_mut().for_each(Function::compact));
        report.time(name, step).map_err(|error| blame(error, name))?;
        module.stage = stage;
        finish_step(module, config, report, name)?;
    }
    Ok(())
}

fn finish_step(
    module: &mut Module,
    config: &Config,
    report: &mut Report,
    name: &'static str,
) -> Result<(), Error> {
    report.warnings.append(&mut module.warnings);
    report.errors.append(&mut module.errors);
    report.dump(config, name, || module.to_string());
    let is_in_doubt = cfg!(debug_assertions) || config.verify_each || !report.errors.is_empty();
    if is_in_doubt || module.stage == Stage::Structured {
        report.time("verify", || verify(module)).map_err(|why| blame(Error::bug(why), name))?;
    }
    Ok(())
}

fn blame(mut error: Error, pass: &'static str) -> Error {
    error.0.pass = Some(pass);
    error
}
