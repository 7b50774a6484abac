//! How programs reach the math functions: vectors, pointers, LLVM's intrinsics and contraction.

use crate::common;
use crate::number::{DOUBLE, FLOAT, FLOATS, INT, INTEGERS, Type};
use crate::table::Table;
use vulcl_runtime::args;

fn finite(ty: Type, bits: u64) -> Option<f64> {
    Some(ty.float(bits)).filter(|x| x.is_finite() && *x != 0.0)
}

/// The exponent that `frexp` gives.
fn exponent(x: f64) -> i128 {
    i128::from(x.abs().to_bits() >> 52) - 1022
}

#[test]
fn second_results_reach_every_address_space() {
    let places =
        [("private", "own"), ("local", "shared + 16 * get_local_id(0)"), ("global", "spare + 16 * i")];
    for options in ["", "-cl-std=CL2.0"] {
        let mut table = Table::default();
        for (ty, (space, place)) in FLOATS.into_iter().flat_map(|ty| places.map(|one| (ty, one))) {
            let through = |second: Type, call: &str| {
                format!("({{ {space} {0}# *p = ({space} {0}# *)({place}); {call}; *p; }})", second.name)
            };
            table.any_length(&through(INT, "frexp($0, p)"), &[ty], INT, move |x| {
                finite(ty, x[0]).map(|x| INT.wrap(exponent(x)))
            });
            table.any_length(&through(ty, "modf($0, p)"), &[ty], ty, move |x| {
                Some(ty.encode(ty.float(x[0]).trunc(), ""))
            });
        }
        table.check(options);
    }
}

#[test]
fn llvm_intrinsics_reach_the_library() {
    let mut table = Table::default();
    for (ty, suffix) in [(FLOAT, "f"), (DOUBLE, "")] {
        let float = move |f: fn(f64) -> f64| move |x: &[u64]| Some(ty.encode(f(finite(ty, x[0])?), ""));
        table.any_length("__builtin_elementwise_fmod($0, $1)", &[ty; 2], ty, move |x| {
            Some(ty.encode(ty.float(x[0]) % ty.float(x[1]), ""))
        });
        table.scalar(&format!("({{ int e; __builtin_frexp{suffix}($0, &e); e; }})"), &[ty], INT, move |x| {
            finite(ty, x[0]).map(|x| INT.wrap(exponent(x)))
        });
        let name = ty.name;
        let whole = format!("({{ {name} whole; __builtin_modf{suffix}($0, &whole); whole; }})");
        table.scalar(&whole, &[ty], ty, float(f64::trunc));
        table.scalar(
            &format!("({{ {name} s, c; __builtin_sincos{suffix}($0, &s, &c); c; }})"),
            &[ty],
            ty,
            float(f64::cos),
        );
        table.within(4);
        table.scalar(&format!("__builtin_atan{suffix}($0)"), &[ty], ty, float(f64::atan));
        table.within(5);
        for (call, round) in [("lround", f64::round as fn(f64) -> f64), ("lrint", f64::round_ties_even)] {
            table.scalar(&format!("__builtin_{call}{suffix}($0)"), &[ty], INTEGERS[6], move |x| {
                finite(ty, x[0]).filter(|x| x.abs() < 1e18).map(|x| INTEGERS[6].wrap(round(x) as i128))
            });
        }
    }
    table.check("");
}

/// LLVM turns these into floating-point operations, which a device may flush.
#[test]
fn masks_and_tests_of_bits_keep_denormals() {
    let source = "kernel void test(global const float *in, global uint4 *out) {
        float x = in[get_global_id(0)];
        uint bits = as_uint(x);
        out[get_global_id(0)] = (uint4)(bits & 0x7fffffff, bits ^ 0x80000000, bits | 0x80000000, !(bits & 0x7fffffff));
        // The conversion to double brings in LLVM's instruction combiner.
        if (x * 0.1 > 2) out[0] = 0;
    }";
    let inputs = [1, 0x8000_0123_u32, 0x007f_ffff, 0x8000_0000, 0xff80_0001];
    let expected = inputs.map(|x| [x & !(1 << 31), x ^ 1 << 31, x | 1 << 31, (x << 1 == 0).into()]);
    let (input, output) =
        (common::device().buffer(&inputs).unwrap(), common::device().zeroed::<u32>(20).unwrap());
    common::load(source, "").launch("test", 5, args![&input, &output]).unwrap();
    let mut lanes = &[0, 1, 2, 3][..];
    if common::device().info().name.contains("NVIDIA") {
        common::skip("in part: this driver itself turns a flip of the sign bit into a negation");
        lanes = &[0, 3];
    }
    for (got, expected) in output.read::<u32>().unwrap().chunks(4).zip(expected) {
        assert!(lanes.iter().all(|&lane| got[lane] == expected[lane]), "{got:x?}, not {expected:x?}");
    }
}

#[test]
fn arithmetic_is_as_written_unless_the_program_allows_more() {
    let source = "kernel void test(global float *p) {
        float above = p[0], below = p[1], one = p[2], huge = p[3];
        {
            #pragma OPENCL FP_CONTRACT OFF
            p[0] = above * below - one;
        }
        p[1] = fma(above, below, -one);
        p[2] = (one + huge) - huge;
        p[3] = huge * huge - huge * huge * one;
    }";
    for options in ["", "-cl-mad-enable", "-cl-no-signed-zeros", "--target=vulkan1.1"] {
        let values = common::device().buffer(&[1.0 + f32::EPSILON, 1.0 - f32::EPSILON, 1.0, 1e30]).unwrap();
        common::load(source, options).launch("test", 1, args![&values]).unwrap();
        let values = values.read::<f32>().unwrap();
        assert_eq!(values[..3], [0.0, -f32::EPSILON * f32::EPSILON, 0.0], "{options}");
        assert!(!values[3].is_finite(), "{options}");
    }
}
