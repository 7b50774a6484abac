//! Which operands a driver must not see.

use super::insight::{has_known_sign, is_one, is_sign_masked, is_truth_value, may_be_equal, whole_vector};
use crate::ir::*;
use crate::legalize::floats::Format;
use spirv::GlslStd450Op as Glsl;

/// Which kinds of literal to hide.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Kinds {
    pub zero: bool,
    pub negative_zero: bool,
    pub not_finite: bool,
}

impl Kinds {
    pub const ZEROS: Kinds = Kinds { zero: true, negative_zero: true, not_finite: false };
    const NEGATIVE_ZERO: Kinds = Kinds { zero: false, ..Kinds::ZEROS };

    /// Whether the value is such a literal, or a vector with one in some lane.
    pub fn are_in(self, func: &Function, value: Value) -> bool {
        if self == Kinds::default() {
            return false;
        }
        let inst = &func[value];
        if !inst.ty.is_float() {
            return false;
        }
        if matches!(inst.op, Op::ConstVector | Op::Construct) {
            return inst.args.iter().any(|&lane| self.are_in(func, lane));
        }
        let format = Format::of(inst.ty);
        match func.const_bits(value) {
            Some(0) => self.zero,
            Some(bits) if bits == format.sign() => self.negative_zero,
            Some(bits) => self.not_finite && bits & format.infinity() == format.infinity(),
            None => false,
        }
    }
}

/// Whether `inst` is a minimum or a maximum.
fn is_bound(inst: &Inst) -> bool {
    matches!(inst.op, Op::Glsl(Glsl::NMin | Glsl::NMax))
}

/// What the driver may get wrong.
#[derive(Clone, Copy)]
pub(super) struct Risks {
    pub ignores_specials: bool,
    pub folds_zeros: bool,
    pub folds_choices: bool,
    pub folds_sign_masks: bool,
}

impl Risks {
    /// The literal operands that this instruction must not show.
    fn of(self, inst: &Inst) -> Kinds {
        if !self.ignores_specials {
            return match inst.op {
                Op::Binary(BinOp::FDiv) if self.folds_zeros => Kinds::ZEROS,
                _ => Kinds { negative_zero: is_bound(inst) && self.folds_zeros, ..Kinds::default() },
            };
        }
        let not_finite = !inst.flags.has(Flags::NO_NAN | Flags::NO_INF);
        let zero = not_finite || !inst.flags.has(Flags::NO_SIGNED_ZERO);
        match inst.op {
            Op::Binary(_) | Op::Glsl(Glsl::Fma) | Op::Call(_) => {
                Kinds { zero, negative_zero: zero, not_finite }
            }
            // `a - b == 0` would become `a == b`.
            Op::FCmp(_) => Kinds { zero: not_finite, negative_zero: not_finite, not_finite },
            // NVIDIA's driver joins `fmax(0, a + b)` on `half` into one instruction, which keeps a NaN.
            _ if is_bound(inst) => {
                Kinds { zero: not_finite && inst.ty.bits() == 16, negative_zero: zero, not_finite }
            }
            _ => Kinds::default(),
        }
    }

    /// Whether the operand lets the driver see an `x - x` or `x * 0`, which is NaN for an infinite `x`, or an `x == x`.
    fn may_cancel(self, func: &Function, inst: &Inst, at: usize) -> bool {
        if !self.ignores_specials || inst.flags.has(Flags::NO_NAN) {
            return false;
        }
        let is_negated = |x: Value| func[x].op == Op::FNeg;
        match (inst.op, &inst.args[..], at) {
            (Op::Binary(BinOp::FAdd), &[x, y], 0) => {
                is_negated(x) != is_negated(y) && may_be_equal(func, x, y)
            }
            (Op::Binary(BinOp::FSub) | Op::FCmp(_), &[x, y], 1) => may_be_equal(func, x, y),
            (Op::Binary(BinOp::FMul) | Op::Glsl(Glsl::Fma), factors, 0 | 1) => {
                is_one(func, factors[at]) || is_truth_value(func, factors[at])
            }
            (Op::Call(_), args, _) => func.ty(args[at]).is_float() && is_one(func, args[at]),
            _ => false,
        }
    }

    /// Whether the driver would get a sign wrong. It takes `-(a - b)` for `b - a`, and simplifies an absolute value.
    fn may_change_sign(self, func: &Function, inst: &Inst) -> bool {
        if !self.ignores_specials || inst.flags.has(Flags::NO_SIGNED_ZERO) {
            return false;
        }
        let operand = &func[inst.args[0]];
        match inst.op {
            Op::FNeg => matches!(operand.op, Op::Binary(BinOp::FAdd | BinOp::FSub) | Op::Glsl(Glsl::Fma)),
            Op::Glsl(Glsl::FAbs) => has_known_sign(func, inst.args[0]),
            _ => false,
        }
    }

    /// Whether the operand lets the driver take `x - (a - b)` for `x + (b - a)`, which is 0 where that is -0.
    /// It writes a negation as a difference too.
    fn may_reverse_difference(self, func: &Function, inst: &Inst, at: usize) -> bool {
        self.ignores_specials
            && !inst.flags.has(Flags::NO_SIGNED_ZERO)
            && inst.op == Op::Binary(BinOp::FSub)
            && at == 1
            && matches!(func[inst.args[1]].op, Op::Binary(BinOp::FSub) | Op::FNeg)
    }

    /// Whether the operand lets the driver take `x <= y ? y : x` for a maximum, which drops a NaN and may give
    /// either zero. One arm is hidden, and the comparison keeps the original.
    fn may_become_bound(self, func: &Function, inst: &Inst, at: usize) -> bool {
        let (Op::Select, &[condition, yes, no]) = (inst.op, &inst.args[..]) else { return false };
        let is_negated = func[condition].op == Op::Binary(BinOp::Xor);
        let test = &func[if is_negated { func[condition].args[0] } else { condition }];
        let is_free = |flags: Flags| flags.has(Flags::NO_NAN | Flags::NO_SIGNED_ZERO);
        if !self.ignores_specials || !matches!(test.op, Op::FCmp(_)) || is_free(test.flags) {
            return false;
        }
        let variable_arm = if func[no].op.is_constant() { 1 } else { 2 };
        // A literal in the comparison may have been hidden already, so a literal arm is taken to match.
        let is_compared = |arm: Value| !func[arm].op.is_constant() && test.args.contains(&arm);
        let is_other_compared = func[yes].op.is_constant() || func[no].op.is_constant() || is_compared(yes);
        at == variable_arm && is_compared(inst.args[at]) && is_other_compared
    }

    /// Whether the operand lets NVIDIA's driver pick an instruction that treats -0 or NaN otherwise.
    fn misleads(self, func: &Function, inst: &Inst, at: usize) -> bool {
        if !self.folds_choices || inst.flags.has(Flags::NO_NAN | Flags::NO_SIGNED_ZERO) {
            return false;
        }
        let operand = inst.args[at];
        let is_zero = || Kinds::ZEROS.are_in(func, operand);
        let other_is = |op: Glsl| func[whole_vector(func, inst.args[1 - at])].op == Op::Glsl(op);
        match inst.op {
            // It writes a chosen -0 as 0, and may first fold a negation into a choice between literals.
            Op::Select => {
                let is_between_literals = inst.args[1..].iter().all(|&arm| func[arm].op.is_constant());
                Kinds::NEGATIVE_ZERO.are_in(func, operand) || (is_between_literals && is_zero())
            }
            // `fmax(fmin(x, 1), 0)` becomes a saturation, which gives 0 for a NaN and never gives -0.
            Op::Glsl(Glsl::NMax) => {
                Kinds::NEGATIVE_ZERO.are_in(func, operand) || (other_is(Glsl::NMin) && is_zero())
            }
            // `0 <= fabs(x)` is taken to hold for a NaN.
            Op::FCmp(_) => {
                let is_negative = || {
                    func.const_bits(operand)
                        .is_some_and(|bits| bits & Format::of(func.ty(operand)).sign() != 0)
                };
                other_is(Glsl::FAbs) && (is_zero() || is_negative())
            }
            // `(half)fabs(x)` keeps the sign of -0.
            Op::Cast(Cast::FpTrunc) => inst.ty.bits() == 16 && func[operand].op == Op::Glsl(Glsl::FAbs),
            _ => false,
        }
    }

    /// Whether the operand is the first of two literal factors of an `fma`, whose product lavapipe would round.
    fn may_round_twice(self, func: &Function, inst: &Inst, at: usize) -> bool {
        self.folds_zeros
            && inst.op == Op::Glsl(Glsl::Fma)
            && at == 0
            && inst.args[..2].iter().all(|&factor| func[factor].op.is_constant())
    }

    /// Whether the operand is a literal zero that the driver would find to be the result of a minimum or maximum,
    /// as in `fmin(0, fabs(x))`, and then fold as any other.
    fn may_become_zero(self, func: &Function, inst: &Inst, at: usize) -> bool {
        self.ignores_specials
            && !inst.flags.has(Flags::NO_NAN | Flags::NO_SIGNED_ZERO)
            && is_bound(inst)
            && Kinds::ZEROS.are_in(func, inst.args[at])
            && has_known_sign(func, inst.args[1 - at])
    }

    /// Whether the operand lets lavapipe arrive at a literal -0 in a minimum or maximum: it takes `-fmin(-x, 0)`
    /// for `fmax(x, -0)`, and may find out which arm of a choice is taken.
    fn may_bring_negative_zero(self, func: &Function, inst: &Inst, at: usize) -> bool {
        if !self.folds_zeros || inst.flags.has(Flags::NO_SIGNED_ZERO) {
            return false;
        }
        let operand = &func[inst.args[at]];
        let has = |kinds: Kinds| operand.args.iter().any(|&arg| kinds.are_in(func, arg));
        if inst.op == Op::FNeg {
            is_bound(operand) && has(Kinds::ZEROS)
        } else {
            is_bound(inst) && operand.op == Op::Select && has(Kinds::NEGATIVE_ZERO)
        }
    }

    /// Whether the operand holds the bits of a float, with the sign set or cleared.
    fn may_drop_sign_mask(self, func: &Function, inst: &Inst) -> bool {
        self.folds_sign_masks
            && inst.op == Op::Cast(Cast::Bitcast)
            && inst.ty.is_float()
            && is_sign_masked(func, inst.args[0])
    }

    pub fn must_hide(self, func: &Function, inst: &Inst, at: usize) -> bool {
        // If both sides of `inf - inf` were hidden, the driver would see an `x - x`.
        let is_own_difference = inst.op == Op::Binary(BinOp::FSub) && inst.args[0] == inst.args[1];
        if at == 0 && is_own_difference && !Kinds::ZEROS.are_in(func, inst.args[0]) {
            return false;
        }
        self.of(inst).are_in(func, inst.args[at])
            || self.may_cancel(func, inst, at)
            || self.may_change_sign(func, inst)
            || self.may_reverse_difference(func, inst, at)
            || self.may_become_bound(func, inst, at)
            || self.may_round_twice(func, inst, at)
            || self.may_become_zero(func, inst, at)
            || self.may_bring_negative_zero(func, inst, at)
            || self.may_drop_sign_mask(func, inst)
            || self.misleads(func, inst, at)
    }
}
