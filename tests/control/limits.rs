//! Programs at and past the limits of docs/limits.md.

use crate::common::{compile, device, load, try_compile};
use crate::{GROUP, run};
use vulcl_runtime::args;

fn kernel(body: &str) -> String {
    format!("kernel void k(global uint *p) {{ uint id = get_local_id(0), x = p[id]; {body} p[id] = x; }}")
}

fn repeat(count: u32, each: impl Fn(u32) -> String) -> String {
    (0..count).map(each).collect()
}

/// A kernel that makes 2 to the power `depth` calls, and adds as much.
fn call_tree(depth: u32) -> String {
    let level = |i| format!("uint f{}(global uint *p) {{ f{i}(p); return f{i}(p); }}\n", i + 1);
    let leaf = "uint f0(global uint *p) { return atomic_inc(p) + 1; }";
    format!("{leaf}{}{}", repeat(depth, level), kernel(&format!("x = f{depth}(p + id);")))
}

#[test]
fn each_refusal_names_its_limit() {
    let doubling = repeat(26, |i| format!("typedef struct {{ S{i} a, b; }} S{};", i + 1));
    let macros = repeat(40, |i| format!("#define M{} M{i} M{i}\n", i + 1));
    let nested = |body: &str| {
        let macros = format!("#define PASTE(x) x##x\n#define QUOTE(x) #x\n#define D(x) {body}\n");
        macros + &kernel(&("D(".repeat(40) + "a" + &")".repeat(40)))
    };
    for (source, limit) in [
        (call_tree(40), "instructions after inlining, and the limit is 100000000"),
        (kernel("uint a[1 << 28]; a[x] = 1; x = a[id];"), "private memory, and the limit is 16777216"),
        (kernel("local uint a[1 << 28]; a[x] = 1; x = a[id];"), "local memory, and the limit is 16777216"),
        (kernel(&("while (p[x]) { p[x]--;".repeat(1024) + &"p[x]++; }".repeat(1024))), "1023 levels"),
        (format!("typedef int S0; {doubling} kernel void k(S26 s) {{}}"), "and the limit is 1048576"),
        (format!("#define M0 x++;\n{macros}{}", kernel("M40")), "limit of 1000000 names"),
        (format!("#define M0\n{macros}{}", kernel("M40")), "limit of 4000000 macro expansions"),
        (nested("x x"), "limit of 8000000 tokens in directives and macro arguments"),
        (nested("PASTE(x)"), "limit of 100000 bytes in a token made by # or ##"),
        (nested("QUOTE(x)"), "limit of 100000 bytes in a token made by # or ##"),
        (
            format!("#if __INCLUDE_LEVEL__ < 40\n{}#endif", "#include __FILE__\n".repeat(2)),
            "limit of 100000 included files",
        ),
    ] {
        let error = try_compile(&source, "-w").map(drop).unwrap_err();
        assert!(error.contains("exit status: 1") && error.contains(limit), "{limit}: {error}");
    }
}

#[test]
fn templates_that_double_are_refused_past_their_limit() {
    let classes =
        "template <int N, long K> struct T { enum { n = T<N - 1, 2 * K>::n + T<N - 1, 2 * K + 1>::n }; };
        template <long K> struct T<0, K> { enum { n = 1 }; };
        template <int N> uint f() { return T<N, 0>::n; }";
    let functions = "template <int N, long K = 0> uint f() {
        if constexpr (N == 0) return 1; else return f<N - 1, 2 * K>() + f<N - 1, 2 * K + 1>(); }";
    let long_functions = functions.replace("{\n", &format!("{{ uint y = 0; {}", "y = y * 3 + K;".repeat(40)));
    let (many, large) = ("100000 template instantiations", "80000000 bytes of instantiated templates");
    for (templates, limit) in [(classes, many), (functions, many), (&long_functions, large)] {
        let source = |depth: u32| templates.to_owned() + &kernel(&format!("x = f<{depth}>();"));
        let module = load(source(5), "-cl-std=CLC++");
        assert_eq!(run(&module, "k", &[0; GROUP as usize]), [32; GROUP as usize]);
        let error = try_compile(source(40), "-cl-std=CLC++").map(drop).unwrap_err();
        assert!(error.contains("exit status: 1") && error.contains(limit), "{error}");
    }
}

#[test]
fn a_doubling_call_tree_stays_small() {
    assert!(compile(call_tree(22), "").len() < 1 << 20);
    assert_eq!(run(&load(call_tree(6), ""), "k", &[1; GROUP as usize]), [65; GROUP as usize]);
}

#[test]
fn a_table_of_megabytes_runs() {
    // A string is the quickest for Clang to read.
    let text = repeat(300_000, |i| format!("{:010}", i.wrapping_mul(2_654_435_761)));
    let source = format!("constant char table[] = \"{text}\"; {}", kernel("x = table[x];"));
    let places: Vec<u32> = (0..GROUP).map(|i| 2_999_999 - i * 96_001).collect();
    let expected: Vec<u32> = places.iter().map(|&at| text.as_bytes()[at as usize].into()).collect();
    assert_eq!(run(&load(&source, ""), "k", &places), expected);
}

#[test]
fn clvk_gets_no_more_constant_data_than_it_reads() {
    let flags = "--compat=clspv -module-constants-in-storage-buffer";
    for (words, buffers) in [(32_000, 1), (70_000, 0)] {
        let source = format!("constant uint table[{words}] = {{1, 2}}; {}", kernel("x = table[x];"));
        assert_eq!(device().load(&compile(source, flags)).unwrap().reflection().data.len(), buffers);
    }
}

#[test]
fn a_function_may_have_more_parameters_than_spirv_allows() {
    let types = ["uint", "ulong2", "uchar", "float", "bool", "short3"];
    let ty = |i: u32| types[i as usize % types.len()];
    let last_lane = |i| ["", ".y", "", "", "", ".z"][i as usize % types.len()];
    let source = format!(
        "__attribute__((noinline)) uint f({} uint sum) {{ {} return sum; }}
        kernel void k(global uint *p, uint x) {{ p[0] = f({} x); }}",
        repeat(300, |i| format!("{} a{i},", ty(i))),
        repeat(300, |i| format!("sum = sum * 3 + (uint)a{i}{};", last_lane(i))),
        repeat(300, |i| format!("({})((x + {i}) % 5),", ty(i))),
    );
    let argument = |i: u32| if ty(i) == "bool" { ((7 + i) % 5).min(1) } else { (7 + i) % 5 };
    let expected = (0..300).fold(7u32, |sum, i| sum.wrapping_mul(3).wrapping_add(argument(i)));
    let result = device().buffer(&[0u32]).unwrap();
    load(source, "").launch("k", 1, args![&result, 7u32]).unwrap();
    assert_eq!(result.read::<u32>().unwrap(), [expected]);
}

/// Both are longer than the analyses follow link by link.
#[test]
fn long_chains_of_pointers_keep_their_targets() {
    let rotation = format!(
        "uint a[64], b[64]; for (int i = 0; i < 64; i++) {{ a[i] = i; b[i] = 100 + i; }}
        uchar {} *r24 = (uchar *)b + 1;
        for (uint i = 0; i < x; i++) {{ {} }}
        x = r0[0] + r0[3];",
        repeat(24, |i| format!("*r{i} = (uchar *)(a + {i}),")),
        repeat(24, |i| format!("r{i} = r{};", i + 1)),
    );
    let list = format!(
        "struct Node {{ struct Node *next; uint value; }} a0 = {{0, 0}}; {}
        struct Node *at = &a40; while (x--) at = at->next; x = at->value;",
        repeat(40, |i| format!("struct Node a{0} = {{&a{i}, {0}}};", i + 1)),
    );
    let ids: Vec<u32> = (0..GROUP).collect();
    let results = |body| run(&load(kernel(body), ""), "k", &ids);
    assert_eq!(results(&rotation), Vec::from_iter(ids.iter().map(|&x| if x < 24 { x } else { 101 })));
    assert_eq!(results(&list), Vec::from_iter(ids.iter().map(|x| 40 - x)));
}
