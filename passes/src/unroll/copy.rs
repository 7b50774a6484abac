//! Copies the body of a loop that has one exit.
//!
//! Only the original blocks ever take the exit, so what follows the loop keeps its operands.

use super::counter::Counter;
use super::loops::Loop;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// Puts a copy for each repeat in front of the loop, which then leaves at once.
pub(super) fn whole(func: &mut Function, body: &Loop, counter: &Counter) {
    let first = (0..counter.repeats).fold(body.header, |next, _| copy(func, body, counter, next));
    redirect(func, &body.entries, first);
    let (block, edge) = counter.exit;
    func[block].term.args[0] = func.constant(Type::BOOL, (edge == 0).into());
}

/// Makes the loop a ring of `copies` bodies, entered so that the original runs last. Gives the new header.
pub(super) fn part(func: &mut Function, body: &Loop, counter: &Counter, copies: u32) -> Block {
    // Each body's header, by how many passes it lies before the original.
    let mut headers = vec![body.header];
    for before in 1..copies as usize {
        headers.push(copy(func, body, counter, headers[before - 1]));
    }
    let header = headers[(counter.repeats % copies) as usize];
    redirect(func, &body.latches, headers[copies as usize - 1]);
    redirect(func, &body.entries, header);
    func[header].hint = func[body.header].hint;
    header
}

fn redirect(func: &mut Function, edges: &[(Block, u32)], to: Block) {
    edges.iter().for_each(|&(from, edge)| func[from].term.edges[edge as usize].to = to);
}

/// Gives the header of a copy that never exits, and goes on to `next` in place of repeating.
fn copy(func: &mut Function, body: &Loop, counter: &Counter, next: Block) -> Block {
    let mut values: FxHashMap<Value, Value> = FxHashMap::default();
    let mut blocks: FxHashMap<Block, Block> = FxHashMap::default();
    for &old in &body.blocks {
        let mut data = func[old].clone();
        for value in data.params.iter_mut().chain(&mut data.insts) {
            let mut inst = func[*value].clone();
            inst.args.iter_mut().for_each(|arg| *arg = *values.get(arg).unwrap_or(arg));
            let new = func.values.push(inst);
            values.insert(std::mem::replace(value, new), new);
        }
        if old == counter.exit.0 {
            let stay = data.term.edges.swap_remove(1 - counter.exit.1 as usize);
            data.term = Terminator { loc: data.term.loc, ..Terminator::jump(stay) };
        }
        if old == body.header {
            data.hint = LoopHint::None;
        }
        data.term.uses_mut().for_each(|used| *used = *values.get(used).unwrap_or(used));
        let new = func.add_block(&[]);
        func[new] = data;
        blocks.insert(old, new);
    }
    for &new in blocks.values() {
        for edge in &mut func[new].term.edges {
            edge.to = if edge.to == body.header { next } else { blocks[&edge.to] };
        }
    }
    blocks[&body.header]
}
