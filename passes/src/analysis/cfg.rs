//! The reachable blocks of a function and the edges into each.

use crate::ir::{Block, Function, SecondaryMap};
use smallvec::SmallVec;

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<Block>,
    position: SecondaryMap<Block, Option<u32>>,
    incoming: SecondaryMap<Block, SmallVec<[(Block, u32); 2]>>,
}

impl Cfg {
    pub fn new(func: &Function) -> Cfg {
        let order = func.reverse_postorder();
        let mut position = SecondaryMap::with_capacity(func.blocks.len());
        let mut incoming: SecondaryMap<Block, SmallVec<_>> = SecondaryMap::with_capacity(func.blocks.len());
        for (at, &block) in (0..).zip(&order) {
            position[block] = Some(at);
            for (edge, to) in (0..).zip(func.successors(block)) {
                incoming[to].push((block, edge));
            }
        }
        Cfg { order, position, incoming }
    }

    /// The block's index in `order`, if it is reachable.
    pub fn position(&self, block: Block) -> Option<usize> {
        self.position[block].map(|at| at as usize)
    }

    /// Each edge into `block`, as its source and its index among the source's edges.
    pub fn incoming(&self, block: Block) -> &[(Block, u32)] {
        &self.incoming[block]
    }

    /// Whether an edge between these blocks goes against `order`, as one edge of every cycle does.
    pub fn goes_back(&self, from: Block, to: Block) -> bool {
        self.position(from) >= self.position(to)
    }

    /// Whether an edge goes back to `block`.
    pub fn closes_cycle(&self, block: Block) -> bool {
        self.predecessors(block).any(|from| self.goes_back(from, block))
    }

    /// The source of each edge into `block`.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        self.incoming(block).iter().map(|&(from, _)| from)
    }
}
