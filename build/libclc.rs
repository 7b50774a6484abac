//! Takes the rarely used math functions from libclc, and retargets them for the builtin library.
//!
//! libclc's `nvptx64--.bc` calls only target-neutral intrinsics. `VULCL_LIBCLC` names that file where
//! it is not in one of the usual places.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The mangled scalar overloads that `library/math/` leaves to libclc.
const FUNCTIONS: &str = "_Z4sinhf _Z4sinhd _Z4coshf _Z4coshd _Z4tanhd _Z5asinhf _Z5asinhd _Z5acoshf _Z5acoshd \
    _Z5atanhf _Z5atanhd _Z3erfd _Z4erfcd _Z6lgammaf _Z6lgammad _Z8lgamma_rfPi _Z8lgamma_rdPi";

/// Edits of libclc's IR. Its tables move to the constant address space, and since it counts on
/// `fma` rounding once, that becomes the builtin, which does so on every device.
const EDITS: [(&str, &str); 3] =
    [("addrspace(4)", "addrspace(2)"), ("@llvm.fma.f32", "@_Z3fmafff"), ("@llvm.fma.f64", "@_Z3fmaddd")];

/// The functions and what they use, as textual IR.
pub fn extract(llvm_bin: &Path, out_dir: &Path) -> String {
    let source = locate(llvm_bin);
    println!("cargo:rerun-if-changed={}", source.display());
    let modified = fs::metadata(&source).and_then(|file| file.modified()).ok();
    let key = format!("{} {modified:?} {FUNCTIONS}", source.display());
    let (output, stamp) = (out_dir.join("libclc.ll"), out_dir.join("libclc.key"));
    if !fs::read_to_string(&stamp).is_ok_and(|old| old == key) {
        let subset = out_dir.join("libclc.bc");
        let functions = FUNCTIONS.split_whitespace().map(|name| format!("--func={name}"));
        let mut extract = Command::new(llvm_bin.join("llvm-extract"));
        run(extract.args(["--recursive", "--rglob=.*"]).args(functions).arg(&source), &subset);
        let keep = format!("--internalize-public-api-list={}", FUNCTIONS.replace(' ', ","));
        let mut prune = Command::new(llvm_bin.join("opt"));
        run(prune.args(["-S", "--passes=internalize,globaldce", &keep]).arg(&subset), &output);
        fs::write(&stamp, key).expect("OUT_DIR is writable");
    }
    let text = fs::read_to_string(&output).expect("opt wrote its output");
    EDITS.iter().fold(text, |text, (from, to)| text.replace(from, to))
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
