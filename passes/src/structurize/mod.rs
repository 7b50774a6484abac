//! Structures control flow.

use crate::{Config, Error, ir::Module};

pub fn run(_: &mut Module, _: &Config) -> Result<(), Error> {
    Ok(())
}
