//! The builtin library, less its images and the accuracy of its math: every overload compiles, and
//! they give the right values on a Vulkan device.

mod arithmetic;
#[path = "../common/mod.rs"]
mod common;
mod conversions;
mod groups;
mod math;
mod memory;
mod number;
mod overloads;
mod printf;
mod table;

use vulcl_runtime::{Range, args};

/// Without instructions for dot products, rotation or float atomics, which the device may have.
const EMULATED: &str = "--target=default";

const ENABLE_HALF: &str =
    "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n#line 1\n";

/// Runs the kernel `test` on a buffer of `inputs` and a zeroed one of `outputs` words, and gives the latter.
fn run(
    source: &str,
    options: &str,
    global: [usize; 2],
    local: [usize; 2],
    inputs: &[u64],
    outputs: usize,
) -> Vec<u64> {
    let module = common::load(format!("{ENABLE_HALF}{source}"), options);
    let (input, output) =
        (common::device().buffer(inputs).unwrap(), common::device().zeroed::<u64>(outputs).unwrap());
    let range = Range::new(global.map(|size| size as u32)).local(local.map(|size| size as u32));
    module.launch("test", range, args![&input, &output]).unwrap();
    output.read().unwrap()
}
