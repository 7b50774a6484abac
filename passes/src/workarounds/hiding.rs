//! Building blocks for hiding a value from NVIDIA's optimiser, and for finding the values to hide.

use crate::analysis::computed_from;
use crate::ir::*;
use crate::legalize::bits;
use spirv::GlslStd450Op as Glsl;

/// Whether an instruction of these functions gives lanes of one of these types.
pub fn computes_with(module: &Module, functions: &[FuncId], types: &[Type]) -> bool {
    let mut functions = functions.iter().map(|&id| &module.functions[id]);
    functions.any(|func| func.insts().any(|value| types.contains(&func.ty(value).lane())))
}

/// The low `width` bits of `x`, as `i32`. The driver knows nothing about the result of this instruction.
pub fn opaque(b: &mut Builder, x: Value, width: u32) -> Value {
    let ty = b.ty(x).with_lane(Type::I32);
    let args = [b.resize(x, ty, false), b.i32(0), b.i32(width)];
    b.emit(Op::Spirv(spirv::Op::BitFieldUExtract), ty, &args)
}

/// `x`, of any width, with its low word hidden.
pub fn opaque_whole(b: &mut Builder, x: Value) -> Value {
    let mut words = bits::words(b, x);
    words[0] = opaque(b, words[0], 32);
    bits::from_words(b, &words, b.ty(x))
}

/// `x`, of any width, with its high word hidden.
pub fn opaque_top(b: &mut Builder, x: Value) -> Value {
    let mut words = bits::words(b, x);
    let top = words.len() - 1;
    words[top] = opaque(b, words[top], 32);
    bits::from_words(b, &words, b.ty(x))
}

/// The values that a function passes to its callees, or returns.
pub fn crossing_calls(func: &Function) -> Vec<Value> {
    let calls = func.insts().map(|value| &func[value]).filter(|inst| matches!(inst.op, Op::Call(_)));
    let returns = func.layout.iter().map(|&block| &func[block].term).filter(|term| term.exit == Exit::Return);
    calls.flat_map(|call| &call.args).chain(returns.flat_map(|term| &term.args)).copied().collect()
}

/// Whether `value` is a constant with a lane that passes `test`.
pub fn any_lane(func: &Function, value: Value, test: impl Fn(u128) -> bool) -> bool {
    let lanes = if func[value].op == Op::ConstVector { &func[value].args[..] } else { &[value] };
    lanes.iter().filter_map(|&lane| func.const_bits(lane)).any(test)
}

/// The values that are a `source`, and the integers that are computed from one.
pub fn derived(func: &Function, is_source: impl Fn(Value) -> bool) -> EntitySet<Value> {
    let sources = func.params().iter().copied().chain(func.insts()).filter(|&value| is_source(value));
    computed_from(func, sources.collect())
}

/// Whether `inst` may be a negation, or an absolute value, once it is cut to 8 bits or more.
pub fn negates(func: &Function, inst: &Inst) -> bool {
    let (Op::Binary(op), &[x, y]) = (inst.op, &inst.args[..]) else { return inst.op == Op::Glsl(Glsl::SAbs) };
    let ends_in = |value: Value, byte: u8| any_lane(func, value, |lane| lane as u8 == byte);
    let flips = |test: &dyn Fn(Value) -> bool| {
        func[x].op == Op::Binary(BinOp::Xor) && func[x].args.iter().any(|&mask| test(mask))
    };
    match op {
        BinOp::Sub => ends_in(x, 0) || flips(&|mask| mask == y),
        BinOp::Mul | BinOp::SDiv => ends_in(y, 0xff),
        BinOp::Add => ends_in(y, 1) && flips(&|mask| ends_in(mask, 0xff)),
        _ => false,
    }
}
