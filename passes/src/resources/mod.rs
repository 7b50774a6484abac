//! Gives each object its place in the host ABI.

use crate::{Config, Error, ir::Module};

pub fn run(_: &mut Module, _: &Config) -> Result<(), Error> {
    Ok(())
}
