//! Facts about a function or a module that several passes need. None of them changes the IR.

mod access;
pub mod alias;
mod calls;
mod cfg;
mod chains;
mod coherence;
mod congruence;
mod contraction;
mod dominators;
mod flows;
mod loops;
mod plain_places;
mod varying;

pub use access::Access;
pub use calls::{callers_of, functions_reaching};
pub use cfg::Cfg;
pub use chains::Chains;
pub use coherence::fenced_functions;
pub use congruence::{Congruence, LowBits};
pub use contraction::Contraction;
pub use dominators::Dominators;
pub use flows::{computed_from, computed_into};
pub use loops::Loops;
pub use plain_places::plain_buffer_places;
pub use varying::varying;
