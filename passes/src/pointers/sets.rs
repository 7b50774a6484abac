//! Interned sets of objects.

use crate::ir::ObjectId;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The default is the empty set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Set(u32);

pub(super) struct Sets {
    members: Vec<Rc<[ObjectId]>>,
    known: FxHashMap<Rc<[ObjectId]>, Set>,
    unions: FxHashMap<(Set, Set), Set>,
}

impl Sets {
    pub fn new() -> Sets {
        let mut sets =
            Sets { members: Vec::new(), known: FxHashMap::default(), unions: FxHashMap::default() };
        sets.of(Vec::new());
        sets
    }

    /// In ascending order.
    pub fn members(&self, set: Set) -> Rc<[ObjectId]> {
        self.members[set.0 as usize].clone()
    }

    pub fn len(&self, set: Set) -> usize {
        self.members[set.0 as usize].len()
    }

    pub fn of(&mut self, mut objects: Vec<ObjectId>) -> Set {
        objects.sort();
        objects.dedup();
        if let Some(&set) = self.known.get(&objects[..]) {
            return set;
        }
        let (set, members) = (Set(self.members.len() as u32), Rc::<[ObjectId]>::from(objects));
        self.known.insert(members.clone(), set);
        self.members.push(members);
        set
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        if a == b || b == Set::default() {
            return a;
        }
        if a == Set::default() {
            return b;
        }
        if let Some(&set) = self.unions.get(&(a, b)) {
            return set;
        }
        let set = self.of([self.members(a), self.members(b)].concat());
        self.unions.insert((a, b), set);
        set
    }

    /// Unlike a run of unions, this keeps no partial result.
    pub fn union_all(&mut self, mut sets: Vec<Set>) -> Set {
        sets.sort_by_key(|set| set.0);
        sets.dedup();
        match sets[..] {
            [] => Set::default(),
            [only] => only,
            [a, b] => self.union(a, b),
            _ => self.of(sets.iter().flat_map(|set| self.members[set.0 as usize].iter().copied()).collect()),
        }
    }

    /// Adds `more` to `set`, and says whether that changed it.
    pub fn grow(&mut self, set: &mut Set, more: Set) -> bool {
        let grown = self.union(*set, more);
        std::mem::replace(set, grown) != grown
    }

    pub fn filter(&mut self, set: Set, keep: impl Fn(ObjectId) -> bool) -> Set {
        let members = self.members(set);
        if members.iter().all(|&object| keep(object)) {
            return set;
        }
        self.of(members.iter().copied().filter(|&object| keep(object)).collect())
    }
}
