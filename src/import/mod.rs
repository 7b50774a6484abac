//! Translates optimised LLVM IR into the passes' IR.
