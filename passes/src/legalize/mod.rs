//! Turns types and operations into those that the target has.

use crate::{Config, Error, ir::Module};

pub fn shapes(_: &mut Module, _: &Config) -> Result<(), Error> {
    Ok(())
}

pub fn intrinsics(_: &mut Module, _: &Config) -> Result<(), Error> {
    Ok(())
}

pub fn floats(_: &mut Module, _: &Config) -> Result<(), Error> {
    Ok(())
}

pub fn integers(_: &mut Module, _: &Config) -> Result<(), Error> {
    Ok(())
}
