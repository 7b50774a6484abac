//! Division and square root, at the accuracy that each instruction asks for.
//!
//! Vulkan promises 2.5 ULP of single precision, and for division only while the divisor is within
//! [2^-126, 2^126]. A loose operation scales its operands into that range. A correctly rounded one
//! takes the device's result, proves with one `fma` that it is the nearest, and else calls [`exact`].

use super::{Format, convert, exact, fabs, fcmp_imm, fmul_imm, functions};
use crate::Config;
use crate::ir::*;
use crate::legalize::context::{Context, per_lane};
use spirv::GlslStd450Op as Glsl;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Accuracy {
    Native,
    /// OpenCL's default for `float`.
    Loose,
    Exact,
}

fn accuracy(cx: &Context, inst: &Inst, builtin: &str) -> Accuracy {
    let math = &cx.config.math;
    let is_float = inst.ty.bits() == 32;
    let by_reciprocal = inst.op == Op::Binary(BinOp::FDiv) && inst.flags.has(Flags::RECIPROCAL);
    // Software rounds correctly by itself.
    let is_emulated = inst.ty.bits() == 64 && !cx.config.target.float64;
    if is_emulated
        || by_reciprocal
        || inst.flags.has(Flags::APPROXIMATE)
        || math.native
        || (math.relaxed && is_float)
    {
        Accuracy::Native
    } else if is_float && math.correctly_rounded_divide_sqrt {
        Accuracy::Exact
    } else if math.native_builtins.iter().any(|name| name == builtin) {
        Accuracy::Native
    } else if is_float && inst.flags.has(Flags::LOOSE) {
        Accuracy::Loose
    } else {
        Accuracy::Exact
    }
}

/// The operands and intermediate results that [`known`] looks through.
const SEARCH_DEPTH: u32 = 4;

/// Whether each lane of a `float` is a constant that passes `test`, or comes from an instruction for
/// which `follows` lists the operands that must in turn.
fn known(
    func: &Function,
    x: Value,
    depth: u32,
    test: fn(f32) -> bool,
    follows: fn(&Inst) -> Option<&[Value]>,
) -> bool {
    let inst = &func[x];
    let operands = match inst.op {
        Op::Const([bits, _]) => return test(f32::from_bits(bits as u32)),
        Op::ConstVector | Op::Construct | Op::Extract(_) => Some(&inst.args[..]),
        Op::Select => Some(&inst.args[1..]),
        _ => follows(inst),
    };
    depth > 0
        && operands.is_some_and(|operands| operands.iter().all(|&x| known(func, x, depth - 1, test, follows)))
}

fn never_huge(func: &Function, x: Value) -> bool {
    known(
        func,
        x,
        SEARCH_DEPTH,
        |constant| constant.is_nan() || constant.abs() <= 2f32.powi(126),
        |inst| match inst.op {
            Op::Cast(Cast::FpExt) | Op::Glsl(Glsl::Sqrt | Glsl::InverseSqrt) => Some(&[]),
            Op::FNeg | Op::Glsl(Glsl::FAbs | Glsl::NMin | Glsl::NMax) => Some(&inst.args),
            _ => None,
        },
    ) || (matches!(func[x].op, Op::Cast(Cast::SiToFp | Cast::UiToFp))
        && func.ty(func[x].args[0]).bits() <= 64)
}

fn never_negative(func: &Function, x: Value) -> bool {
    known(
        func,
        x,
        SEARCH_DEPTH,
        |constant| constant >= 0.0,
        |inst| match (inst.op, &inst.args[..]) {
            (Op::Cast(Cast::UiToFp) | Op::Glsl(Glsl::FAbs), _) => Some(&[]),
            (Op::Binary(BinOp::FMul) | Op::Glsl(Glsl::Fma), [x, y, rest @ ..]) if x == y => Some(rest),
            (Op::Binary(BinOp::FAdd | BinOp::FMul) | Op::Glsl(Glsl::Fma), operands) => Some(operands),
            _ => None,
        },
    )
}

pub(super) fn divide(cx: &mut Context, b: &mut Builder, inst: &Inst) -> Option<Value> {
    if let Some(reciprocal) = exact_reciprocal(b, inst.args[1]) {
        return Some(b.emit_with(Op::Binary(BinOp::FMul), inst.ty, &[inst.args[0], reciprocal], inst.flags));
    }
    match accuracy(cx, inst, "divide") {
        // A device may multiply by the reciprocal, which overflows `half` for the smallest divisors.
        Accuracy::Native if inst.ty.bits() == 16 => Some(super::in_float(cx, b, inst)),
        Accuracy::Native | Accuracy::Loose if has_slow_division(cx, b, inst) => {
            Some(divide_by_root(cx, b, inst))
        }
        Accuracy::Native => None,
        Accuracy::Loose => divide_loosely(cx, b, inst),
        Accuracy::Exact if inst.ty.bits() == 16 => Some(divide_halves(cx, b, inst.args[0], inst.args[1])),
        Accuracy::Exact => Some(per_lane(b, &inst.args, |b, args| divide_exactly(cx, b, args[0], args[1]))),
    }
}

/// `1 / y`, if both are normal powers of two. A product with it then rounds as the quotient does.
fn exact_reciprocal(b: &mut Builder, y: Value) -> Option<Value> {
    let (ty, bits) = (b.ty(y), b.func.const_bits(y)?);
    let format = Format::of(ty);
    let (exponent, unit) = (bits & format.infinity(), format.smallest_normal());
    // Twice the exponent of 1.
    let largest = format.infinity() - unit;
    let is_power = bits & (unit - 1) == 0 && (unit..largest).contains(&exponent);
    is_power.then(|| b.int(ty, bits - exponent + (largest - exponent)))
}

/// `scale` where `condition` holds, else `other`.
fn scale_if(b: &mut Builder, condition: Value, scale: f64, other: Value) -> Value {
    let scale = b.float(b.ty(other), scale);
    b.select(condition, scale, other)
}

/// Scaling both operands loses bits of the dividend only where the quotient is 0 or infinite anyway.
fn divide_loosely(cx: &Context, b: &mut Builder, inst: &Inst) -> Option<Value> {
    let (x, y) = (inst.args[0], inst.args[1]);
    let denormals = cx.config.float_modes(32).keep_denormals;
    let in_range = if denormals {
        known(b.func, y, 1, |constant| constant.is_normal() && constant.abs() <= 2f32.powi(126), |_| None)
    } else {
        // A small dividend over a huge divisor is a denormal, which may be flushed.
        never_huge(b.func, y) || known(b.func, x, 1, |constant| constant.abs() <= 1.0, |_| None)
    };
    if in_range {
        return None;
    }
    let (size, one) = (fabs(b, y), b.float(inst.ty, 1.0));
    let huge = fcmp_imm(b, FloatCmp::Ogt, size, 2f64.powi(126));
    let mut scale = scale_if(b, huge, 0.25, one);
    if denormals {
        let tiny = fcmp_imm(b, FloatCmp::Olt, size, 2f64.powi(-126));
        scale = scale_if(b, tiny, 2f64.powi(24), scale);
    }
    let scaled = [x, y].map(|operand| b.fmul(operand, scale));
    Some(b.emit_with(inst.op, inst.ty, &scaled, inst.flags))
}

/// Under `RoundingModeRTE` NVIDIA's driver rounds each quotient correctly, which takes more than twice as long.
/// A constant divisor becomes a product anyway.
fn has_slow_division(cx: &Context, b: &Builder, inst: &Inst) -> bool {
    inst.ty.bits() == 32
        && cx.config.float_modes(32).round_to_nearest
        && cx.config.target.tuning().divide_by_root
        && has_fused_fma(cx, inst.ty)
        && !b.func[inst.args[1]].op.is_constant()
}

/// Multiplies by a reciprocal that is the square of `InverseSqrt`, after one Newton step. The step leaves only
/// its own rounding, and the product adds another, so the quotient is within 2 ULP.
fn divide_by_root(cx: &Context, b: &mut Builder, inst: &Inst) -> Value {
    let (mut x, mut y, one) = (inst.args[0], inst.args[1], b.float(inst.ty, 1.0));
    // The square must stay a normal number, even if it is a little off.
    let size = fabs(b, y);
    let huge = fcmp_imm(b, FloatCmp::Ogt, size, 2f64.powi(125));
    let mut scale = scale_if(b, huge, 0.125, one);
    if cx.config.float_modes(32).keep_denormals {
        let tiny = fcmp_imm(b, FloatCmp::Olt, size, 2f64.powi(-126));
        scale = scale_if(b, tiny, 2f64.powi(24), scale);
    }
    [x, y] = [x, y].map(|operand| b.fmul(operand, scale));

    let size = fabs(b, y);
    let root = b.glsl(Glsl::InverseSqrt, &[size]);
    let rough = b.fmul(root, root);
    let error = residual(b, one, size, rough);
    // A divisor of 0 or infinity has an exact reciprocal, and an error of NaN. This makes that 1, which changes neither.
    let error = b.glsl(Glsl::NMin, &[error, one]);
    let reciprocal = functions::fma(b, &[rough, error, rough]);
    let reciprocal = functions::copysign(b, reciprocal, y);
    b.fmul(x, reciprocal)
}

/// The leading 13 bits of the quotient times an 11-bit divisor are exact in `float`, and so is the
/// remainder. Its quotient makes the sum good enough to round to the nearest `half`.
fn divide_halves(cx: &Context, b: &mut Builder, x: Value, y: Value) -> Value {
    let (x, y) = (convert::from_half(cx, b, x), convert::from_half(cx, b, y));
    let (ty, rough) = (b.ty(x), b.fdiv(x, y));
    let raw = b.bitcast(rough, ty.as_int());
    let leading = b.binary_imm(BinOp::And, raw, !0x7ff);
    let leading = b.bitcast(leading, ty);
    let used = b.fmul(leading, y);
    let remainder = b.fsub(x, used);
    let correction = b.fdiv(remainder, y);
    // Zeros, infinities and NaNs leave a remainder of 0 or NaN.
    let (refined, inexact) = (b.fadd(leading, correction), fcmp_imm(b, FloatCmp::One, remainder, 0.0));
    let quotient = b.select(inexact, refined, leading);
    convert::to_half(cx, b, quotient)
}

/// `x - y * z`, rounded once.
fn residual(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    let negated = b.emit(Op::FNeg, b.ty(y), &[y]);
    functions::fma(b, &[negated, z, x])
}

/// Whether `|x - result * factor| < |factor| * ulps`, in units of the last place of `result` or, for a
/// power of two, of the number below it.
///
/// Rounding and flushing keep order, so the computed comparison implies the true one. It fails for
/// zeros, infinities and NaNs.
fn is_within(b: &mut Builder, ulps: f64, x: Value, result: Value, factor: Value) -> Value {
    let (ty, format) = (b.ty(x), Format::of(b.ty(x)));
    let epsilon = 2f64.powi(-(format.fraction as i32));
    let unit = fmul_imm(b, result, ulps * epsilon * (1.0 - epsilon / 2.0));
    let unit = b.bitcast(unit, ty.as_int());
    let unit = b.binary_imm(BinOp::And, unit, format.infinity());
    let (unit, size, error) =
        (b.bitcast(unit, ty), size_to_compare(b, factor), residual(b, x, result, factor));
    let (error, bound) = (size_to_compare(b, error), b.fmul(size, unit));
    b.fcmp(FloatCmp::Olt, error, bound)
}

/// An absolute value whose zero may have either sign, which spares it a workaround.
fn size_to_compare(b: &mut Builder, x: Value) -> Value {
    b.emit_with(Op::Glsl(Glsl::FAbs), b.ty(x), &[x], Flags::CONTRACT | Flags::NO_SIGNED_ZERO)
}

fn has_fused_fma(cx: &Context, ty: Type) -> bool {
    let Config { target, math, .. } = cx.config;
    // A host lists `fma` as native where the instruction is as accurate as OpenCL's function.
    target.fused_fma || math.khr_fma.has(ty.bits()) || math.native_builtins.iter().any(|name| name == "fma")
}

fn divide_exactly(cx: &mut Context, b: &mut Builder, x: Value, y: Value) -> Value {
    let ty = b.ty(x);
    let slow = |cx: &mut Context, b: &mut Builder| cx.call_helper(b, "divide", &[x, y], &[ty], exact::divide);
    if !has_fused_fma(cx, ty) {
        return slow(cx, b)[0];
    }
    // Devices divide `double` with a routine that mostly rounds correctly, and `float` by a reciprocal.
    // The reciprocal of a constant costs nothing.
    let quotient = if ty == Type::F64 && !b.func[y].op.is_constant() {
        b.fdiv(x, y)
    } else {
        let one = b.float(ty, 1.0);
        let reciprocal = b.fdiv(one, y);
        let rough = b.fmul(x, reciprocal);
        let error = residual(b, x, rough, y);
        functions::fma(b, &[error, reciprocal, rough])
    };
    let nearest = is_within(b, 0.5, x, quotient, y);
    b.if_else(nearest, &[ty], |b, nearest| if nearest { vec![quotient] } else { slow(cx, b) })[0]
}

pub(super) fn sqrt(cx: &mut Context, b: &mut Builder, inst: &Inst) -> Value {
    let (x, ty) = (inst.args[0], inst.ty);
    let instruction = |b: &mut Builder, x| b.emit_with(Op::Glsl(Glsl::Sqrt), ty, &[x], inst.flags);
    match accuracy(cx, inst, "sqrt") {
        Accuracy::Native => instruction(b, x),
        Accuracy::Exact => per_lane(b, &[x], |b, args| sqrt_exactly(cx, b, args[0])),
        Accuracy::Loose => {
            let root = if cx.config.float_modes(32).keep_denormals {
                let (tiny, one) = (fcmp_imm(b, FloatCmp::Olt, x, 2f64.powi(-126)), b.float(ty, 1.0));
                let [up, down] = [24, -12].map(|power| scale_if(b, tiny, 2f64.powi(power), one));
                let scaled = b.fmul(x, up);
                let root = instruction(b, scaled);
                b.fmul(root, down)
            } else {
                instruction(b, x)
            };
            if inst.flags.has(Flags::NO_NAN) || cx.config.math.finite_only || never_negative(b.func, x) {
                return root;
            }
            // The instruction is undefined below 0.
            let negative = fcmp_imm(b, FloatCmp::Olt, x, 0.0);
            scale_if(b, negative, f64::NAN, root)
        }
    }
}

fn sqrt_exactly(cx: &mut Context, b: &mut Builder, x: Value) -> Value {
    let ty = b.ty(x);
    let slow = |cx: &mut Context, b: &mut Builder| cx.call_helper(b, "sqrt", &[x], &[ty], exact::sqrt);
    if !has_fused_fma(cx, ty) {
        return slow(cx, b)[0];
    }
    let root = if ty == Type::F64 {
        b.glsl(Glsl::Sqrt, &[x])
    } else {
        let inverse = b.glsl(Glsl::InverseSqrt, &[x]);
        let (rough, half_inverse) = (b.fmul(x, inverse), fmul_imm(b, inverse, 0.5));
        let error = residual(b, x, rough, rough);
        functions::fma(b, &[error, half_inverse, rough])
    };
    // The squares of the midpoints around `root` are one unit times `root` away, to within less than
    // the spacing of the possible operands.
    let nearest = is_within(b, 1.0, x, root, root);
    b.if_else(nearest, &[ty], |b, nearest| if nearest { vec![root] } else { slow(cx, b) })[0]
}
