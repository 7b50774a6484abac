//! Image types and operations.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageDim {
    D1,
    D2,
    D3,
    Buffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub dim: ImageDim,
    pub arrayed: bool,
    pub depth: bool,
    pub access: ImageAccess,
}

/// What a texel's channels are read or written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texel {
    Float,
    Signed,
    Unsigned,
}

/// Texels have four 32-bit lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageOp {
    /// \[image, sampler, float coordinates\].
    Sample(Texel),
    /// \[image, integer coordinates\].
    Read(Texel),
    /// \[image, integer coordinates, texel\].
    Write(Texel),
    /// \[image\]: its extent, then its layer count if it is an array.
    Size,
    /// \[image\]. `resources` lowers this and the next two.
    ChannelOrder,
    ChannelDataType,
    /// \[sampler\]: OpenCL's bit field for the sampler as the host was given it.
    SamplerMask,
}

impl ImageOp {
    pub fn has_effect(self) -> bool {
        matches!(self, ImageOp::Write(_))
    }
}
