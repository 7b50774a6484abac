//! The dominator tree, by the iterative method of Cooper, Harvey and Kennedy.

use super::Cfg;
use crate::ir::{Block, SecondaryMap};

#[derive(Clone, Default)]
struct Node {
    parent: Option<Block>,
    children: Vec<Block>,
    /// The node's subtree takes the preorder numbers `first..first + size`; `size` is 0 if it is unreachable.
    first: u32,
    size: u32,
}

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let parents = immediate_dominators(cfg);
        let mut nodes: SecondaryMap<Block, Node> = SecondaryMap::new();
        for (at, &block) in cfg.order.iter().enumerate().rev() {
            nodes[block].size += 1;
            if at > 0 {
                let (parent, size) = (cfg.order[parents[at]], nodes[block].size);
                nodes[block].parent = Some(parent);
                nodes[parent].size += size;
            }
        }
        let mut next = vec![1; cfg.order.len()];
        for (at, &block) in cfg.order.iter().enumerate().skip(1) {
            let first = next[parents[at]];
            next[parents[at]] += nodes[block].size;
            (nodes[block].first, next[at]) = (first, first + 1);
            nodes[cfg.order[parents[at]]].children.push(block);
        }
        Dominators { nodes }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.nodes[block].children
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (&self.nodes[a], &self.nodes[b]);
        b.size > 0 && (a.first..a.first + a.size).contains(&b.first)
    }
}

/// For each position in the reverse postorder, that of its immediate dominator.
fn immediate_dominators(cfg: &Cfg) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut parents = vec![UNKNOWN; cfg.order.len()];
    parents[0] = 0;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (at, &block) in cfg.order.iter().enumerate().skip(1) {
            // Taking the latest source first keeps the walks short when a long chain of tests shares one exit.
            let sources = cfg.incoming(block).iter().rev().filter_map(|&(from, _)| cfg.position(from));
            let common = sources.filter(|&from| parents[from] != UNKNOWN).reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            if let Some(common) = common.filter(|&common| common != parents[at]) {
                (parents[at], changed) = (common, true);
            }
        }
    }
    parents
}
