//! Hides the literal zeros, infinities and NaNs that a driver would fold wrongly.
//!
//! A driver that cannot be told to keep special values takes `x * 0` and `x - x` for 0, though they are NaN unless
//! `x` is finite, and `x + 0` for `x`, though it is never -0. clvk makes every device one of these, since it refuses
//! the capability. The hardware itself is right, so it is enough that the literal is computed at run time, once for
//! each function. Products and sums still fuse.
//!
//! Even where special values are kept, lavapipe takes `0 / x` and `x / 0` for 0, loses the sign of a literal -0
//! in a minimum or maximum, and rounds the product of two literals in an `fma`. That part has the switch
//! `hide_literal_zeros`.
//!
//! Mesa makes a mask of the sign bit an absolute value, for which it ignores special values: `hide_sign_masks`.
//!
//! NVIDIA's driver loses a NaN or the sign of a zero in a few choices and absolute values: `hide_float_choices`.
//!
//! Assumes:    the `Legal` stage, with constants folded.
//! Guarantees: the same stage and the same values.

mod hider;
mod insight;
mod risks;

use crate::ir::*;
use crate::{Config, Error};
use hider::Hider;
use risks::{Kinds, Risks};

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    let is_exact = !config.math.relaxed && !config.math.native;
    let risks = Risks {
        ignores_specials: !config.float_modes(32).keep_specials && (is_exact || !config.math.finite_only),
        folds_zeros: config.target.workarounds.hide_literal_zeros,
        folds_choices: config.target.workarounds.hide_float_choices && is_exact,
        folds_sign_masks: config.target.workarounds.hide_sign_masks && is_exact,
    };
    for id in module.live_functions() {
        hide_in(&mut module.functions[id], risks);
    }
    Ok(())
}

fn hide_in(func: &mut Function, risks: Risks) {
    let is_at_risk = |inst: &Inst| (0..inst.args.len()).any(|at| risks.must_hide(func, inst, at));
    // A sum that starts at 0 shows that literal once the driver has unrolled its loop.
    let passed = if risks.ignores_specials {
        Kinds::ZEROS
    } else {
        Kinds { negative_zero: risks.folds_choices, ..Kinds::default() }
    };
    let mut edges = func.layout.iter().flat_map(|&block| &func[block].term.edges);
    let passes_zero = edges.any(|edge| edge.args.iter().any(|&arg| passed.are_in(func, arg)));
    if !passes_zero && !func.insts().any(|value| is_at_risk(&func[value])) {
        return;
    }
    let mut hider = Hider::new(func);
    rewrite(func, |b, value, inst| {
        for (at, &arg) in inst.args.iter().enumerate() {
            if risks.must_hide(b.func, inst, at) {
                b.func[value].args[at] = hider.hide(b, arg);
            }
        }
        Rewrite::Keep
    });
    for block in func.layout.clone() {
        let mut term = std::mem::take(&mut func[block].term);
        for arg in term.edges.iter_mut().flat_map(|edge| &mut edge.args) {
            if passed.are_in(func, *arg) {
                *arg = hider.hide(&mut Builder::new(func, block), *arg);
            }
        }
        func[block].term = term;
    }
    hider.finish(func);
}
