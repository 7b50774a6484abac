//! Facts about a function that several passes need. None of them changes the IR.

mod cfg;
mod congruence;
mod dominators;

pub use cfg::Cfg;
pub use congruence::{Congruence, LowBits};
pub use dominators::Dominators;
