//! Control flow, the run-time checks and the limits, judged by running kernels.

mod bounds;
#[path = "../common/mod.rs"]
mod common;
#[path = "../../passes/tests/structurize/graph.rs"]
mod graph;
mod limits;
mod programs;
mod random;
mod zeroing;

use vulcl_runtime::{Module, Range, args};

/// The work-group size of every launch.
const GROUP: u32 = 32;

/// Runs `kernel(global uint *data)` in one work-group, and gives the data afterwards.
fn run(module: &Module, kernel: &str, data: &[u32]) -> Vec<u32> {
    let buffer = common::device().buffer(data).unwrap();
    module.launch(kernel, Range::from(GROUP).local([GROUP]), args![&buffer]).unwrap();
    buffer.read().unwrap()
}
