//! The SSA IR and lowering passes of the vulcl compiler.
