//! Cleans up after the lowerings: folds, numbers values, straightens control flow and drops dead code.
//!
//! It makes no type or kind of operation that the stage does not have, so it can run at any point.
//!
//! Assumes:    valid IR.
//! Guarantees: the same stage; operations on integer constants are folded; nothing unused is left.

mod choices;
pub(super) mod dead;
pub(crate) mod evaluate;
mod flow;
mod fold;
mod numbering;
mod packed;
mod parameters;

use crate::ir::{Function, Module, Object, ObjectId, PrimaryMap};
use crate::{Config, Error};

/// Folding a branch can open more to fold, but seldom more than once.
const MAX_ROUNDS: usize = 4;

pub fn run(module: &mut Module, _: &Config) -> Result<(), Error> {
    let mut calls = parameters::Calls::new(module);
    // Callers come first, so that a callee sees the constants that they pass.
    for id in module.live_functions().into_iter().rev() {
        calls.bind_constants(module, id);
        function(&mut module.functions[id], &module.objects);
        calls.record(module, id);
    }
    Ok(())
}

pub(crate) fn function(func: &mut Function, objects: &PrimaryMap<ObjectId, Object>) {
    let is_settled = (0..MAX_ROUNDS).any(|_| {
        numbering::run(func, objects);
        !flow::run(func)
    });
    if !is_settled {
        func.resolve_aliases();
    }
    dead::run(func);
}
