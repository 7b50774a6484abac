//! What programs count on beyond the ULP bounds, and the looser bounds of relaxed and native math.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::device::{Program, Variant};
use crate::format::Format;
use crate::functions::{FUNCTIONS, Function};
use crate::inputs::{Input, Random};

#[test]
fn sines_and_cosines_never_exceed_one() {
    for (format, spacing) in [(Format::Float, 1), (Format::Double, 9001)] {
        let peak = (-8000..8000).map(|steps| format.step(FRAC_PI_2, steps * spacing));
        let inputs: Vec<_> = peak.map(|x| Input { x, ..Input::default() }).collect();
        for variant in [Variant::Device, Variant::Modest] {
            let program =
                Program::build(format, variant, &[("peak", "(second = cos(x - (T)M_PI_2), sin(x))")]);
            let outputs = program.run("peak", &inputs);
            let highest = outputs.iter().flat_map(|output| [output.value, output.second]).fold(0.0, f64::max);
            assert_eq!(highest, 1.0, "{format:?}, {variant:?}");
        }
    }
}

#[test]
fn whole_results_are_exact() {
    // With x = 2 and n = 3, so that nothing folds.
    let cases = [
        ("exp2(x + 1)", 8.0),
        ("log2(x * 512)", 10.0),
        ("log10(x * 500)", 3.0),
        ("pow(x, 5 * x)", 1024.0),
        ("pow(x + 5, 2)", 49.0),
        ("pow(x + 8, 3)", 1000.0),
        ("pown(x + 8, n)", 1000.0),
        ("cbrt(x + 25)", 3.0),
        ("hypot(x + 1, 2 * x)", 5.0),
        ("tgamma(3 * x)", 120.0),
        ("sinpi(x / 4)", 1.0),
    ];
    let call =
        cases.iter().enumerate().map(|(i, (call, _))| format!("y == {i} ? {call} : ")).collect::<String>()
            + "0";
    let inputs: Vec<_> = (0..cases.len()).map(|i| Input { x: 2.0, y: i as f64, z: 0.0, n: 3 }).collect();
    for format in [Format::Float, Format::Double] {
        let outputs = Program::build(format, Variant::Device, &[("whole", &call)]).run("whole", &inputs);
        for ((call, expected), output) in cases.iter().zip(outputs) {
            assert_eq!(output.value, *expected, "{call} of {format:?}");
        }
    }
}

/// The largest absolute error, given x and the true value.
type Tolerance = fn(f64, f64) -> f64;

fn ulp(x: f64) -> f64 {
    (x.abs().log2().floor() - 23.0).exp2()
}

const EXPONENTIAL: Tolerance = |x, truth| (3.0 + (2.0 * x).abs().floor()) * ulp(truth);
const LOGARITHM: Tolerance =
    |x, truth| if (0.5..=2.0).contains(&x) { (-21f64).exp2() } else { 3.0 * ulp(truth) };
const SINE: Tolerance = |_, _| (-11f64).exp2();
const DERIVED: Tolerance = |_, truth| 8192.0 * ulp(truth);

/// The functions that relaxed math changes: the range of x tried, and the specification's bound.
const RELAXED: [(&str, f64, f64, Tolerance); 19] = [
    ("exp", -80.0, 80.0, EXPONENTIAL),
    ("exp2", -120.0, 120.0, EXPONENTIAL),
    ("exp10", -35.0, 35.0, DERIVED),
    ("log", 0.0, 9.0, LOGARITHM),
    ("log2", 0.0, 9.0, LOGARITHM),
    ("sin", -PI, PI, SINE),
    ("cos", -PI, PI, SINE),
    ("sincos", -PI, PI, SINE),
    ("sinpi", -1.0, 1.0, SINE),
    ("cospi", -1.0, 1.0, SINE),
    ("tan", 0.5, 1.0, DERIVED),
    ("tanpi", 0.1, 0.4, DERIVED),
    ("divide", -99.0, 99.0, |_, truth| 2.5 * ulp(truth)),
    ("cosh", -80.0, 80.0, DERIVED),
    ("cbrt", -99.0, 99.0, DERIVED),
    ("pow", -99.0, 99.0, DERIVED),
    ("pown", -99.0, 99.0, DERIVED),
    ("powr", 0.0, 99.0, DERIVED),
    ("rootn", -99.0, 99.0, DERIVED),
];

/// Whether relaxed math loosens a float function's bound.
pub fn is_relaxed(name: &str) -> bool {
    RELAXED.iter().any(|row| row.0 == name.trim_start_matches("half_"))
}

fn function(name: &str) -> &'static Function {
    FUNCTIONS.iter().find(|function| function.name == name).unwrap()
}

#[test]
fn relaxed_functions_are_inside_their_bounds() {
    check_relaxed_bounds(Variant::Relaxed, &RELAXED.map(|(name, ..)| (name, function(name).call)));
}

/// OpenCL sets them no bound, but Vulkan's for its instructions imply these.
#[test]
fn native_functions_meet_the_relaxed_bounds() {
    let calls = [
        ("exp", "native_exp(x)"),
        ("exp2", "native_exp2(x)"),
        ("exp10", "native_exp10(x)"),
        ("log", "native_log(x)"),
        ("log2", "native_log2(x)"),
        ("sin", "native_sin(x)"),
        ("cos", "native_cos(x)"),
        ("tan", "native_tan(x)"),
        ("powr", "native_powr(x, y)"),
        ("divide", "native_divide(x, y)"),
    ];
    check_relaxed_bounds(Variant::Default, &calls);
}

fn check_relaxed_bounds(variant: Variant, calls: &[(&str, &str)]) {
    let program = Program::build(Format::Float, variant, calls);
    let mut random = Random::new(Format::Float, 1);
    let mut faults = Vec::new();
    for (name, low, high, tolerance) in
        RELAXED.into_iter().filter(|row| calls.iter().any(|call| call.0 == row.0))
    {
        let mut input = || {
            let x = Format::Float.round((low + high + random.within(high - low)) / 2.0);
            let y = Format::Float.round(random.within(9.0));
            Input { x, y: if x < 0.0 { y.round() } else { y }, z: 0.0, n: y as i32 }
        };
        let inputs: Vec<_> = (0..crate::samples()).map(|_| input()).collect();
        let wrong = inputs.iter().zip(program.run(name, &inputs)).find_map(|(&input, output)| {
            let truth = function(name).truth(Format::Float, input).value.to_f64();
            let inside = (output.value - truth).abs() <= tolerance(input.x, truth);
            // Relaxed math leaves the results that are not finite undefined.
            let defined = (1e-37..1e38).contains(&truth.abs());
            (defined && !inside).then(|| format!("{name}, {input:?}: {} for {truth}", output.value))
        });
        faults.extend(wrong);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
