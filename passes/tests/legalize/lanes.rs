//! What each operation gives on one lane, in Rust's own arithmetic. `None` is an undefined result.

use half::f16;
use spirv::GlslStd450Op as Glsl;
use vulcl_passes::ir::*;

pub fn to_float(ty: Type, bits: u128) -> f64 {
    match ty.bits() {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

pub fn from_float(ty: Type, value: f64) -> u128 {
    match ty.bits() {
        16 => {
            // `f16::from_f64` may round twice.
            let unit = 2f64.powi(((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(-14) - 10);
            f16::from_f64((value / unit).round_ties_even() * unit).to_bits().into()
        }
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

/// The full product of two numbers of `width` bits, as its low and high halves.
fn product(width: u32, signed: bool, x: u128, y: u128) -> (u128, u128) {
    let (wide_x, wide_y) =
        if signed { (sign_extend(x, width) as u128, sign_extend(y, width) as u128) } else { (x, y) };
    let (low, mut high) = wide_x.carrying_mul(wide_y, 0);
    for (factor, other) in [(wide_x, wide_y), (wide_y, wide_x)] {
        high = high.wrapping_sub(if signed && factor >> 127 == 1 { other } else { 0 });
    }
    let mask = Type::int(width).mask();
    (low & mask, (low.unbounded_shr(width) | high << (128 - width)) & mask)
}

pub fn evaluate(op: Op, from: Type, to: Type, args: &[u128]) -> Option<u128> {
    let [x, y, z] = [0, 1, 2].map(|at| args.get(at).copied().unwrap_or(0));
    let result = match op {
        Op::Select => [z, y][x as usize],
        _ if from.is_float() => on_floats(op, from, to, [x, y, z])?,
        _ => on_integers(op, from, to, [x, y, z])?,
    };
    Some(result & to.mask())
}

fn on_integers(op: Op, from: Type, to: Type, [x, y, z]: [u128; 3]) -> Option<u128> {
    use {BinOp::*, Intrinsic::*};
    let (width, mask) = (from.bits(), from.mask());
    let [sx, sy, sz] = [x, y, z].map(|value| sign_extend(value, width));
    let (max, min) = ((mask >> 1) as i128, !((mask >> 1) as i128));
    let out_of_range = |exact: Option<i128>| exact.is_none_or(|exact| exact < min || exact > max).into();
    let by = (y < width.into()).then_some(y as u32);
    let turn = (z % u128::from(width)) as u32;
    Some(match op {
        Op::Binary(op) => match op {
            Add => x.wrapping_add(y),
            Sub => x.wrapping_sub(y),
            Mul => x.wrapping_mul(y),
            UDiv => x.checked_div(y)?,
            URem => x.checked_rem(y)?,
            SDiv | SRem if sx == min && sy == -1 => return None,
            SDiv => sx.checked_div(sy)? as u128,
            SRem => sx.checked_rem(sy)? as u128,
            Shl => x << by?,
            LShr => x >> by?,
            AShr => (sx >> by?) as u128,
            And => x & y,
            Or => x | y,
            _ => x ^ y,
        },
        Op::ICmp(cmp) => {
            let order = if cmp.is_signed() { sx.cmp(&sy) } else { x.cmp(&y) };
            u128::from(match cmp.with_sign(false) {
                IntCmp::Eq => order.is_eq(),
                IntCmp::Ne => order.is_ne(),
                IntCmp::Ult => order.is_lt(),
                IntCmp::Ule => order.is_le(),
                IntCmp::Ugt => order.is_gt(),
                _ => order.is_ge(),
            })
        }
        Op::Cast(Cast::Trunc | Cast::ZExt) => x,
        Op::Cast(Cast::SExt) => sx as u128,
        Op::Cast(Cast::UiToFp) => from_float(to, if to.bits() == 32 { (x as f32).into() } else { x as f64 }),
        Op::Cast(Cast::SiToFp) => {
            from_float(to, if to.bits() == 32 { (sx as f32).into() } else { sx as f64 })
        }
        Op::Intrinsic(Abs) | Op::Glsl(Glsl::SAbs) => sx.unsigned_abs(),
        Op::Intrinsic(SMin) | Op::Glsl(Glsl::SMin) => sx.min(sy) as u128,
        Op::Intrinsic(SMax) | Op::Glsl(Glsl::SMax) => sx.max(sy) as u128,
        Op::Intrinsic(UMin) | Op::Glsl(Glsl::UMin) => x.min(y),
        Op::Intrinsic(UMax) | Op::Glsl(Glsl::UMax) => x.max(y),
        Op::Intrinsic(Ctpop) | Op::Spirv(spirv::Op::BitCount) => x.count_ones().into(),
        Op::Intrinsic(Bitreverse) | Op::Spirv(spirv::Op::BitReverse) => x.reverse_bits() >> (128 - width),
        Op::Glsl(Glsl::SClamp) => sx.clamp(sy, sz) as u128,
        Op::Glsl(Glsl::FindUMsb) => x.checked_ilog2().unwrap_or(u32::MAX).into(),
        Op::Glsl(Glsl::FindILsb) => (if x == 0 { u32::MAX } else { x.trailing_zeros() }).into(),
        Op::Intrinsic(intrinsic) => match intrinsic {
            SCmp => sx.cmp(&sy) as i128 as u128,
            UCmp => x.cmp(&y) as i128 as u128,
            Ctlz => (x.leading_zeros() - (128 - width)).into(),
            Cttz => x.trailing_zeros().min(width).into(),
            Bswap => x.swap_bytes() >> (128 - width),
            Fshl => x << turn | y.unbounded_shr(width - turn),
            Fshr => y >> turn | x.unbounded_shl(width - turn),
            SMulHi | UMulHi => product(width, intrinsic == SMulHi, x, y).1,
            SAddSat => sx.saturating_add(sy).clamp(min, max) as u128,
            SSubSat => sx.saturating_sub(sy).clamp(min, max) as u128,
            UAddSat => x.saturating_add(y).min(mask),
            USubSat => x.saturating_sub(y),
            SShlSat => (0..by?).fold(sx, |value, _| value.saturating_mul(2)).clamp(min, max) as u128,
            UShlSat => x.saturating_mul(1 << by?).min(mask),
            SAddOverflow => out_of_range(sx.checked_add(sy)),
            SSubOverflow => out_of_range(sx.checked_sub(sy)),
            SMulOverflow => out_of_range(sx.checked_mul(sy)),
            UAddOverflow => x.checked_add(y).is_none_or(|sum| sum > mask).into(),
            USubOverflow => (x < y).into(),
            UMulOverflow => x.checked_mul(y).is_none_or(|product| product > mask).into(),
            _ => panic!("{op:?} on integers"),
        },
        _ => panic!("{op:?} on integers"),
    })
}

fn on_floats(op: Op, from: Type, to: Type, raw: [u128; 3]) -> Option<u128> {
    use {FloatCmp::*, Intrinsic::*};
    let [x, y, z] = raw.map(|bits| to_float(from, bits));
    let (sign, unordered) = (1 << (from.bits() - 1), x.is_nan() || y.is_nan());
    let (least, greatest) = if x.total_cmp(&y).is_le() { (x, y) } else { (y, x) };
    let (end, signed_max) = (2f64.powi(to.bits() as i32), (to.mask() >> 1) as i128);
    let value = match op {
        Op::FCmp(cmp) => {
            let ordered = match cmp {
                Oeq | Ueq => x == y,
                One | Une => x != y,
                Olt | Ult => x < y,
                Ole | Ule => x <= y,
                Ogt | Ugt => x > y,
                Oge | Uge => x >= y,
                _ => cmp == Ord,
            };
            return Some(u128::from(if unordered {
                matches!(cmp, Ueq | Une | Ult | Ule | Ugt | Uge | Uno)
            } else {
                ordered
            }));
        }
        Op::Spirv(spirv::Op::IsNan) => return Some(x.is_nan().into()),
        Op::Cast(Cast::FpToUi) => return (0.0..end).contains(&x.trunc()).then_some(x as u128),
        Op::Cast(Cast::FpToSi) => {
            return (-end..end).contains(&(2.0 * x.trunc())).then_some(x as i128 as u128);
        }
        Op::Intrinsic(FpToUiSat) => return Some((x as u128).min(to.mask())),
        Op::Intrinsic(FpToSiSat) => return Some((x as i128).clamp(!signed_max, signed_max) as u128),
        Op::Intrinsic(IsFpClass(mask)) => {
            let normal = 1 << [10, 23, 52][from.bits() as usize / 32];
            let rank = [x != 0.0, raw[0] & !sign >= normal, x.is_infinite()]
                .into_iter()
                .filter(|&holds| holds)
                .count();
            let class = if x.is_sign_negative() { 5 - rank } else { 6 + rank };
            return Some(
                (mask >> if x.is_nan() { usize::from(raw[0] & normal >> 1 != 0) } else { class }).into(),
            );
        }
        Op::Intrinsic(Copysign) => return Some(raw[0] & !sign | raw[1] & sign),
        Op::Cast(_) => x,
        Op::FNeg => -x,
        Op::Binary(BinOp::FAdd) => x + y,
        Op::Binary(BinOp::FSub) => x - y,
        Op::Binary(BinOp::FMul) => x * y,
        Op::Binary(BinOp::FDiv) => x / y,
        Op::Intrinsic(Fabs) | Op::Glsl(Glsl::FAbs) => x.abs(),
        Op::Intrinsic(Sqrt) | Op::Glsl(Glsl::Sqrt) => x.sqrt(),
        Op::Glsl(Glsl::InverseSqrt) => x.sqrt().recip(),
        Op::Intrinsic(Fma) | Op::Glsl(Glsl::Fma) if from.bits() == 32 => {
            (x as f32).mul_add(y as f32, z as f32).into()
        }
        Op::Intrinsic(Fma) | Op::Glsl(Glsl::Fma) => x.mul_add(y, z),
        Op::Intrinsic(Floor) | Op::Glsl(Glsl::Floor) => x.floor(),
        Op::Intrinsic(Ceil) | Op::Glsl(Glsl::Ceil) => x.ceil(),
        Op::Intrinsic(Trunc) | Op::Glsl(Glsl::Trunc) => x.trunc(),
        Op::Intrinsic(RoundEven) | Op::Glsl(Glsl::RoundEven) => x.round_ties_even(),
        Op::Intrinsic(Round) => x.round(),
        Op::Intrinsic(Minimum | Maximum) if unordered => f64::NAN,
        // The order of zeros is open.
        Op::Intrinsic(MinNum | MaxNum) | Op::Glsl(Glsl::NMin | Glsl::NMax) if x == y => x,
        _ if unordered => [x, y][usize::from(x.is_nan())],
        Op::Intrinsic(Minimum | MinimumNum | MinNum) | Op::Glsl(Glsl::NMin) => least,
        Op::Intrinsic(Maximum | MaximumNum | MaxNum) | Op::Glsl(Glsl::NMax) => greatest,
        _ => panic!("{op:?} on floats"),
    };
    Some(from_float(to, value))
}
