//! The loops of a reducible graph in which each has one latch. A loop is named by its header.

use super::{MAX_NESTING, TooDeep};
use crate::analysis::Cfg;
use crate::ir::{Block, SecondaryMap};

#[derive(Default)]
pub struct Loops {
    /// For a header, the block that leads back to it.
    pub latch: SecondaryMap<Block, Option<Block>>,
    /// The innermost loop around a block. For a header that is the one around its own.
    pub around: SecondaryMap<Block, Option<Block>>,
    /// How many loops hold a block, a header's own included.
    depth: SecondaryMap<Block, u32>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Result<Loops, TooDeep> {
        let mut loops = Loops::default();
        // A shortcut from each block towards the outermost loop found so far around it.
        let mut outer: SecondaryMap<Block, Option<Block>> = SecondaryMap::new();
        for &header in cfg.order.iter().rev() {
            loops.latch[header] = cfg.predecessors(header).find(|&from| cfg.goes_back(from, header));
            let mut stack = Vec::from_iter(loops.latch[header]);
            while let Some(mut block) = stack.pop() {
                while block != header {
                    let Some(next) = outer[block].replace(header) else {
                        loops.around[block] = Some(header);
                        stack.extend(cfg.predecessors(block));
                        break;
                    };
                    block = next;
                }
            }
        }
        for &block in &cfg.order {
            let depth = loops.around[block].map_or(0, |header| loops.depth[header]);
            loops.depth[block] = depth + u32::from(loops.latch[block].is_some());
            if loops.depth[block] > MAX_NESTING {
                return Err(TooDeep);
            }
        }
        Ok(loops)
    }

    /// The innermost loop that holds `block`.
    pub fn of(&self, block: Block) -> Option<Block> {
        if self.latch[block].is_some() { Some(block) } else { self.around[block] }
    }

    /// The outermost loop that holds `from` but not `to`, if `to` is in no loop that `from` is outside of, or heads it.
    pub fn left(&self, from: Block, to: Block) -> Option<Block> {
        let stays = self.around[to].map_or(0, |header| self.depth[header]);
        let enclosing = std::iter::successors(self.of(from), |&header| self.around[header]);
        enclosing.take_while(|&header| header != to && self.depth[header] > stays).last()
    }

    /// Makes `block`, which heads no loop, part of the loops that hold `neighbour`.
    pub fn adopt(&mut self, block: Block, neighbour: Block) {
        self.around[block] = self.of(neighbour);
    }
}
