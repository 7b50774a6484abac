//! Measures a result against the true value, by the rules of the OpenCL C specification.

use rug::Float;

use crate::device::Variant;
use crate::format::Format;
use crate::functions::{Function, Truth};
use crate::inputs::Input;
use crate::properties::is_relaxed;

/// What a kernel wrote for one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    pub value: f64,
    pub second: f64,
    pub integer: i32,
}

pub struct Judge<'a> {
    pub function: &'a Function,
    pub format: Format,
    pub variant: Variant,
    /// Whether the device may flush this type's denormals.
    pub flushes: bool,
}

impl Judge<'_> {
    pub fn bound(&self) -> f64 {
        let is_basic = self.format == Format::Float && ["divide", "sqrt"].contains(&self.function.name);
        if is_basic && self.variant == Variant::Strict {
            0.0
        } else {
            self.function.bounds[self.format as usize]
        }
    }

    /// Whether the function's usual bound holds under the options.
    pub fn applies(&self) -> bool {
        self.variant != Variant::Relaxed || self.format != Format::Float || !is_relaxed(self.function.name)
    }

    /// Whether the options let the compiler assume that this case never comes up.
    fn is_undefined(&self, input: Input, truth: &Truth) -> bool {
        let result = self.format.round(truth.value.to_f64());
        matches!(self.variant, Variant::Finite | Variant::Relaxed)
            && ![input.x, input.y, input.z, result].iter().all(|value| value.is_finite())
    }

    /// The error in ULPs. It is 0 for a result that had to be correctly rounded and is, and infinite
    /// where a prescribed result is missed.
    pub fn error(&self, input: Input, truth: &Truth, output: Output) -> f64 {
        let error = self.error_of_all(input, truth, output);
        let operands = [input.x, input.y, input.z];
        let denormal = operands.map(|operand| self.format.is_denormal(operand));
        if !self.flushes || error == 0.0 || !denormal.contains(&true) {
            return error;
        }
        // Each denormal operand may have been taken for a zero of either sign.
        let readings = |i: usize| if denormal[i] { vec![operands[i], 0.0, -0.0] } else { vec![operands[i]] };
        let mut least = error;
        for x in readings(0) {
            for y in readings(1) {
                for z in readings(2) {
                    let flushed = Input { x, y, z, ..input };
                    let truth = self.function.truth(self.format, flushed);
                    // The sign of a zero result is then undefined too.
                    let signed =
                        |got: f64, truth: &Float| if got == 0.0 { got.copysign(truth.to_f64()) } else { got };
                    let second = truth.second.as_ref().map_or(0.0, |second| signed(output.second, second));
                    let output = Output { value: signed(output.value, &truth.value), second, ..output };
                    least = least.min(self.error_of_all(flushed, &truth, output));
                }
            }
        }
        least
    }

    fn error_of_all(&self, input: Input, truth: &Truth, output: Output) -> f64 {
        if self.is_undefined(input, truth) {
            return 0.0;
        }
        if truth.integer.is_some_and(|integer| integer != output.integer) {
            return f64::INFINITY;
        }
        let second = truth.second.as_ref().map_or(0.0, |second| self.error_of(input, second, output.second));
        self.error_of(input, &truth.value, output.value).max(second)
    }

    fn error_of(&self, input: Input, truth: &Float, got: f64) -> f64 {
        let (format, name) = (self.format, self.function.name);
        let verdict = |right: bool| if right { 0.0 } else { f64::INFINITY };
        if truth.is_nan() || got.is_nan() {
            return verdict(truth.is_nan() && got.is_nan());
        }
        // Either zero is the larger of the two, and a device that flushes compares denormals as zeros.
        let is_zero = |value: f64| value == 0.0 || self.flushes && format.is_denormal(value);
        if matches!(name, "fmax" | "fmin") && is_zero(input.x) && is_zero(input.y) {
            return verdict([0.0, input.x, input.y].contains(&got));
        }
        let unsigned =
            self.variant == Variant::Relaxed || matches!(name, "maxmag" | "minmag") && input.x == input.y;
        if unsigned && got == 0.0 && format.round(truth.to_f64()) == 0.0 {
            return 0.0;
        }
        // A zero result, an infinite one, and a representable one for such an operand are prescribed.
        let nearest = format.round(truth.to_f64());
        let is_edge =
            |operand, value: f64| self.function.takes(operand) && (value == 0.0 || value.is_infinite());
        if *truth == nearest
            && (!truth.is_normal() || is_edge("x", input.x) || is_edge("y", input.y))
            && !format.is_denormal(nearest)
        {
            return verdict(got.to_bits() == nearest.to_bits());
        }
        if self.flushes && *truth.as_abs() < format.smallest_normal() && got == 0.0 {
            return 0.0;
        }

        // Infinity counts as the power of two after the largest number.
        let beyond = Float::with_val(truth.prec(), 1) << (format.bias() + 1);
        let limited = |x: Float| if *x.as_abs() > beyond { beyond.clone().copysign(&x) } else { x };
        let (truth, got) = (limited(truth.clone()), limited(Float::with_val(truth.prec(), got)));
        let exponent =
            truth.get_exp().map_or(0, |exponent| exponent - 1).clamp(1 - format.bias(), format.bias());
        // lgamma has zeros between the negative integers, near which only its absolute error is small.
        let exponent = if name.starts_with("lgamma") && input.x < 0.0 { exponent.max(2) } else { exponent };
        let ulp = exponent - (format.digits() - 1);
        if self.bound() == 0.0 {
            let rounded = (truth >> ulp).round_even() << ulp;
            return verdict(rounded == got && rounded.is_sign_negative() == got.is_sign_negative());
        }
        // A flushed result stands for the largest denormal, which may be inside the bound.
        let got = if self.flushes && got.is_zero() {
            (got + format.smallest_normal()).copysign(&truth)
        } else {
            got
        };
        ((got - truth) >> ulp).to_f64().abs()
    }
}
