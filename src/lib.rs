//! A compiler from OpenCL C and LLVM bitcode to Vulkan compute SPIR-V.
