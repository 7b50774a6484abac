//! The three floating-point types. An `f64` holds any of their values.

use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    Float,
    Double,
}

impl Format {
    pub fn name(self) -> &'static str {
        ["half", "float", "double"][self as usize]
    }

    pub fn bytes(self) -> usize {
        2 << self as usize
    }

    pub fn width(self) -> u32 {
        16 << self as u32
    }

    /// The bits of the significand.
    pub fn digits(self) -> i32 {
        [11, 24, 53][self as usize]
    }

    /// The largest exponent.
    pub fn bias(self) -> i32 {
        [15, 127, 1023][self as usize]
    }

    pub fn smallest_normal(self) -> f64 {
        f64::from(1 - self.bias()).exp2()
    }

    pub fn is_denormal(self, x: f64) -> bool {
        x != 0.0 && x.abs() < self.smallest_normal()
    }

    pub fn bits(self, x: f64) -> u64 {
        match self {
            Self::Half => f16::from_f64(x).to_bits().into(),
            Self::Float => (x as f32).to_bits().into(),
            Self::Double => x.to_bits(),
        }
    }

    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::Half => f16::from_bits(bits as u16).into(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    pub fn round(self, x: f64) -> f64 {
        self.value(self.bits(x))
    }

    /// The value `steps` places further from zero than `x`.
    pub fn step(self, x: f64, steps: i64) -> f64 {
        self.value(self.bits(x).wrapping_add_signed(steps))
    }

    pub fn encode(self, values: impl Iterator<Item = f64>) -> Vec<u8> {
        values.flat_map(|x| self.bits(x).to_le_bytes().into_iter().take(self.bytes())).collect()
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f64> {
        let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        bytes.chunks(self.bytes()).map(|chunk| self.value(word(chunk))).collect()
    }
}
