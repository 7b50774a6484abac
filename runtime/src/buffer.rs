//! Buffers for `global` and `constant` arguments.

use std::sync::Arc;

use bytemuck::Pod;

use crate::vulkan::Memory;
use crate::{Device, Error, Result};

/// Device-local memory. Clones refer to the same buffer.
#[derive(Clone)]
pub struct Buffer {
    pub(crate) memory: Arc<Memory>,
}

impl Device {
    /// A buffer that holds `data`.
    pub fn buffer<T: Pod>(&self, data: &[T]) -> Result<Buffer> {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        Ok(Buffer { memory: Arc::new(Memory::new(&self.context, bytes.len() as u64, bytes)?) })
    }

    /// A buffer of `length` zeros.
    pub fn zeroed<T: Pod>(&self, length: usize) -> Result<Buffer> {
        let size = (length as u64).saturating_mul(size_of::<T>() as u64);
        Ok(Buffer { memory: Arc::new(Memory::new(&self.context, size, &[])?) })
    }
}

/// Zeroed room for `size` bytes, which must be a whole number of `T`.
pub(crate) fn elements<T: Pod>(size: u64) -> Result<Vec<T>> {
    let element = size_of::<T>() as u64;
    if size.checked_rem(element) != Some(0) {
        return Err(Error::Resource(format!(
            "{size} bytes are not a whole number of `{}`",
            std::any::type_name::<T>()
        )));
    }
    Ok(bytemuck::zeroed_vec((size / element) as usize))
}

impl Buffer {
    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.memory.size
    }

    /// Copies it all to the host.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let mut data = elements(self.size())?;
        self.read_at(0, &mut data)?;
        Ok(data)
    }

    /// Fills `out` from the byte at `offset` on.
    pub fn read_at<T: Pod>(&self, offset: u64, out: &mut [T]) -> Result<()> {
        self.memory.read(offset, bytemuck::cast_slice_mut(out))
    }

    /// Overwrites it with `data` from the byte at `offset` on.
    pub fn write_at<T: Pod>(&self, offset: u64, data: &[T]) -> Result<()> {
        self.memory.write(offset, bytemuck::cast_slice(data))
    }

    /// The pointer to it in kernels compiled with `-physical-storage-buffers`, if the device has such pointers.
    /// The buffer must outlive any launch that follows a stored copy.
    pub fn address(&self) -> Option<u64> {
        self.memory.address()
    }
}

impl std::fmt::Debug for Buffer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Buffer").field("size", &self.size()).finish()
    }
}
