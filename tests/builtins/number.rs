//! OpenCL C's arithmetic types, as bit patterns in a `u64`, with exact arithmetic for references.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub name: &'static str,
    pub bits: u32,
    pub signed: bool,
    /// A float's significant bits; 0 for an integer.
    pub digits: u32,
}

const fn integer(name: &'static str, bits: u32, signed: bool) -> Type {
    Type { name, bits, signed, digits: 0 }
}

pub const INT: Type = integer("int", 32, true);
pub const UINT: Type = integer("uint", 32, false);
pub const USHORT: Type = integer("ushort", 16, false);
pub const HALF: Type = Type { name: "half", bits: 16, signed: true, digits: 11 };
pub const FLOAT: Type = Type { name: "float", bits: 32, signed: true, digits: 24 };
pub const DOUBLE: Type = Type { name: "double", bits: 64, signed: true, digits: 53 };
pub const FLOATS: [Type; 3] = [HALF, FLOAT, DOUBLE];
pub const INTEGERS: [Type; 8] = [
    integer("char", 8, true),
    integer("uchar", 8, false),
    integer("short", 16, true),
    USHORT,
    INT,
    UINT,
    integer("long", 64, true),
    integer("ulong", 64, false),
];

pub fn all_types() -> impl Iterator<Item = Type> {
    INTEGERS.into_iter().chain(FLOATS)
}

impl Type {
    pub fn is_float(self) -> bool {
        self.digits != 0
    }

    /// The integer type of the same width.
    pub fn as_integer(self, signed: bool) -> Type {
        INTEGERS[2 * (self.bits / 8).ilog2() as usize + usize::from(!signed)]
    }

    pub fn wrap(self, value: i128) -> u64 {
        value as u64 & (u64::MAX >> (64 - self.bits))
    }

    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let least = if self.signed { -1 << (self.bits - 1) } else { 0 };
        least..=least + (1 << self.bits) - 1
    }

    pub fn saturate(self, value: i128) -> u64 {
        self.wrap(value.clamp(*self.range().start(), *self.range().end()))
    }

    pub fn integer(self, bits: u64) -> i128 {
        let negative = self.signed && bits >> (self.bits - 1) != 0;
        i128::from(bits) - (i128::from(negative) << self.bits)
    }

    /// The value; rounded if it is a wide integer.
    pub fn float(self, bits: u64) -> f64 {
        match self {
            HALF => half::f16::from_bits(bits as u16).to_f64(),
            FLOAT => f32::from_bits(bits as u32).into(),
            DOUBLE => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    fn bias(self) -> i32 {
        (1 << (self.bits - self.digits - 1)) - 1
    }

    pub fn is_subnormal(self, bits: u64) -> bool {
        self.is_float() && (1..1 << (self.digits - 1)).contains(&(bits & !(1 << (self.bits - 1))))
    }

    /// The bits of `value` in this type, rounded as the suffix `mode` says.
    pub fn encode(self, value: f64, mode: &str) -> u64 {
        if !self.is_float() {
            return self.saturate(value as i128);
        }
        let sign = u64::from(value.is_sign_negative()) << (self.bits - 1);
        if !value.is_finite() {
            return sign | self.infinity() | u64::from(value.is_nan());
        }
        let (exponent, fraction) = (value.abs().to_bits() >> 52, value.to_bits() & ((1 << 52) - 1));
        let magnitude = fraction | u64::from(exponent != 0) << 52;
        self.round(sign != 0, magnitude.into(), exponent.max(1) as i32 - 1075, mode)
    }

    fn infinity(self) -> u64 {
        (2 * self.bias() as u64 + 1) << (self.digits - 1)
    }

    /// The bits of ±`magnitude` × 2^`scale` in this float type.
    pub fn round(self, negative: bool, magnitude: u128, scale: i32, mode: &str) -> u64 {
        let sign = u64::from(negative) << (self.bits - 1);
        let Some(top) = magnitude.checked_ilog2() else { return sign };
        let exponent = (top as i32 + scale).max(1 - self.bias());
        let dropped = (exponent - (self.digits as i32 - 1) - scale).min(100);
        let (kept, rest) = match dropped {
            ..=0 => (magnitude << -dropped, 0),
            _ => (magnitude >> dropped, magnitude % (1 << dropped)),
        };
        let (away, nearest) = (mode == if negative { "_rtn" } else { "_rtp" }, matches!(mode, "" | "_rte"));
        let up = rest != 0 && (away || nearest && 2 * rest + kept % 2 > 1 << dropped);
        let bits = (((exponent + self.bias() - 1) as u128) << (self.digits - 1)) + kept + u128::from(up);
        sign | bits.min((self.infinity() - u64::from(!away && !nearest)).into()) as u64
    }

    /// A value from near the ends of ranges and the ties of roundings, or else any.
    pub fn sample(self, random: &mut fastrand::Rng) -> u64 {
        let powers = [0, 1, 7, 8, 11, 12, 15, 16, 24, 25, 31, 32, 53, 54, 63, 64];
        let power = 1_i128 << powers[random.usize(..powers.len())];
        let sign = if random.bool() { -1 } else { 1 };
        match (self.is_float(), random.u32(..8)) {
            (false, 0..4) => self.wrap(sign * (power + random.i128(-3..=3))),
            (false, 4) => self.wrap(sign * random.i128(65500..65540)),
            (false, 5) => self.wrap(sign * i128::from(random.u64(..) >> random.u32(..64))),
            (true, 0) => {
                let specials = [0.0, f64::INFINITY, f64::NAN, 65504.0, 65520.0, 1e-7, 3e-8, 3.4028235e38];
                self.encode(sign as f64 * specials[random.usize(..specials.len())], "")
            }
            (true, 1 | 2) => self.encode((sign * power) as f64, "_rtz") + random.u64(..3) - 1,
            (true, 3 | 4) => self.encode(f64::from(random.i32(-1200..1200)) / 4.0, ""),
            (true, 5) => self.wrap(
                (self.encode(f64::from(sign as i32 * random.i32(2048..4096)), "") + random.u64(..3) - 1)
                    .into(),
            ),
            (true, 6) => self.encode(sign as f64 * (random.f64() * 60.0 - 30.0).exp2(), ""),
            _ => self.wrap(random.u64(..).into()),
        }
    }

    /// OpenCL C for the value whose bits are in the `ulong` expression.
    pub fn unpack(self, expression: &str) -> String {
        format!("as_{}(({})({expression}))", self.name, self.as_integer(false).name)
    }

    /// OpenCL C for the bits of an expression of this type.
    pub fn pack(self, expression: &str) -> String {
        format!("as_{}({expression})", self.as_integer(false).name)
    }
}
