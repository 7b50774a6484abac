//! Arithmetic with a literal zero, infinity or NaN, against the same arithmetic on the host.

use crate::common::{device, load};
use vulcl_runtime::args;

const VALUES: [(&str, f64); 7] = [
    ("0.0f", 0.0),
    ("-0.0f", -0.0),
    ("1.0f", 1.0),
    ("-1.0f", -1.0),
    ("INFINITY", f64::INFINITY),
    ("-INFINITY", f64::NEG_INFINITY),
    ("NAN", f64::NAN),
];

/// Takes `x`, `y` and the literal `C`. Every result is exact at each width.
type Meaning = fn(f64, f64, f64) -> f64;

const EXPRESSIONS: &[(&str, Meaning)] = &[
    ("x + C", |x, _, c| x + c),
    ("x - C", |x, _, c| x - c),
    ("C - x", |x, _, c| c - x),
    ("x * C", |x, _, c| x * c),
    ("x / C", |x, _, c| x / c),
    ("C / x", |x, _, c| c / x),
    ("x / y * C", |x, y, c| x / y * c),
    ("x * y + C", |x, y, c| x * y + c),
    ("x * C + y", |x, y, c| x * c + y),
    ("C - x * y", |x, y, c| c - x * y),
    ("fma(x, C, y)", |x, y, c| x * c + y),
    ("fma(x, y, C)", |x, y, c| x * y + c),
    ("fma(x, C, (T)4)", |x, _, c| x * c + 4.0),
    ("(x - x) + C", |x, _, c| x * 0.0 * x.signum() + c),
    ("fma(x, (T)-1, x) + C", |x, _, c| x * 0.0 * x.signum() + c),
    ("trunc(x / 2) * C", |x, _, c| (x / 2.0).trunc() * c),
    ("fmin(x, C)", |x, _, c| x.min(c)),
    ("fmax(x, C)", |x, _, c| x.max(c)),
    ("fmax(-x, C)", |x, _, c| (-x).max(c)),
    ("x < C ? (T)1 : (T)2", |x, _, c| if x < c { 1.0 } else { 2.0 }),
    ("x != C ? (T)1 : (T)2", |x, _, c| if x != c { 1.0 } else { 2.0 }),
    ("-(x - y) * C", |x, y, c| -(x - y) * c),
    ("x - y == C ? (T)1 : (T)2", |x, y, c| if x - y == c { 1.0 } else { 2.0 }),
    ("x <= C ? C : x", |x, _, c| if x <= c { c } else { x }),
    ("C <= fabs(x) ? (T)1 : (T)2", |x, _, c| if c <= x.abs() { 1.0 } else { 2.0 }),
    ("x * (T)(y > C)", |x, y, c| x * f64::from(y > c)),
    ("x + -x", |x, _, _| x * 0.0 * x.signum()),
    ("fabs(rint(sqrt((T2)(x, y)))).x", |x, _, _| x.sqrt().abs()),
    ("fabs(fmin(rint(x), C))", |x, _, c| x.min(c).abs()),
    ("fabs(x > 0 ? C : -y * y)", |x, y, c| if x > 0.0 { c.abs() } else { y * y }),
    ("fabs(1 - fmax(x, C))", |x, _, c| (1.0 - x.max(c)).abs()),
    ("-copysign(fmin(x, C), (T)-1)", |x, _, c| x.min(c).abs()),
    ("-copysign(fmin(x, C), (T)1)", |x, _, c| -x.min(c).abs()),
    ("fabs(fmin(C, fabs(x))) * y", |x, y, c| c.min(x.abs()).abs() * y),
    ("(isfinite((T)1) ? C : x) - (isfinite((T)1) ? C : x)", |_, _, c| c * 0.0 * c.signum()),
    ("-fmin(C, -floor(x * 3 - 2))", |x, _, c| -c.min(2.0 - x * 3.0)),
    (
        "fabs(isnan((T2)(y, x)) ? (T2)0 : sqrt((T2)(x, y))).x",
        |x, y, _| if y.is_nan() { 0.0 } else { x.sqrt().abs() },
    ),
    ("fabs(-x) + -fabs(x)", |x, _, _| x.abs() * 0.0),
    (
        "fdim((T)-2, copysign(C + x, (T)-1))",
        |x, _, c| if (c + x).abs() <= 2.0 { 0.0 } else { (c + x).abs() - 2.0 },
    ),
    ("floor(x) - (y - C)", |x, y, c| x.floor() - (y - c)),
    ("(x - x) - (x - x) + C", |x, _, c| x * 0.0 * x.signum() + c),
    ("(!((T2)(y, C) >= (T2)(x, C)) ? (T2)(x, C) : (T2)(y, C)).x", |x, y, _| if y >= x { y } else { x }),
    ("sum_from(C, x * y)", |x, y, c| c + x * y + x * y),
    ("((T2)(x, y) * (T2)(C, y)).x", |x, _, c| x * c),
];

fn check(ty: &str, flags: &str) {
    let cases: Vec<_> = EXPRESSIONS.iter().flat_map(|case| VALUES.map(|literal| (case, literal))).collect();
    let lines: String = (0..)
        .zip(&cases)
        .map(|(at, ((text, _), (literal, _)))| {
            format!("out[{at}] = {};\n", text.replace('C', &format!("((T){literal})")))
        })
        .collect();
    let source = format!(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        typedef {ty} T; typedef {ty}2 T2;
        T sum_from(T sum, T term) {{ for (int i = 0; i < 2; i++) sum += term; return sum; }}
        kernel void k(global const float2 *in, global float *out) {{
            T x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;
            out += get_global_id(0) * {};
            {lines}
        }}",
        cases.len()
    );
    let pairs: Vec<[f32; 2]> =
        VALUES.iter().flat_map(|&(_, x)| VALUES.map(|(_, y)| [x as f32, y as f32])).collect();
    let (input, output) =
        (device().buffer(&pairs).unwrap(), device().zeroed::<f32>(pairs.len() * cases.len()).unwrap());
    load(source, &format!("-w {flags}")).launch("k", pairs.len() as u32, args![&input, &output]).unwrap();

    let mut wrong = Vec::new();
    for (&[x, y], results) in pairs.iter().zip(output.read::<f32>().unwrap().chunks(cases.len())) {
        for (&(&(text, meaning), (literal, c)), &got) in cases.iter().zip(results) {
            let expected = meaning(x.into(), y.into(), c) as f32;
            // OpenCL lets the minimum or maximum of two zeros be either.
            let either_zero = ["fmin", "fmax"].contains(&&text[..4]) && x == 0.0 && c == 0.0 && got == 0.0;
            if got.to_bits() != expected.to_bits() && !(got.is_nan() && expected.is_nan()) && !either_zero {
                wrong.push(format!("{text} with C = {literal}, x = {x}, y = {y} is {expected}, not {got}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{ty} with '{flags}':\n{}", wrong.join("\n"));
}

#[test]
fn where_the_device_keeps_special_values() {
    for ty in ["half", "float", "double"] {
        check(ty, "");
    }
}

#[test]
fn as_clspv() {
    for ty in ["half", "float", "double"] {
        check(ty, "--compat=clspv");
    }
    check("float", "--compat=clspv -use-native-builtins=fma -rounding-mode-rte=32");
}

#[test]
fn on_a_target_without_float_controls() {
    check("float", "--target=vulkan1.1");
}

#[test]
fn a_product_of_two_literals_is_not_rounded_before_the_sum() {
    let source = "kernel void k(global float *data) { data[0] = fma(-3.0f, 0.44950065f, data[0]); }";
    let expected = (-3f32).mul_add(0.449_500_65, 1.0);
    assert_ne!(expected, -3.0 * 0.449_500_65 + 1.0);
    assert_eq!(crate::run(source, "", 1, &[1f32.to_bits()]), [expected.to_bits()]);
}

#[test]
fn a_narrowing_still_rounds_where_a_maximum_passes_it_on() {
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable
        kernel void k(global float *data) {
            float x = data[0];
            data[0] = fmax((half)x, isfinite(1.0f) ? (half)x : 2.0h);
        }";
    let wide = 1.0 + 2f32.powi(-14);
    assert_eq!(crate::run(source, "--compat=clspv", 1, &[wide.to_bits()]), [1f32.to_bits()]);
}
