//! Rewrites the hard operations on integers of several words with shifts, sums and comparisons.

use crate::ir::*;
use crate::legalize::bits;
use crate::legalize::context::{Context, per_lane, replace, types_of};
use crate::legalize::floats::Format;
use spirv::GlslStd450Op as Glsl;

pub(super) fn run(cx: &mut Context, func: &mut Function) {
    for block in func.layout.clone() {
        narrow_switch(func, block);
    }
    let native = cx.native;
    let avoids_widening = cx.config.target.workarounds.split_long_integers;
    let wanted = |func: &Function, inst: &Inst| {
        if avoids_widening && converts_float_to_long(func, inst) {
            return true;
        }
        matches!(
            inst.op,
            Op::Binary(BinOp::UDiv | BinOp::SDiv | BinOp::URem | BinOp::SRem)
                | Op::Cast(Cast::UiToFp | Cast::SiToFp | Cast::FpToUi | Cast::FpToSi)
        ) && types_of(func, inst).any(|ty| ty.is_int() && ty.bits() > 32 && !native.has(ty))
    };
    replace(func, wanted, |b, inst| {
        Some(per_lane(b, &inst.args, |b, args| match inst.op {
            Op::Binary(op) => divide(cx, b, op, args),
            op if inst.ty.is_float() => to_float(b, args[0], inst.ty.lane(), op == Op::Cast(Cast::SiToFp)),
            _ => from_float(b, args[0], inst.ty.lane()),
        }))
    });
}

/// One such instruction makes NVIDIA's driver compile the whole kernel in a way that has more faults.
fn converts_float_to_long(func: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Cast(Cast::FpToUi | Cast::FpToSi))
        && inst.ty.lane() == Type::I64
        && func.ty(inst.args[0]).lane() == Type::F32
}

/// Makes a switch one on `i32`.
fn narrow_switch(func: &mut Function, block: Block) {
    let term = &func[block].term;
    let (Exit::Switch(cases), Some(&value)) = (&term.exit, term.args.first()) else { return };
    let (ty, loc) = (func.ty(value), term.loc);
    let mut cases: Vec<u64> = cases.iter().map(|&case| case & ty.mask() as u64).collect();
    let b = &mut Builder { loc, ..Builder::new(func, block) };
    let selector = if ty.bits() <= 32 {
        b.resize(value, Type::I32, false)
    } else if cases.iter().all(|&case| case < u32::MAX.into()) {
        let (fits, low) = (b.icmp_imm(IntCmp::Ult, value, 1 << 32), b.resize(value, Type::I32, false));
        let no_case = b.i32(u32::MAX);
        b.select(fits, low, no_case)
    } else {
        let default = b.i32(0);
        (1..).zip(&mut cases).fold(default, |selector, (number, case)| {
            let matches = b.icmp_imm(IntCmp::Eq, value, std::mem::replace(case, number.into()).into());
            let number = b.i32(number);
            b.select(matches, number, selector)
        })
    };
    let term = &mut func[block].term;
    (term.exit, term.args[0]) = (Exit::Switch(cases), selector);
}

fn divide(cx: &mut Context, b: &mut Builder, op: BinOp, args: &[Value]) -> Value {
    let ty = b.ty(args[0]);
    let remainder = matches!(op, BinOp::URem | BinOp::SRem);
    let mut unsigned = |b: &mut Builder, args: &[Value]| match b.func.const_bits(args[1]) {
        Some(power) if power.is_power_of_two() && remainder => b.binary_imm(BinOp::And, args[0], power - 1),
        Some(power) if power.is_power_of_two() => bits::lshr(b, args[0], power.ilog2()),
        _ => cx.call_helper(b, "divide", args, &[ty, ty], divide_unsigned)[usize::from(remainder)],
    };
    if matches!(op, BinOp::UDiv | BinOp::URem) {
        return unsigned(b, args);
    }
    let [(x, x_sign), (y, y_sign)] = [args[0], args[1]].map(|value| {
        if b.func.const_signed(value).is_some_and(|constant| constant >= 0) {
            return (value, b.int(ty, 0));
        }
        let sign = bits::sign_mask(b, value);
        (bits::negate_if(b, sign, value), sign)
    });
    let magnitude = unsigned(b, &[x, y]);
    let sign = if remainder { x_sign } else { b.xor(x_sign, y_sign) };
    bits::negate_if(b, sign, magnitude)
}

/// The quotient and remainder: one instruction each if the operands fit a word, else one round of
/// long division for each bit of the quotient.
fn divide_unsigned(b: &mut Builder, args: &[Value]) -> Vec<Value> {
    let (x, y, ty) = (args[0], args[1], b.ty(args[0]));
    let either = b.or(x, y);
    let small = b.icmp_imm(IntCmp::Ult, either, 1 << 32);
    b.if_else(small, &[ty, ty], |b, small| {
        if small {
            let [x, y] = [x, y].map(|value| b.resize(value, Type::I32, false));
            let results = [b.binary(BinOp::UDiv, x, y), b.binary(BinOp::URem, x, y)];
            return results.map(|result| b.resize(result, ty, false)).into();
        }
        let (x_top, y_top, zero) = (bits::highest_bit(b, x), bits::highest_bit(b, y), b.i32(0));
        let gap = b.sub(x_top, y_top);
        let gap = b.glsl(Glsl::SMax, &[gap, zero]);
        let start = [b.int(ty, 0), x, bits::shift(b, BinOp::Shl, y, gap), gap];
        let end = b.do_while(&start, |b, state| {
            let (quotient, rest, divisor, left) = (state[0], state[1], state[2], state[3]);
            let (fits, reduced) = (b.icmp(IntCmp::Uge, rest, divisor), b.sub(rest, divisor));
            let (doubled, digit) = (bits::shl(b, quotient, 1), b.resize(fits, ty, false));
            let (quotient, rest) = (b.or(doubled, digit), b.select(fits, reduced, rest));
            let next = vec![quotient, rest, bits::lshr(b, divisor, 1), b.binary_imm(BinOp::Sub, left, 1)];
            (b.icmp_imm(IntCmp::Ne, left, 0), next)
        });
        end[..2].to_vec()
    })
}

/// Keeps the leading word or two, with a last bit that says whether any lower one is set. That is more
/// than two bits beyond the precision, so it rounds as the whole number does.
fn to_float(b: &mut Builder, x: Value, to: Type, signed: bool) -> Value {
    let ty = b.ty(x);
    if signed {
        let sign = bits::sign_mask(b, x);
        let magnitude = bits::negate_if(b, sign, x);
        let positive = to_float(b, magnitude, to, false);
        let (negative, is_negative) = (b.emit(Op::FNeg, to, &[positive]), b.icmp_imm(IntCmp::Slt, x, 0));
        return b.select(is_negative, negative, positive);
    }
    if to == Type::F16 {
        // What `float` rounds is beyond the range of `half`.
        let single = to_float(b, x, Type::F32, false);
        return b.cast(Cast::FpTrunc, single, to);
    }
    let from_words = |b: &mut Builder, x| {
        let words: Args = bits::words(b, x).into_iter().map(|word| b.cast(Cast::UiToFp, word, to)).collect();
        let [low, high] = words[..] else { return words[0] };
        let weight = b.float(to, 2f64.powi(32));
        let high = b.fmul(high, weight);
        b.fadd(high, low)
    };
    if ty.bits() <= to.bits() {
        return from_words(b, x);
    }
    let (top, zero) = (bits::highest_bit(b, x), b.i32(0));
    let excess = b.binary_imm(BinOp::Sub, top, (to.bits() - 1).into());
    let excess = b.glsl(Glsl::SMax, &[excess, zero]);
    let leading = bits::shift(b, BinOp::LShr, x, excess);
    let lowest = bits::lowest_bit(b, x);
    let inexact = b.icmp(IntCmp::Ult, lowest, excess);
    let (leading, sticky) = (b.resize(leading, to.as_int(), false), b.resize(inexact, to.as_int(), false));
    let leading = b.or(leading, sticky);
    let rounded = from_words(b, leading);
    let format = Format::of(to);
    let largest = b.i32(format.bias);
    let excess = b.glsl(Glsl::UMin, &[excess, largest]);
    let exponent = b.add(excess, largest);
    let exponent = b.resize(exponent, to.as_int(), false);
    let scale = bits::shl(b, exponent, format.fraction);
    let scale = b.bitcast(scale, to);
    b.fmul(rounded, scale)
}

/// Serves unsigned conversions too, which agree wherever they are defined.
fn from_float(b: &mut Builder, x: Value, to: Type) -> Value {
    let x = if b.ty(x) == Type::F16 { b.cast(Cast::FpExt, x, Type::F32) } else { x };
    let (from, format) = (b.ty(x), Format::of(b.ty(x)));
    let raw = b.bitcast(x, from.as_int());
    let (fraction, exponent) = format.fields(b, raw);
    let significand = b.binary_imm(BinOp::Or, fraction, 1 << format.fraction);
    // The exponent at which the significand is the value.
    let unit = format.bias + format.fraction;
    let (up, down) =
        (b.binary_imm(BinOp::Sub, exponent, unit.into()), bits::subtract_from(b, unit, exponent));
    let most = b.i32(from.bits() - 1);
    let down = b.glsl(Glsl::UMin, &[down, most]);
    let small = bits::shift(b, BinOp::LShr, significand, down);
    let (small, significand) = (b.resize(small, to, false), b.resize(significand, to, false));
    let large = bits::shift(b, BinOp::Shl, significand, up);
    let is_large = b.icmp_imm(IntCmp::Ugt, exponent, unit.into());
    let magnitude = b.select(is_large, large, small);
    let sign = bits::sign_mask(b, raw);
    let sign = b.resize(sign, to, true);
    bits::negate_if(b, sign, magnitude)
}
