//! Says why a name is unknown to Clang, where the cause is an option or a feature that we lack.

use super::optional;
use crate::{Diagnostic, Options, Standard};

const ENQUEUE: [&str; 8] = [
    "enqueue_",
    "get_default_queue",
    "ndrange_",
    "queue_t",
    "clk_event_t",
    "CLK_ENQUEUE_",
    "get_kernel_work_group_size",
    "create_user_event",
];
const PIPES: [&str; 4] = ["read_pipe", "write_pipe", "reserve_id_t", "get_pipe_"];
const SINCE_2_0: [&str; 8] = [
    "atomic_",
    "memory_order",
    "memory_scope",
    "work_group_",
    "sub_group_",
    "get_sub_group_",
    "to_global",
    "generic",
];

pub(super) fn add(error: &mut Diagnostic, options: &Options) {
    let message = &error.message;
    let name = message.split('\'').nth(1).unwrap_or_default();
    let unknown =
        message.contains("undeclared") || message.contains("unknown type") || message.contains("not support");
    let among = |prefixes: &[&str]| unknown && prefixes.iter().any(|prefix| name.starts_with(prefix));
    if among(&ENQUEUE) {
        error.message += ": device-side enqueue is not supported";
    } else if among(&PIPES) || unknown && name == "pipe" {
        error.message += ": pipes are not supported";
    } else if among(&SINCE_2_0) && options.language.standard < Standard::Cl2_0 {
        error.help = Some("if this is a builtin of OpenCL C 2.0 or later, pass -cl-std=CL3.0".into());
    } else if message.contains("cl_khr_fp64") && !options.target.float64 {
        error.help = Some("the target has no double, or -fp64=0 turned it off".into());
    } else if message.contains("cl_khr_fp16") || name == "half" && message.contains("not allowed") {
        error.help = Some(match options.target.float16 {
            true => "add '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'".into(),
            false => "the target has no half arithmetic; vload_half and vstore_half still work".into(),
        });
    } else if let Some(feature) = optional::refused(std::slice::from_ref(error), &options.target).first()
        && (unknown || error.message.contains("call to") || error.message.contains("requires"))
    {
        error.help = Some(feature.help());
    }
}
