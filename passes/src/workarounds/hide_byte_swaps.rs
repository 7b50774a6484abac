//! Hides each swap of the two bytes of a 16-bit integer from the driver.
//!
//! NVIDIA's finds such a swap however its shifts, masks and casts are written, and then computes nonsense.
//! It does not see one in `(x * 0x10001) >> 8`, or in a module with neither a 16-bit integer nor a `double`.
//!
//! Assumes:    the `Legal` stage.
//! Guarantees: the same stage and the same values.

use super::hiding::opaque_whole;
use crate::ir::*;
use crate::legalize::context::{each_function, replace};
use crate::{Config, Error};

/// How many operations of an expression are followed.
const MAX_DEPTH: u32 = 12;
/// Enough for a shift and its mask.
const NEAR_DEPTH: u32 = 2;
/// An operation that joins two values forks the search, so it counts as this many.
const JOIN_DEPTH: u32 = 5;

/// One byte of one lane of a value, counting from the lowest.
#[derive(Clone, Copy, PartialEq)]
struct Byte {
    value: Value,
    lane: u32,
    at: u32,
}

#[derive(Clone, Copy)]
enum Origin {
    Zero,
    /// With whether it came by way of a 16-bit integer.
    From(Byte, bool),
}

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    if !config.target.workarounds.hide_byte_swaps {
        return Ok(());
    }
    let mut values = module.functions.values().flat_map(|func| func.values.values());
    if !values.any(|inst| inst.ty.lane() == Type::F64 || (config.target.int16 && inst.ty.lane() == Type::I16))
    {
        return Ok(());
    }
    let wanted =
        |func: &Function, inst: &Inst| (0..inst.ty.count()).any(|lane| swapped(func, inst, lane).is_some());
    each_function(module, config, |_, func| {
        replace(func, wanted, |b, inst| Some(hide(b, inst)));
        hide_rotation_amounts(func);
    });
    Ok(())
}

/// A rotation of 16 bits by a variable amount is such a swap if the driver finds that the amount is 8.
fn hide_rotation_amounts(func: &mut Function) {
    let mut shifts = EntitySet::new();
    shifts.extend(func.insts().filter_map(|value| right_shift_of_rotation(func, &func[value])));
    if shifts.is_empty() {
        return;
    }
    rewrite(func, |b, value, inst| {
        if shifts.contains(value) {
            b.func[value].args[1] = opaque_whole(b, inst.args[1]);
        }
        Rewrite::Keep
    });
}

/// If `inst` joins two variable shifts of one value, which has 16 bits or is cut to them: the shift to the right.
fn right_shift_of_rotation(func: &Function, inst: &Inst) -> Option<Value> {
    if !is_join(inst) {
        return None;
    }
    let is_masked = |value: Value| {
        func[value].op == Op::Binary(BinOp::And) && func.const_bits(func[value].args[1]) == Some(0xffff)
    };
    let is_short = |value: Value| {
        let is_widened = func[value].op == Op::Cast(Cast::ZExt);
        func.ty(if is_widened { func[value].args[0] } else { value }).bits() == 16 || is_masked(value)
    };
    [(inst.args[0], inst.args[1]), (inst.args[1], inst.args[0])].into_iter().find_map(|(up, down)| {
        let left = &func[if is_masked(up) { func[up].args[0] } else { up }];
        let right = &func[down];
        let is_rotation = left.op == Op::Binary(BinOp::Shl)
            && matches!(right.op, Op::Binary(BinOp::LShr | BinOp::AShr))
            && left.args[0] == right.args[0]
            && !func[right.args[1]].op.is_constant();
        (is_rotation && (is_masked(up) || is_short(right.args[0]))).then_some(down)
    })
}

/// Swaps the two bytes with a product, and joins in what else the operands hold.
fn hide(b: &mut Builder, inst: &Inst) -> Value {
    let ty = inst.ty.lane();
    let lanes = (0..inst.ty.count()).map(|lane| {
        let Some((operands, bytes)) = swapped(b.func, inst, lane) else {
            let args = [0, 1].map(|at| b.extract(inst.args[at], lane));
            return b.emit_with(inst.op, ty, &args, inst.flags);
        };
        let [low, high] = [0, 1].map(|to| {
            let source = b.extract(bytes[to].value, bytes[to].lane);
            let shifted = b.binary_imm(BinOp::LShr, source, (8 * (bytes[to].at - to as u32)).into());
            let word = b.resize(shifted, Type::I32, false);
            b.binary_imm(BinOp::And, word, 0xff << (8 * to))
        });
        let pair = b.or(low, high);
        let twice = b.binary_imm(BinOp::Mul, pair, 0x1_0001);
        let turned = b.binary_imm(BinOp::LShr, twice, 8);
        let turned = b.resize(turned, ty, false);
        let turned = b.binary_imm(BinOp::And, turned, 0xffff);
        let rests = [(operands[0], !0xffff), (operands[1], !0xff)].map(|(operand, rest)| {
            let whole = b.extract(operand, lane);
            b.binary_imm(BinOp::And, whole, rest)
        });
        rests.into_iter().fold(turned, |sum, rest| b.emit(inst.op, ty, &[sum, rest]))
    });
    let lanes: Vec<Value> = lanes.collect();
    b.construct(&lanes)
}

/// If a lane of `inst` joins a low byte moved up and a high byte moved down: the operands and the bytes, in that order.
///
/// The bytes need not be of one value, which they may turn out to be once the driver has inlined.
fn swapped(func: &Function, inst: &Inst, lane: u32) -> Option<([Value; 2], [Byte; 2])> {
    if !is_join(inst) || inst.ty.bits() < 16 {
        return None;
    }
    // Followed far, the two bytes of a value may part: one is loaded, and the other is its sign.
    swapped_within(func, inst, lane, MAX_DEPTH).or_else(|| swapped_within(func, inst, lane, NEAR_DEPTH))
}

fn swapped_within(func: &Function, inst: &Inst, lane: u32, depth: u32) -> Option<([Value; 2], [Byte; 2])> {
    let byte = |value: Value, at: u32| origin(func, value, lane, at, depth);
    let (x, y) = (inst.args[0], inst.args[1]);
    let (up, down, high) = match (byte(x, 0), byte(y, 0)) {
        (Origin::Zero, Origin::From(high, _)) => (x, y, high),
        (Origin::From(high, _), Origin::Zero) => (y, x, high),
        _ => return None,
    };
    let Origin::From(low, is_narrow) = byte(up, 1) else { return None };
    // Other bytes are part of a wider swap, which the driver does well.
    (high.at == low.at + 1 && (low.at == 0 || is_narrow)).then_some(([up, down], [low, high]))
}

fn is_join(inst: &Inst) -> bool {
    matches!(inst.op, Op::Binary(BinOp::Or | BinOp::Xor | BinOp::Add))
}

fn origin(func: &Function, value: Value, lane: u32, at: u32, depth: u32) -> Origin {
    let value = func.resolve(value);
    let bits = func.ty(value).bits();
    if 8 * at >= bits {
        return Origin::Zero;
    }
    match moved(func, &func[value], lane, at, depth).unwrap_or(Origin::From(Byte { value, lane, at }, false))
    {
        Origin::From(byte, is_narrow) => Origin::From(byte, is_narrow || bits == 16),
        Origin::Zero => Origin::Zero,
    }
}

/// Where one byte of the result comes from, if `inst` only moves it.
fn moved(func: &Function, inst: &Inst, lane: u32, at: u32, depth: u32) -> Option<Origin> {
    let depth = depth.checked_sub(if is_join(inst) { JOIN_DEPTH } else { 1 })?;
    let operand = |index: usize, at: u32| origin(func, inst.args[index], lane, at, depth);
    let constant = || match &func[inst.args[1]] {
        Inst { op: Op::ConstVector, args, .. } => func.const_bits(args[lane as usize]),
        _ => func.const_bits(inst.args[1]),
    };
    let bytes =
        |bits: u128| (bits.is_multiple_of(8) && bits < inst.ty.bits().into()).then_some(bits as u32 / 8);
    let up = |by: u32| at.checked_sub(by).map_or(Origin::Zero, |at| operand(0, at));
    let inside = |at: u32| (8 * at + 8 <= func.ty(inst.args[0]).bits()).then(|| operand(0, at));
    match inst.op {
        Op::Extract(from) => Some(origin(func, inst.args[0], from.into(), at, depth)),
        Op::Construct => Some(origin(func, inst.args[lane as usize], 0, at, depth)),
        Op::Cast(Cast::Trunc | Cast::ZExt) => Some(operand(0, at)),
        Op::Cast(Cast::SExt) => inside(at),
        Op::Binary(BinOp::Shl) => bytes(constant()?).map(up),
        Op::Binary(BinOp::Mul) => bytes(constant().filter(|by| by.is_power_of_two())?.ilog2().into()).map(up),
        Op::Binary(BinOp::LShr) => Some(operand(0, at + bytes(constant()?)?)),
        Op::Binary(BinOp::AShr) => inside(at + bytes(constant()?)?),
        Op::Binary(BinOp::And) => match (constant()? >> (8 * at)) as u8 {
            0 => Some(Origin::Zero),
            0xff => Some(operand(0, at)),
            _ => None,
        },
        Op::Binary(op) if is_join(inst) => {
            let joined = |at: u32| match (operand(0, at), operand(1, at)) {
                (Origin::Zero, byte) | (byte, Origin::Zero) => Some(byte),
                _ => None,
            };
            // A sum must have no carry from below.
            let byte = joined(at)?;
            let may_carry = op == BinOp::Add && (0..at).any(|below| joined(below).is_none());
            if may_carry { None } else { Some(byte) }
        }
        _ => None,
    }
}
