//! Functions, blocks and values.

use super::{Block, Flags, FuncId, Loc, Op, Type, Value, sign_extend};
use cranelift_entity::{EntityRef, EntitySet, PrimaryMap};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};
use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

pub type Args = SmallVec<[Value; 4]>;

/// The definition of a value: an instruction, a constant or a block's parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub args: Args,
    pub flags: Flags,
    pub loc: Loc,
}

impl Inst {
    pub fn new(op: Op, ty: Type, args: &[Value]) -> Inst {
        Inst { op, ty, args: args.into(), flags: Flags::NONE, loc: Loc::default() }
    }

    /// What makes two constants the same.
    fn key(&self) -> (Op, Type, &[Value]) {
        (self.op, self.ty, &self.args)
    }

    /// Whether it must run even if its result is unused.
    pub fn has_effect(&self) -> bool {
        self.op.has_effect() || self.flags.has(Flags::VOLATILE)
    }
}

/// A way from the end of one block to another, with a value for each parameter of that one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: Block,
    pub args: Args,
}

impl Edge {
    pub fn new(to: Block, args: &[Value]) -> Edge {
        Edge { to, args: args.into() }
    }
}

/// The kinds of [`Terminator`]. Operands are listed in brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    #[default]
    Unreachable,
    /// \[results\].
    Return,
    /// One edge.
    Jump,
    /// \[condition\]; the edges for true and for false.
    Branch,
    /// \[integer of at most 64 bits\]; the default's edge, then one for each of these distinct values.
    Switch(Vec<u64>),
}

/// What the source asked of a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LoopHint {
    #[default]
    None,
    Unroll,
    DontUnroll,
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terminator {
    pub exit: Exit,
    pub args: Args,
    pub edges: SmallVec<[Edge; 2]>,
    pub loc: Loc,
}

impl Terminator {
    pub fn jump(edge: Edge) -> Terminator {
        Terminator { exit: Exit::Jump, edges: smallvec![edge], ..Default::default() }
    }

    pub fn branch(condition: Value, yes: Edge, no: Edge) -> Terminator {
        Terminator {
            exit: Exit::Branch,
            args: smallvec![condition],
            edges: smallvec![yes, no],
            ..Default::default()
        }
    }

    pub fn switch(value: Value, default: Edge, cases: impl IntoIterator<Item = (u64, Edge)>) -> Terminator {
        let (values, mut edges): (Vec<u64>, SmallVec<[Edge; 2]>) = cases.into_iter().unzip();
        edges.insert(0, default);
        Terminator { exit: Exit::Switch(values), args: smallvec![value], edges, ..Default::default() }
    }

    pub fn ret(results: &[Value]) -> Terminator {
        Terminator { exit: Exit::Return, args: results.into(), ..Default::default() }
    }

    /// Every value that it uses, the edges' arguments included.
    pub fn uses(&self) -> impl Iterator<Item = Value> + '_ {
        self.args.iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.args.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

/// The SPIR-V construct that a block heads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merge {
    Selection { merge: Block },
    Loop { merge: Block, continuing: Block },
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Value>,
    pub term: Terminator,
    /// Meaningful on a loop's header.
    pub hint: LoopHint,
    pub merge: Option<Merge>,
}

/// What a text that was written by hand called its values and blocks, so that they print as they were read.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub values: FxHashMap<Value, String>,
    pub blocks: FxHashMap<Block, String>,
}

/// Index it with a [`Value`] or a [`Block`].
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub returns: Vec<Type>,
    /// The arenas keep what has been removed; `layout` says what is live.
    pub values: PrimaryMap<Value, Inst>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The live blocks, entry first.
    pub layout: Vec<Block>,
    pub loc: Loc,
    /// Whether a call was ever built in it. Passes ask for the call graph often, and most functions are leaves.
    pub(super) may_call: bool,
    /// The constants, by [`Inst::key`].
    constants: HashTable<Value>,
    /// How many values there were when they were last in order.
    pub(super) compacted: Option<usize>,
    /// Whether the running pass has made an alias.
    pub(super) has_aliases: bool,
    pub(super) names: Option<Box<Names>>,
}

impl Function {
    /// A function with only an empty entry block.
    pub fn new(name: impl Into<String>, params: &[Type], returns: &[Type]) -> Function {
        let mut func = Function {
            name: name.into(),
            returns: returns.to_vec(),
            values: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            layout: Vec::new(),
            loc: Loc::default(),
            may_call: false,
            constants: HashTable::new(),
            compacted: None,
            has_aliases: false,
            names: None,
        };
        func.add_block(params);
        func
    }

    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    pub fn params(&self) -> &[Value] {
        &self[self.entry()].params
    }

    /// Whether `value` is a parameter of a block where paths join, and not of the function.
    pub fn is_joined(&self, value: Value) -> bool {
        self[value].op == Op::Param && !self.params().contains(&value)
    }

    /// The float that `value` negates, or else `value`.
    pub fn without_negation(&self, value: Value) -> Value {
        if self[value].op == Op::FNeg { self[value].args[0] } else { value }
    }

    /// The type of a call to a function that returns `returns`.
    pub fn call_type(returns: &[Type]) -> Type {
        match returns {
            [] => Type::VOID,
            [one] => *one,
            _ => Type::TUPLE,
        }
    }

    /// Appends a block that ends in `unreachable`.
    pub fn add_block(&mut self, params: &[Type]) -> Block {
        let block = self.blocks.push(BlockData::default());
        self.layout.push(block);
        for &ty in params {
            self.add_param(block, ty);
        }
        block
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.values.push(Inst::new(Op::Param, ty, &[]));
        self[block].params.push(param);
        param
    }

    /// Drops the parameters whose `keep` is false, and what the edges `incoming` pass for them.
    pub fn retain_params(&mut self, block: Block, incoming: &[(Block, u32)], keep: &[bool]) {
        let mut flags = keep.iter();
        self[block].params.retain(|_| flags.next() == Some(&true));
        for &(from, edge) in incoming {
            let mut flags = keep.iter();
            self[from].term.edges[edge as usize].args.retain(|_| flags.next() == Some(&true));
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    /// Every live instruction, in layout order.
    pub fn insts(&self) -> impl Iterator<Item = Value> + '_ {
        self.layout.iter().flat_map(|&block| self[block].insts.iter().copied())
    }

    /// False if it has no call, in which case [`Function::calls`] does not search.
    pub fn may_call(&self) -> bool {
        self.may_call
    }

    /// Every live call, with its callee.
    pub fn calls(&self) -> impl Iterator<Item = (Value, FuncId)> + '_ {
        let blocks = if self.may_call { &self.layout[..] } else { &[] };
        blocks.iter().flat_map(|&block| &self[block].insts).filter_map(|&value| match self[value].op {
            Op::Call(callee) => Some((value, callee)),
            _ => None,
        })
    }

    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> + '_ {
        self[block].term.edges.iter().map(|edge| edge.to)
    }

    /// The value of a constant operation. Equal constants are the same value.
    pub fn intern(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let (key, values) = ((op, ty, args), &mut self.values);
        let hash = |&value: &Value| FxBuildHasher.hash_one(values[value].key());
        let entry =
            self.constants.entry(FxBuildHasher.hash_one(key), |&value| values[value].key() == key, hash);
        *entry.or_insert_with(|| values.push(Inst::new(op, ty, args))).get()
    }

    /// Finds the constants again, after values were renumbered.
    pub(super) fn index_constants(&mut self) {
        let hash = |&value: &Value| FxBuildHasher.hash_one(self.values[value].key());
        self.constants.clear();
        for (value, _) in self.values.iter().filter(|(_, inst)| inst.op.is_constant()) {
            self.constants.insert_unique(hash(&value), value, hash);
        }
    }

    /// The constant with these bits, cut to the lane's width, in every lane.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        let bits = bits & ty.mask();
        let lane = self.intern(Op::Const([bits as u64, (bits >> 64) as u64]), ty.lane(), &[]);
        if ty.is_vector() { self.intern(Op::ConstVector, ty, &vec![lane; ty.lanes.into()]) } else { lane }
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(Op::Undef, ty, &[])
    }

    /// The bits of a scalar constant, or of a vector constant whose lanes are all the same.
    pub fn const_bits(&self, value: Value) -> Option<u128> {
        let inst = &self[value];
        match inst.op {
            Op::Const([low, high]) => Some(u128::from(low) | u128::from(high) << 64),
            Op::ConstVector if inst.args.iter().all(|&lane| lane == inst.args[0]) => {
                self.const_bits(inst.args[0])
            }
            _ => None,
        }
    }

    /// [`Function::const_bits`] as a signed number.
    pub fn const_signed(&self, value: Value) -> Option<i128> {
        Some(sign_extend(self.const_bits(value)?, self.ty(value).bits()))
    }

    /// Makes `old` stand for `new`. Uses change at the next [`Function::resolve_aliases`].
    pub fn alias(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self[old].op = Op::Alias;
            self[old].args = smallvec![new];
            self.has_aliases = true;
        }
    }

    /// The value that `value` stands for.
    pub fn resolve(&self, value: Value) -> Value {
        resolve(&self.values, value)
    }

    /// Makes the operands of one instruction skip aliases.
    pub fn resolve_args(&mut self, value: Value) {
        if !self.has_aliases {
            return;
        }
        for at in 0..self[value].args.len() {
            self[value].args[at] = self.resolve(self[value].args[at]);
        }
    }

    /// The same for a block's terminator.
    pub fn resolve_terminator(&mut self, block: Block) {
        let values = &self.values;
        self.blocks[block].term.uses_mut().for_each(|used| *used = resolve(values, *used));
    }

    /// Makes every use skip aliases, and takes aliased instructions out of their blocks.
    pub fn resolve_aliases(&mut self) {
        if !self.has_aliases {
            return;
        }
        for at in 0..self.layout.len() {
            let block = self.layout[at];
            let mut insts = std::mem::take(&mut self[block].insts);
            insts.retain(|&value| {
                self.resolve_args(value);
                !matches!(self[value].op, Op::Alias)
            });
            self[block].insts = insts;
            self.resolve_terminator(block);
        }
    }

    /// The blocks that the entry reaches, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        if self[self.entry()].term.edges.is_empty() {
            return vec![self.entry()];
        }
        // The edges are first copied into one list, since a search that jumps between the blocks themselves
        // misses the cache at each step. Those of block `n` are `targets[starts[n]..starts[n + 1]]`.
        let (mut starts, mut targets) = (vec![0], Vec::new());
        for data in self.blocks.values() {
            targets.extend(data.term.edges.iter().map(|edge| edge.to));
            starts.push(targets.len() as u32);
        }
        let start = |block: Block| (block, starts[block.index()]..starts[block.index() + 1]);
        let mut seen = EntitySet::with_capacity(self.blocks.len());
        let mut order = Vec::with_capacity(self.layout.len());
        let mut stack = vec![start(self.entry())];
        seen.insert(self.entry());
        while let Some((block, edges)) = stack.last_mut() {
            // The last edge is walked first, so that the first one's target comes first in the result.
            match edges.next_back().map(|edge| targets[edge as usize]) {
                Some(to) if seen.insert(to) => stack.push(start(to)),
                Some(_) => {}
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }

    /// Puts the layout in reverse postorder, which drops unreachable blocks.
    pub fn sort_blocks(&mut self) {
        self.layout = self.reverse_postorder();
    }
}

fn resolve(values: &PrimaryMap<Value, Inst>, mut value: Value) -> Value {
    while let Op::Alias = values[value].op {
        value = values[value].args[0];
    }
    value
}

impl Index<Value> for Function {
    type Output = Inst;
    fn index(&self, value: Value) -> &Inst {
        &self.values[value]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.values[value]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block]
    }
}
