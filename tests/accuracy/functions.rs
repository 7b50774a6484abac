//! Each math builtin: how to call it, its bounds in the OpenCL C specification, and its true value.

use std::cmp::Ordering;

use rug::Float;
use rug::ops::Pow;

use crate::format::Format;
use crate::inputs::{Focus, Input};

/// The bound of a function that must be exact or correctly rounded.
pub const EXACT: [f64; 3] = [0.0; 3];
/// Ours, since the specification sets none.
const LOG_GAMMA: [f64; 3] = ulps(4., 16.);
const HALF_PRECISION: [f64; 3] = [f64::NAN, 8192.0, f64::NAN];

pub struct Function {
    pub name: &'static str,
    /// An expression of `x`, `y`, `z` and the int `n`. It may also set `second` or the int `k`.
    pub call: &'static str,
    /// ULPs for half, float and double. NaN where there is no such overload.
    pub bounds: [f64; 3],
    pub focus: Focus,
    truth: fn(&Operands) -> Truth,
}

pub struct Truth {
    pub value: Float,
    pub second: Option<Float>,
    pub integer: Option<i32>,
}

impl From<Float> for Truth {
    fn from(value: Float) -> Self {
        Self { value, second: None, integer: None }
    }
}

impl Function {
    pub fn truth(&self, format: Format, input: Input) -> Truth {
        // A sum of products of doubles spans 4,200 bits at most.
        let precision = if self.bounds == EXACT {
            4 * format.bias() + 3 * format.digits()
        } else {
            2 * format.digits() + 16
        };
        (self.truth)(&Operands { format, precision: precision as u32, input })
    }

    pub fn exists(&self, format: Format) -> bool {
        !self.bounds[format as usize].is_nan()
    }

    /// Whether the call mentions an operand.
    pub fn takes(&self, operand: &str) -> bool {
        self.call.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == operand)
    }
}

struct Operands {
    format: Format,
    precision: u32,
    input: Input,
}

impl Operands {
    fn number(&self, value: f64) -> Float {
        Float::with_val(self.precision, value)
    }

    fn x(&self) -> Float {
        self.number(self.input.x)
    }

    fn y(&self) -> Float {
        self.number(self.input.y)
    }

    /// The exponent of a finite, nonzero x.
    fn exponent(&self) -> Option<i32> {
        self.x().get_exp().map(|exponent| exponent - 1)
    }

    fn powr(&self) -> Float {
        let Input { x, y, .. } = self.input;
        let undefined = y == 0.0 && (x == 0.0 || x.is_infinite()) || x == 1.0 && y.is_infinite();
        if undefined || x < 0.0 || x.is_nan() || y.is_nan() {
            return self.number(f64::NAN);
        }
        self.x().abs().pow(self.y())
    }

    fn by_magnitude(&self, wanted: Ordering, tie: fn(Float, &Float) -> Float) -> Float {
        match self.x().cmp_abs(&self.y()) {
            Some(order) if order == wanted => self.x(),
            Some(order) if order == wanted.reverse() => self.y(),
            _ => tie(self.x(), &self.y()),
        }
    }

    fn nextafter(&self) -> Float {
        let Input { x, y, .. } = self.input;
        self.number(match x.partial_cmp(&y) {
            None => f64::NAN,
            Some(Ordering::Equal) => y,
            _ if x == 0.0 => self.format.value(1).copysign(y),
            _ => self.format.step(x, if (x < y) == (x > 0.0) { 1 } else { -1 }),
        })
    }

    fn fract(&self) -> Truth {
        let (x, below_one) = (self.input.x, self.format.step(1.0, -1));
        let rest = self.x() - self.x().floor();
        let value = match () {
            () if x == 0.0 || x.is_infinite() => self.number(0f64.copysign(x)),
            () if rest > below_one => self.number(below_one),
            () => rest,
        };
        Truth { second: Some(self.x().floor()), ..value.into() }
    }

    fn modf(&self) -> Truth {
        let value = self.x().fract().copysign(&self.x());
        let value = if self.input.x.is_infinite() { self.number(0f64.copysign(self.input.x)) } else { value };
        Truth { second: Some(self.x().trunc()), ..value.into() }
    }

    fn frexp(&self) -> Truth {
        let exponent = self.exponent().map_or(0, |exponent| exponent + 1);
        Truth { integer: Some(exponent), ..(self.x() >> exponent).into() }
    }

    fn ilogb(&self) -> Truth {
        let exponent = self.exponent().unwrap_or(if self.input.x == 0.0 { i32::MIN } else { i32::MAX });
        Truth { integer: Some(exponent), ..self.number(0.0).into() }
    }

    fn logb(&self) -> Float {
        self.exponent().map_or_else(|| self.x().abs().ln(), |exponent| self.number(exponent.into()))
    }

    fn remquo(&self) -> Truth {
        let rest = self.x().remainder(&self.y());
        let quotient: Float = (self.x() - &rest) / self.y() % 128;
        Truth { integer: Some(quotient.to_f64() as i32), ..rest.into() }
    }

    fn lgamma_r(&self) -> Truth {
        let (x, (value, sign)) = (self.input.x, self.x().ln_abs_gamma());
        let sign = if x <= 0.0 && x.floor() == x { 0 } else { sign as i32 };
        Truth { integer: (x.is_finite()).then_some(sign), ..value.into() }
    }
}

/// `name: call, bounds, focus, |operands| truth;`
macro_rules! functions {
    ($($name:ident: $call:literal, $bounds:expr, $focus:expr, |$operands:ident| $truth:expr;)*) => {
        &[$(Function {
            name: stringify!($name),
            call: $call,
            bounds: $bounds,
            focus: $focus,
            truth: |$operands| $truth.into(),
        }),*]
    };
}

const fn ulps(half: f64, float_and_double: f64) -> [f64; 3] {
    [half, float_and_double, float_and_double]
}

use Focus::{Angle, Cancelling, Exponent, NearOne, Power, Quotient, Root, Within};

pub const FUNCTIONS: &[Function] = functions! {
    acos: "acos(x)", ulps(2., 4.), Within(1.), |o| o.x().acos();
    acosh: "acosh(x)", ulps(2., 4.), NearOne, |o| o.x().acosh();
    acospi: "acospi(x)", ulps(2., 5.), Within(1.), |o| o.x().acos_pi();
    asin: "asin(x)", ulps(2., 4.), Within(1.), |o| o.x().asin();
    asinh: "asinh(x)", ulps(2., 4.), Within(4.), |o| o.x().asinh();
    asinpi: "asinpi(x)", ulps(2., 5.), Within(1.), |o| o.x().asin_pi();
    atan: "atan(x)", ulps(2., 5.), Within(3.), |o| o.x().atan();
    atan2: "atan2(x, y)", ulps(2., 6.), Quotient, |o| o.x().atan2(&o.y());
    atan2pi: "atan2pi(x, y)", ulps(2., 6.), Quotient, |o| o.x().atan2_pi(&o.y());
    atanh: "atanh(x)", ulps(2., 5.), Within(1.), |o| o.x().atanh();
    atanpi: "atanpi(x)", ulps(2., 5.), Within(3.), |o| o.x().atan_pi();
    cbrt: "cbrt(x)", ulps(2., 2.), Within(8.), |o| o.x().cbrt();
    ceil: "ceil(x)", EXACT, Within(4.), |o| o.x().ceil();
    copysign: "copysign(x, y)", EXACT, Within(4.), |o| o.number(o.input.x.copysign(o.input.y));
    cos: "cos(x)", ulps(2., 4.), Angle, |o| o.x().cos();
    cosh: "cosh(x)", ulps(2., 4.), Exponent(0.7), |o| o.x().cosh();
    cospi: "cospi(x)", ulps(2., 4.), Within(4.), |o| o.x().cos_pi();
    divide: "x / y", [1., 2.5, 0.], Quotient, |o| o.x() / o.y();
    erf: "erf(x)", ulps(4., 16.), Within(6.), |o| o.x().erf();
    erfc: "erfc(x)", ulps(4., 16.), Within(28.), |o| o.x().erfc();
    exp: "exp(x)", ulps(2., 3.), Exponent(0.7), |o| o.x().exp();
    exp10: "exp10(x)", ulps(2., 3.), Exponent(0.31), |o| o.x().exp10();
    exp2: "exp2(x)", ulps(2., 3.), Exponent(1.), |o| o.x().exp2();
    expm1: "expm1(x)", ulps(2., 3.), Exponent(0.7), |o| o.x().exp_m1();
    fabs: "fabs(x)", EXACT, Within(4.), |o| o.x().abs();
    fdim: "fdim(x, y)", EXACT, Quotient, |o| o.x().positive_diff(&o.y());
    floor: "floor(x)", EXACT, Within(4.), |o| o.x().floor();
    fma: "fma(x, y, z)", EXACT, Cancelling, |o| o.x().mul_add(&o.y(), &o.number(o.input.z));
    fmax: "fmax(x, y)", EXACT, Quotient, |o| o.x().max(&o.y());
    fmin: "fmin(x, y)", EXACT, Quotient, |o| o.x().min(&o.y());
    fmod: "fmod(x, y)", EXACT, Quotient, |o| o.x() % o.y();
    fract: "fract(x, &second)", EXACT, Within(4.), |o| o.fract();
    frexp: "frexp(x, &k)", EXACT, Within(4.), |o| o.frexp();
    hypot: "hypot(x, y)", ulps(2., 4.), Quotient, |o| o.x().hypot(&o.y());
    ilogb: "(k = ilogb(x), 0)", EXACT, Within(4.), |o| o.ilogb();
    ldexp: "ldexp(x, n)", EXACT, Within(4.), |o| o.x() << o.input.n.clamp(-9999, 9999);
    lgamma: "lgamma(x)", LOG_GAMMA, Within(12.), |o| o.x().ln_abs_gamma().0;
    lgamma_r: "lgamma_r(x, &k)", LOG_GAMMA, Within(12.), |o| o.lgamma_r();
    log: "log(x)", ulps(2., 3.), NearOne, |o| o.x().ln();
    log10: "log10(x)", ulps(2., 3.), NearOne, |o| o.x().log10();
    log1p: "log1p(x)", ulps(2., 2.), Within(2.), |o| o.x().ln_1p();
    log2: "log2(x)", ulps(2., 3.), NearOne, |o| o.x().log2();
    logb: "logb(x)", EXACT, Within(4.), |o| o.logb();
    maxmag: "maxmag(x, y)", EXACT, Quotient, |o| o.by_magnitude(Ordering::Greater, Float::max);
    minmag: "minmag(x, y)", EXACT, Quotient, |o| o.by_magnitude(Ordering::Less, Float::min);
    modf: "modf(x, &second)", EXACT, Within(4.), |o| o.modf();
    nan: "nan((Bits)n)", EXACT, Within(4.), |o| o.number(f64::NAN);
    nextafter: "nextafter(x, y)", EXACT, Quotient, |o| o.nextafter();
    pow: "pow(x, y)", ulps(4., 16.), Power, |o| o.x().pow(o.y());
    pown: "pown(x, n)", ulps(4., 16.), Power, |o| o.x().pow(o.input.n);
    powr: "powr(x, y)", ulps(4., 16.), Power, |o| o.powr();
    remainder: "remainder(x, y)", EXACT, Quotient, |o| o.x().remainder(&o.y());
    remquo: "remquo(x, y, &k)", EXACT, Quotient, |o| o.remquo();
    rint: "rint(x)", EXACT, Within(4.), |o| o.x().round_even();
    rootn: "rootn(x, n)", ulps(4., 16.), Root, |o| o.x().root_i(o.input.n);
    round: "round(x)", EXACT, Within(4.), |o| o.x().round();
    rsqrt: "rsqrt(x)", ulps(1., 2.), NearOne, |o| o.x().sqrt().recip();
    sin: "sin(x)", ulps(2., 4.), Angle, |o| o.x().sin();
    sincos: "sincos(x, &second)", ulps(2., 4.), Angle, |o| Truth { second: Some(o.x().cos()), ..o.x().sin().into() };
    sinh: "sinh(x)", ulps(2., 4.), Exponent(0.7), |o| o.x().sinh();
    sinpi: "sinpi(x)", ulps(2., 4.), Within(4.), |o| o.x().sin_pi();
    sqrt: "sqrt(x)", [1.5, 3., 0.], NearOne, |o| o.x().sqrt();
    tan: "tan(x)", ulps(2.5, 5.), Angle, |o| o.x().tan();
    tanh: "tanh(x)", ulps(2., 5.), Within(4.), |o| o.x().tanh();
    tanpi: "tanpi(x)", ulps(2., 6.), Within(4.), |o| o.x().tan_pi();
    tgamma: "tgamma(x)", ulps(4., 16.), Exponent(0.27), |o| o.x().gamma();
    trunc: "trunc(x)", EXACT, Within(4.), |o| o.x().trunc();
    half_cos: "half_cos(x)", HALF_PRECISION, Angle, |o| o.x().cos();
    half_divide: "half_divide(x, y)", HALF_PRECISION, Quotient, |o| o.x() / o.y();
    half_exp: "half_exp(x)", HALF_PRECISION, Exponent(0.7), |o| o.x().exp();
    half_exp10: "half_exp10(x)", HALF_PRECISION, Exponent(0.31), |o| o.x().exp10();
    half_exp2: "half_exp2(x)", HALF_PRECISION, Exponent(1.), |o| o.x().exp2();
    half_log: "half_log(x)", HALF_PRECISION, NearOne, |o| o.x().ln();
    half_log10: "half_log10(x)", HALF_PRECISION, NearOne, |o| o.x().log10();
    half_log2: "half_log2(x)", HALF_PRECISION, NearOne, |o| o.x().log2();
    half_powr: "half_powr(x, y)", HALF_PRECISION, Power, |o| o.powr();
    half_recip: "half_recip(x)", HALF_PRECISION, NearOne, |o| o.x().recip();
    half_rsqrt: "half_rsqrt(x)", HALF_PRECISION, NearOne, |o| o.x().sqrt().recip();
    half_sin: "half_sin(x)", HALF_PRECISION, Angle, |o| o.x().sin();
    half_sqrt: "half_sqrt(x)", HALF_PRECISION, NearOne, |o| o.x().sqrt();
    half_tan: "half_tan(x)", HALF_PRECISION, Angle, |o| o.x().tan();
};
