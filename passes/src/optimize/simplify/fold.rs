//! Rewrites one instruction from what its operands are. Floating-point arithmetic is only evaluated.

use super::{choices, evaluate, packed};
use crate::ir::*;
use spirv::GlslStd450Op as Glsl;

/// Gives an existing value that equals `value`, or else may improve its instruction in place.
pub(super) fn simplify(b: &mut Builder, value: Value) -> Option<Value> {
    let Inst { op, ty, .. } = b.func[value];
    let arg = |at: usize| b.func[value].args[at];
    match op {
        Op::Binary(op) if ty.is_int() && ty.bits() <= 128 => binary(b, value, op),
        Op::Binary(op) if ty.lane() == Type::F32 => {
            let bits = evaluate::float(op, b.func.const_bits(arg(0))?, b.func.const_bits(arg(1))?)?;
            Some(b.int(ty, bits))
        }
        Op::ICmp(cmp) => compare(b, value, cmp, arg(0), arg(1)),
        Op::Cast(Cast::Bitcast) if b.func[arg(0)].op == Op::Binary(BinOp::Or) => {
            let bits = arg(0);
            choices::of_masks(b, bits, ty)
        }
        Op::Cast(kind) => {
            let x = arg(0);
            packed::widen(b, kind, x, ty).or_else(|| cast(b, value, kind, x))
        }
        Op::Glsl(op @ (Glsl::UMin | Glsl::UMax | Glsl::SMin | Glsl::SMax)) => {
            let args = [arg(0), arg(1)];
            packed::compare(b, op, args)
        }
        Op::Select => select(b, value, arg(0), arg(1), arg(2)),
        Op::Extract(lane) => {
            let vector = arg(0);
            matches!(b.func[vector].op, Op::Construct | Op::ConstVector | Op::Undef)
                .then(|| b.extract(vector, lane.into()))
        }
        Op::ExtractDynamic => {
            let lane = b.func.const_bits(arg(1))? % u128::from(b.ty(arg(0)).lanes);
            Some(b.extract(arg(0), lane as u32))
        }
        Op::Construct => construct(b, value),
        _ => None,
    }
}

/// Changes the instruction in place. Gives `None`, since no other value takes its place.
fn replace(b: &mut Builder, value: Value, op: Op, args: &[Value], flags: Flags) -> Option<Value> {
    let inst = &mut b.func[value];
    (inst.op, inst.args, inst.flags) = (op, args.into(), flags);
    None
}

/// `value` as something plus a constant, with the flags that the sum has.
fn as_sum(func: &Function, value: Value) -> Option<(Value, i128, Flags)> {
    let inst = &func[value];
    let flags = match inst.op {
        Op::Binary(BinOp::Add) => inst.flags & Flags::NSW,
        Op::Binary(BinOp::Or) if inst.flags.has(Flags::DISJOINT) => Flags::NSW,
        _ => return None,
    };
    Some((inst.args[0], func.const_signed(inst.args[1])?, flags))
}

fn binary(b: &mut Builder, value: Value, op: BinOp) -> Option<Value> {
    use BinOp::*;
    if op.commutes() && b.func[b.func[value].args[0]].op.is_constant() {
        b.func[value].args.swap(0, 1);
    }
    let Inst { ty, flags, .. } = b.func[value];
    let (x, y) = (b.func[value].args[0], b.func[value].args[1]);
    match (op, b.func.const_bits(x), b.func.const_bits(y)) {
        (_, Some(x), Some(y)) => evaluate::binary(op, ty, x, y).map(|bits| b.int(ty, bits)),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) | (Mul | UDiv, _, Some(1)) => Some(x),
        (Shl | LShr | AShr, Some(0), _) => Some(x),
        (Mul | And, _, Some(0)) => Some(y),
        (And, _, Some(all)) if all == ty.mask() => Some(x),
        (Or, _, Some(all)) if all == ty.mask() => Some(y),
        (And | Or, ..) if x == y => Some(x),
        (Sub | Xor, ..) if x == y => Some(b.int(ty, 0)),
        (And | Or | Xor, _, Some(outer)) if b.func[x].op == Op::Binary(op) => {
            let (inner, constant) = (b.func[x].args[0], b.func.const_bits(b.func[x].args[1])?);
            let both = b.int(ty, evaluate::binary(op, ty, constant, outer)?);
            replace(b, value, Op::Binary(op), &[inner, both], Flags::NONE);
            binary(b, value, op)
        }
        (Add, _, Some(outer)) if ty.bits() <= 64 => {
            let (inner, constant, inner_flags) = as_sum(b.func, x)?;
            let sum = constant + sign_extend(outer, ty.bits());
            let is_exact = sign_extend(sum as u128, ty.bits()) == sum;
            let both = b.int(ty, sum as u128);
            replace(
                b,
                value,
                Op::Binary(Add),
                &[inner, both],
                if is_exact { flags & inner_flags } else { Flags::NONE },
            );
            (sum as u128 & ty.mask() == 0).then_some(inner)
        }
        (Sub, _, Some(constant)) if ty.bits() > 1 => {
            let negated = constant.wrapping_neg() & ty.mask();
            let flags = if negated == constant { Flags::NONE } else { flags & Flags::NSW };
            let negated = b.int(ty, negated);
            replace(b, value, Op::Binary(Add), &[x, negated], flags);
            binary(b, value, Add)
        }
        // The difference of two addresses in one object does not depend on its base.
        (Sub, ..) => {
            let (left, base, _) = as_sum(b.func, x)?;
            if left == y {
                return Some(b.int(ty, base as u128));
            }
            let (right, _, _) = as_sum(b.func, y).filter(|&(_, constant, _)| constant == base)?;
            replace(b, value, Op::Binary(Sub), &[left, right], Flags::NONE)
        }
        _ => None,
    }
}

fn compare(b: &mut Builder, value: Value, cmp: IntCmp, x: Value, y: Value) -> Option<Value> {
    let (ty, result) = (b.ty(x), b.ty(value));
    if !ty.is_int() || ty.bits() > 128 {
        return None;
    }
    if x == y {
        return Some(b.int(result, evaluate::compare(cmp, ty, 0, 0).into()));
    }
    let right = b.func.const_bits(y)?;
    let answer = |b: &Builder, left: Value| Some(evaluate::compare(cmp, ty, b.func.const_bits(left)?, right));
    if let Some(answer) = answer(b, x) {
        return Some(b.int(result, answer.into()));
    }
    // A test of a pointer's tag is usually a test of the condition that chose it.
    let (Op::Select, &[condition, yes, no]) = (b.func[x].op, &b.func[x].args[..]) else { return None };
    match (answer(b, yes)?, answer(b, no)?) {
        (true, false) => Some(condition),
        (false, true) => {
            let all = b.int(result, 1);
            replace(b, value, Op::Binary(BinOp::Xor), &[condition, all], Flags::NONE)
        }
        (always, _) => Some(b.int(result, always.into())),
    }
}

fn cast(b: &mut Builder, value: Value, kind: Cast, x: Value) -> Option<Value> {
    let (from, to) = (b.ty(x), b.ty(value));
    if let Some(bits) = b.func.const_bits(x)
        && from.lanes == to.lanes
        && to.bits() <= 128
    {
        return evaluate::cast(kind, from, to, bits).map(|bits| b.int(to, bits));
    }
    let (inner_kind, inner) = match b.func[x].op {
        Op::Undef if matches!(kind, Cast::Bitcast | Cast::Trunc) => return Some(b.func.undef(to)),
        Op::Cast(inner_kind) => (inner_kind, b.func[x].args[0]),
        _ => return None,
    };
    let single = match (inner_kind, kind) {
        (Cast::Bitcast, Cast::Bitcast) | (Cast::ZExt | Cast::SExt, Cast::Trunc) if b.ty(inner) == to => {
            return Some(inner);
        }
        _ if b.ty(inner).is_bool() || to.is_bool() => return None,
        (Cast::Bitcast, Cast::Bitcast)
            if b.ty(inner).lanes.is_multiple_of(to.lanes) || to.lanes.is_multiple_of(b.ty(inner).lanes) =>
        {
            kind
        }
        (Cast::Trunc, Cast::Trunc) | (Cast::ZExt, Cast::ZExt | Cast::SExt) | (Cast::SExt, Cast::SExt) => {
            inner_kind
        }
        (Cast::ZExt | Cast::SExt, Cast::Trunc) if b.ty(inner).bits() < to.bits() => inner_kind,
        (Cast::ZExt | Cast::SExt, Cast::Trunc) => kind,
        _ => return None,
    };
    replace(b, value, Op::Cast(single), &[inner], Flags::NONE)
}

fn select(b: &mut Builder, value: Value, condition: Value, yes: Value, no: Value) -> Option<Value> {
    let [test, if_yes, if_no] = [condition, yes, no].map(|arg| b.func.const_bits(arg));
    match (test, if_yes, if_no) {
        (Some(test), ..) => Some(if test == 1 { yes } else { no }),
        _ if yes == no => Some(yes),
        _ if !b.ty(value).is_bool() => None,
        (_, Some(1), Some(0)) => Some(condition),
        (_, Some(1), _) => replace(b, value, Op::Binary(BinOp::Or), &[condition, no], Flags::NONE),
        (_, _, Some(0)) => replace(b, value, Op::Binary(BinOp::And), &[condition, yes], Flags::NONE),
        _ => None,
    }
}

fn construct(b: &mut Builder, value: Value) -> Option<Value> {
    let Inst { ty, args, .. } = b.func[value].clone();
    if args.iter().all(|&lane| b.func[lane].op.is_constant() && !b.ty(lane).is_ptr()) {
        return Some(b.construct(&args));
    }
    // The lanes of one vector, each in its place, are that vector.
    let mut defined = (0..).zip(&args).filter(|&(_, &lane)| b.func[lane].op != Op::Undef);
    let source =
        |(at, &lane): (u16, &Value)| (b.func[lane].op == Op::Extract(at)).then(|| b.func[lane].args[0]);
    let whole = source(defined.next()?)?;
    (b.ty(whole) == ty && defined.all(|lane| source(lane) == Some(whole))).then_some(whole)
}
