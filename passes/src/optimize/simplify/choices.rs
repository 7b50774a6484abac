//! Finds the choice in a `?:` on vectors of floats, which Clang writes with masks on their bits.
//!
//! Later passes then treat it as they do a choice between scalars.

use crate::ir::*;

/// `select(c, a, b)` for `bits`, as `ty`, if that is `bits(a) & mask | bits(b) & ~mask` and the mask extends `c`.
pub(super) fn of_masks(b: &mut Builder, bits: Value, ty: Type) -> Option<Value> {
    let func = &*b.func;
    if !ty.is_float() || !ty.is_vector() || func.ty(bits) != ty.as_int() {
        return None;
    }
    let [left, right] = operands(func, bits, BinOp::Or)?;
    let (left, right) = (Arm::of(func, left, ty)?, Arm::of(func, right, ty)?);
    if left.condition != right.condition || left.is_taken == right.is_taken {
        return None;
    }
    let (yes, no) = if left.is_taken { (left, right) } else { (right, left) };
    let (if_yes, if_no) = (as_floats(b, yes.bits, ty)?, as_floats(b, no.bits, ty)?);
    Some(b.select(yes.condition, if_yes, if_no))
}

/// The floats that `bits` was cast from, or the literal with those bits.
fn as_floats(b: &mut Builder, bits: Value, ty: Type) -> Option<Value> {
    if b.func[bits].op == Op::Cast(Cast::Bitcast) {
        return Some(b.func[bits].args[0]);
    }
    let mut lanes = Args::new();
    for lane in b.lanes(bits) {
        lanes.push(b.int(ty.lane(), b.func.const_bits(lane)?));
    }
    Some(b.construct(&lanes))
}

/// The bits of a float, kept in the lanes where `condition` equals `is_taken`, and 0 in the others.
struct Arm {
    bits: Value,
    condition: Value,
    is_taken: bool,
}

impl Arm {
    fn of(func: &Function, masked: Value, ty: Type) -> Option<Arm> {
        let [x, y] = operands(func, masked, BinOp::And)?;
        let was_float = |bits: Value| match func[bits].op {
            Op::Cast(Cast::Bitcast) => func.ty(func[bits].args[0]) == ty,
            op => op.is_constant(),
        };
        let (bits, mask) = if was_float(x) { (x, y) } else { (y, x) };
        let (mask, is_taken) = match operands(func, mask, BinOp::Xor) {
            Some([inner, ones]) if func.const_signed(ones) == Some(-1) => (inner, false),
            _ => (mask, true),
        };
        let (Op::Cast(Cast::SExt), &[condition]) = (func[mask].op, &func[mask].args[..]) else { return None };
        (was_float(bits) && func.ty(condition).is_bool()).then_some(Arm { bits, condition, is_taken })
    }
}

fn operands(func: &Function, value: Value, op: BinOp) -> Option<[Value; 2]> {
    let inst = &func[value];
    (inst.op == Op::Binary(op)).then(|| [inst.args[0], inst.args[1]])
}
