//! An open device, with its queue, allocator and samplers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::{Adapter, Recorder};
use crate::error::{During, Error, Result};
use crate::{AddressMode, Sampler};

pub struct Context {
    pub adapter: Adapter,
    pub(super) raw: ash::Device,
    /// Taken when the context is dropped, as it must go before the device.
    allocator: Mutex<Option<Allocator>>,
    /// Vulkan leaves it to us to use each from one thread at a time.
    queue: Mutex<(vk::Queue, vk::CommandPool)>,
    samplers: Mutex<HashMap<Sampler, vk::Sampler>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Context {
    pub fn open(adapter: Adapter) -> Result<Arc<Self>> {
        let raw = adapter.create_device()?;
        // From here on, dropping `context` cleans up after a failure.
        let mut context = Self {
            adapter,
            raw,
            allocator: Mutex::default(),
            queue: Mutex::default(),
            samplers: Mutex::default(),
        };
        let family = context.adapter.queue_family;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the device was created with one queue of this family.
        context.queue = Mutex::new(unsafe {
            let pool = context.raw.create_command_pool(&pool, None).during("create a command pool")?;
            (context.raw.get_device_queue(family, 0), pool)
        });
        const MIB: u64 = 1 << 20;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: context.adapter.instance.raw.clone(),
            device: context.raw.clone(),
            physical_device: context.adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: context.has_addresses(),
            allocation_sizes: AllocationSizes::new(4 * MIB, 4 * MIB)
                .with_max_device_memblock_size(256 * MIB)
                .with_max_host_memblock_size(64 * MIB),
        });
        let allocator = allocator
            .map_err(|error| Error::Driver { action: "manage memory", result: error.to_string() })?;
        context.allocator = Mutex::new(Some(allocator));
        Ok(Arc::new(context))
    }

    pub(super) fn has_addresses(&self) -> bool {
        self.adapter.has("bufferDeviceAddress")
    }

    pub(super) fn with_allocator<T>(&self, action: impl FnOnce(&mut Allocator) -> T) -> T {
        action(lock(&self.allocator).as_mut().expect("an open context has an allocator"))
    }

    /// Records commands, runs them and waits. They see all earlier submissions, and the host sees what they write.
    pub fn submit<'a>(&'a self, record: impl FnOnce(&mut Recorder<'a>)) -> Result<()> {
        let queue = lock(&self.queue);
        let (raw, (queue, pool)) = (&self.raw, *queue);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        // SAFETY: the lock covers the pool and the queue, and the commands' objects are borrowed until they finish.
        unsafe {
            let buffers = raw.allocate_command_buffers(&info).during("allocate commands")?;
            let begin =
                vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            let result = raw.begin_command_buffer(buffers[0], &begin).and_then(|()| {
                let mut recorder = Recorder { context: self, commands: buffers[0] };
                recorder.barrier();
                record(&mut recorder);
                recorder.barrier();
                raw.end_command_buffer(buffers[0])?;
                raw.queue_submit(
                    queue,
                    &[vk::SubmitInfo::default().command_buffers(&buffers)],
                    vk::Fence::null(),
                )?;
                raw.queue_wait_idle(queue)
            });
            raw.free_command_buffers(pool, &buffers);
            result.during("run the commands")
        }
    }

    /// The one Vulkan sampler with these settings.
    pub(super) fn sampler(&self, sampler: Sampler) -> Result<vk::Sampler> {
        let mut samplers = lock(&self.samplers);
        if let Some(&found) = samplers.get(&sampler) {
            return Ok(found);
        }
        let filter = if sampler.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let mode = match sampler.address {
            AddressMode::Clamp => vk::SamplerAddressMode::CLAMP_TO_BORDER,
            AddressMode::Repeat if sampler.normalized => vk::SamplerAddressMode::REPEAT,
            AddressMode::MirroredRepeat if sampler.normalized => vk::SamplerAddressMode::MIRRORED_REPEAT,
            _ => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(mode)
            .address_mode_v(mode)
            .address_mode_w(mode)
            .border_color(vk::BorderColor::FLOAT_TRANSPARENT_BLACK)
            .unnormalized_coordinates(!sampler.normalized);
        // SAFETY: unnormalised coordinates come with a clamping mode and one level of detail, as Vulkan requires.
        let created = unsafe { self.raw.create_sampler(&info, None) }.during("create a sampler")?;
        samplers.insert(sampler, created);
        Ok(created)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        lock(&self.allocator).take();
        // SAFETY: every other child holds an `Arc` of this context, and no submission is pending.
        unsafe {
            lock(&self.samplers).values().for_each(|&sampler| self.raw.destroy_sampler(sampler, None));
            self.raw.destroy_command_pool(lock(&self.queue).1, None);
            self.raw.destroy_device(None);
        }
    }
}
