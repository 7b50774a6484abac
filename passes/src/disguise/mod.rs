//! Respells what NVIDIA's driver compiles wrongly, in forms that it does not see through.
//!
//! This comes after the last clean-up, which could undo it. `docs/testing.md` lists the faults.
//!
//! Assumes:    the `Legal` stage, with constants folded.
//! Guarantees: the same stage and the same values.

mod indices;
mod low_bits;
mod narrow;
mod operands;

use crate::ir::*;
use crate::legalize::bits;
use crate::{Config, Error};

pub fn run(module: &mut Module, _: &Config) -> Result<(), Error> {
    let live = module.live_functions();
    indices::run(module, &live);
    let has = |types: &[Type]| {
        let mut functions = live.iter().map(|&id| &module.functions[id]);
        functions.any(|func| func.insts().any(|value| types.contains(&func.ty(value).lane())))
    };
    let (has_long, has_narrow) = (has(&[Type::I64]), has(&[Type::I8, Type::I16]));
    for id in live {
        let func = &mut module.functions[id];
        low_bits::run(func, &module.variables, has_long);
        operands::run(func);
        if has_narrow {
            narrow::run(func);
        }
    }
    Ok(())
}

/// The low `width` bits of `x`, as `i32`. The driver knows nothing about the result of this instruction.
fn opaque(b: &mut Builder, x: Value, width: u32) -> Value {
    let ty = b.ty(x).with_lane(Type::I32);
    let args = [b.resize(x, ty, false), b.i32(0), b.i32(width)];
    b.emit(Op::Spirv(spirv::Op::BitFieldUExtract), ty, &args)
}

/// `x`, of any width, with its low word hidden.
fn opaque_whole(b: &mut Builder, x: Value) -> Value {
    let mut words = bits::words(b, x);
    words[0] = opaque(b, words[0], 32);
    bits::from_words(b, &words, b.ty(x))
}

/// Whether `value` is a constant with a lane that passes `test`.
fn any_lane(func: &Function, value: Value, test: impl Fn(u128) -> bool) -> bool {
    let lanes = if func[value].op == Op::ConstVector { &func[value].args[..] } else { &[value] };
    lanes.iter().filter_map(|&lane| func.const_bits(lane)).any(test)
}

/// The values that are a `source`, and the integers that are computed from one.
fn derived(func: &Function, is_source: impl Fn(Value) -> bool) -> EntitySet<Value> {
    let mut users: SecondaryMap<Value, Args> = SecondaryMap::new();
    let mut pending: Vec<Value> = func.params().iter().copied().filter(|&param| is_source(param)).collect();
    for block in func.layout.iter().map(|&block| &func[block]) {
        for &value in &block.insts {
            if is_source(value) {
                pending.push(value);
            } else if func.ty(value).is_int() && !func.ty(value).is_bool() {
                func[value].args.iter().for_each(|&arg| users[arg].push(value));
            }
        }
        for edge in &block.term.edges {
            edge.args.iter().zip(&func[edge.to].params).for_each(|(&arg, &param)| users[arg].push(param));
        }
    }
    let mut found = EntitySet::new();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            pending.extend(&users[value]);
        }
    }
    found
}
