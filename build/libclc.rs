//! Takes the rarely used math functions from libclc, and retargets them for the builtin library.
//!
//! libclc's `nvptx64--.bc` calls only target-neutral intrinsics. `VULCL_LIBCLC` names that file where
//! it is not in one of the usual places.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The functions that `library/math/special.h` calls as `__libclc_NAME`, each with the mangled types it takes.
const FUNCTIONS: [(&str, &str); 7] = [
    ("tanh", "d"),
    ("asinh", "fd"),
    ("acosh", "fd"),
    ("atanh", "fd"),
    ("erf", "d"),
    ("erfc", "d"),
    ("lgamma", "fd"),
];

/// Edits of libclc's IR. Its tables move to the constant address space, and since it counts on
/// `fma` rounding once, that becomes the builtin, which does so on every device.
const EDITS: [(&str, &str); 3] =
    [("addrspace(4)", "addrspace(2)"), ("@llvm.fma.f32", "@_Z3fmafff"), ("@llvm.fma.f64", "@_Z3fmaddd")];

/// The functions and what they use, as textual IR.
pub fn extract(llvm_bin: &Path, out_dir: &Path) -> String {
    let source = locate(llvm_bin);
    println!("cargo:rerun-if-changed={}", source.display());
    let modified = fs::metadata(&source).and_then(|file| file.modified()).ok();
    let key = format!("{} {modified:?} {FUNCTIONS:?}", source.display());
    let (output, stamp) = (out_dir.join("libclc.ll"), out_dir.join("libclc.key"));
    if !fs::read_to_string(&stamp).is_ok_and(|old| old == key) {
        let subset = out_dir.join("libclc.bc");
        let functions = symbols("").into_iter().map(|name| format!("--func={name}"));
        let mut extract = Command::new(llvm_bin.join("llvm-extract"));
        run(extract.args(["--recursive", "--rglob=.*"]).args(functions).arg(&source), &subset);
        let keep = format!("--internalize-public-api-list={}", symbols("").join(","));
        let mut prune = Command::new(llvm_bin.join("opt"));
        run(prune.args(["-S", "--passes=internalize,globaldce", &keep]).arg(&subset), &output);
        fs::write(&stamp, key).expect("OUT_DIR is writable");
    }
    let text = fs::read_to_string(&output).expect("opt wrote its output");
    let text = EDITS.iter().fold(text, |text, (from, to)| text.replace(from, to));
    let renames = symbols("").into_iter().zip(symbols("__libclc_"));
    renames.fold(text, |text, (from, to)| text.replace(&format!("@{from}("), &format!("@{to}(")))
}

/// The mangled name of each overload, were its function's name to start with `prefix`.
fn symbols(prefix: &str) -> Vec<String> {
    let mangle = |name: &str, kind| format!("_Z{}{prefix}{name}{kind}", prefix.len() + name.len());
    FUNCTIONS.iter().flat_map(|&(name, kinds)| kinds.chars().map(move |kind| mangle(name, kind))).collect()
}

fn locate(llvm_bin: &Path) -> PathBuf {
    println!("cargo:rerun-if-env-changed=VULCL_LIBCLC");
    if let Some(path) = env::var_os("VULCL_LIBCLC") {
        return path.into();
    }
    let folders = [llvm_bin.join("../share/clc"), "/usr/lib/clc".into(), "/usr/share/clc".into()];
    let found = folders.iter().map(|folder| folder.join("nvptx64--.bc")).find(|path| path.exists());
    found.expect("libclc's nvptx64--.bc is missing: install libclc-22, or set VULCL_LIBCLC to that file")
}

fn run(command: &mut Command, output: &Path) {
    let status = command.arg("-o").arg(output).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?} failed: {status:?}");
}
