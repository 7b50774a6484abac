//! Idioms that a driver's optimiser turns into single operations, against the same on the host.

use crate::common::{device, load};
use vulcl_runtime::args;

const OPERANDS: [u64; 11] = [
    0,
    1,
    0x1f,
    0x80,
    0x7fff,
    0x8000,
    0xffff_ffff,
    0x1_0000_0003,
    0x9e08_6071_b91f_305f,
    i64::MAX as u64,
    u64::MAX,
];

/// Takes `a` and `b`. In the text, `a8` and `a16` are loads of their low bits.
type Meaning = fn(u64, u64) -> u64;

const IDIOMS: &[(&str, Meaning)] = &[
    ("(short)a16 + (short)b16 < SHRT_MIN || (short)a16 + (short)b16 > SHRT_MAX", |a, b| {
        (a as i16).checked_add(b as i16).is_none().into()
    }),
    ("(uint)a16 * b16 > USHRT_MAX", |a, b| (a as u16).checked_mul(b as u16).is_none().into()),
    ("(ulong)(uint)a * (uint)b > UINT_MAX", |a, b| (a as u32).checked_mul(b as u32).is_none().into()),
    ("add_sat((uchar)(a8 * b8), (uchar)0xfc)", |a, b| {
        (a as u8).wrapping_mul(b as u8).saturating_add(0xfc).into()
    }),
    ("((a8 & b8) & (a8 & b8) - 1) == 0 & (a8 & b8) != 0", |a, b| ((a & b) as u8).is_power_of_two().into()),
    ("~(int)(char)(a8 + 0xff)", |a, _| !i64::from((a as i8).wrapping_sub(1)) as u64),
    ("((char)a / -8 & (char)a / -8 - 1 & 0xff) == 0", |a, _| ((a as i8 / -8).count_ones() < 2).into()),
    ("(ushort)(a16 >> ((b16 > 9 ? 24 : 8) & 15) | a16 << (-(b16 > 9 ? 24 : 8) & 15))", |a, _| {
        (a as u16).swap_bytes().into()
    }),
    ("abs((ulong2)(a, b) > (ulong2)1).x", |a, _| (a > 1).into()),
    ("a > b ? a - b : 0", u64::saturating_sub),
    ("a + b < a ? ULONG_MAX : a + b", u64::saturating_add),
    ("(long)a < 0 ? -a : a", |a, _| (a as i64).unsigned_abs()),
    ("(a > b) - (a < b)", |a, b| a.cmp(&b) as i64 as u64),
];

/// `beside` is an expression that the kernel also computes.
fn check(beside: &str) {
    let pairs: Vec<[u64; 2]> = OPERANDS.iter().flat_map(|&a| OPERANDS.map(|b| [a, b])).collect();
    let input = device().buffer(&pairs).unwrap();
    for (text, meaning) in IDIOMS {
        let source = format!(
            "kernel void k(global const ulong *in, global ulong2 *out) {{
                in += 2 * get_global_id(0);
                ulong a = in[0], b = in[1];
                ushort a16 = ((global const ushort *)in)[0], b16 = ((global const ushort *)in)[4];
                uchar a8 = ((global const uchar *)in)[0], b8 = ((global const uchar *)in)[8];
                out[get_global_id(0)] = (ulong2)({text}, {beside});
            }}"
        );
        let output = device().zeroed::<[u64; 2]>(pairs.len()).unwrap();
        load(source, "-w").launch("k", pairs.len() as u32, args![&input, &output]).unwrap();
        for (&[a, b], [got, _]) in pairs.iter().zip(output.read::<[u64; 2]>().unwrap()) {
            assert_eq!(got, meaning(a, b), "{text} beside {beside}, for {a:#x} and {b:#x}");
        }
    }
}

#[test]
fn alone() {
    check("0");
}

#[test]
fn beside_a_conversion_to_long() {
    check("(ulong)((float)(a >> 8) * 0.3f)");
}

#[test]
fn beside_a_quotient_of_doubles() {
    check("as_ulong(1.0 / (b | 1))");
}
