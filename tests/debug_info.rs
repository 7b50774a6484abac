//! Debug information must change neither a kernel's results nor what it asks of the host and the device.

mod common;

use common::{device, load};
use vulcl_runtime::args;

/// Variables of every kind that a note can be about, some of them dead or constant.
const SOURCE: &str = "
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    typedef struct { char tag; short pair[2]; int3 sum; } Mixed;
    typedef union { uint word; uchar bytes[4]; float real; } Pun;
    constant int primes[4] = {2, 3, 5, 7};
    __attribute__((noinline)) void bump(int *counter, int by) { *counter += by; }
    Mixed mix_in(Mixed m, int x) { m.pair[1] += x; m.sum += x; return m; }

    kernel void k(global int *out, global int *unused, int n, float ignored) {
      local int shared[4];
      const double half_of = 0.5;
      int id = get_local_id(0), counter = 0, table[4];
      bool is_odd = id & 1;
      Mixed m = {1, {2, 3}, (int3)(4, 5, 6)};
      Pun pun = {0x01020304 * n};
      int16 wide = (int16)(n) * id;
      ulong big = (ulong)n << 40;
      for (int i = 0; i < 4; i++) {
        table[i] = primes[(i + id) & 3];
        m = mix_in(m, table[i]);
        bump(&counter, n);
      }
      shared[id] = table[n];
      barrier(CLK_LOCAL_MEM_FENCE);
      global int *mine = out + 2 * id;
      mine[0] = shared[3 - id] + m.pair[1] + m.sum.z + counter;
      mine[1] = pun.bytes[1] + wide.sd + (big + id >> 39) + is_odd + (int)(half_of * 4);
    }";

#[test]
fn results_and_reflection_stay_the_same() {
    for flags in ["", "-O0", "-arch=spir64", "-int8=0 -no-8bit-storage=ssbo", "--compat=clspv -long-vector"] {
        let modules =
            ["", "-gline-tables-only", "-g"].map(|level| load(SOURCE, &format!("-w {flags} {level}")));
        for module in &modules {
            let (out, unused) = (device().zeroed::<i32>(8).unwrap(), device().zeroed::<i32>(1).unwrap());
            module
                .launch("k", vulcl_runtime::Range::new([4]).local([4]), args![&out, &unused, 2, 0f32])
                .unwrap();
            assert_eq!(out.read::<i32>().unwrap(), [54, 12, 53, 15, 58, 16, 56, 19], "with '{flags}'");
            let (plain, reflection) = (modules[0].reflection(), module.reflection());
            assert_eq!(reflection.kernels, plain.kernels, "with '{flags}'");
            assert_eq!(reflection.requirements.features, plain.requirements.features, "with '{flags}'");
        }
    }
}
