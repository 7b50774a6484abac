//! The boundary with LLVM and Clang.

pub(crate) mod view;
