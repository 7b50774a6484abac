//! Hides the arithmetic in the tests that programs make for overflow.
//!
//! NVIDIA's optimiser turns such a test into one operation, which the rest of its driver has only for some types.
//!
//! | Test | What the driver does |
//! |---|---|
//! | `x * y / y != x`, `UINT_MAX / y < x` | May build no pipeline |
//! | `(ulong)x * y > UINT_MAX`, `mul_hi(x, y) != 0` | May build no pipeline |
//! | `a + b < SHRT_MIN \|\| a + b > SHRT_MAX`, on `short` operands | Misses overflows |
//!
//! Assumes:    the `Legal` stage, with constants folded.
//! Guarantees: the same stage and the same values.

use super::hiding::{any_lane, opaque_top, opaque_whole};
use crate::ir::*;
use crate::{Config, Error};

/// How many casts and operations with a constant may stand between the arithmetic and its test.
const MOST_STEPS: usize = 8;

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    if !config.target.workarounds.hide_overflow_tests {
        return Ok(());
    }
    for id in module.live_functions() {
        hide_in(&mut module.functions[id]);
    }
    Ok(())
}

fn hide_in(func: &mut Function) {
    let tested: Vec<Value> = func.insts().flat_map(|value| tested_by(func, &func[value])).flatten().collect();
    if tested.is_empty() && !func.insts().any(|value| divides_back(func, &func[value])) {
        return;
    }
    let mut is_tested = EntitySet::new();
    is_tested.extend(tested);
    rewrite(func, |b, value, inst| {
        if divides_back(b.func, inst) {
            let divisor = opaque_whole(b, inst.args[1]);
            let quotient = b.emit(inst.op, inst.ty, &[inst.args[0], divisor]);
            Rewrite::Replace(opaque_whole(b, quotient))
        } else if is_tested.contains(value) {
            let result = b.emit_with(inst.op, inst.ty, &inst.args, inst.flags);
            Rewrite::Replace(opaque_top(b, result))
        } else {
            Rewrite::Keep
        }
    });
}

fn divides_back(func: &Function, inst: &Inst) -> bool {
    let (Op::Binary(BinOp::UDiv | BinOp::SDiv), &[dividend, divisor]) = (inst.op, &inst.args[..]) else {
        return false;
    };
    let is_own_multiple =
        func[dividend].op == Op::Binary(BinOp::Mul) && func[dividend].args.contains(&divisor);
    !func[divisor].op.is_constant() && (is_own_multiple || func.const_bits(dividend) == Some(inst.ty.mask()))
}

/// The sums and products that `inst` may test for overflow, one for each side of a comparison.
fn tested_by(func: &Function, inst: &Inst) -> [Option<Value>; 2] {
    let (Op::ICmp(_), &[left, right]) = (inst.op, &inst.args[..]) else { return [None; 2] };
    [(left, right), (right, left)].map(|(side, other)| {
        let Origin { source, adds_bound } = Origin::of(func, side);
        // As in `sum != (short)sum`.
        let is_against_itself = Origin::of(func, other).source == source;
        let is_literal = func[other].op.is_constant();
        let is_test = match func[source].op {
            Op::Binary(BinOp::Add) => is_against_itself || adds_bound || is_narrow_bound(func, other),
            Op::Binary(BinOp::Mul) => func.ty(source).bits() == 64 && (is_literal || is_against_itself),
            Op::Result(1) => is_literal && multiplies(func[func[source].args[0]].op),
            _ => false,
        };
        is_test.then_some(source)
    })
}

fn multiplies(op: Op) -> bool {
    matches!(op, Op::Spirv(spirv::Op::UMulExtended | spirv::Op::SMulExtended))
}

/// What a value is made from with casts and constants alone.
struct Origin {
    source: Value,
    /// One of the steps adds the bound of a narrow type.
    adds_bound: bool,
}

impl Origin {
    fn of(func: &Function, value: Value) -> Origin {
        let mut origin = Origin { source: value, adds_bound: false };
        for _ in 0..MOST_STEPS {
            let inst = &func[origin.source];
            let mut variables = inst.args.iter().filter(|&&arg| !func[arg].op.is_constant());
            let operand = match (inst.op, variables.next(), variables.next()) {
                (Op::Binary(_) | Op::Cast(_) | Op::Extract(_), Some(&only), None) => only,
                // The lanes of a vector are computed alike.
                (Op::Construct, Some(&first), _) => first,
                _ => break,
            };
            origin.adds_bound |= inst.op == Op::Binary(BinOp::Add) && is_narrow_bound(func, inst.args[1]);
            origin.source = operand;
        }
        origin
    }
}

/// Whether `value` is a constant at or next to an end of the range of `char` or `short`.
fn is_narrow_bound(func: &Function, value: Value) -> bool {
    any_lane(func, value, |lane| {
        let size = sign_extend(lane, func.ty(value).bits()).unsigned_abs();
        size.abs_diff(1 << 7) <= 1 || size.abs_diff(1 << 15) <= 1
    })
}
