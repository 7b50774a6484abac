//! Everything after the front end: from a linked LLVM module to SPIR-V.

use crate::llvm::view::View;
use crate::producer::Produced;
use crate::{builtins, import, optimize, producer};
use inkwell::module::Module;
use vulcl_passes::config::DebugLevel;
use vulcl_passes::{Config, Error, Report, pipeline};

/// The result counts only if `report` has no errors.
pub(crate) fn run(llvm: &Module<'_>, config: &Config, report: &mut Report) -> Result<Produced, Error> {
    let facts = import::SourceFacts::gather(llvm);
    optimize::prepare(llvm);
    if config.debug == DebugLevel::Full {
        import::redeclare_aggregates(llvm);
    }
    if config.zero_init_private {
        optimize::undefined::zero_variables(View::new(llvm));
    }
    report.time("builtins", || builtins::link(llvm, config))?;
    report.dump(config, "builtins", || llvm.to_string());
    if config.check_bounds {
        optimize::undefined::keep_bad_accesses(View::new(llvm));
    }
    report.time("optimize", || optimize::run(llvm, config))?;
    report.dump(config, "optimize", || llvm.to_string());
    let mut module = report.time("import", || import::run(llvm, facts, config))?;
    pipeline::run(&mut module, config, report)?;
    let mut errors = Vec::new();
    let produced = report.time("producer", || producer::run(&module, config, &mut errors));
    report.errors.append(&mut errors);
    produced
}
