//! CLBlast: linear algebra, tiled in registers and local memory.

use super::{Inputs, Source, Workload};
use crate::job::{Job, Tolerance, in_place, input, int, value};
use crate::packages::Package;

const PACKAGE: Package = Package { name: "libclblast1", folder: "usr/lib" };
const COMMON: &[&str] = &["int GetGroupIDFlat"];

pub const ALL: &[Workload] = &[
    Workload {
        name: "clblast-gemm",
        source: Source::Embedded {
            package: PACKAGE,
            parts: &[COMMON, &["realM InitAccRegisters"], &["XgemmUpper("]],
        },
        options: "-cl-std=CL1.1 -DPRECISION=32 -DROUTINE_GEMM -DMWG=64 -DNWG=64 -DKWG=32 -DKWI=2 -DMDIMA=16 \
            -DMDIMC=16 -DNDIMB=8 -DNDIMC=8 -DVWM=4 -DVWN=4 -DSA=1 -DSB=1",
        job: gemm,
    },
    Workload {
        name: "clblast-gemm-direct",
        source: Source::Embedded { package: PACKAGE, parts: &[COMMON, &["XgemmDirectNN("]] },
        options: "-cl-std=CL1.1 -DPRECISION=32 -DROUTINE_GEMM -DWGD=32 -DMDIMCD=8 -DNDIMCD=8 -DMDIMAD=8 \
            -DNDIMBD=8 -DKWID=2 -DVWMD=2 -DVWND=2",
        job: gemm_direct,
    },
    Workload {
        name: "clblast-gemv",
        source: Source::Embedded { package: PACKAGE, parts: &[COMMON, &["XgemvFastRot("]] },
        options: "-cl-std=CL1.1 -DPRECISION=32 -DROUTINE_GEMV -DVW3=4 -DWPT3=8 -DWGS3=32",
        job: gemv,
    },
];

const TOLERANCE: Tolerance = Tolerance::Floats(1e-3);

fn gemm(inputs: &mut Inputs) -> Job {
    let n = inputs.size(3072, 256);
    let [a, b, c] = [(); 3].map(|()| inputs.floats(n * n, -1.0..1.0));
    let mut arguments = vec![int(n), int(n), int(n), value(1.5f32), value(0.5f32)];
    arguments.extend([input(&a), input(&b), in_place(&c), int(0), int(0)]);
    Job { kernel: "Xgemm", global: [n / 4, n / 8], local: [16, 8], arguments, tolerance: TOLERANCE }
}

/// The kernel for sizes that the tiles do not divide.
fn gemm_direct(inputs: &mut Inputs) -> Job {
    let n = inputs.size(2000, 200);
    let [a, b, c] = [(); 3].map(|()| inputs.floats(n * n, -1.0..1.0));
    let mut arguments = vec![int(n), int(n), int(n), value(1.5f32), value(0.5f32)];
    for matrix in [input(&a), input(&b), in_place(&c)] {
        arguments.extend([matrix, int(0), int(n)]);
    }
    arguments.extend([int(0), int(0), int(0)]);
    let global = [n.div_ceil(32) * 8; 2];
    Job { kernel: "XgemmDirectTN", global, local: [8, 8], arguments, tolerance: TOLERANCE }
}

fn gemv(inputs: &mut Inputs) -> Job {
    let n = inputs.size(8192, 1024);
    let [a, x, y] = [n * n, n, n].map(|count| inputs.floats(count, -1.0..1.0));
    let mut arguments = vec![int(n), int(n), value(1.5f32), value(0.5f32), int(1)];
    arguments.extend([input(&a), int(0), int(n), input(&x), int(0), int(1), in_place(&y), int(0), int(1)]);
    arguments.extend([int(0), int(0), int(0), int(0)]);
    Job { kernel: "XgemvFastRot", global: [n, 1], local: [32, 1], arguments, tolerance: TOLERANCE }
}
