//! A read-only view of LLVM IR.
