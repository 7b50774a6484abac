//! `--zero-init-local`, and the private variables that start as zero under clspv's defaults.

use crate::common::{device, load};
use crate::{GROUP, run};
use vulcl_runtime::{Local, Range, args};

#[test]
fn local_memory_starts_as_zero() {
    // Each work-group dirties the memory, which a driver hands on to a later one.
    let source = "__attribute__((noinline)) uint swap(local uchar *p, uint count) {
            uint seen = 0;
            for (uint i = 0; i < count; i++) { seen |= p[i]; p[i] = 0xFF; }
            return seen;
        }
        kernel void k(global uint *seen, local short *argument) {
            local uchar bytes[101];
            local float4 vectors[40];
            local uint counter;
            if (get_local_id(0) + get_local_id(1) != 0) return;
            seen[get_group_id(0)] = swap(bytes, 101) | swap((local uchar *)vectors, 640) << 8
                | swap((local uchar *)argument, 70) << 16 | atomic_or(&counter, 1 << 24);
        }";
    for flags in ["", "-O0", "-int8=0", "-arch=spir64"] {
        let seen = device().buffer(&[1u32; 64]).unwrap();
        let module = load(source, &format!("--zero-init-local {flags}"));
        module.launch("k", Range::from([3 * 64, 2]).local([3, 2]), args![&seen, Local(70)]).unwrap();
        assert_eq!(seen.read::<u32>().unwrap(), [0; 64], "with '{flags}'");
    }
}

#[test]
fn private_variables_start_as_zero_for_clspv() {
    let source = "kernel void k(global uint *data) {
        uint id = get_local_id(0), scalar, sum = 0;
        if (data[id] == 1000) scalar = 5;
        for (uint round = 0; round < data[id] + 2; round++) {
            uint array[50];
            sum += array[id];
            array[data[id]] = 9;
        }
        data[id] = sum + scalar;
    }";
    let ids: Vec<u32> = (0..GROUP).collect();
    for flags in ["", "-O0"] {
        assert_eq!(run(&load(source, &format!("-w --compat=clspv {flags}")), "k", &ids), [0; GROUP as usize]);
    }
}
