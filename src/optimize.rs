//! Runs LLVM's optimiser.
