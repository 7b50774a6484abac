//! Renumbers a function so that its arenas hold only what is live, in layout order.
//!
//! Lowerings append, and leave what they replace. A walk of a large function then jumps about an arena that
//! is mostly dead, and spends more time on cache misses than on its work.

use super::{Block, BlockData, EntityRef, Function, Inst, Merge, PrimaryMap, SecondaryMap, Value};
use cranelift_entity::packed_option::{PackedOption, ReservedValue};

/// Moves entries to a new arena, in the order that they are first asked for.
struct Mover<K: EntityRef + ReservedValue, V> {
    old: PrimaryMap<K, V>,
    new: PrimaryMap<K, V>,
    numbers: SecondaryMap<K, PackedOption<K>>,
}

impl<K: EntityRef + ReservedValue, V> Mover<K, V> {
    fn new(old: PrimaryMap<K, V>, expected: usize) -> Self {
        let numbers = SecondaryMap::with_capacity(old.len());
        Mover { old, new: PrimaryMap::with_capacity(expected), numbers }
    }

    fn renumber(&mut self, key: K, take: impl FnOnce(&mut V) -> V) -> K {
        self.numbers[key].expand().unwrap_or_else(|| {
            let new = self.new.push(take(&mut self.old[key]));
            self.numbers[key] = new.into();
            new
        })
    }
}

impl Function {
    /// Ends a pass, and compacts the arenas if they have grown much. Every `Value` and `Block` may change.
    pub fn compact(&mut self) {
        self.has_aliases = false;
        // The importer leaves a function in order.
        let before = *self.compacted.get_or_insert(self.values.len());
        if self.values.len() <= before + before / 2 {
            return;
        }
        // There is room for the next pass to add as many again, which costs nothing until it does.
        let placed: usize =
            self.layout.iter().map(|&block| self[block].params.len() + self[block].insts.len()).sum();
        let mut blocks = Mover::new(std::mem::take(&mut self.blocks), self.layout.len());
        let mut values = Mover::new(std::mem::take(&mut self.values), 2 * placed);
        let take = |inst: &mut Inst| Inst { args: std::mem::take(&mut inst.args), ..*inst };
        for block in &mut self.layout {
            // A clone has lists of the exact size, allocated in order.
            *block = blocks.renumber(*block, |data| data.clone());
            let BlockData { params, insts, .. } = &mut blocks.new[*block];
            params.iter_mut().chain(insts).for_each(|value| *value = values.renumber(*value, take));
        }
        for &block in &self.layout {
            let mut data = std::mem::take(&mut blocks.new[block]);
            data.term.uses_mut().for_each(|used| *used = values.renumber(*used, take));
            let mut renumber = |to: &mut Block| *to = blocks.renumber(*to, |_| BlockData::default());
            data.term.edges.iter_mut().for_each(|edge| renumber(&mut edge.to));
            match &mut data.merge {
                Some(Merge::Selection { merge }) => renumber(merge),
                Some(Merge::Loop { merge, continuing }) => [merge, continuing].into_iter().for_each(renumber),
                None => {}
            }
            blocks.new[block] = data;
        }
        // Constants join the end as their uses are found, and then have their own operands mended.
        let mut at = 0;
        while at < values.new.len() {
            let mut args = std::mem::take(&mut values.new[Value::new(at)].args);
            args.iter_mut().for_each(|arg| *arg = values.renumber(*arg, take));
            values.new[Value::new(at)].args = args;
            at += 1;
        }
        (self.blocks, self.values, self.compacted) = (blocks.new, values.new, Some(at));
        self.index_constants();
    }
}
