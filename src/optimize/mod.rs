//! Runs LLVM's optimiser, with a short list of passes chosen for a GPU.
//!
//! Drivers optimise again, so LLVM's job is what they do poorly and what our passes depend on: turning
//! variables into values, inlining, unrolling short loops and folding. Vectorisers, lookup tables, library
//! idioms, jump threading and unswitching stay out: they assume a CPU, and the last two tangle control flow.

mod calls;
mod images;
mod inline;
mod restrict;

use crate::llvm::view::{View, run_passes};
use inkwell::module::Module;
use inkwell::targets::TargetData;
use vulcl_passes::config::OptLevel;
use vulcl_passes::{Config, Error};

/// Enough to measure functions by.
const EARLY: &str = "globaldce,function(lower-expect,sroa,early-cse,simplifycfg)";

const INLINE: &str = "always-inline,globaldce";

const QUICK: &str = "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,\
    lower-constant-intrinsics,simplifycfg)";

const FULL: &str = "cgscc(function-attrs),function(sroa,early-cse<memssa>,simplifycfg,\
    instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm),loop(indvars,loop-deletion,loop-unroll-full),\
    sroa,lower-constant-intrinsics,simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg)";

/// Readies a linked program for the builtin library and the optimiser.
pub(crate) fn prepare(module: &Module<'_>) {
    let view = View::new(module);
    for function in view.functions().filter(|function| !function.is_declaration()) {
        // Clang's -O0 sets both, and then neither is the programmer's wish.
        if function.has_attribute(None, "optnone") {
            function.remove_attribute(None, "optnone");
            function.remove_attribute(None, "noinline");
        }
    }
    // With native widths named, LLVM does not shrink arithmetic to odd ones.
    let layout = module.get_data_layout().as_str().to_string_lossy().into_owned();
    if !layout.is_empty() && !layout.contains("-n") {
        let widths = if view.pointer_bits() == 64 { "32:64" } else { "32" };
        module.set_data_layout(&TargetData::create(&format!("{layout}-n{widths}")).get_data_layout());
    }
}

pub(crate) fn run(module: &Module<'_>, config: &Config) -> Result<(), Error> {
    let passes = |pipeline| run_passes(module, pipeline).map_err(Error::bug);
    let view = View::new(module);
    let helpers = view.functions().filter(|function| !function.is_kernel());
    for symbol in helpers.chain(view.globals()).filter(|symbol| !symbol.is_declaration()) {
        if !symbol.name().starts_with("llvm.") {
            symbol.make_internal();
        }
    }
    images::describe(module);
    restrict::weaken(view);
    passes(EARLY)?;
    inline::mark(view, config.opt_level);
    passes(INLINE)?;
    passes(match config.opt_level {
        OptLevel::O0 => "function(sroa,instsimplify,lower-constant-intrinsics,simplifycfg)",
        OptLevel::O1 => QUICK,
        _ => FULL,
    })?;
    passes("globaldce")
}
