//! Removes the instructions and block parameters that no effect, branch or result depends on.

use crate::analysis::Cfg;
use crate::ir::*;

pub(super) fn run(func: &mut Function) {
    let cfg = Cfg::new(func);
    let mut homes: SecondaryMap<Value, Option<(Block, u32)>> = SecondaryMap::new();
    let mut pending: Vec<Value> = func.insts().filter(|&value| func[value].has_effect()).collect();
    for &block in &cfg.order {
        pending.extend(&func[block].term.args);
        (0..).zip(&func[block].params).for_each(|(at, &param)| homes[param] = Some((block, at)));
    }
    let mut live = EntitySet::with_capacity(func.values.len());
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(&func[value].args);
            if let Some((block, at)) = homes[value] {
                let passed =
                    |&(from, edge): &(Block, u32)| func[from].term.edges[edge as usize].args[at as usize];
                pending.extend(cfg.incoming(block).iter().map(passed));
            }
        }
    }
    for &block in &cfg.order {
        func[block].insts.retain(|&value| live.contains(value));
        if block != func.entry() && !func[block].params.iter().all(|&param| live.contains(param)) {
            let keep: Vec<bool> = func[block].params.iter().map(|&param| live.contains(param)).collect();
            func.retain_params(block, cfg.incoming(block), &keep);
        }
    }
}
