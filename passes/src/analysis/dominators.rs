//! The dominator tree, by the method of Lengauer and Tarjan, which is near linear on any graph.

use super::Cfg;
use crate::ir::{Block, SecondaryMap};

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Block>,
    /// The node's subtree takes the preorder numbers `first..first + size`; `size` is 0 if it is unreachable.
    first: u32,
    size: u32,
}

pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    /// Each block comes before those that it dominates, and siblings are in reverse postorder.
    pub preorder: Vec<Block>,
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
        let (mut next, mut preorder) = (vec![1; cfg.order.len()], cfg.order.clone());
        for (at, &block) in cfg.order.iter().enumerate().skip(1) {
            let first = next[parents[at]];
            next[parents[at]] += nodes[block].size;
            (nodes[block].first, next[at]) = (first, first + 1);
            preorder[first as usize] = block;
        }
        Dominators { nodes, preorder }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The blocks that `block` immediately dominates, in reverse postorder.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        let Node { first, size, .. } = self.nodes[block];
        let at = move |number: u32| (number < first + size).then(|| self.preorder[number as usize]);
        std::iter::successors(at(first + 1), move |&child| {
            at(self.nodes[child].first + self.nodes[child].size)
        })
    }

    /// A reachable block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (a, b) = (&self.nodes[a], &self.nodes[b]);
        b.size > 0 && (a.first..a.first + a.size).contains(&b.first)
    }
}

/// For each position in the reverse postorder, that of its immediate dominator.
fn immediate_dominators(cfg: &Cfg) -> Vec<usize> {
    if cfg.order.len() <= 2 {
        return vec![0; cfg.order.len()];
    }
    // From here on a block is its number in preorder.
    let Preorder { blocks, numbers, parents } = Preorder::new(cfg);
    let count = blocks.len();
    let mut forest = Forest { ancestors: vec![None; count], least: (0..count).collect(), path: Vec::new() };
    let (mut semi, mut dominators): (Vec<usize>, _) = ((0..count).collect(), vec![0; count]);
    // Linked lists of the blocks that wait for their semidominator to join the forest.
    let (mut first_waiting, mut next_waiting) = (vec![None; count], vec![None; count]);
    for block in (1..count).rev() {
        for from in cfg.predecessors(blocks[block]) {
            let least = forest.least_above(numbers[from] as usize, &semi);
            semi[block] = semi[block].min(semi[least]);
        }
        next_waiting[block] = first_waiting[semi[block]].replace(block);
        let parent = parents[block] as usize;
        forest.ancestors[block] = Some(parent);
        for waiting in std::iter::successors(first_waiting[parent].take(), |&at| next_waiting[at]) {
            let least = forest.least_above(waiting, &semi);
            dominators[waiting] = if semi[least] < semi[waiting] { least } else { parent };
        }
    }
    for block in 1..count {
        if dominators[block] != semi[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    let position = |block: &Block| cfg.position(blocks[dominators[numbers[*block] as usize]]).unwrap_or(0);
    cfg.order.iter().map(position).collect()
}

/// The part of the depth-first tree that has been handled, with its paths compressed.
struct Forest {
    ancestors: Vec<Option<usize>>,
    /// The block with the least semidominator on the way from each block to just below its ancestor.
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The block with the least semidominator on the way from `block` to just below its root.
    fn least_above(&mut self, block: usize, semi: &[usize]) -> usize {
        let mut above = block;
        while let Some(ancestor) = self.ancestors[above].filter(|&it| self.ancestors[it].is_some()) {
            self.path.push(std::mem::replace(&mut above, ancestor));
        }
        while let Some(below) = self.path.pop() {
            if semi[self.least[above]] < semi[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestors[below] = self.ancestors[above];
            above = below;
        }
        self.least[block]
    }
}

/// A depth-first tree of the graph.
struct Preorder {
    blocks: Vec<Block>,
    numbers: SecondaryMap<Block, u32>,
    /// The number of each block's parent, by its own number.
    parents: Vec<u32>,
}

impl Preorder {
    fn new(cfg: &Cfg) -> Preorder {
        // Linked lists of each block's successors, which the `Cfg` has only the other way round.
        let (mut first, mut edges) = (SecondaryMap::<Block, Option<u32>>::new(), Vec::new());
        for &to in cfg.order.iter().rev() {
            for from in cfg.predecessors(to) {
                edges.push((to, first[from].replace(edges.len() as u32)));
            }
        }
        let entry = cfg.order[0];
        let mut tree = Preorder { blocks: vec![entry], numbers: SecondaryMap::new(), parents: vec![0] };
        let mut stack = vec![entry];
        while let Some(&from) = stack.last() {
            let Some(edge) = first[from] else {
                stack.pop();
                continue;
            };
            let to;
            (to, first[from]) = edges[edge as usize];
            // No edge leads to the entry, so 0 means not yet seen.
            if tree.numbers[to] == 0 {
                tree.numbers[to] = tree.blocks.len() as u32;
                tree.blocks.push(to);
                tree.parents.push(tree.numbers[from]);
                stack.push(to);
            }
        }
        tree
    }
}
