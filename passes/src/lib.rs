//! The SSA IR and lowering passes of the vulcl compiler.
//!
//! This crate is a part of `vulcl` and has no stable interface of its own. [`ir`] defines the IR, and
//! [`pipeline`] lists the passes in order.

#![forbid(unsafe_code)]

pub mod analysis;
mod bounds;
pub mod config;
mod copies;
mod disguise;
mod error;
pub mod ir;
pub mod legalize;
mod limits;
mod memory;
pub mod pipeline;
mod pointers;
mod prologue;
pub mod resources;
mod share;
mod simplify;
mod spill;
pub mod structurize;
mod tables;
mod unroll;
mod zero_local;

pub use config::Config;
pub use error::{CallSite, Error, ErrorData, ErrorKind, SourceLocation};
pub use pipeline::Report;
