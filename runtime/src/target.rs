//! Describes a device to the compiler.

use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, GlslStd450Op, MemoryModel, Op,
    StorageClass,
};
use vulcl_reflection::{
    Argument, ArgumentKind, Descriptor, FloatWidths, Kernel, Reflection, Storage, Target,
};

use crate::{Device, Result, args};

impl Device {
    /// What the compiler may rely on for this device. It runs a small kernel to learn whether `fma` is fused.
    pub fn target(&self) -> Result<Target> {
        let adapter = &self.context.adapter;
        let has = |name: &str| adapter.has(name);
        let widths = |has: &dyn Fn(u32) -> bool| FloatWidths { f16: has(16), f32: has(32), f64: has(64) };
        let mode = |mode| widths(&|bits| has(&format!("shader{mode}Float{bits}")));
        let atomic = |op| {
            widths(&|bits| {
                ["Buffer", "Shared"].iter().all(|memory| has(&format!("shader{memory}Float{bits}{op}")))
            })
        };
        let storage = |bits| Storage {
            ssbo: has(&format!("storageBuffer{bits}BitAccess")),
            ubo: has(&format!("uniformAndStorageBuffer{bits}BitAccess")),
            push_constant: has(&format!("storagePushConstant{bits}")),
        };
        let class = |class| has(&format!("VK_SUBGROUP_FEATURE_{class}_BIT"));

        let mut target = Target::default();
        target.name.clone_from(&adapter.name);
        // SPIR-V 1.6 adds nothing that we need, and lets the sub-group size vary from the one that we report.
        target.spirv_version = (1, [0, 3, 5][adapter.minor_version.min(2) as usize]);
        target.int8 = has("shaderInt8");
        target.int16 = has("shaderInt16");
        target.int64 = has("shaderInt64");
        target.float16 = has("shaderFloat16");
        target.float64 = has("shaderFloat64");
        target.int64_atomics = has("shaderBufferInt64Atomics") && has("shaderSharedInt64Atomics");
        target.fused_fma = self.fuses(32)? && (!target.float64 || self.fuses(64)?);
        target.fused_half_fma = target.float16 && self.fuses(16)?;
        let specials = mode("SignedZeroInfNanPreserve");
        target.preserve_specials =
            specials.f32 && (specials.f16 || !target.float16) && (specials.f64 || !target.float64);
        target.denorm_preserve = mode("DenormPreserve");
        target.denorm_flush = mode("DenormFlushToZero");
        target.round_to_nearest = mode("RoundingModeRTE");
        target.maximal_reconvergence = has("shaderMaximalReconvergence");
        target.integer_dot_product = has("shaderIntegerDotProduct");
        target.subgroup_rotate = has("shaderSubgroupRotate");
        target.std430_ubo = has("uniformBufferStandardLayout");
        target.buffer_device_address = has("bufferDeviceAddress");
        target.storage8 = storage(8);
        target.storage16 = storage(16);
        target.float_atomic_add = atomic("AtomicAdd");
        target.float_atomic_min_max = atomic("AtomicMinMax");
        target.subgroup.basic = class("BASIC");
        target.subgroup.vote = class("VOTE");
        target.subgroup.arithmetic = class("ARITHMETIC");
        target.subgroup.ballot = class("BALLOT");
        target.subgroup.shuffle = class("SHUFFLE");
        target.subgroup.shuffle_relative = class("SHUFFLE_RELATIVE");
        target.subgroup.clustered = class("CLUSTERED");
        target.subgroup.extended_types = has("shaderSubgroupExtendedTypes");
        let limits = adapter.limits();
        target.max_push_constant_size = limits.max_push_constants_size;
        // A module declares uniform arrays of this size, and some drivers report gigabytes.
        target.max_ubo_size = limits.max_uniform_buffer_range.min(65536);
        target.max_local_memory_size = limits.max_compute_shared_memory_size;
        Ok(target)
    }

    /// (1 + ε)(1 − ε) − 1 is −ε² if it is rounded once, and 0 if the product is rounded first.
    /// For `half`, 2049 is a tie that a tiny addend breaks, unless the sum passes through `float`.
    fn fuses(&self, bits: u32) -> Result<bool> {
        let operands = match bits {
            16 => self.buffer(&[3.0, 683.0, 2f32.powi(-14)])?,
            32 => self.buffer(&[1.0 + f32::EPSILON, 1.0 - f32::EPSILON, -1.0])?,
            _ => self.buffer(&[1.0 + f64::EPSILON, 1.0 - f64::EPSILON, -1.0])?,
        };
        let mut kernel = Kernel::new("fma", 1);
        kernel.arguments.push(Argument::new(
            "v",
            0,
            ArgumentKind::StorageBuffer { descriptor: Descriptor { set: 0, binding: 0 } },
        ));
        let mut reflection = Reflection::default();
        reflection.kernels.push(kernel);
        self.load_with(&fma_module(bits), reflection)?.launch("fma", 1, args![&operands])?;
        Ok(match bits {
            16 => operands.read::<f32>()?[0] == 2050.0,
            32 => operands.read::<f32>()?[0] == -f32::EPSILON * f32::EPSILON,
            _ => operands.read::<f64>()?[0] == -f64::EPSILON * f64::EPSILON,
        })
    }
}

/// `v[0] = fma(v[0], v[1], v[2])` on floats of this width, in SPIR-V 1.0. Halves are stored as floats.
fn fma_module(bits: u32) -> Vec<u32> {
    let mut words = vec![spirv::MAGIC_NUMBER, 0x10000, 0, 0, 0];
    let mut op = |op: Op, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | op as u32);
        words.extend(operands);
    };
    let text = |text: &[u8; 4]| u32::from_le_bytes(*text);
    let [
        glsl,
        main,
        void,
        signature,
        uint,
        float,
        array,
        block,
        block_pointer,
        pointer,
        buffer,
        label,
        result,
        half,
        widened,
        first,
    ] = std::array::from_fn(|i| i as u32 + 1);
    let [index, address, value, narrowed] = [0, 3, 6, 9].map(|base| [0, 1, 2].map(|i| first + base + i));
    let uniform = StorageClass::Uniform as u32;

    op(Op::Capability, &[Capability::Shader as u32]);
    match bits {
        16 => op(Op::Capability, &[Capability::Float16 as u32]),
        64 => op(Op::Capability, &[Capability::Float64 as u32]),
        _ => {}
    }
    op(Op::ExtInstImport, &[glsl, text(b"GLSL"), text(b".std"), text(b".450"), 0]);
    op(Op::MemoryModel, &[AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32]);
    op(Op::EntryPoint, &[ExecutionModel::GLCompute as u32, main, text(b"fma\0")]);
    op(Op::ExecutionMode, &[main, ExecutionMode::LocalSize as u32, 1, 1, 1]);
    op(Op::Decorate, &[array, Decoration::ArrayStride as u32, bits.max(32) / 8]);
    op(Op::Decorate, &[block, Decoration::BufferBlock as u32]);
    op(Op::MemberDecorate, &[block, 0, Decoration::Offset as u32, 0]);
    op(Op::Decorate, &[buffer, Decoration::DescriptorSet as u32, 0]);
    op(Op::Decorate, &[buffer, Decoration::Binding as u32, 0]);
    op(Op::Decorate, &[result, Decoration::NoContraction as u32]);
    op(Op::TypeVoid, &[void]);
    op(Op::TypeFunction, &[signature, void]);
    op(Op::TypeInt, &[uint, 32, 0]);
    op(Op::TypeFloat, &[float, bits.max(32)]);
    if bits == 16 {
        op(Op::TypeFloat, &[half, 16]);
    }
    op(Op::TypeRuntimeArray, &[array, float]);
    op(Op::TypeStruct, &[block, array]);
    op(Op::TypePointer, &[block_pointer, uniform, block]);
    op(Op::TypePointer, &[pointer, uniform, float]);
    op(Op::Variable, &[block_pointer, buffer, uniform]);
    (0..3).for_each(|i| op(Op::Constant, &[uint, index[i], i as u32]));
    op(Op::Function, &[void, main, 0, signature]);
    op(Op::Label, &[label]);
    for i in 0..3 {
        op(Op::AccessChain, &[pointer, address[i], buffer, index[0], index[i]]);
        op(Op::Load, &[float, value[i], address[i]]);
    }
    let fma = |ty, [x, y, z]: [u32; 3]| [ty, result, glsl, GlslStd450Op::Fma as u32, x, y, z];
    if bits == 16 {
        (0..3).for_each(|i| op(Op::FConvert, &[half, narrowed[i], value[i]]));
        op(Op::ExtInst, &fma(half, narrowed));
        op(Op::FConvert, &[float, widened, result]);
        op(Op::Store, &[address[0], widened]);
    } else {
        op(Op::ExtInst, &fma(float, value));
        op(Op::Store, &[address[0], result]);
    }
    op(Op::Return, &[]);
    op(Op::FunctionEnd, &[]);
    words[3] = narrowed[2] + 1;
    words
}
