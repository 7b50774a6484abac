//! Facts about a function that several passes need. None of them changes the IR.

mod cfg;
mod dominators;

pub use cfg::Cfg;
pub use dominators::Dominators;
