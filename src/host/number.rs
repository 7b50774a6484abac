//! Single numbers of OpenCL C's types, as text and as bits.

use half::f16;
use vulcl_reflection::Scalar;

use super::{Result, fail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub scalar: Scalar,
    /// Zero above the type's width.
    bits: u64,
}

impl Number {
    pub fn from_bits(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & u64::MAX >> (64 - 8 * scalar.size()) }
    }

    /// The nearest float of this type.
    pub fn from_float(scalar: Scalar, value: f64) -> Self {
        let bits = match scalar {
            Scalar::Half => f16::from_f64(value).to_bits().into(),
            Scalar::Float => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Self { scalar, bits }
    }

    pub fn parse(scalar: Scalar, text: &str) -> Result<Self> {
        let width = 8 * scalar.size();
        let (negative, magnitude) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
        let hexadecimal = magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X"));
        let number = match hexadecimal {
            None if scalar.is_float() => {
                // Through a double, a float could be rounded twice.
                let value =
                    if scalar == Scalar::Float { text.parse::<f32>().map(f64::from) } else { text.parse() };
                let number = value.ok().map(|value| Self::from_float(scalar, value));
                number.filter(|number| !number.float().is_infinite() || text.to_lowercase().contains("inf"))
            }
            Some(_) if scalar.is_float() && negative => None,
            _ => {
                let value =
                    hexadecimal.map_or(magnitude.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok());
                let value = value.map(|value| if negative { -i128::from(value) } else { value.into() });
                // Hexadecimal gives bits, and -1 is a common way to write an unsigned type's largest value.
                let end = 1i128 << (width - u32::from(scalar.is_signed() && hexadecimal.is_none()));
                value
                    .filter(|value| (-(1 << (width - 1))..end).contains(value))
                    .map(|value| Self::from_bits(scalar, value as u64))
            }
        };
        number.map_or_else(|| fail(format!("`{text}` is not a number that fits `{}`", scalar.name())), Ok)
    }

    /// A float in [0, 1), or any integer, from 64 random bits.
    pub fn random(scalar: Scalar, noise: u64) -> Self {
        let digits = match scalar {
            Scalar::Half => f16::MANTISSA_DIGITS,
            Scalar::Float => f32::MANTISSA_DIGITS,
            Scalar::Double => f64::MANTISSA_DIGITS,
            _ => return Self::from_bits(scalar, noise),
        };
        Self::from_float(scalar, (noise >> (64 - digits)) as f64 / (1u64 << digits) as f64)
    }

    pub fn load(scalar: Scalar, bytes: &[u8]) -> Self {
        let (mut padded, size) = ([0; 8], scalar.size() as usize);
        padded[..size].copy_from_slice(&bytes[..size]);
        Self { scalar, bits: u64::from_le_bytes(padded) }
    }

    pub fn store(self, bytes: &mut [u8]) {
        let size = self.scalar.size() as usize;
        bytes[..size].copy_from_slice(&self.bits.to_le_bytes()[..size]);
    }

    pub fn float(self) -> f64 {
        match self.scalar {
            Scalar::Half => f16::from_bits(self.bits as u16).into(),
            Scalar::Float => f32::from_bits(self.bits as u32).into(),
            Scalar::Double => f64::from_bits(self.bits),
            _ => self.rank() as f64,
        }
    }

    /// An integer's value, or a float's place among the values of its type, counted from zero.
    pub fn rank(self) -> i128 {
        let (bits, sign) = (i128::from(self.bits), 1 << (8 * self.scalar.size() - 1));
        match self.scalar {
            scalar if bits & sign != 0 && scalar.is_float() => sign - bits,
            scalar if bits & sign != 0 && scalar.is_signed() => bits - 2 * sign,
            _ => bits,
        }
    }
}

/// The shortest text that [`Number::parse`] reads back.
impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let value = self.float();
        let text = match self.scalar {
            _ if value.is_nan() => "nan".into(),
            Scalar::Half => {
                let mut rounded =
                    (0..5).filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok());
                format!(
                    "{:?}",
                    rounded.find(|&short| Self::from_float(Scalar::Half, short) == *self).unwrap_or(value)
                )
            }
            Scalar::Float => format!("{:?}", value as f32),
            Scalar::Double => format!("{value:?}"),
            _ => self.rank().to_string(),
        };
        f.write_str(text.strip_suffix(".0").unwrap_or(&text))
    }
}
