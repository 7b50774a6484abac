//! OpenCV: filters on bytes, through cast pointers and `mad24` indices.

use super::{Inputs, Source, Workload};
use crate::job::{Job, Tolerance, input, int, output, value};
use crate::packages::Package;

const PACKAGE: Package = Package { name: "libopencv-imgproc406", folder: "usr/lib" };

pub const ALL: &[Workload] = &[
    Workload {
        name: "opencv-bilateral",
        source: Source::Embedded { package: PACKAGE, parts: &[&["__kernel", "bilateral_float4"]] },
        options: "-Dradius=4 -Dmaxk=49 -Dcn=3 -Dint_t=int3 -Duint_t=uint3 -Dconvert_int_t=convert_int3 \
            -Duchar_t=uchar3 -Dfloat_t=float3 -Dconvert_float_t=convert_float3 \
            -Dconvert_uchar_t=convert_uchar3_sat_rte -Dgauss_color_coeff=-0.00005f",
        job: bilateral,
    },
    Workload {
        name: "opencv-median",
        source: Source::Embedded { package: PACKAGE, parts: &[&["__kernel", "medianFilter5_u"]] },
        options: "-DT=uchar4 -DT1=uchar -Dcn=4",
        job: median,
    },
    Workload {
        name: "opencv-warp",
        source: Source::Embedded { package: PACKAGE, parts: &[&["__kernel", "warpAffine("]] },
        options: "-DINTER_LINEAR -DT=uchar4 -DT1=uchar -DST=float4 -DWT=float4 -DCT=float -Ddepth=0 -Dcn=4 \
            -DrowsPerWI=1 -DconvertToWT=convert_float4 -DconvertToT=convert_uchar4_sat_rte",
        job: warp,
    },
];

fn bilateral(inputs: &mut Inputs) -> Job {
    let n = inputs.size(4096, 256);
    let step = 3 * (n + 8);
    let square = (-4..=4).flat_map(|y| (-4..=4).map(move |x| (x, y, x * x + y * y)));
    let (weights, offsets): (Vec<f32>, Vec<i32>) = square
        .filter(|&(.., distance)| distance <= 16)
        .map(|(x, y, distance)| ((distance as f32 / -18.0).exp(), y * step as i32 + 3 * x))
        .unzip();
    let mut arguments = vec![input(&inputs.bytes(step * (n + 8))), int(step), int(0)];
    arguments.extend([
        output(3 * n * n),
        int(3 * n),
        int(0),
        int(n),
        int(n),
        input(&weights),
        input(&offsets),
    ]);
    Job { kernel: "bilateral", global: [n, n], local: [32, 8], arguments, tolerance: Tolerance::Pixels }
}

fn median(inputs: &mut Inputs) -> Job {
    let n = inputs.size(4096, 256);
    let mut arguments = vec![input(&inputs.bytes(4 * n * n)), int(4 * n), int(0)];
    arguments.extend([output(4 * n * n), int(4 * n), int(0), int(n), int(n)]);
    Job { kernel: "medianFilter5", global: [n, n], local: [16, 16], arguments, tolerance: Tolerance::Exact }
}

fn warp(inputs: &mut Inputs) -> Job {
    let (width, height) = (inputs.size(8192, 512), inputs.size(6144, 256));
    let mut arguments = Vec::new();
    for photo in [input(&inputs.bytes(4 * width * height)), output(4 * width * height)] {
        arguments.extend([photo, int(4 * width), int(0), int(height), int(width)]);
    }
    // Short binary fractions, so that every compiler samples the same places.
    arguments.extend([input(&[0.875, 0.15625, -8.0, -0.15625, 0.875, 64f32]), value([0f32; 4])]);
    Job {
        kernel: "warpAffine",
        global: [width, height],
        local: [32, 8],
        arguments,
        tolerance: Tolerance::Pixels,
    }
}
