//! The reference: the same source, built without optimisation for the CPU and run by `host.c`.

use crate::common::{pipe, stdout_of};
use crate::device::PRELUDE;
use crate::{Buffers, ITEMS, Program, SLICE};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// A program that is not well defined stops at a trap, and does not pass for a fault of the compiler.
const OPENCL: &str = "-x cl -O0 -cl-std=CL2.0 -DHOST -fsanitize-trap=all \
    -fsanitize=alignment,array-bounds,bool,integer-divide-by-zero,signed-integer-overflow";

fn build(source: &str, flags: &str, output: &Path) {
    let mut clang = Command::new("clang-22");
    clang.args(flags.split_whitespace()).args(["-w", "-", "-o"]).arg(output);
    if let Err(why) = stdout_of(pipe(&mut clang, source.as_bytes())) {
        panic!("the host build failed: {why}");
    }
}

fn runner() -> &'static Path {
    static RUNNER: OnceLock<PathBuf> = OnceLock::new();
    RUNNER.get_or_init(|| {
        // Another test process may be running it.
        let built = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (new, path) = (built.path().join("host"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("host"));
        build(include_str!("host.c"), "-x c -rdynamic", &new);
        std::fs::rename(new, &path).unwrap();
        path
    })
}

pub fn run(programs: &[Program]) -> Vec<Buffers> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let library = folder.path().join("programs.so");
    let text: String = programs.iter().map(|program| &*program.source).collect();
    if programs[0].is_ir {
        let portable: Vec<&str> = text.lines().filter(|line| !line.starts_with("target ")).collect();
        build(&portable.join("\n"), "-x ir -shared -fPIC", &library);
    } else {
        build(&(PRELUDE.to_owned() + &text), &format!("{OPENCL} -shared -fPIC"), &library);
    }
    let mut command = Command::new(runner());
    command.arg(library).args(programs.iter().map(|program| &program.kernel));
    let bytes =
        stdout_of(pipe(&mut command, &crate::input())).unwrap_or_else(|why| panic!("on the host: {why}"));
    let mut words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let sizes = [ITEMS * SLICE, ITEMS * SLICE / 4, ITEMS * SLICE / 4];
    programs.iter().map(|_| sizes.map(|size| words.by_ref().take(size).collect())).collect()
}
