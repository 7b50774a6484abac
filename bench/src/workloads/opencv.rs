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
        name: "opencv-separable",
        source: Source::Embedded { package: PACKAGE, parts: &[&["__kernel", "sep_filter("]] },
        options: "-DBLK_X=16 -DBLK_Y=8 -DRADIUSX=2 -DRADIUSY=2 -DsrcT=uchar4 -DsrcT1=uchar -DdstT=uchar4 \
            -DdstT1=uchar -DWT=float4 -DWT1=float -DCN=4 -DSHIFT_BITS=0 -DBORDER_REFLECT_101 \
            -DconvertToWT=convert_float4 -DconvertToDstT=convert_uchar4_sat_rte \
            -DKERNEL_MATRIX_X=DIG(.0625f)DIG(.25f)DIG(.375f)DIG(.25f)DIG(.0625f) \
            -DKERNEL_MATRIX_Y=DIG(.0625f)DIG(.25f)DIG(.375f)DIG(.25f)DIG(.0625f)",
        job: separable,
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

fn separable(inputs: &mut Inputs) -> Job {
    let (width, height) = (inputs.size(8192, 512), inputs.size(4096, 256));
    let photo = input(&inputs.bytes(4 * width * height));
    let mut arguments = vec![photo, int(4 * width), int(0), int(0), int(height), int(width)];
    arguments.extend([
        output(4 * width * height),
        int(4 * width),
        int(0),
        int(height),
        int(width),
        value(0f32),
    ]);
    Job { kernel: "sep_filter", global: [width, 8], local: [16, 8], arguments, tolerance: Tolerance::Pixels }
}
