//! Turns the library's primitives into operations.

use vulcl_passes::Error;
use vulcl_passes::ir::{Builder, Type, Value};

pub(super) fn lower(_: &mut Builder, name: &str, _: &[Value], _: Type) -> Result<Value, Error> {
    Err(Error::unsupported(format!("`{name}` is not supported")))
}
