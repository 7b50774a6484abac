//! `--check=bounds`.

use crate::common::{device, load, try_compile};
use vulcl_runtime::{Local, args};

const PRELUDE: &str = "constant int table[4] = {1, 2, 3, 4};
    typedef struct { int a[2], b; } Triple;
    __attribute__((noinline)) int look_up(int i) { return table[i]; }
    kernel void other(global int *g) { g[0] = look_up(g[0]); }";

/// A statement, the first element of `g` afterwards, and the report. `g` has 4 elements, `l` 2, and `n` is 4.
const CASES: &[(&str, i32, &str)] = &[
    ("g[0] = g[n - 1] + table[n - 1];", 11, ""),
    ("g[0] = g[n] + 1;", 1, "4-byte read outside global `g`, at offset 16 of 16"),
    ("g[3 - n] = 1;", 7, "4-byte write outside global `g`, at offset -4 of 16"),
    ("((global char *)g)[4 * n] = 1;", 7, "1-byte write outside global `g`, at offset 16 of 16"),
    ("*(global int2 *)(g + n) = 1;", 7, "8-byte write outside global `g`, at offset 16 of 16"),
    ("g[0] = c[n];", 0, "4-byte read outside constant `c`, at offset 16 of 16"),
    ("g[0] = look_up(n);", 0, "4-byte read outside constant `table`, at offset 16 of 16"),
    ("int i = 4; g[0] = table[i];", 0, "4-byte read outside constant `table`, at offset 16 of 16"),
    ("l[n - 2] = 1;", 7, "4-byte write outside local `l`, at offset 8 of 8"),
    ("local int s[3]; atomic_inc(s + n);", 7, "4-byte atomic access outside local `s`, at offset 16 of 12"),
    (
        "while (atomic_cmpxchg(g + n, 5, 1) != 5);",
        7,
        "4-byte atomic access outside global `g`, at offset 16 of 16",
    ),
    (
        "int a[3]; for (int i = 0; i <= 3; i++) a[i] = i; g[0] = a[2];",
        2,
        "4-byte write outside private `a`, at offset 12 of 12",
    ),
    ("int x = 5, *p = &x; g[0] = p[1] + x;", 5, "4-byte read outside private `x`, at offset 4 of 4"),
    ("Triple t = {1, 2, 3}; g[0] = t.a[n];", 0, "4-byte read outside private `t`, at offset 16 of 12"),
    (
        "int a[5] = {0}, b[2] = {0}; int *p = n == 4 ? b : a; p[n] = 1; g[0] = a[4];",
        0,
        "4-byte write outside private `b`, at offset 16 of 8",
    ),
    ("global int *p = n == 4 ? 0 : g; *p = 1;", 7, "4-byte write outside null, at offset 0 of 0"),
    ("global Triple *p = 0; g[0] = p->b;", 0, "4-byte read outside null, at offset 8 of 0"),
    ("g[0] = vload2(0, g + n - 1).x;", 0, "8-byte read outside global `g`, at offset 12 of 16"),
    ("async_work_group_copy(l, g, n - 1, 0);", 7, "4-byte write outside local `l`, at offset 8 of 8"),
    ("g[0] = frexp(1.0f * n, g + n) * 8;", 4, "4-byte write outside global `g`, at offset 16 of 16"),
];

#[test]
fn a_bad_access_is_skipped_and_reported() {
    let kernel = |(at, case): (usize, &(&str, _, _))| {
        format!("\nkernel void k{at}(global int *g, constant int *c, local int *l, int n) {{ {} }}", case.0)
    };
    let source = PRELUDE.to_owned() + &CASES.iter().enumerate().map(kernel).collect::<String>();
    for flags in ["", "-O0", "-arch=spir64", "--compat=clspv -enable-printf"] {
        let module = load(&source, &format!("--check=bounds {flags}"));
        for (at, &(statement, first, fault)) in CASES.iter().enumerate() {
            let [g, c] = [(); 2].map(|()| device().buffer(&[7; 4]).unwrap());
            let report = module.launch(&format!("k{at}"), 1, args![&g, &c, Local(8), 4]).unwrap();
            let context = format!("`{statement}` with '{flags}': {:?}", report.failed_checks);
            assert_eq!(g.read::<i32>().unwrap(), [first, 7, 7, 7], "{context}");
            assert_eq!(report.failed_checks.len(), usize::from(!fault.is_empty()), "{context}");
            let line = if statement.contains("look_up") { 3 } else { PRELUDE.lines().count() + 1 + at };
            let rest = format!(": {fault} bytes, in kernel `k{at}`, work-item (0, 0, 0)");
            let is_right = |said: &String| said.contains(&format!(":{line}:")) && said.ends_with(&rest);
            assert!(report.failed_checks.iter().all(is_right), "{context}");
        }
    }
}

#[test]
fn the_report_names_the_work_item_and_leaves_printf_alone() {
    let source = r#"kernel void k(global char *g) {
        g[get_global_id(1) * 3 + get_global_id(0)] = 1;
        if (get_global_id(0) + get_global_id(1) == 0) printf("%s", "hello");
    }"#;
    let buffer = device().buffer(&[0u8; 8]).unwrap();
    let report = load(source, "--check=bounds").launch("k", [3, 3], args![&buffer]).unwrap();
    assert_eq!((buffer.read::<u8>().unwrap(), report.printed), (vec![1; 8], b"hello".into()));
    assert!(matches!(&report.failed_checks[..], [only] if only.ends_with("work-item (2, 2, 0)")));
}

#[test]
fn it_needs_printf() {
    let error = try_compile("kernel void k(global int *g) { *g = 1; }", "--compat=clspv --check=bounds");
    assert!(error.unwrap_err().contains("-enable-printf"));
}
