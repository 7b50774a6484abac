//! Compiles one kernel for each expression, and runs it on the Vulkan device.

use std::fmt::Write as _;

use vulcl_runtime::{Module, args};

use crate::common::{self, device};
use crate::format::Format;
use crate::inputs::Input;
use crate::judge::Output;

const GROUP: usize = 64;
const CORRECTLY_ROUNDED: &str = "-cl-fp32-correctly-rounded-divide-sqrt";

/// A way to compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// No options.
    Default,
    /// For the device's own target.
    Device,
    /// For a target without a fused `fma` or 64-bit integers.
    Modest,
    /// With correctly rounded division and roots, and with denormals wherever the device can keep them.
    Strict,
    /// `-cl-finite-math-only`.
    Finite,
    /// `-cl-fast-relaxed-math`.
    Relaxed,
    /// `--compat=clspv`.
    Clspv,
}

impl Variant {
    pub const ALL: [Self; 7] =
        [Self::Default, Self::Device, Self::Modest, Self::Strict, Self::Finite, Self::Relaxed, Self::Clspv];

    /// Whether the variant assumes a fused `fma`, and the test driver is known to lack one.
    pub fn is_skipped(self) -> bool {
        matches!(self, Self::Default | Self::Finite | Self::Relaxed)
            && common::skip_on_old_driver("a fused fma")
    }

    /// Whether the options tell the device to keep this type's denormals.
    pub fn keeps_denormals(self, format: Format) -> bool {
        self == Self::Strict && device().target().unwrap().denorm_preserve.has(format.width())
    }

    fn options(self, format: Format) -> String {
        let own_target = || format!("--target={}", common::device_target().display());
        match self {
            Self::Default => String::new(),
            Self::Device => own_target(),
            Self::Modest => "--target=tests/accuracy/modest.json".into(),
            Self::Strict if self.keeps_denormals(format) => {
                format!("{} {CORRECTLY_ROUNDED} -denorm-preserve={}", own_target(), format.width())
            }
            Self::Strict => format!("{} {CORRECTLY_ROUNDED}", own_target()),
            Self::Finite => "-cl-finite-math-only".into(),
            Self::Relaxed => "-cl-fast-relaxed-math".into(),
            Self::Clspv => "--compat=clspv -spv-version=1.5 -w".into(),
        }
    }
}

pub struct Program {
    module: Module,
    format: Format,
}

fn source(format: Format, calls: &[(&str, &str)]) -> String {
    let mut source = format!(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef {} T;\ntypedef {} Bits;\n",
        format.name(),
        ["ushort", "uint", "ulong"][format as usize]
    );
    for (name, call) in calls {
        let _ = writeln!(
            source,
            "kernel void f_{name}(global T *values, global int *integers) {{
               size_t i = get_global_id(0);
               T x = values[3 * i], y = values[3 * i + 1], z = values[3 * i + 2], second = 0;
               int n = integers[i], k = 0;
               values[3 * i] = {call};
               values[3 * i + 1] = second;
               integers[i] = k;
             }}"
        );
    }
    source
}

impl Program {
    /// `calls` names each expression. See [`crate::functions::Function::call`].
    pub fn build(format: Format, variant: Variant, calls: &[(&str, &str)]) -> Self {
        let spirv = common::compile(source(format, calls), &variant.options(format));
        Self { module: device().load(&spirv).unwrap(), format }
    }

    pub fn run(&self, name: &str, inputs: &[Input]) -> Vec<Output> {
        let mut padded = inputs.to_vec();
        padded.resize(inputs.len().next_multiple_of(GROUP), Input::default());
        let values = self.format.encode(padded.iter().flat_map(|input| [input.x, input.y, input.z]));
        let integers: Vec<_> = padded.iter().map(|input| input.n).collect();
        let (values, integers) = (device().buffer(&values).unwrap(), device().buffer(&integers).unwrap());

        let range = vulcl_runtime::Range::new([padded.len() as u32]).local([GROUP as u32]);
        self.module.launch(&format!("f_{name}"), range, args![&values, &integers]).unwrap();

        let values = self.format.decode(&values.read().unwrap());
        let results = values.chunks(3).zip(integers.read().unwrap()).take(inputs.len());
        results.map(|(values, integer)| Output { value: values[0], second: values[1], integer }).collect()
    }
}
