//! Turns untyped objects into typed variables, and byte offsets into element indices.
//!
//! ```text
//! load f32x4 at(@x) (%i * 16)     =>     load f32x4 element($x.f32x4) %i
//! ```
//!
//! A buffer gets one variable for each element type that it is accessed as, all at one binding. Other
//! objects get a single array, whose element type [`layout`] chooses from the uses. An access that does
//! not match its elements is split into them, or cut out of one, by [`access`].
//!
//! Assumes:    the `Bound` stage, with constants folded.
//! Guarantees: the `Typed` stage.

mod access;
mod atomics;
mod bytes;
mod index;
mod last_store;
mod layout;
pub mod merge;
mod sharing;
mod sums;
mod variables;

use crate::analysis::{Congruence, LowBits};
use crate::ir::*;
use crate::{Config, Error};

/// What an access asks of its object.
#[derive(Clone, Copy)]
struct Use {
    object: ObjectId,
    offset: Value,
    low: LowBits,
    ty: Type,
    op: Op,
}

impl Use {
    fn of(func: &Function, congruence: &Congruence, inst: &Inst) -> Option<Use> {
        let place = &func[*inst.args.first().filter(|_| inst.op.is_access())?];
        let (Op::At(object), &[offset]) = (place.op, &place.args[..]) else { return None };
        let ty = if inst.ty == Type::VOID { func.ty(inst.args[1]) } else { inst.ty };
        let promised = match inst.op {
            Op::Load { align } | Op::Store { align } => align.max(1).ilog2(),
            _ => ty.bytes().ilog2(),
        };
        // What is proved wins over a promise that contradicts it.
        let proved = congruence.of(func, offset);
        let low =
            if proved.bits >= promised || proved.residue != 0 { proved } else { LowBits::new(promised, 0) };
        Some(Use { object, offset, low, ty, op: inst.op })
    }

    fn align(&self) -> u32 {
        1 << self.low.zeros()
    }

    fn writes(&self) -> bool {
        !matches!(self.op, Op::Load { .. } | Op::Atomic(AtomicOp::Load, ..))
    }
}

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    let functions = module.live_functions();
    let congruences: Vec<_> = functions.iter().map(|&id| Congruence::new(&module.functions[id])).collect();
    let mut variables = variables::Variables::new(module, config, &functions, &congruences);
    for (id, congruence) in functions.into_iter().zip(congruences) {
        let func = &mut module.functions[id];
        variables.function = id;
        let mut lowering = access::Lowering {
            variables: &mut variables,
            objects: &module.objects,
            indices: index::Indices::new(func, congruence),
        };
        rewrite(func, |b, _, inst| lowering.lower(b, inst));
        lowering.indices.finish(func);
    }
    module.variables = variables.finish();
    last_store::run(module);
    Ok(())
}
