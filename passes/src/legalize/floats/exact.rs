//! Correctly rounded division and square root for every operand, on any device.
//!
//! Both find the result in two or three long digits. A `float` estimate gives each digit, and wrapping
//! integer arithmetic gives the exact remainder, which is small enough to survive the wrap. Digits may
//! be negative, so one that is a little off is made good by the next. Nothing here loops, or needs
//! more than 21 good bits from the device.

use super::{Format, fmul_imm};
use crate::ir::*;
use crate::legalize::bits;
use spirv::GlslStd450Op as Glsl;

/// `value * 2^power` as `float`, for a signed value of at most `width` bits and a sign.
fn estimate(b: &mut Builder, value: Value, width: u32, power: i32) -> Value {
    let dropped = width.saturating_sub(30);
    let leading = bits::ashr(b, value, dropped);
    let leading = b.resize(leading, Type::I32, true);
    let converted = b.cast(Cast::SiToFp, leading, Type::F32);
    fmul_imm(b, converted, 2f64.powi(power + dropped as i32))
}

/// The integer nearest to `x * y`.
fn digit(b: &mut Builder, x: Value, y: Value, ty: Type) -> Value {
    let product = b.fmul(x, y);
    let nearest = b.glsl(Glsl::RoundEven, &[product]);
    let word = b.cast(Cast::FpToSi, nearest, Type::I32);
    b.resize(word, ty, true)
}

/// Rounds a result that is less than 1 from the true one, on the side that `remainder` tells.
fn finish(b: &mut Builder, format: Format, result: Value, remainder: Value, exponent: Value) -> Value {
    let borrow = bits::sign_mask(b, remainder);
    let (floor, inexact) = (b.add(result, borrow), b.icmp_imm(IntCmp::Ne, remainder, 0));
    let sticky = b.resize(inexact, b.ty(result), false);
    let significand = b.or(floor, sticky);
    format.round(b, significand, exponent)
}

pub(super) fn divide(b: &mut Builder, args: &[Value]) -> Vec<Value> {
    let (ty, format) = (b.ty(args[0]), Format::of(b.ty(args[0])));
    let int = ty.as_int();
    let [(x_sign, x), (y_sign, y)] = [args[0], args[1]].map(|arg| format.sign_and_magnitude(b, arg));
    let [(dividend, x_exponent), (divisor, y_exponent)] = [x, y].map(|side| format.normalize(b, side));
    // Bring the quotient into [1, 2).
    let below = b.icmp(IntCmp::Ult, dividend, divisor);
    let below = b.resize(below, Type::I32, false);
    let mut remainder = bits::shift(b, BinOp::Shl, dividend, below);
    let exponent = b.sub(x_exponent, y_exponent);
    let exponent = b.sub(exponent, below);
    let exponent = b.binary_imm(BinOp::Add, exponent, format.bias.into());

    let (one, rough) = (b.float(Type::F32, 1.0), estimate(b, divisor, format.fraction + 1, 0));
    let reciprocal = b.fdiv(one, rough);
    let mut quotient = b.int(int, 0);
    // The digits have `fraction + 2` bits in all. One of 19 bits is off by at most 1/2 + 1/4.
    for &width in if ty == Type::F32 { &[12, 13][..] } else { &[18, 18, 18] } {
        let scaled = estimate(b, remainder, format.fraction + 2, width as i32);
        let digit = digit(b, scaled, reciprocal, int);
        let (high, rest, used) =
            (bits::shl(b, quotient, width), bits::shl(b, remainder, width), b.mul(digit, divisor));
        (quotient, remainder) = (b.add(high, digit), b.sub(rest, used));
    }
    let magnitude = finish(b, format, quotient, remainder, exponent);

    let [zero, infinity, nan] = [0, format.infinity(), format.quiet_nan()].map(|bits| b.int(int, bits));
    let mut either = |cmp, x_is, y_is| {
        let (first, second) = (b.icmp(cmp, x, x_is), b.icmp(cmp, y, y_is));
        b.or(first, second)
    };
    let (vanishes, explodes) = (either(IntCmp::Eq, zero, infinity), either(IntCmp::Eq, infinity, zero));
    let (has_nan, undecided) = (either(IntCmp::Ugt, infinity, infinity), b.and(vanishes, explodes));
    let special = [(vanishes, zero), (explodes, infinity), (b.or(has_nan, undecided), nan)];
    let magnitude = special.into_iter().fold(magnitude, |other, (case, value)| b.select(case, value, other));
    let sign = b.xor(x_sign, y_sign);
    let raw = b.or(sign, magnitude);
    vec![b.bitcast(raw, ty)]
}

pub(super) fn sqrt(b: &mut Builder, args: &[Value]) -> Vec<Value> {
    let (ty, format) = (b.ty(args[0]), Format::of(b.ty(args[0])));
    let int = ty.as_int();
    let (raw, (_, magnitude)) = (b.bitcast(args[0], int), format.sign_and_magnitude(b, args[0]));
    let (significand, exponent) = format.normalize(b, magnitude);
    // Make the exponent even, which brings the significand into [1, 4).
    let doubled = b.binary_imm(BinOp::Add, exponent, format.bias.into());
    let (odd, exponent) = (bits::low_bits(b, doubled, 1), bits::lshr(b, doubled, 1));
    let square = bits::shift(b, BinOp::Shl, significand, odd);

    // What is left of the square when `root` has `places` bits after the point.
    let remainder = |b: &mut Builder, root, places: u32| {
        let scaled = match (2 * places).checked_sub(format.fraction) {
            Some(up) => bits::shl(b, square, up),
            None => bits::lshr(b, square, format.fraction - 2 * places),
        };
        let used = b.mul(root, root);
        b.sub(scaled, used)
    };
    let stages = if ty == Type::F32 { &[16, 25][..] } else { &[19, 37, 54] };
    let rough = estimate(b, square, format.fraction + 2, -(format.fraction as i32));
    let (inverse, scaled) =
        (b.glsl(Glsl::InverseSqrt, &[rough]), fmul_imm(b, rough, 2f64.powi(stages[0] as i32)));
    let mut root = digit(b, scaled, inverse, int);
    // Newton's step adds remainder / (2 root). The last one leaves the root off by at most 0.6.
    for stage in stages.windows(2) {
        let (places, more) = (stage[0], stage[1] - stage[0]);
        let rest = remainder(b, root, places);
        let scaled = estimate(b, rest, places + 4, more as i32 - places as i32 - 1);
        let (high, digit) = (bits::shl(b, root, more), digit(b, scaled, inverse, int));
        root = b.add(high, digit);
    }
    let rest = remainder(b, root, format.fraction + 2);
    let root = finish(b, format, root, rest, exponent);

    let (finite, nan) = (b.icmp_imm(IntCmp::Ult, raw, format.infinity()), b.int(int, format.quiet_nan()));
    let root = b.select(finite, root, nan);
    let (zero, infinite) =
        (b.icmp_imm(IntCmp::Eq, magnitude, 0), b.icmp_imm(IntCmp::Eq, raw, format.infinity()));
    let own_root = b.or(zero, infinite);
    let root = b.select(own_root, raw, root);
    vec![b.bitcast(root, ty)]
}
