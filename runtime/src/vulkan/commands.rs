//! Descriptor sets, timers and the commands that use them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use vulcl_reflection::Descriptor;

use super::{Context, Layout, Memory, Picture, Pipeline, TexelView};
use crate::Sampler;
use crate::error::{During, Result};

/// What a descriptor refers to.
#[derive(Clone)]
pub enum Resource {
    /// The first so many bytes of a buffer.
    Buffer(Arc<Memory>, u64),
    Image(Arc<Picture>),
    Texels(Arc<TexelView>),
    Sampler(Sampler),
}

/// The filled sets of one launch, which keep their resources alive.
pub struct Descriptors {
    layout: Arc<Layout>,
    pool: vk::DescriptorPool,
    sets: Vec<vk::DescriptorSet>,
    resources: BTreeMap<Descriptor, Resource>,
}

impl Descriptors {
    /// `kinds` is what `layout` was made from, and `resources` has a fitting entry for each of its keys.
    pub fn new(
        layout: &Arc<Layout>,
        kinds: &BTreeMap<Descriptor, vk::DescriptorType>,
        resources: BTreeMap<Descriptor, Resource>,
    ) -> Result<Self> {
        let mut this =
            Self { layout: layout.clone(), pool: vk::DescriptorPool::null(), sets: Vec::new(), resources };
        if kinds.is_empty() {
            return Ok(this);
        }
        let device = &layout.context.raw;
        let sizes: Vec<_> =
            kinds.values().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let pool =
            vk::DescriptorPoolCreateInfo::default().max_sets(layout.sets.len() as u32).pool_sizes(&sizes);
        // SAFETY: the pool has room for exactly these sets.
        unsafe {
            this.pool = device.create_descriptor_pool(&pool, None).during("create a descriptor pool")?;
            let sets =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(this.pool).set_layouts(&layout.sets);
            this.sets = device.allocate_descriptor_sets(&sets).during("allocate descriptors")?;
        }
        for (at, &kind) in kinds {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(this.sets[at.set as usize])
                .dst_binding(at.binding)
                .descriptor_type(kind);
            // SAFETY: the set is new, and so in no command buffer.
            let update =
                |write: vk::WriteDescriptorSet| unsafe { device.update_descriptor_sets(&[write], &[]) };
            let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
            match &this.resources[at] {
                Resource::Buffer(memory, range) => {
                    update(write.buffer_info(&[vk::DescriptorBufferInfo {
                        buffer: memory.raw,
                        offset: 0,
                        range: *range,
                    }]));
                }
                Resource::Image(picture) => update(write.image_info(&[image.image_view(picture.view)])),
                Resource::Texels(view) => update(write.texel_buffer_view(&[view.raw])),
                Resource::Sampler(sampler) => {
                    update(write.image_info(&[image.sampler(layout.context.sampler(*sampler)?)]))
                }
            }
        }
        Ok(this)
    }
}

impl Drop for Descriptors {
    fn drop(&mut self) {
        // SAFETY: no submission is pending.
        unsafe { self.layout.context.raw.destroy_descriptor_pool(self.pool, None) };
    }
}

/// A row of device timestamps.
pub struct Timer<'a> {
    context: &'a Context,
    pool: vk::QueryPool,
    count: u32,
}

impl<'a> Timer<'a> {
    /// None if the queue has no clock.
    pub fn new(context: &'a Context, count: u32) -> Result<Option<Self>> {
        if context.adapter.timestamp_bits == 0 {
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
        // SAFETY: the queue supports timestamps.
        let pool = unsafe { context.raw.create_query_pool(&info, None) }.during("create a timer")?;
        Ok(Some(Self { context, pool, count }))
    }

    /// The time from each stamp to the next, once all have been submitted.
    pub fn intervals(&self) -> Result<Vec<Duration>> {
        let mut ticks = vec![0u64; self.count as usize];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: `ticks` has a slot for each query.
        unsafe { self.context.raw.get_query_pool_results(self.pool, 0, &mut ticks, flags) }
            .during("read the timer")?;
        let mask = u64::MAX >> (64 - self.context.adapter.timestamp_bits);
        let period = f64::from(self.context.adapter.limits().timestamp_period);
        let interval = |pair: &[u64]| {
            Duration::from_nanos(((pair[1].wrapping_sub(pair[0]) & mask) as f64 * period) as u64)
        };
        Ok(ticks.windows(2).map(interval).collect())
    }
}

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        // SAFETY: no submission is pending.
        unsafe { self.context.raw.destroy_query_pool(self.pool, None) };
    }
}

/// A command buffer being recorded. What it is given must live for `'a`, which outlasts the submission.
pub struct Recorder<'a> {
    pub(super) context: &'a Context,
    pub(super) commands: vk::CommandBuffer,
}

impl<'a> Recorder<'a> {
    /// Later commands, and the host, see all that earlier commands wrote.
    pub fn barrier(&mut self) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let stages = Stage::COMPUTE_SHADER | Stage::TRANSFER;
        // SAFETY: the command buffer is recording.
        unsafe {
            self.context.raw.cmd_pipeline_barrier(
                self.commands,
                stages,
                stages | Stage::HOST,
                Default::default(),
                &[barrier],
                &[],
                &[],
            )
        };
    }

    /// Zeroes whole words within the padded buffer.
    pub fn zero(&mut self, memory: &'a Memory, offset: u64, size: u64) {
        if offset < memory.size.max(1).next_multiple_of(16) {
            // SAFETY: the command buffer is recording.
            unsafe { self.context.raw.cmd_fill_buffer(self.commands, memory.raw, offset, size, 0) };
        }
    }

    /// Writes stamp `index` when the earlier commands have finished. The first stamp resets them all.
    pub fn stamp(&mut self, timer: &'a Timer, index: u32) {
        assert!(index < timer.count);
        let device = &self.context.raw;
        // SAFETY: the command buffer is recording, and the query is in the pool.
        unsafe {
            if index == 0 {
                device.cmd_reset_query_pool(self.commands, timer.pool, 0, timer.count);
            }
            device.cmd_write_timestamp(
                self.commands,
                vk::PipelineStageFlags::BOTTOM_OF_PIPE,
                timer.pool,
                index,
            );
        }
    }

    /// `push` fills the layout's push constants.
    pub fn dispatch(
        &mut self,
        pipeline: &'a Pipeline,
        descriptors: &'a Descriptors,
        push: &[u8],
        [x, y, z]: [u32; 3],
    ) {
        assert!(Arc::ptr_eq(&pipeline.layout, &descriptors.layout));
        let (device, layout, compute) =
            (&self.context.raw, pipeline.layout.raw, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the pipeline and the sets have one layout, and the sets are filled.
        unsafe {
            device.cmd_bind_pipeline(self.commands, compute, pipeline.raw);
            if !descriptors.sets.is_empty() {
                device.cmd_bind_descriptor_sets(self.commands, compute, layout, 0, &descriptors.sets, &[]);
            }
            if !push.is_empty() {
                device.cmd_push_constants(self.commands, layout, vk::ShaderStageFlags::COMPUTE, 0, push);
            }
            device.cmd_dispatch(self.commands, x, y, z);
        }
    }
}
