//! Derives what a module needs from Vulkan, following the specification's "SPIR-V Environment" appendix.

use std::collections::{BTreeSet, HashMap};

use spirv::{Capability as C, ExecutionMode, Op, StorageClass};

use crate::binary::{self, Instruction};
use crate::{ModuleError, Requirements};

/// The feature that each capability needs. Sub-group classes go by their flag's name.
const CAPABILITIES: &[(C, &str)] = &[
    (C::Int8, "shaderInt8"),
    (C::Int16, "shaderInt16"),
    (C::Int64, "shaderInt64"),
    (C::Float16, "shaderFloat16"),
    (C::Float64, "shaderFloat64"),
    (C::StorageBuffer8BitAccess, "storageBuffer8BitAccess"),
    (C::UniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"),
    (C::StoragePushConstant8, "storagePushConstant8"),
    (C::StorageBuffer16BitAccess, "storageBuffer16BitAccess"),
    (C::UniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"),
    (C::StoragePushConstant16, "storagePushConstant16"),
    (C::StorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"),
    (C::StorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"),
    (C::VariablePointers, "variablePointers"),
    (C::VariablePointersStorageBuffer, "variablePointersStorageBuffer"),
    (C::PhysicalStorageBufferAddresses, "bufferDeviceAddress"),
    (C::VulkanMemoryModel, "vulkanMemoryModel"),
    (C::VulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"),
    (C::DotProduct, "shaderIntegerDotProduct"),
    (C::GroupNonUniform, "VK_SUBGROUP_FEATURE_BASIC_BIT"),
    (C::GroupNonUniformVote, "VK_SUBGROUP_FEATURE_VOTE_BIT"),
    (C::GroupNonUniformArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
    (C::GroupNonUniformBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT"),
    (C::GroupNonUniformShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"),
    (C::GroupNonUniformShuffleRelative, "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"),
    (C::GroupNonUniformClustered, "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
    (C::GroupNonUniformRotateKHR, "shaderSubgroupRotate"),
    (C::WorkgroupMemoryExplicitLayoutKHR, "workgroupMemoryExplicitLayout"),
    (C::WorkgroupMemoryExplicitLayout8BitAccessKHR, "workgroupMemoryExplicitLayout8BitAccess"),
    (C::WorkgroupMemoryExplicitLayout16BitAccessKHR, "workgroupMemoryExplicitLayout16BitAccess"),
    (C::FloatControls2, "shaderFloatControls2"),
    (C::UntypedPointersKHR, "shaderUntypedPointers"),
];

/// SPIR-V extensions whose Vulkan extension has another name than the one with `VK_` for `SPV_`.
const EXTENSIONS: &[(&str, &str)] = &[
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"),
    ("SPV_KHR_float_controls", "VK_KHR_shader_float_controls"),
    ("SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2"),
    ("SPV_KHR_physical_storage_buffer", "VK_KHR_buffer_device_address"),
    ("SPV_EXT_physical_storage_buffer", "VK_KHR_buffer_device_address"),
    ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product"),
    ("SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate"),
    ("SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence"),
    ("SPV_KHR_no_integer_wrap_decoration", "VK_KHR_spirv_1_4"),
    ("SPV_KHR_fma", "VK_KHR_shader_fma"),
    ("SPV_KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers"),
    ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"),
    ("SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"),
];

impl Requirements {
    /// What a device needs in order to accept this module.
    pub fn of_module(words: &[u32]) -> Result<Self, ModuleError> {
        let instructions = binary::instructions(words)?;
        let spirv_version = binary::version(words);
        let vulkan_version = match spirv_version {
            (1, 0) => (1, 0),
            (1, 1..=3) => (1, 1),
            (1, 4 | 5) => (1, 2),
            (1, 6) => (1, 3),
            (major, minor) => {
                return Err(ModuleError::Damaged(format!("unknown SPIR-V version {major}.{minor}")));
            }
        };
        let mut scan = Scan::default();
        instructions.into_iter().for_each(|instruction| scan.visit(instruction));
        Ok(Self {
            spirv_version,
            vulkan_version,
            features: scan.features.into_iter().collect(),
            extensions: scan.extensions.into_iter().collect(),
        })
    }
}

#[derive(Clone, Copy)]
struct Number {
    float: bool,
    bits: u32,
}

#[derive(Default)]
struct Scan {
    features: BTreeSet<String>,
    extensions: BTreeSet<String>,
    /// The component of each scalar and vector type.
    numbers: HashMap<u32, Number>,
    /// The storage class and pointee of each pointer type, and of each value of such a type.
    pointers: HashMap<u32, (u32, u32)>,
}

impl Scan {
    fn visit(&mut self, instruction: Instruction) {
        let Some(op) = instruction.op() else { return };
        match (op, instruction.operands()) {
            (Op::Capability, &[capability]) => {
                let row = CAPABILITIES.iter().find(|(known, _)| *known as u32 == capability);
                self.features.extend(row.map(|(_, feature)| feature.to_string()));
            }
            (Op::Extension, name) => {
                let name = binary::string(name);
                let row = EXTENSIONS.iter().find(|(known, _)| *known == name);
                self.extensions
                    .insert(row.map_or_else(|| name.replacen("SPV_", "VK_", 1), |row| row.1.into()));
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[_, mode, ref rest @ ..]) => {
                self.execution_mode(mode, rest)
            }
            (Op::TypeInt | Op::TypeFloat, &[id, bits, ..]) => {
                self.numbers.insert(id, Number { float: op == Op::TypeFloat, bits });
            }
            (Op::TypeVector, &[id, element, _]) => {
                self.numbers.extend(self.numbers.get(&element).map(|&number| (id, number)));
            }
            (Op::TypePointer, &[id, class, pointee]) => {
                self.pointers.insert(id, (class, pointee));
            }
            (Op::AtomicStore, &[pointer, ..]) => self.atomic(pointer, "Atomics"),
            (Op::AtomicFAddEXT, &[_, _, pointer, ..]) => self.atomic(pointer, "AtomicAdd"),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, &[_, _, pointer, ..]) => {
                self.atomic(pointer, "AtomicMinMax")
            }
            (_, &[_, _, pointer, ..]) if within(op, Op::AtomicLoad, Op::AtomicXor) => {
                self.atomic(pointer, "Atomics")
            }
            (_, &[ty, ..]) if within(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => {
                let extended = self.numbers.get(&ty).filter(|n| n.bits < 32 || (n.bits == 64 && !n.float));
                self.features.extend(extended.map(|_| "shaderSubgroupExtendedTypes".into()));
            }
            (Op::FmaKHR, &[ty, ..]) => {
                self.features
                    .extend(self.numbers.get(&ty).map(|number| format!("shaderFmaFloat{}", number.bits)));
            }
            (
                Op::Variable
                | Op::FunctionParameter
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::PtrAccessChain
                | Op::ConvertUToPtr
                | Op::Bitcast
                | Op::CopyObject
                | Op::Select
                | Op::Phi,
                &[ty, id, ..],
            ) => self.pointers.extend(self.pointers.get(&ty).map(|&pointer| (id, pointer))),
            _ => {}
        }
    }

    fn execution_mode(&mut self, mode: u32, operands: &[u32]) {
        let per_width = |name| operands.first().map(|bits| format!("shader{name}Float{bits}"));
        self.features.extend(match ExecutionMode::from_u32(mode) {
            Some(ExecutionMode::SignedZeroInfNanPreserve) => per_width("SignedZeroInfNanPreserve"),
            Some(ExecutionMode::DenormPreserve) => per_width("DenormPreserve"),
            Some(ExecutionMode::DenormFlushToZero) => per_width("DenormFlushToZero"),
            Some(ExecutionMode::RoundingModeRTE) => per_width("RoundingModeRTE"),
            Some(ExecutionMode::RoundingModeRTZ) => per_width("RoundingModeRTZ"),
            Some(ExecutionMode::MaximallyReconvergesKHR) => Some("shaderMaximalReconvergence".into()),
            Some(ExecutionMode::LocalSizeId) => Some("maintenance4".into()),
            _ => None,
        });
    }

    /// Atomic features depend on the type and the memory, which no capability tells.
    fn atomic(&mut self, pointer: u32, operation: &str) {
        let Some(&(class, pointee)) = self.pointers.get(&pointer) else { return };
        let memory = if class == StorageClass::Workgroup as u32 { "Shared" } else { "Buffer" };
        self.features.extend(match self.numbers.get(&pointee) {
            Some(Number { float: true, bits }) => Some(format!("shader{memory}Float{bits}{operation}")),
            Some(Number { bits: 64, .. }) => Some(format!("shader{memory}Int64Atomics")),
            _ => None,
        });
    }
}

fn within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}
