//! Gives each cycle one entry, without copying any block.
//!
//! A cycle with several entries gets a new header that switches on a selector. Edges from outside go through
//! it, and so do those that close the cycle. The other edges stay, so paths inside still join where they did:
//!
//! ```text
//! entry -> a, b       entry -> header(0), header(1)
//! a -> b         =>   header -> a, b
//! b -> a, exit        a -> b
//!                     b -> header(0), exit
//! ```
//!
//! That may leave smaller cycles with several entries for the next round. A tangle with no convergent
//! operation becomes a state machine in one step instead: a switch in a loop.

use super::flow::Flow;
use super::{Convergent, MAX_NESTING, TooDeep, normalize, repair};
use crate::analysis::{Cfg, Dominators};
use crate::ir::{Args, Block, Edge, EntitySet, Function, SecondaryMap, Terminator};

/// With more entries than this, or after this many rounds, a cycle counts as a tangle.
const FEW_ENTRIES: usize = 8;
const FEW_ROUNDS: u32 = 3;

pub fn run(func: &mut Function, convergent: &Convergent) -> Result<(), TooDeep> {
    for round in 0..MAX_NESTING {
        let cfg = Cfg::new(func);
        if is_reducible(&cfg) {
            return Ok(());
        }
        let mut headers = EntitySet::new();
        let mut regions = Regions { cfg: &cfg, of: SecondaryMap::new(), count: 0 };
        let mut work = vec![(cfg.order.clone(), 0)];
        while let Some((blocks, depth)) = work.pop() {
            if depth > MAX_NESTING {
                return Err(TooDeep);
            }
            for mut cycle in regions.cycles(&blocks) {
                let entries = cycle.iter().filter(|&&block| regions.is_entry(block)).count();
                if entries == 1 {
                    cycle.remove(0);
                    work.push((cycle, depth + 1));
                } else {
                    let tangled = (entries > FEW_ENTRIES || round >= FEW_ROUNDS)
                        && !cycle.iter().any(|&block| convergent.block(func, block));
                    headers.insert(add_header(func, &regions, &cycle, tangled));
                }
            }
        }
        normalize::edges(func);
        repair::dominance(func, &headers);
    }
    Err(TooDeep)
}

fn is_reducible(cfg: &Cfg) -> bool {
    let edges = cfg.order.iter().flat_map(|&to| cfg.predecessors(to).map(move |from| (from, to)));
    let mut retreating = edges.filter(|&(from, to)| cfg.goes_back(from, to)).peekable();
    if retreating.peek().is_none() {
        return true;
    }
    let dominators = Dominators::new(cfg);
    retreating.all(|(from, to)| dominators.dominates(to, from))
}

/// A partition of the blocks, which is refined from the outermost cycles inwards.
struct Regions<'a> {
    cfg: &'a Cfg,
    of: SecondaryMap<Block, u32>,
    count: u32,
}

impl Regions<'_> {
    /// Splits `blocks`, a region in reverse postorder, into its strongly connected components by Kosaraju's
    /// method. Gives those of several blocks, each in reverse postorder.
    fn cycles(&mut self, blocks: &[Block]) -> Vec<Vec<Block>> {
        self.count += 1;
        let unsorted = self.count;
        blocks.iter().for_each(|&block| self.of[block] = unsorted);
        let mut cycles = Vec::new();
        for &first in blocks {
            self.count += 1;
            let (mut component, mut stack) = (Vec::new(), vec![first]);
            while let Some(block) = stack.pop() {
                if self.of[block] == unsorted {
                    self.of[block] = self.count;
                    component.push(block);
                    stack.extend(self.cfg.predecessors(block));
                }
            }
            if component.len() > 1 {
                component.sort_by_key(|&block| self.cfg.position(block));
                cycles.push(component);
            }
        }
        cycles
    }

    fn is_entry(&self, block: Block) -> bool {
        self.cfg.predecessors(block).any(|from| self.of[from] != self.of[block])
    }
}

fn add_header(func: &mut Function, regions: &Regions, cycle: &[Block], tangled: bool) -> Block {
    let cfg = regions.cfg;
    let targets =
        cycle.iter().copied().filter(|&to| regions.is_entry(to) || (tangled && cfg.closes_cycle(to)));
    let targets: Vec<Block> = targets.collect();

    let (mut sources, mut flows) = (Vec::new(), Vec::new());
    for (number, &to) in (0..).zip(&targets) {
        for &(from, edge) in cfg.incoming(to) {
            if tangled || to == cycle[0] || regions.of[from] != regions.of[to] {
                let args = func[from].term.edges[edge as usize].args.clone();
                sources.push((from, edge, Args::new()));
                flows.push(Flow::new(func, number, &args));
            }
        }
    }
    let header = func.add_block(&[]);
    let flow = Flow::join(func, flows, |func, values| {
        sources.iter_mut().zip(values).for_each(|((_, _, args), &value)| args.push(value));
        func.add_param(header, func.ty(values[0]))
    });
    for (from, edge, args) in sources {
        func[from].term.edges[edge as usize] = Edge { to: header, args };
    }
    let edge = |to: Block| Edge { to, args: flow.args(func, &func[to].params) };
    let cases = (1..).zip(&targets[1..]).map(|(number, &to)| (number, edge(to)));
    func[header].term = Terminator::switch(flow.selector, edge(targets[0]), cases);
    header
}
