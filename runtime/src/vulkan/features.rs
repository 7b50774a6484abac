//! What a physical device supports, under the names that a module's requirements use.

use std::collections::BTreeSet;
use std::ffi::{CString, c_void};
use std::sync::Arc;

use ash::vk;

use super::Instance;
use crate::error::{During, Result};

/// An extension that kernels can need, and its feature structure.
struct Extension {
    name: &'static str,
    /// The Vulkan 1.x that includes it.
    core: u32,
    /// The structure's `sType`, unless it has no features.
    structure: i32,
    /// The structure's members in order, up to the last that we enable; `-` skips one.
    features: &'static str,
}

const NEVER: u32 = u32::MAX;

const fn extension(name: &'static str, core: u32, structure: i32, features: &'static str) -> Extension {
    Extension { name, core, structure, features }
}

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    extension("VK_KHR_storage_buffer_storage_class", 1, 0, ""),
    extension("VK_KHR_16bit_storage", 1, 1000083000,
        "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16"),
    extension("VK_KHR_variable_pointers", 1, 1000120000, "variablePointersStorageBuffer variablePointers"),
    extension("VK_KHR_8bit_storage", 2, 1000177000,
        "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8"),
    extension("VK_KHR_shader_float16_int8", 2, 1000082000, "shaderFloat16 shaderInt8"),
    extension("VK_KHR_shader_atomic_int64", 2, 1000180000, "shaderBufferInt64Atomics shaderSharedInt64Atomics"),
    extension("VK_KHR_shader_float_controls", 2, 0, ""),
    extension("VK_KHR_spirv_1_4", 2, 0, ""),
    extension("VK_KHR_shader_subgroup_extended_types", 2, 1000175000, "shaderSubgroupExtendedTypes"),
    extension("VK_KHR_uniform_buffer_standard_layout", 2, 1000253000, "uniformBufferStandardLayout"),
    extension("VK_EXT_scalar_block_layout", 2, 1000221000, "scalarBlockLayout"),
    extension("VK_KHR_buffer_device_address", 2, 1000257000, "bufferDeviceAddress"),
    extension("VK_KHR_vulkan_memory_model", 2, 1000211000, "vulkanMemoryModel vulkanMemoryModelDeviceScope"),
    extension("VK_KHR_shader_non_semantic_info", 3, 0, ""),
    extension("VK_KHR_shader_integer_dot_product", 3, 1000280000, "shaderIntegerDotProduct"),
    extension("VK_KHR_maintenance4", 3, 1000413000, "maintenance4"),
    extension("VK_KHR_zero_initialize_workgroup_memory", 3, 1000325000, "shaderZeroInitializeWorkgroupMemory"),
    extension("VK_KHR_workgroup_memory_explicit_layout", NEVER, 1000336000,
        "workgroupMemoryExplicitLayout - workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess"),
    extension("VK_EXT_shader_atomic_float", NEVER, 1000260000,
        "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics shaderBufferFloat64AtomicAdd \
         shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd"),
    extension("VK_EXT_shader_atomic_float2", NEVER, 1000273000,
        "shaderBufferFloat16Atomics shaderBufferFloat16AtomicAdd shaderBufferFloat16AtomicMinMax \
         shaderBufferFloat32AtomicMinMax shaderBufferFloat64AtomicMinMax \
         shaderSharedFloat16Atomics shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax \
         shaderSharedFloat32AtomicMinMax shaderSharedFloat64AtomicMinMax"),
];

/// Extensions that an older validation layer takes for errors, after the Vulkan version that brought each.
#[rustfmt::skip]
const RECENT_EXTENSIONS: &[(u32, Extension)] = &[
    (vk::make_api_version(0, 1, 3, 276), extension("VK_KHR_shader_subgroup_rotate", NEVER, 1000416000,
        "shaderSubgroupRotate shaderSubgroupRotateClustered")),
    (vk::make_api_version(0, 1, 3, 276), extension("VK_KHR_shader_maximal_reconvergence", NEVER, 1000434000,
        "shaderMaximalReconvergence")),
    (vk::make_api_version(0, 1, 3, 276), extension("VK_KHR_shader_float_controls2", NEVER, 1000528000,
        "shaderFloatControls2")),
    (vk::make_api_version(0, 1, 4, 325), extension("VK_KHR_shader_untyped_pointers", NEVER, 1000387000,
        "shaderUntypedPointers")),
    (vk::make_api_version(0, 1, 4, 329), extension("VK_KHR_shader_fma", NEVER, 1000579000,
        "shaderFmaFloat16 shaderFmaFloat32 shaderFmaFloat64")),
];

/// The layout that every feature structure has, with room for the longest in [`EXTENSIONS`].
#[repr(C)]
struct FeatureStructure {
    structure: i32,
    next: *mut c_void,
    members: [vk::Bool32; 16],
}

/// One linked structure for each extension that has features, and the head of that list.
fn chain(extensions: &[&Extension], enabled: impl Fn(&str) -> bool) -> (Vec<FeatureStructure>, *mut c_void) {
    let structure = |extension: &&Extension| {
        let mut names = extension.features.split_whitespace();
        let members = std::array::from_fn(|_| names.next().is_some_and(&enabled).into());
        FeatureStructure { structure: extension.structure, next: std::ptr::null_mut(), members }
    };
    let mut structures: Vec<_> = extensions.iter().map(structure).collect();
    let mut head = std::ptr::null_mut();
    for structure in structures.iter_mut().filter(|structure| structure.structure != 0) {
        structure.next = head;
        head = std::ptr::from_mut(structure).cast();
    }
    (structures, head)
}

/// A physical device.
pub struct Adapter {
    pub instance: Arc<Instance>,
    pub(super) handle: vk::PhysicalDevice,
    pub name: String,
    pub driver: String,
    pub properties: vk::PhysicalDeviceProperties,
    /// The minor Vulkan version that both the device and the instance have.
    pub minor_version: u32,
    pub subgroup_size: u32,
    pub(super) queue_family: u32,
    pub timestamp_bits: u32,
    extensions: Vec<&'static Extension>,
    /// Features, boolean properties and extensions.
    supported: BTreeSet<String>,
}

impl Adapter {
    /// None if the device cannot compute.
    pub(super) fn query(instance: &Arc<Instance>, handle: vk::PhysicalDevice) -> Option<Self> {
        let raw = &instance.raw;
        // SAFETY: `handle` came from this instance.
        let (properties, families, offered) = unsafe {
            (
                raw.get_physical_device_properties(handle),
                raw.get_physical_device_queue_family_properties(handle),
                raw.enumerate_device_extension_properties(handle).ok()?,
            )
        };
        let queue_family =
            families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))?;
        let minor_version = vk::api_version_minor(properties.api_version.min(instance.version));
        let recent = RECENT_EXTENSIONS
            .iter()
            .filter(|(since, _)| instance.layer_version.is_none_or(|layer| layer >= *since));
        let available = |extension: &&Extension| {
            let named = |offer: &vk::ExtensionProperties| {
                offer.extension_name_as_c_str().is_ok_and(|name| name.to_bytes() == extension.name.as_bytes())
            };
            // Vulkan 1.0 cannot query feature structures, so it gets the two extensions that every module uses.
            let usable = minor_version >= 1
                || extension.name.ends_with("storage_class")
                || extension.name.ends_with("semantic_info");
            minor_version >= extension.core || (usable && offered.iter().any(named))
        };
        let extensions: Vec<_> =
            EXTENSIONS.iter().chain(recent.map(|row| &row.1)).filter(available).collect();
        let mut adapter = Self {
            instance: instance.clone(),
            handle,
            name: properties.device_name_as_c_str().ok()?.to_string_lossy().into_owned(),
            driver: String::new(),
            properties,
            minor_version,
            subgroup_size: 1,
            queue_family: queue_family as u32,
            timestamp_bits: families[queue_family].timestamp_valid_bits,
            supported: extensions.iter().map(|extension| extension.name.into()).collect(),
            extensions,
        };
        adapter.query_core_features();
        if minor_version >= 1 {
            adapter.query_extension_features();
            adapter.query_properties();
        }
        Some(adapter)
    }

    pub fn has(&self, name: &str) -> bool {
        self.supported.contains(name)
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.properties.limits
    }

    pub fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: `handle` came from this instance.
        unsafe { self.instance.raw.get_physical_device_format_properties(self.handle, format) }
    }

    fn note(&mut self, name: impl Into<String>, supported: vk::Bool32) {
        if supported != vk::FALSE {
            self.supported.insert(name.into());
        }
    }

    fn core_features(&self) -> vk::PhysicalDeviceFeatures {
        // SAFETY: `handle` came from this instance.
        unsafe { self.instance.raw.get_physical_device_features(self.handle) }
    }

    fn query_core_features(&mut self) {
        let core = self.core_features();
        self.note("shaderInt16", core.shader_int16);
        self.note("shaderInt64", core.shader_int64);
        self.note("shaderFloat64", core.shader_float64);
        // Vulkan 1.3 accepts these capabilities everywhere, and leaves support to each format.
        let v1_3 = vk::Bool32::from(self.minor_version >= 3);
        self.note(
            "shaderStorageImageReadWithoutFormat",
            core.shader_storage_image_read_without_format | v1_3,
        );
        self.note(
            "shaderStorageImageWriteWithoutFormat",
            core.shader_storage_image_write_without_format | v1_3,
        );
    }

    fn query_extension_features(&mut self) {
        let (structures, head) = chain(&self.extensions, |_| false);
        let mut features = vk::PhysicalDeviceFeatures2 { p_next: head, ..Default::default() };
        // SAFETY: the chain lives in `structures`, and each link is as large as the structure that it stands for.
        unsafe { self.instance.raw.get_physical_device_features2(self.handle, &mut features) };
        for (extension, structure) in self.extensions.clone().into_iter().zip(&structures) {
            let members = extension.features.split_whitespace().zip(structure.members);
            members.filter(|(name, _)| *name != "-").for_each(|(name, supported)| self.note(name, supported));
        }
        // Enabled alone, the memory model would forbid the device scope that atomics use.
        if !self.has("vulkanMemoryModelDeviceScope") {
            self.supported.remove("vulkanMemoryModel");
        }
    }

    fn query_properties(&mut self) {
        let mut subgroup = vk::PhysicalDeviceSubgroupProperties::default();
        let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroup);
        if self.has("VK_KHR_shader_float_controls") {
            all = all.push_next(&mut floats);
        }
        if self.minor_version >= 2 {
            all = all.push_next(&mut driver);
        }
        // SAFETY: the chain holds only structures that the device knows.
        unsafe { self.instance.raw.get_physical_device_properties2(self.handle, &mut all) };

        self.driver = driver.driver_info_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        self.subgroup_size = subgroup.subgroup_size;
        let classes = ["BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED"];
        for (bit, class) in classes.into_iter().enumerate() {
            self.note(
                format!("VK_SUBGROUP_FEATURE_{class}_BIT"),
                subgroup.supported_operations.as_raw() >> bit & 1,
            );
        }
        let f = floats;
        #[rustfmt::skip]
        let modes = [
            ("SignedZeroInfNanPreserve", [f.shader_signed_zero_inf_nan_preserve_float16,
                f.shader_signed_zero_inf_nan_preserve_float32, f.shader_signed_zero_inf_nan_preserve_float64]),
            ("DenormPreserve", [f.shader_denorm_preserve_float16,
                f.shader_denorm_preserve_float32, f.shader_denorm_preserve_float64]),
            ("DenormFlushToZero", [f.shader_denorm_flush_to_zero_float16,
                f.shader_denorm_flush_to_zero_float32, f.shader_denorm_flush_to_zero_float64]),
            ("RoundingModeRTE", [f.shader_rounding_mode_rte_float16,
                f.shader_rounding_mode_rte_float32, f.shader_rounding_mode_rte_float64]),
            ("RoundingModeRTZ", [f.shader_rounding_mode_rtz_float16,
                f.shader_rounding_mode_rtz_float32, f.shader_rounding_mode_rtz_float64]),
        ];
        for (mode, widths) in modes {
            for (bits, supported) in [16, 32, 64].into_iter().zip(widths) {
                self.note(format!("shader{mode}Float{bits}"), supported);
            }
        }
    }

    /// Opens the device with every feature that kernels can use. Robustness stays off: it costs time.
    pub(super) fn create_device(&self) -> Result<ash::Device> {
        let offered = self.core_features();
        let core = vk::PhysicalDeviceFeatures {
            shader_int16: offered.shader_int16,
            shader_int64: offered.shader_int64,
            shader_float64: offered.shader_float64,
            shader_storage_image_extended_formats: offered.shader_storage_image_extended_formats,
            shader_storage_image_read_without_format: offered.shader_storage_image_read_without_format,
            shader_storage_image_write_without_format: offered.shader_storage_image_write_without_format,
            ..Default::default()
        };
        let separate = self.extensions.iter().filter(|extension| extension.core > self.minor_version);
        let names: Vec<_> = separate.filter_map(|extension| CString::new(extension.name).ok()).collect();
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let (_structures, head) = chain(&self.extensions, |name| self.has(name));
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(self.queue_family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo { p_next: head, ..Default::default() }
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&core);
        // SAFETY: everything that `info` points to outlives the call, and it asks only for what was offered.
        unsafe { self.instance.raw.create_device(self.handle, &info, None) }.during("open the device")
    }
}
