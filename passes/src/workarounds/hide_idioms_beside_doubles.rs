//! Hides the integer idioms of a module that computes with `double`.
//!
//! NVIDIA's driver compiles a kernel in another way if it widens a `float` to 64 bits, or divides or takes a root of a
//! `double`. Its optimiser still joins idioms into single operations, but that way lacks some of them:
//!
//! | Idiom | What the driver does |
//! |---|---|
//! | `a > b ? a - b : 0` and other saturations, or an absolute value, on `long` | Computes it in 32 bits |
//! | `(a > b) - (a < b)` | Builds no pipeline |
//!
//! So the operands of comparisons and of 64-bit absolute values are hidden, and the words that a `long` is cut into.
//! A module without `double` is not compiled that way, since `integers` converts a `float` to `long` by its bits.
//!
//! Assumes:    the `Legal` stage, with constants folded.
//! Guarantees: the same stage and the same values.

use super::hiding::{computes_with, derived, opaque, opaque_top};
use crate::ir::*;
use crate::{Config, Error};
use spirv::GlslStd450Op as Glsl;

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    if !config.target.workarounds.hide_idioms_beside_doubles {
        return Ok(());
    }
    let live = module.live_functions();
    if computes_with(module, &live, &[Type::F64]) {
        for id in live {
            hide_in(&mut module.functions[id]);
        }
    }
    Ok(())
}

fn hide_in(func: &mut Function) {
    let comparisons = comparisons_of_data(func);
    rewrite(func, |b, value, inst| {
        if cuts_into_words(b.func, inst) {
            let words = b.emit(inst.op, inst.ty, &inst.args);
            return Rewrite::Replace(opaque(b, words, 32));
        }
        if inst.op == Op::Glsl(Glsl::SAbs) && inst.ty.bits() == 64 {
            b.func[value].args[0] = opaque_top(b, inst.args[0]);
        }
        if let Op::ICmp(cmp) = inst.op
            && comparisons.contains(value)
        {
            let at = usize::from(b.func[inst.args[0]].op.is_constant());
            let mut operand = inst.args[at];
            for _ in 0..layers(cmp, b.ty(operand)) {
                operand = opaque_top(b, operand);
            }
            b.func[value].args[at] = operand;
        }
        Rewrite::Keep
    });
}

fn cuts_into_words(func: &Function, inst: &Inst) -> bool {
    inst.op == Op::Cast(Cast::Bitcast)
        && inst.ty.lane() == Type::I32
        && func.ty(inst.args[0]).lane() == Type::I64
}

/// How often to hide an operand. The driver merges what is hidden alike, so less, equal and greater must differ.
fn layers(cmp: IntCmp, operand: Type) -> u32 {
    let for_width = u32::from(operand.bits() == 64);
    match cmp.with_sign(false) {
        IntCmp::Ult | IntCmp::Uge => for_width + 1,
        IntCmp::Ugt | IntCmp::Ule => for_width + 2,
        _ => for_width,
    }
}

/// The comparisons but those that the driver needs to unroll a loop, or can decide once it has.
fn comparisons_of_data(func: &Function) -> EntitySet<Value> {
    let data = derived(func, |value| match func[value].op {
        Op::Param => func.params().contains(&value),
        Op::Select => !tests_counter(func, func[value].args[0]),
        Op::Cast(_) => func.ty(func[value].args[0]).is_float(),
        op => {
            matches!(op, Op::Load { .. } | Op::Builtin(_) | Op::Result(_))
                || op.has_effect()
                || op.is_convergent()
        }
    });
    let mut found = EntitySet::new();
    for block in func.layout.iter().map(|&block| &func[block]) {
        for &value in &block.insts {
            let (Op::ICmp(_), &[x, y]) = (func[value].op, &func[value].args[..]) else { continue };
            let may_end_loop = block.term.args.contains(&value) && tests_counter(func, value);
            if !may_end_loop && (data.contains(x) || data.contains(y)) {
                found.insert(value);
            }
        }
    }
    found
}

fn tests_counter(func: &Function, condition: Value) -> bool {
    let inst = &func[condition];
    matches!(inst.op, Op::ICmp(_)) && inst.args.iter().any(|&side| is_counter(func, side))
}

/// Whether `value` is a block's parameter, or one plus a constant.
fn is_counter(func: &Function, value: Value) -> bool {
    let inst = &func[value];
    let is_stepped = inst.op == Op::Binary(BinOp::Add) && func[inst.args[1]].op.is_constant();
    func.is_joined(if is_stepped { inst.args[0] } else { value })
}
