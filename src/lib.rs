//! A compiler from OpenCL C and LLVM bitcode to Vulkan compute SPIR-V.

mod builtins;
mod import;
mod llvm;
mod lower;
mod optimize;
mod producer;
