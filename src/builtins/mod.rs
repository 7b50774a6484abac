//! Gives OpenCL builtin calls their bodies.
