//! Which floating-point operations a driver must compute exactly as written.
//!
//! Vulkan has one switch: without `NoContraction` a driver may fuse an operation, and may also reassociate
//! it, which turns a compensated sum's `(t - s) - y` into 0. So permission to contract lifts the decoration
//! only from a multiply and an add that can fuse with each other. An operation that meets no other needs
//! none either, and MoltenVK makes each decorated one a slow call.

use super::Chains;
use crate::ir::{BinOp, EntitySet, Flags, FuncId, Function, Inst, Module, Op, Value};

/// How often a product may be negated or change lanes on its way to the add.
const MAX_MOVES: u32 = 2;

pub struct Contraction<'f> {
    func: &'f Function,
    /// The adds that may contract with a multiply, and those multiplies.
    fusable: EntitySet<Value>,
    pub chains: Chains<'f>,
}

impl<'f> Contraction<'f> {
    pub fn new(module: &'f Module, id: FuncId) -> Self {
        let func = &module.functions[id];
        let contracts = |value: Value| func[value].flags.has(Flags::CONTRACT);
        let is_add = |value: Value| matches!(func[value].op, Op::Binary(BinOp::FAdd | BinOp::FSub));
        let mut fusable = EntitySet::new();
        for add in func.insts().filter(|&value| is_add(value) && contracts(value)) {
            let mut operands: Vec<_> = func[add].args.iter().map(|&operand| (operand, MAX_MOVES)).collect();
            while let Some((operand, moves)) = operands.pop() {
                match func[operand].op {
                    Op::Binary(BinOp::FMul) if contracts(operand) => {
                        fusable.insert(add);
                        fusable.insert(operand);
                    }
                    Op::FNeg | Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_)
                        if moves > 0 =>
                    {
                        operands.extend(func[operand].args.iter().map(|&source| (source, moves - 1)));
                    }
                    _ => {}
                }
            }
        }
        let is_kernel = module.kernels.iter().any(|kernel| kernel.function == id);
        Self { func, fusable, chains: Chains::new(module, func, is_kernel) }
    }

    /// Whether a driver that ignores special values could drop the operation, as in `x * 0` or `x - x`.
    fn may_vanish(&self, inst: &Inst) -> bool {
        let one: u128 = match inst.ty.bits() {
            16 => half::f16::ONE.to_bits().into(),
            32 => 1f32.to_bits().into(),
            _ => 1f64.to_bits().into(),
        };
        let is_neutral = |lane: Value| {
            let magnitude = self.func.const_bits(lane).map(|bits| bits & (inst.ty.mask() >> 1));
            magnitude == Some(0) || magnitude == Some(one) && inst.op == Op::Binary(BinOp::FMul)
        };
        let has_neutral_lane = |&arg: &Value| match self.func[arg].op {
            Op::ConstVector | Op::Construct => self.func[arg].args.iter().copied().any(is_neutral),
            _ => is_neutral(arg),
        };
        let unsigned = |arg: Value| self.func.without_negation(arg);
        let is_sum = inst.op != Op::Binary(BinOp::FMul);
        let is_doubling = inst.op == Op::Binary(BinOp::FAdd) && inst.args[0] == inst.args[1];
        let cancels = is_sum && !is_doubling && unsigned(inst.args[0]) == unsigned(inst.args[1]);
        cancels || inst.args.iter().any(has_neutral_lane)
    }

    /// Whether this arithmetic instruction needs `NoContraction`.
    pub fn is_forbidden(&self, value: Value) -> bool {
        let inst = &self.func[value];
        let may_regroup = inst.flags.has(Flags::CONTRACT | Flags::REASSOC);
        match inst.op {
            Op::Binary(BinOp::FAdd | BinOp::FSub | BinOp::FMul) => {
                !may_regroup
                    && !self.fusable.contains(value)
                    && (self.chains.is_chained(value) || self.may_vanish(inst))
            }
            // Without the decoration `Fma` may round twice.
            Op::Glsl(_) => !may_regroup,
            _ => !inst.flags.has(Flags::CONTRACT),
        }
    }
}
