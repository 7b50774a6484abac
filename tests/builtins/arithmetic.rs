//! The integer, common, geometric and relational functions, and the integer dot products.

use crate::number::{FLOAT, FLOATS, HALF, INT, INTEGERS, Type, UINT};
use crate::table::Table;

fn product_high(ty: Type, x: i128, y: i128) -> i128 {
    if ty.signed { (x * y) >> ty.bits } else { ((x as u128 * y as u128) >> ty.bits) as i128 }
}

#[test]
fn integer_functions() {
    type Reference = fn(Type, i128, i128, i128) -> u64;
    let functions: [(&str, Reference); 20] = [
        ("abs($0)", |t, x, _, _| t.wrap(x.abs())),
        ("abs_diff($0, $1)", |t, x, y, _| t.wrap((x - y).abs())),
        ("add_sat($0, $1)", |t, x, y, _| t.saturate(x + y)),
        ("sub_sat($0, $1)", |t, x, y, _| t.saturate(x - y)),
        ("hadd($0, $1)", |t, x, y, _| t.wrap((x + y) >> 1)),
        ("rhadd($0, $1)", |t, x, y, _| t.wrap((x + y + 1) >> 1)),
        ("clamp($0, min($1, $2), max($1, $2))", |t, x, y, z| t.wrap(x.clamp(y.min(z), y.max(z)))),
        ("clz($0)", |t, x, _, _| (t.wrap(x).leading_zeros() + t.bits - 64).into()),
        ("ctz($0)", |t, x, _, _| x.trailing_zeros().min(t.bits).into()),
        ("popcount($0)", |t, x, _, _| t.wrap(x).count_ones().into()),
        ("bit_reverse($0)", |t, x, _, _| t.wrap(x).reverse_bits() >> (64 - t.bits)),
        ("mul_hi($0, $1)", |t, x, y, _| t.wrap(product_high(t, x, y))),
        ("mad_hi($0, $1, $2)", |t, x, y, z| t.wrap(product_high(t, x, y) + z)),
        ("mad_sat($0, $1, $2)", |t, x, y, z| t.saturate(x.saturating_mul(y).saturating_add(z))),
        ("rotate($0, $1)", |t, x, y, _| {
            let shifted = u128::from(t.wrap(x)) << y.rem_euclid(t.bits.into());
            t.wrap((shifted | shifted >> t.bits) as i128)
        }),
        ("bitselect($0, $1, $2)", |t, x, y, z| t.wrap(x & !z | y & z)),
        ("bitfield_insert($0, $1, 2u, 5u)", |t, x, y, _| t.wrap(x & !0x7c | y << 2 & 0x7c)),
        ("bitfield_extract_unsigned($0, 3u, 5u)", |t, x, _, _| t.wrap(x >> 3 & 31)),
        ("bitfield_extract_signed($0, 3u, 4u)", |t, x, _, _| t.wrap(x << 121 >> 124)),
        ("bitfield_insert($0, $1, 8u, 0u)", |t, x, _, _| t.wrap(x)),
    ];
    let mut table = Table::default();
    for (ty, (expression, reference)) in INTEGERS.into_iter().flat_map(|ty| functions.map(|one| (ty, one))) {
        table.any_length(expression, &[ty; 3], ty, move |x| {
            Some(reference(ty, ty.integer(x[0]), ty.integer(x[1]), ty.integer(x[2])))
        });
    }
    for (index, &ty) in INTEGERS[..6].iter().enumerate() {
        let operands = [ty, ty.as_integer(false)];
        table.any_length("upsample($0, $1)", &operands, INTEGERS[index + 2], move |x| {
            Some(x[0] << ty.bits | x[1])
        });
    }
    table.check("-cl-std=CL3.0");
}

#[test]
fn media_operations_and_24_bit_products() {
    fn bytes(x: u32, y: u32) -> impl Iterator<Item = (u32, u32)> {
        std::iter::zip(x.to_le_bytes(), y.to_le_bytes()).map(|(x, y)| (x.into(), y.into()))
    }
    type Reference = fn(u32, u32, u32) -> u32;
    let functions: [(&str, Reference); 9] = [
        ("amd_bitalign($0, $1, $2)", |x, y, z| ((u64::from(x) << 32 | u64::from(y)) >> (z % 32)) as u32),
        ("amd_bytealign($0, $1, $2)", |x, y, z| ((u64::from(x) << 32 | u64::from(y)) >> (z % 4 * 8)) as u32),
        ("amd_bfe($0, $1, $2)", |x, y, z| x >> (y % 32) & ((1 << (z % 32)) - 1)),
        ("amd_bfm($0, $1)", |x, y, _| ((1 << (x % 32)) - 1) << (y % 32)),
        ("amd_sad($0, $1, $2)", |x, y, z| z.wrapping_add(bytes(x, y).map(|(x, y)| x.abs_diff(y)).sum())),
        ("amd_lerp($0, $1, $2)", |x, y, z| {
            (0..).zip(bytes(x, y)).map(|(at, (x, y))| ((x + y + (z >> (8 * at) & 1)) / 2) << (8 * at)).sum()
        }),
        ("amd_median3($0, $1, $2)", |x, y, z| z.clamp(x.min(y), x.max(y))),
        ("mul24($0 >> 8, $1 >> 8)", |x, y, _| (x >> 8).wrapping_mul(y >> 8)),
        ("mad24($0 >> 8, $1 >> 8, $2)", |x, y, z| (x >> 8).wrapping_mul(y >> 8).wrapping_add(z)),
    ];
    let mut table = Table::default();
    for (expression, reference) in functions {
        table.any_length(expression, &[UINT; 3], UINT, move |x| {
            Some(reference(x[0] as u32, x[1] as u32, x[2] as u32).into())
        });
    }
    table.check("");
}

/// The operands are small integers, so that every result is exact.
#[test]
fn products_and_interpolation() {
    type Reference = fn(f64, f64, f64) -> f64;
    let functions: [(&str, Reference); 7] = [
        ("dot((T4)(x, y, z, 1), (T4)(y, z, 2, x))", |x, y, z| x * y + y * z + 2.0 * z + x),
        ("cross((T3)(x, y, z), (T3)(z, 1, y)).y", |x, y, z| z * z - x * y),
        ("cross((T4)(x, y, z, 5), (T4)(z, 1, y, 7)).w", |_, _, _| 0.0),
        ("mix((T3)x, (T3)y, z / 4).z", |x, y, z| x + (y - x) * z / 4.0),
        ("mad(x, y, z)", |x, y, z| x * y + z),
        ("clamp((T4)x, min(y, z), max(y, z)).y", |x, y, z| x.clamp(y.min(z), y.max(z))),
        ("smoothstep((T)-2, (T)6, (T3)x).y", |x, _, _| {
            let t = ((x + 2.0) / 8.0).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
    ];
    let mut table = Table::default();
    for (ty, (call, reference)) in FLOATS.into_iter().flat_map(|ty| functions.map(|one| (ty, one))) {
        let expression = format!("({{ T x = $0 % 16, y = $1 % 16, z = $2 % 16; {call} + 0.25h; }})");
        table.scalar(&expression.replace('T', ty.name), &[INT; 3], ty, move |x| {
            let [x, y, z] = [0, 1, 2].map(|at| (INT.integer(x[at]) % 16) as f64);
            Some(ty.encode(reference(x, y, z) + 0.25, ""))
        });
    }
    table.scalar("distance((float2)($0, 1), (float2)(0, 5))", &[INT], FLOAT, |x| {
        Some(FLOAT.encode(INT.float(x[0]).hypot(4.0), ""))
    });
    table.within(4);
    table.check("");
}

#[test]
fn dot_products_native_and_emulated() {
    let mut table = Table::default();
    for (name, ty) in [("uu_uint", UINT), ("ss_int", INT), ("us_int", INT), ("su_int", INT)] {
        let [left, right] = [0, 1].map(|side| INTEGERS[usize::from(name.as_bytes()[side] == b'u')]);
        let dot = move |x: &[u64]| -> i128 {
            (0..4)
                .map(|at| left.integer(x[0] >> (8 * at) & 255) * right.integer(x[1] >> (8 * at) & 255))
                .sum()
        };
        let vectors = format!("as_{}4($0), as_{}4($1)", left.name, right.name);
        for expression in [format!("dot_4x8packed_{name}($0, $1)"), format!("dot({vectors})")] {
            table.scalar(&expression, &[UINT; 2], ty, move |x| Some(ty.wrap(dot(x))));
        }
        table.scalar(&format!("dot_acc_sat({vectors}, $2)"), &[UINT, UINT, ty], ty, move |x| {
            Some(ty.saturate(dot(x) + ty.integer(x[2])))
        });
        if left == right {
            table.scalar(&format!("arm_dot_acc({vectors}, $2)"), &[UINT, UINT, ty], ty, move |x| {
                Some(ty.wrap(dot(x) + ty.integer(x[2])))
            });
        }
    }
    for options in ["", crate::EMULATED] {
        table.check(&format!("-cl-std=CL3.0 -cl-arm-integer-dot-product {options}"));
    }
}

#[test]
fn relational_functions_give_one_or_all_ones() {
    type Test = fn(Type, f64, f64) -> bool;
    let tests: [(&str, Test); 10] = [
        ("isequal(X, Y)", |_, x, y| x == y),
        ("isnotequal(X, Y)", |_, x, y| x != y),
        ("isgreaterequal(X, Y)", |_, x, y| x >= y),
        ("islessgreater(X, Y)", |_, x, y| x.partial_cmp(&y).is_some_and(|order| order.is_ne())),
        ("isunordered(X, Y)", |_, x, y| x.is_nan() || y.is_nan()),
        ("isnan(X)", |_, x, _| x.is_nan()),
        ("isinf(X)", |_, x, _| x.is_infinite()),
        ("isfinite(X)", |_, x, _| x.is_finite()),
        ("isnormal(X)", |t, x, _| x.is_finite() && x != 0.0 && !t.is_subnormal(t.encode(x, ""))),
        ("signbit(X)", |_, x, _| x.is_sign_negative()),
    ];
    let mut table = Table::default();
    for (ty, (call, test)) in FLOATS.into_iter().flat_map(|ty| tests.map(|one| (ty, one))) {
        let holds = move |x: &[u64]| i128::from(test(ty, ty.float(x[0]), ty.float(x[1])));
        let with = |cast: &str| call.replace('X', &format!("{cast}$0")).replace('Y', &format!("{cast}$1"));
        table.scalar(&with(""), &[ty; 2], INT, move |x| Some(INT.wrap(holds(x))));
        let mask = ty.as_integer(true);
        table.scalar(&(with(&format!("({}3)", ty.name)) + ".z"), &[ty; 2], mask, move |x| {
            Some(mask.wrap(-holds(x)))
        });
    }
    for ty in INTEGERS {
        let (name, top) = (ty.name, move |bits: u64| bits >> (ty.bits - 1));
        table.scalar("select($0, $1, $2)", &[ty; 3], ty, |x| Some(x[usize::from(x[2] != 0)]));
        let vector = format!("select(({name}2)$0, ({name}2)$1, ({name}2)$2).y");
        table.scalar(&vector, &[ty; 3], ty, move |x| Some(x[top(x[2]) as usize]));
        if ty.signed {
            let lanes = format!("(({name}8)(({name}4)$0, ({name}3)$1, $2))");
            table.scalar(&format!("any{lanes}"), &[ty; 3], INT, move |x| Some(top(x[0] | x[1] | x[2])));
            table.scalar(&format!("all{lanes}"), &[ty; 3], INT, move |x| Some(top(x[0] & x[1] & x[2])));
        }
        let mask = ty.as_integer(false).name;
        let shuffle = format!("shuffle2(({name}2)($0, $1), ({name}2)($2, 7), ({mask}4)$3).w");
        table.scalar(&shuffle, &[ty; 4], ty, |x| Some([x[0], x[1], x[2], 7][x[3] as usize % 4]));
    }
    table.check("");
}

#[test]
fn common_functions() {
    type Reference = fn(f64, f64) -> Option<f64>;
    let functions: [(&str, u64, Reference); 10] = [
        ("sign($0)", 0, |x, _| {
            Some(if x.is_nan() {
                0.0
            } else if x == 0.0 {
                x
            } else {
                x.signum()
            })
        }),
        ("step($0, $1)", 0, |edge, x| Some(if x < edge { 0.0 } else { 1.0 })),
        ("fmin($0, $1)", 0, |x, y| (x != y).then_some(x.min(y))),
        ("copysign($0, $1)", 0, |x, y| Some(x.copysign(y))),
        ("round($0)", 0, |x, _| Some(x.round())),
        ("rint($0)", 0, |x, _| Some(x.round_ties_even())),
        ("ceil($0)", 0, |x, _| Some(x.ceil())),
        ("trunc($0)", 0, |x, _| Some(x.trunc())),
        ("degrees($0)", 2, |x, _| Some(x.to_degrees())),
        ("radians($0)", 2, |x, _| Some(x.to_radians())),
    ];
    let mut table = Table::default();
    for (ty, (expression, tolerance, reference)) in
        FLOATS.into_iter().flat_map(|ty| functions.map(|one| (ty, one)))
    {
        table.any_length(expression, &[ty; 2], ty, move |x| {
            Some(ty.encode(reference(ty.float(x[0]), ty.float(x[1]))?, ""))
        });
        table.within(tolerance);
    }
    table.check("");
}

/// The samples include values whose squares overflow and underflow.
#[test]
fn lengths_survive_extreme_components() {
    let mut table = Table::default();
    for ty in FLOATS {
        let vector = format!("({}3)($0, $1, $0)", ty.name);
        let floats = move |x: &[u64]| {
            Some((ty.float(x[0]), ty.float(x[1]))).filter(|(x, y)| !x.is_nan() && !y.is_nan())
        };
        table.scalar(&format!("length({vector})"), &[ty; 2], ty, move |x| {
            floats(x).map(|(x, y)| ty.encode(x.hypot(y).hypot(x), ""))
        });
        table.within(if ty == HALF { 1 } else { 4 });
        table.scalar(&format!("normalize({vector}).y"), &[ty; 2], ty, move |x| {
            let (x, y) = floats(x)?;
            let unit = |one: f64| f64::from(one.is_infinite()).copysign(one);
            let (x, y) = if x.is_infinite() || y.is_infinite() { (unit(x), unit(y)) } else { (x, y) };
            let largest = x.abs().max(y.abs());
            let (x, y) = if largest == 0.0 { (1.0, y) } else { (x / largest, y / largest) };
            Some(ty.encode(y / x.hypot(y).hypot(x), ""))
        });
        table.within(if ty == HALF { 1 } else { 5 });
    }
    table.check("");
}
