//! Writes SPIR-V.
