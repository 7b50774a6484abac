//! Operands: every combination of special values, then seeded random ones.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use fastrand::Rng;

use crate::format::Format;
use crate::functions::Function;

#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub n: i32,
}

/// Where a function is hard, and half of its random inputs go.
#[derive(Clone, Copy)]
pub enum Focus {
    /// Up to this magnitude.
    Within(f64),
    /// Up to this many times the type's range of exponents.
    Exponent(f64),
    NearOne,
    /// Small angles, and the neighbours of multiples of pi / 2.
    Angle,
    /// Operands of like size.
    Quotient,
    /// Powers that stay in range, however large the exponent.
    Power,
    Root,
    /// An addend that cancels the product, or decides how it rounds.
    Cancelling,
}

const SPECIAL_INTEGERS: [i32; 15] =
    [0, 1, -1, 2, -2, 3, -3, 4, 5, 127, -149, -1074, 0x100_0001, i32::MAX, i32::MIN];

/// The first `count` special magnitudes, with both signs, and NaN.
fn specials(format: Format, count: usize) -> Vec<f64> {
    let (normal, largest) = (format.smallest_normal(), format.step(f64::INFINITY, -1));
    let whole = f64::from(format.digits() - 1).exp2();
    let mut values = vec![0.0, f64::INFINITY, 1.0, format.value(1), largest, normal, 0.5, 2.0, 3.0];
    values.extend([
        format.step(1.0, 1),
        format.step(1.0, -1),
        format.step(normal, -1),
        whole + 1.0,
        1.5,
        2.5,
    ]);
    values.extend([
        format.step(0.5, -1),
        format.step(0.5, 1),
        whole - 0.5,
        2.0 * whole,
        0.25,
        0.75,
        8.0,
        10.0,
    ]);
    // The edges of overflow and underflow for the exponentials.
    for edge in
        [largest.ln(), largest.ln() + 2f64.ln(), largest.log2(), largest.log10(), format.value(1).ln()]
    {
        values.extend([-1, 0, 1].map(|steps| format.step(edge, steps)));
    }
    // The float and the double that come nearest to a multiple of pi / 2.
    values.extend([
        FRAC_PI_4,
        FRAC_PI_2,
        16_367_173.0 * 72f64.exp2(),
        6_381_956_970_095_103.0 * 797f64.exp2(),
    ]);
    let signed = values.into_iter().take(count).flat_map(|x| [x, -x]);
    signed.map(|x| format.round(x)).chain([f64::NAN]).collect()
}

/// The special operands and `samples` random ones, or every half if that is no more.
pub fn all(function: &Function, format: Format, samples: usize) -> Vec<Input> {
    if format == Format::Half && samples >> 16 != 0 && !["y", "n"].iter().any(|&other| function.takes(other))
    {
        let quiet = |x: f64| if x.is_nan() { f64::NAN } else { x };
        return (0..1 << 16).map(|bits| Input { x: quiet(format.value(bits)), ..Input::default() }).collect();
    }
    let (mut inputs, mut random) = (special(function, format), Random::new(format, 1));
    let [y, z] = ["y", "z"].map(|operand| function.takes(operand));
    let used =
        |input: Input| Input { y: if y { input.y } else { 0.0 }, z: if z { input.z } else { 0.0 }, ..input };
    inputs.extend((0..samples).map(|_| used(random.input(function.focus))));
    inputs
}

fn special(function: &Function, format: Format) -> Vec<Input> {
    let count = [("z", 6), ("y", 15), ("n", 15)].iter().find(|(operand, _)| function.takes(operand));
    let values = specials(format, count.map_or(usize::MAX, |&(_, count)| count));
    let choices = |operand| if function.takes(operand) { &values[..] } else { &[0.0] };
    let integers = if function.takes("n") { &SPECIAL_INTEGERS[..] } else { &[0] };
    let mut inputs = Vec::new();
    for &x in choices("x") {
        for &y in choices("y") {
            for &z in choices("z") {
                inputs.extend(integers.iter().map(|&n| Input { x, y, z, n }));
            }
        }
    }
    inputs
}

pub struct Random {
    rng: Rng,
    format: Format,
}

impl Random {
    pub fn new(format: Format, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), format }
    }

    fn any(&mut self) -> f64 {
        self.format.value(self.rng.u64(..))
    }

    pub fn within(&mut self, limit: f64) -> f64 {
        (2.0 * self.rng.f64() - 1.0) * limit
    }

    /// Either sign, and a magnitude from 2^low to 2^high.
    fn binades(&mut self, low: i32, high: i32) -> f64 {
        ((1.0 + self.rng.f64()) * f64::from(self.rng.i32(low..high)).exp2()).copysign(self.within(1.0))
    }

    fn near(&mut self, x: f64) -> f64 {
        self.format.step(x, self.rng.i64(-2..=2))
    }

    fn near_one(&mut self) -> f64 {
        if self.rng.bool() { self.within(1.5).exp2() } else { 1.0 + self.binades(-self.format.digits(), -1) }
    }

    /// `x` with some of its last digits cleared, which makes ties likely.
    fn shortened(&mut self, x: f64) -> f64 {
        self.format.value(self.format.bits(x) & u64::MAX << self.rng.i32(0..self.format.digits()))
    }

    fn focused(&mut self, focus: Focus) -> Input {
        let (digits, bias) = (self.format.digits(), self.format.bias());
        let mut input =
            Input { y: self.within(4.0), n: self.rng.i32(-2 * bias..2 * bias), ..Input::default() };
        let heads = self.rng.bool();
        input.x = match focus {
            Focus::Within(limit) => self.within(limit),
            Focus::Exponent(scale) => self.within(if heads { scale * f64::from(bias + digits) } else { 2.0 }),
            Focus::NearOne => self.near_one(),
            Focus::Angle if heads => self.within(8.0),
            Focus::Angle => {
                let multiple = self.binades(0, digits).round();
                self.near(multiple * FRAC_PI_2)
            }
            Focus::Quotient => {
                let divisor = if heads { self.any() } else { input.y };
                input.y = self.shortened(divisor);
                let quotient = self.binades(-3, if heads { 3 } else { digits });
                input.y * self.shortened(quotient)
            }
            Focus::Power => {
                let x = if heads { self.near_one() } else { self.any() };
                input.y = self.within((bias + digits).into()) / self.format.round(x).abs().log2();
                input.n = input.y as i32;
                if x < 0.0 {
                    input.y = input.y.round();
                }
                x
            }
            Focus::Root => {
                input.n = self.binades(0, if heads { 4 } else { 31 }) as i32;
                self.any()
            }
            Focus::Cancelling => {
                let (x, y) = if heads { (self.any(), self.any()) } else { (self.within(4.0), input.y) };
                let x = self.shortened(x);
                input.y = self.shortened(y);
                let product = x * input.y;
                input.z = if self.rng.bool() {
                    self.near(-product)
                } else {
                    product * self.binades(-3 * digits, digits + 5)
                };
                x
            }
        };
        input
    }

    fn input(&mut self, focus: Focus) -> Input {
        let Input { x, y, z, n } = match self.rng.u8(0..4) {
            0 => Input { x: self.any(), y: self.any(), z: self.any(), n: self.binades(0, 12) as i32 },
            1 => {
                let [x, y, z] = [(); 3].map(|()| self.binades(-14, 8));
                Input { x, y, z, n: self.rng.i32(-20..=20) }
            }
            _ => self.focused(focus),
        };
        // OpenCL leaves signalling NaNs undefined.
        let [x, y, z] =
            [x, y, z].map(|value| if value.is_nan() { f64::NAN } else { self.format.round(value) });
        Input { x, y, z, n }
    }
}
