//! Programs at the edges of the language, which must run and give exactly the right values.

#[path = "../common/mod.rs"]
mod common;
mod fast_forms;
mod idioms;
mod literals;
mod loops;
mod pointers;

use vulcl_runtime::{Range, args};

/// Runs `k(global uint *data)` in one work-group of this size, and gives the data afterwards.
#[track_caller]
fn run(source: &str, flags: &str, work_items: u32, data: &[u32]) -> Vec<u32> {
    let buffer = common::device().buffer(data).unwrap();
    let range = Range::from(work_items).local([work_items]);
    common::load(source, flags).launch("k", range, args![&buffer]).unwrap();
    buffer.read().unwrap()
}
