//! Takes a linked LLVM module to SPIR-V.
