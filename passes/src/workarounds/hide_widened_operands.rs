//! Hides that a word was widened from 8 or 16 bits, if a comparison or a sign depends on it.
//!
//! The switch `widen_narrow_integers` keeps narrow arithmetic from NVIDIA's driver by doing it in words. The driver
//! follows a widened value, and narrows the arithmetic again. With a comparison it then forms operations that it has
//! only for words: a saturating sum, an overflow test, a count of bits. Those give wrong values, or no pipeline.
//! It also finds negations, such as `~(x - 1)`, and loses the sign of the most negative value there.
//!
//! Assumes:    the `Legal` stage.
//! Guarantees: the same stage and the same values.

use super::hiding::{any_lane, crossing_calls, opaque};
use crate::analysis::computed_into;
use crate::ir::*;
use crate::{Config, Error};
use spirv::GlslStd450Op as Glsl;

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    if !config.target.workarounds.widen_narrow_integers {
        return Ok(());
    }
    for id in module.live_functions() {
        hide_in(&mut module.functions[id]);
    }
    Ok(())
}

fn hide_in(func: &mut Function) {
    let is_source = |func: &Function, inst: &Inst| widens(func, inst) || divides_narrow(func, inst);
    if !func.insts().any(|value| is_source(func, &func[value])) {
        return;
    }
    // Drivers inline, so what crosses a call may be compared on the other side.
    let mut used = crossing_calls(func);
    for inst in func.insts().map(|value| &func[value]) {
        if compares(func, inst) || extends_computed_sign(func, inst) {
            used.extend(&inst.args);
        }
    }
    let at_risk = computed_into(func, used);

    rewrite(func, |b, value, inst| {
        if !is_source(b.func, inst) || !at_risk.contains(value) {
            return Rewrite::Keep;
        }
        let word = b.emit(inst.op, inst.ty, &inst.args);
        Rewrite::Replace(opaque(b, word, 32))
    });
}

fn widens(func: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Cast(Cast::ZExt | Cast::SExt))
        && inst.ty.lane() == Type::I32
        && matches!(func.ty(inst.args[0]).lane(), Type::I8 | Type::I16)
}

/// Whether the dividend fits in 16 bits. The driver then divides in so many, and widens the result.
fn divides_narrow(func: &Function, inst: &Inst) -> bool {
    if !matches!(inst.op, Op::Binary(BinOp::SDiv | BinOp::UDiv | BinOp::URem)) || inst.ty.lane() != Type::I32
    {
        return false;
    }
    let dividend = &func[inst.args[0]];
    match dividend.op {
        Op::Binary(BinOp::And) => any_lane(func, dividend.args[1], |mask| mask <= 0xffff),
        Op::Binary(BinOp::AShr | BinOp::LShr) => any_lane(func, dividend.args[1], |by| by >= 16),
        _ => widens(func, dividend),
    }
}

/// Whether `inst` compares integers, if only to choose one. A test of one bit is part of no such operation.
fn compares(func: &Function, inst: &Inst) -> bool {
    let is_one_bit = |value: Value| {
        func[value].op == Op::Binary(BinOp::And)
            && func.const_bits(func[value].args[1]).is_some_and(u128::is_power_of_two)
    };
    match inst.op {
        Op::ICmp(_) => !is_one_bit(inst.args[0]) || !func[inst.args[1]].op.is_constant(),
        op => matches!(op, Op::Glsl(Glsl::UMin | Glsl::UMax | Glsl::SMin | Glsl::SMax)),
    }
}

/// Whether `inst` ends the two shifts that extend a sign, of anything but a value as it was loaded.
fn extends_computed_sign(func: &Function, inst: &Inst) -> bool {
    if inst.op != Op::Binary(BinOp::AShr) || func[inst.args[0]].op != Op::Binary(BinOp::Shl) {
        return false;
    }
    let narrow = func[inst.args[0]].args[0];
    !widens(func, &func[narrow])
}
