//! Hides the literal zeros, infinities and NaNs that a driver would fold wrongly.
//!
//! A driver that cannot be told to keep special values takes `x * 0` and `x - x` for 0, though they are NaN unless
//! `x` is finite, and `x + 0` for `x`, though it is never -0. clvk makes every device one of these, since it refuses
//! the capability. The hardware itself is right, so it is enough that the literal is computed at run time, once for
//! each function. Products and sums still fuse.
//!
//! Even where special values are kept, lavapipe takes `0 / x` and `x / 0` for 0, loses the sign of a literal -0
//! in a minimum or maximum, and rounds the product of two literals in an `fma`. That part has the switch
//! `hide_literal_zeros`.
//!
//! NVIDIA's driver loses a NaN or the sign of a zero in a few choices and absolute values: `hide_float_choices`.
//!
//! Assumes:    the `Legal` stage, with constants folded.
//! Guarantees: the same stage and the same values.

mod hider;
mod insight;

use crate::ir::*;
use crate::legalize::floats::Format;
use crate::{Config, Error};
use hider::Hider;
use insight::{has_known_sign, is_one, is_truth_value, may_be_equal, whole_vector, without_negation};
use spirv::GlslStd450Op as Glsl;

/// Which kinds of literal to hide.
#[derive(Clone, Copy, Default, PartialEq)]
struct Kinds {
    zero: bool,
    negative_zero: bool,
    not_finite: bool,
}

impl Kinds {
    const ZEROS: Kinds = Kinds { zero: true, negative_zero: true, not_finite: false };
    const NEGATIVE_ZERO: Kinds = Kinds { zero: false, ..Kinds::ZEROS };

    /// Whether the value is such a literal, or a vector with one in some lane.
    fn are_in(self, func: &Function, value: Value) -> bool {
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

/// What the driver may get wrong.
#[derive(Clone, Copy)]
struct Risks {
    ignores_specials: bool,
    folds_zeros: bool,
    folds_choices: bool,
}

impl Risks {
    /// The literal operands that this instruction must not show.
    fn of(self, inst: &Inst) -> Kinds {
        let is_bound = matches!(inst.op, Op::Glsl(Glsl::NMin | Glsl::NMax));
        if !self.ignores_specials {
            return match inst.op {
                Op::Binary(BinOp::FDiv) if self.folds_zeros => Kinds::ZEROS,
                _ => Kinds { negative_zero: is_bound && self.folds_zeros, ..Kinds::default() },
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
            _ if is_bound => {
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
        let are_alike =
            |x: Value, y: Value| may_be_equal(func, without_negation(func, x), without_negation(func, y));
        match (inst.op, &inst.args[..], at) {
            (Op::Binary(BinOp::FAdd), &[x, y], 0) => is_negated(x) != is_negated(y) && are_alike(x, y),
            (Op::Binary(BinOp::FSub) | Op::FCmp(_), &[x, y], 1) => are_alike(x, y),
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

    fn must_hide(self, func: &Function, inst: &Inst, at: usize) -> bool {
        self.of(inst).are_in(func, inst.args[at])
            || self.may_cancel(func, inst, at)
            || self.may_change_sign(func, inst)
            || self.may_reverse_difference(func, inst, at)
            || self.may_become_bound(func, inst, at)
            || self.may_round_twice(func, inst, at)
            || self.misleads(func, inst, at)
    }
}

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    let is_exact = !config.math.relaxed && !config.math.native;
    let risks = Risks {
        ignores_specials: !config.float_modes(32).keep_specials && (is_exact || !config.math.finite_only),
        folds_zeros: config.target.workarounds.hide_literal_zeros,
        folds_choices: config.target.workarounds.hide_float_choices && is_exact,
    };
    for id in module.live_functions() {
        hide_in(&mut module.functions[id], risks);
    }
    Ok(())
}

fn hide_in(func: &mut Function, risks: Risks) {
    let is_at_risk = |inst: &Inst| (0..inst.args.len()).any(|at| risks.must_hide(func, inst, at));
    // A sum that starts at 0 shows that literal once the driver has unrolled its loop.
    let passed = if risks.ignores_specials {
        Kinds::ZEROS
    } else {
        Kinds { negative_zero: risks.folds_choices, ..Kinds::default() }
    };
    let mut edges = func.layout.iter().flat_map(|&block| &func[block].term.edges);
    let passes_zero = edges.any(|edge| edge.args.iter().any(|&arg| passed.are_in(func, arg)));
    if !passes_zero && !func.insts().any(|value| is_at_risk(&func[value])) {
        return;
    }
    let mut hider = Hider::new(func);
    rewrite(func, |b, value, inst| {
        for (at, &arg) in inst.args.iter().enumerate() {
            if risks.must_hide(b.func, inst, at) {
                b.func[value].args[at] = hider.hide(b, arg);
            }
        }
        Rewrite::Keep
    });
    for block in func.layout.clone() {
        let mut term = std::mem::take(&mut func[block].term);
        for arg in term.edges.iter_mut().flat_map(|edge| &mut edge.args) {
            if passed.are_in(func, *arg) {
                *arg = hider.hide(&mut Builder::new(func, block), *arg);
            }
        }
        func[block].term = term;
    }
    hider.finish(func);
}
