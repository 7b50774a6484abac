//! `printf`, from the kernel to the text.

use crate::common;
use vulcl_runtime::{Range, args};

/// What `items` work-items print. `n` is 3, and unknown to the compiler.
fn printed(body: &str, options: &str, items: u32) -> String {
    let source = format!(
        "{}void say(constant char *word, int n) {{ printf(\"%s=%d\\n\", word, n); }}
         kernel void test(int n) {{ {body} }}",
        crate::ENABLE_HALF
    );
    let module = common::load(source, &format!("-w {options}"));
    let report = module.launch("test", Range::new([items]).local([items.min(32)]), args![3]).unwrap();
    String::from_utf8(report.printed).unwrap()
}

fn check(cases: &[(&str, &str)], options: &str) {
    let body: String =
        cases.iter().map(|(arguments, _)| format!("printf({arguments}); printf(\"\\n\");")).collect();
    let expected: String = cases.iter().map(|(_, text)| format!("{text}\n")).collect();
    assert_eq!(printed(&body, options, 1), expected, "{options}");
}

#[test]
fn scalars_vectors_and_strings() {
    let cases = [
        (r#""%d %+5i|%-4u|%#x %o %%", -n, n, n, 85 * n, 3 * n"#, "-3    +3|3   |0xff 11 %"),
        (r#""%c%c", 'a' + n, (char)('A' + n)"#, "dD"),
        (r#""%hhd %hu %hhx", (char)(-n), (ushort)(-n), (uchar)(-n)"#, "-3 65533 fd"),
        (r#""%f %.2e %g %a", n * 0.5f, n * 1e10f, n * 0.25f, (float)n"#, "1.500000 3.00e+10 0.75 0x1.8p+1"),
        (r#""%f %F", n * INFINITY, -n * INFINITY"#, "inf -INF"),
        (r#""%v4hld", n * (int4)(1, -2, 3, 4)"#, "3,-6,9,12"),
        (r#""%v3hhu %d", (uchar3)(n, 2, 255), n"#, "3,2,255 3"),
        (r#""%v2hhd %v3hd %d", (char2)(-n, 1), (short3)(1, -n, 2), n"#, "-3,1 1,-3,2 3"),
        (r#""%.1v3hlf %d", (float3)(n, 0.5f, -1), n"#, "3.0,0.5,-1.0 3"),
        (r#""%v16hhx", (uchar16)((uchar8)n, (uchar8)10)"#, "3,3,3,3,3,3,3,3,a,a,a,a,a,a,a,a"),
        (r#""%v8hlu", (uint8)((uint4)n, (uint4)7)"#, "3,3,3,3,7,7,7,7"),
        (r#""[%5s] [%.2s] %s", "ab", "cdef", n > 2 ? "many" : "few""#, "[   ab] [cd] many"),
        (r#"n > 5 ? "big %d" : "small %d", n"#, "small 3"),
        (
            r#""%ld %lx %v2lu", -(long)n << 40, (ulong)n << 60, (ulong2)(n, -1)"#,
            "-3298534883328 3000000000000000 3,18446744073709551615",
        ),
    ];
    for options in
        ["", "--target=vulkan1.0", "-arch=spir64 -cl-std=CL3.0", "--compat=clspv -enable-printf -long-vector"]
    {
        check(&cases, options);
    }
}

#[test]
fn halves_and_doubles() {
    let cases = [
        (r#""%.17g %.1v2lf", n * 0.1, (double2)(n, -0.5)"#, "0.30000000000000004 3.0,-0.5"),
        (r#""%g %.2v3hf %d", (half)n / 2, (half3)(n, 0.25h, -1), n"#, "1.5 3.00,0.25,-1.00 3"),
    ];
    check(&cases, "");
}

#[test]
fn strings_pass_through_calls_and_tables() {
    let body = r#"
        constant char *names[] = {"zero", "one", "two"};
        for (int i = 0; i < n; i++) say(names[i], i);
        say("status", printf(""));"#;
    for options in ["", "-O0"] {
        assert_eq!(printed(body, options, 1), "zero=0\none=1\ntwo=2\nstatus=0\n", "{options}");
    }
}

#[test]
fn records_of_different_work_items_do_not_mix() {
    let text = printed(
        r#"int i = get_global_id(0); if (i % n) printf("%04d %v2hld\n", i, (int2)(-i, i * n));"#,
        "",
        1024,
    );
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    let expected: Vec<_> =
        (0..1024).filter(|i| i % 3 != 0).map(|i| format!("{i:04} {},{}", -i, 3 * i)).collect();
    assert_eq!(lines, expected);
}
