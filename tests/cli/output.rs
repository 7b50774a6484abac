//! What is written, and what is left alone when writing fails.

use crate::{Folder, common, expect_failure};
use std::process::{Command, Stdio};

#[test]
fn a_failure_leaves_the_old_output() {
    let folder = Folder::new();
    folder.write("a.spv", "old");
    folder.write("bad.cl", "kernel void k() { x; }");
    folder.fail("bad.cl", 1, "undeclared");
    folder.fail("k.cl --reflection absent/r.json", 1, "cannot write 'absent/r.json'");
    folder.fail("k.cl -o ./k.cl", 1, "is also an input");

    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 0; exec \"$0\" k.cl"]).arg(common::vulcl().get_program());
    expect_failure(limited.current_dir(folder.path("")), 1, "cannot write 'a.spv': File too large");

    assert_eq!(folder.read("a.spv"), b"old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3, "no temporary file stays");
}

#[test]
fn a_full_disk_and_a_closed_pipe_are_reported() {
    let folder = Folder::new();
    folder.fail("k.cl -o /dev/full", 1, "No space left on device");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    expect_failure(
        folder.command("k.cl -o -").stdout(writer),
        1,
        "cannot write standard output: Broken pipe",
    );
}

#[test]
fn a_symbolic_link_is_written_through() {
    let folder = Folder::new();
    folder.write("real.spv", "old");
    std::os::unix::fs::symlink("real.spv", folder.path("a.spv")).unwrap();
    folder.succeed("k.cl");
    common::validate(&folder.read("real.spv")).unwrap();
}

#[test]
fn the_dependency_file_lists_each_file_once() {
    let folder = Folder::new();
    folder.write("inc/a $b#.h", "#pragma once\nint f(void) { return 1; }");
    folder.write("m.cl", "#include \"inc/a $b#.h\"\n#include \"inc/../inc/a $b#.h\"\nkernel void k() {}");
    folder.succeed("m.cl -MD -o m.spv");
    let rule = String::from_utf8(folder.read("m.spv.d")).unwrap();
    assert_eq!(rule, "m.spv: \\\n  m.cl \\\n  inc/a\\ $$b\\#.h\n");
    assert_eq!(folder.succeed("k.cl -MF - -MT all"), b"all: \\\n  k.cl\n");
}

#[test]
fn a_crash_is_owned_up_to_and_leaves_the_old_output() {
    let folder = Folder::new();
    folder.write("a.spv", "old");
    folder.write("waits.cl", "#include \"pipe.h\"");
    assert!(Command::new("mkfifo").arg(folder.path("pipe.h")).status().unwrap().success());
    let compiler = folder.command("waits.cl").stderr(Stdio::piped()).spawn().unwrap();
    // This returns once Clang has come to the header.
    let _header = std::fs::File::create(folder.path("pipe.h")).unwrap();
    assert!(
        Command::new("sh").args(["-c", &format!("kill -SEGV {}", compiler.id())]).status().unwrap().success()
    );
    let output = compiler.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("a fault in vulcl, in 'clang'") && said.contains("please report"), "{said}");
    assert_eq!((output.status.code(), folder.read("a.spv")), (Some(70), b"old".into()));
}
