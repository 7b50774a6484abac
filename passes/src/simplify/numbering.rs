//! Folds each instruction, and replaces it with an equal one that dominates it.

use super::fold;
use crate::analysis::{Cfg, Dominators};
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The operation, the type, the operands, and for a load the object.
type Key = (Op, Type, Args, Option<ObjectId>);

pub(super) fn run(func: &mut Function, objects: &PrimaryMap<ObjectId, Object>) {
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    // In a depth-first walk of the tree, an entry that does not dominate this block serves no later one.
    let mut table: FxHashMap<Key, (Value, Block)> =
        FxHashMap::with_capacity_and_hasher(func.values.len() / 2, Default::default());
    let mut stack = vec![func.entry()];
    while let Some(block) = stack.pop() {
        stack.extend(dominators.children(block).iter().rev());
        let insts = std::mem::take(&mut func[block].insts);
        func[block].insts.reserve(insts.len());
        for value in insts {
            func.resolve_args(value);
            let mut b = Builder { loc: func[value].loc, ..Builder::new(func, block) };
            if let Some(simpler) =
                fold::simplify(&mut b, value).or_else(|| table_entry(&mut b, objects, value))
            {
                func.alias(value, simpler);
                continue;
            }
            match key(func, objects, value).map(|key| table.entry(key)) {
                Some(Entry::Occupied(entry)) if dominators.dominates(entry.get().1, block) => {
                    let earlier = entry.get().0;
                    func[earlier].flags = func[earlier].flags & func[value].flags;
                    func.alias(value, earlier);
                    continue;
                }
                Some(entry) => _ = entry.insert_entry((value, block)),
                None => {}
            }
            func[block].insts.push(value);
        }
    }
    func.layout = cfg.order;
    func.resolve_aliases();
}

fn key(func: &Function, objects: &PrimaryMap<ObjectId, Object>, value: Value) -> Option<Key> {
    let inst = &func[value];
    if let Op::Load { .. } = inst.op {
        let place = &func[inst.args[0]];
        let Op::At(object) = place.op else { return None };
        let never_changes = !inst.flags.has(Flags::VOLATILE)
            && (objects[object].space == Space::Constant
                || matches!(objects[object].storage, Storage::PushConstant | Storage::Uniform(_)));
        return never_changes.then(|| (Op::Load { align: 1 }, inst.ty, place.args.clone(), Some(object)));
    }
    let is_movable = inst.op.is_pure() && !inst.op.is_pinned() && inst.ty != Type::TUPLE;
    is_movable.then(|| (inst.op, inst.ty, inst.args.clone(), None))
}

/// What a load from a known place in a constant of the program gives.
fn table_entry(b: &mut Builder, objects: &PrimaryMap<ObjectId, Object>, value: Value) -> Option<Value> {
    let Inst { op: Op::Load { .. }, ty, ref args, .. } = b.func[value] else { return None };
    let Inst { op: Op::At(object), args: ref offset, .. } = b.func[args[0]] else { return None };
    let data = objects[object].init.as_ref().filter(|_| objects[object].space == Space::Constant)?;
    let start = usize::try_from(b.func.const_bits(offset[0])?).ok()?;
    let bytes = data.bytes.get(start..)?.get(..ty.bytes() as usize)?;
    if !matches!(ty.bits(), 8 | 16 | 32 | 64) {
        return None;
    }
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    let lanes: Vec<_> =
        bytes.chunks(ty.lane().bytes() as usize).map(|lane| b.int(ty.lane(), number(lane))).collect();
    Some(b.construct(&lanes))
}
