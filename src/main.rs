//! The `vulcl` executable.

mod host;

fn main() {}
