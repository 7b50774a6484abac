//! What a driver's optimiser might see in a float value.

use crate::ir::*;
use crate::legalize::floats::Format;
use smallvec::{SmallVec, smallvec};
use spirv::GlslStd450Op as Glsl;

/// How many pairs of operations must match before two values are taken to be alike.
const MOST_COMPARED: usize = 64;

/// Whether a driver might find the two values equal, because they are computed alike but for signs.
pub(super) fn may_be_equal(func: &Function, x: Value, y: Value) -> bool {
    let mut pending: SmallVec<[(Value, Value); 8]> = smallvec![(x, y)];
    for _ in 0..MOST_COMPARED {
        let Some((x, y)) = pending.pop() else { break };
        let (x, y) = (func.without_negation(x), func.without_negation(y));
        if x == y {
            continue;
        }
        // A driver may merge two branches that do the same, and with them their results.
        let has_no_operands = func[x].args.is_empty() && !(func.is_joined(x) && func.is_joined(y));
        let (x, y) = (&func[x], &func[y]);
        if x.op != y.op || x.ty != y.ty || has_no_operands || x.args.len() != y.args.len() {
            return false;
        }
        pending.extend(x.args.iter().copied().zip(y.args.iter().copied()));
    }
    true
}

/// How far back a sign is traced. Past that, the driver is taken to know it.
const MOST_SIGN_STEPS: u32 = 6;

/// Whether a driver might prove the value at least 0 or at most 0. Either holds for both zeros, yet it then drops an
/// absolute value or makes it a negation.
pub(super) fn has_known_sign(func: &Function, value: Value) -> bool {
    trace_sign(func, value, MOST_SIGN_STEPS)
}

fn trace_sign(func: &Function, value: Value, steps: u32) -> bool {
    let inst = &func[value];
    let is_known = |arg: &Value| steps == 0 || trace_sign(func, *arg, steps - 1);
    let is_square = || func.without_negation(inst.args[0]) == func.without_negation(inst.args[1]);
    let mut floats = inst.args.iter().filter(|&&arg| func.ty(arg).is_float()).peekable();
    match inst.op {
        _ if inst.op.is_constant() => true,
        Op::Glsl(Glsl::FAbs | Glsl::Sqrt | Glsl::InverseSqrt | Glsl::Exp | Glsl::Exp2) => true,
        Op::Cast(Cast::UiToFp) | Op::Call(_) => true,
        // A driver may make two branches a choice, and then sees what each gives.
        Op::Param => func.is_joined(value),
        // Masks of the sign, and choices between vectors, are written on the bits.
        Op::Cast(Cast::Bitcast) | Op::Binary(BinOp::And | BinOp::Or) => inst.args.iter().any(is_known),
        Op::Binary(BinOp::FMul) if is_square() => true,
        Op::Glsl(Glsl::Fma) if is_square() => is_known(&inst.args[2]),
        Op::Glsl(Glsl::NMin | Glsl::NMax) | Op::Construct => floats.any(is_known),
        _ => floats.peek().is_some() && floats.all(is_known),
    }
}

/// Whether these are a float's bits, which one or two masks of the sign bit have changed, and nothing else.
pub(super) fn is_sign_masked(func: &Function, bits: Value) -> bool {
    let unmasked = |value: Value| {
        let inst = &func[value];
        let (Op::Binary(op @ (BinOp::And | BinOp::Or)), &[x, mask]) = (inst.op, &inst.args[..]) else {
            return None;
        };
        let sign = 1u128 << (inst.ty.bits() - 1);
        let sign_mask = if op == BinOp::And { sign - 1 } else { sign };
        (func.const_bits(mask) == Some(sign_mask)).then_some(x)
    };
    let Some(once) = unmasked(bits) else { return false };
    let raw = &func[unmasked(once).unwrap_or(once)];
    raw.op == Op::Cast(Cast::Bitcast) && func.ty(raw.args[0]).is_float()
}

/// The vector that `value` is a lane of, or else `value`.
pub(super) fn whole_vector(func: &Function, value: Value) -> Value {
    if let Op::Extract(_) = func[value].op { func[value].args[0] } else { value }
}

/// Whether the value converts a choice between literals, as `(float)(a < b)` does. Mesa makes a product with that
/// a choice between the other factor and 0.
pub(super) fn is_truth_value(func: &Function, value: Value) -> bool {
    let (Op::Cast(Cast::SiToFp | Cast::UiToFp), &[integer]) = (func[value].op, &func[value].args[..]) else {
        return false;
    };
    func[integer].op == Op::Select && func[integer].args[1..].iter().all(|&arm| func[arm].op.is_constant())
}

/// Whether the value is the literal 1 or -1.
pub(super) fn is_one(func: &Function, value: Value) -> bool {
    let format = Format::of(func.ty(value));
    func.const_bits(value)
        .is_some_and(|bits| bits & !format.sign() == u128::from(format.bias) << format.fraction)
}
