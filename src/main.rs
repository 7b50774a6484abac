//! The `vulcl` executable.

mod host;

use vulcl as _;

fn main() {}
