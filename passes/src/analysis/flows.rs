//! Follows integers through a function.

use crate::ir::*;

/// The `sources`, and the integers that are computed from one or passed one along an edge.
pub fn computed_from(func: &Function, sources: Vec<Value>) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    if sources.is_empty() {
        return found;
    }
    let mut users: SecondaryMap<Value, Args> = SecondaryMap::new();
    for block in func.layout.iter().map(|&block| &func[block]) {
        for &value in
            block.insts.iter().filter(|&&value| func.ty(value).is_int() && !func.ty(value).is_bool())
        {
            for &arg in &func[value].args {
                users[arg].push(value);
            }
        }
        for edge in &block.term.edges {
            for (&arg, &param) in edge.args.iter().zip(&func[edge.to].params) {
                users[arg].push(param);
            }
        }
    }
    let mut pending = sources;
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            pending.extend(&users[value]);
        }
    }
    found
}

/// The integers among `results`, and those that one is computed from or passed along an edge.
pub fn computed_into(func: &Function, results: Vec<Value>) -> EntitySet<Value> {
    let mut passed: SecondaryMap<Value, Args> = SecondaryMap::new();
    for edge in func.layout.iter().flat_map(|&block| &func[block].term.edges) {
        for (&arg, &param) in edge.args.iter().zip(&func[edge.to].params) {
            passed[param].push(arg);
        }
    }
    let (mut found, mut pending) = (EntitySet::new(), results);
    while let Some(value) = pending.pop() {
        let ty = func.ty(value);
        if (ty.is_int() || ty == Type::TUPLE) && !ty.is_bool() && found.insert(value) {
            pending.extend(func[value].args.iter().chain(&passed[value]));
        }
    }
    found
}
