//! Unrolls in part the loops whose count is not known, so that the loads of several passes overlap or merge.
//!
//! A new loop in front makes several passes at a time, for as long as the counter is far enough from its bound.
//! The original loop then makes the rest:
//!
//! ```text
//! for (; i < n; i++) body;   =>   for (; i < n - 3; i += 4) { body; body; body; body; }
//!                                 for (; i < n; i++) body;
//! ```
//!
//! Where a [`Stream`] starts anywhere, a third loop before these two makes single passes until it is aligned.

use super::body::{EdgeId, Loop, MAX_DEPTH};
use super::copy;
use super::streams::{Facts, Stream, reads_window};
use crate::analysis::alias::{self, Objects};
use crate::analysis::{Access, Cfg, Congruence, Dominators, Loops, varying};
use crate::ir::*;
use std::cell::LazyCell;
use vulcl_reflection::Tuning;

/// A loop of fewer passes loses more by the single ones before and after than it gains by aligning.
const LEAST_SCATTERED_PASSES: u32 = 16;
/// The same where all work-items read one place.
const LEAST_SHARED_PASSES: u32 = 64;

/// A loop's only exit, taken once `counter + ahead` has reached `bound`.
struct Test {
    exit: EdgeId,
    /// A parameter of the header.
    counter: Value,
    ahead: Option<Value>,
    /// What each pass adds to the counter. One that is no constant must turn out positive.
    step: Value,
    bound: Value,
    rises: bool,
    is_signed: bool,
    /// The loop also goes on at the bound itself.
    is_inclusive: bool,
}

/// Says whether it copied anything. It leaves the loops whose headers are in `finished`.
pub(super) fn run(
    func: &mut Function,
    is_kernel: bool,
    objects: &Objects,
    tuning: Tuning,
    finished: &EntitySet<Block>,
) -> bool {
    let cfg = Cfg::new(func);
    let is_candidate = |&header: &Block| {
        cfg.closes_cycle(header) && func[header].hint != LoopHint::DontUnroll && !finished.contains(header)
    };
    let headers: Vec<Block> = cfg.order.iter().copied().filter(is_candidate).collect();
    if headers.is_empty() || tuning.unrolled_passes < 2 {
        return false;
    }
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let facts =
        LazyCell::new(|| Facts { congruence: Congruence::new(func), varying: varying(objects, func) });
    let passes = tuning.unrolled_passes;
    let mut plans = Vec::new();
    for header in headers {
        if let Some(body) = Loop::find(func, &cfg, &loops, header)
            && body.size(func) <= tuning.unrolled_size
            && body.is_straight(func)
            && !super::hints::is_short(func, &dominators, &body)
            && gains(func, is_kernel, objects, &body)
            && let Some(test) = Test::of(func, objects, &body)
            && !test.spans_a_fixed_range(func, &body)
            && !reads_window(func, &facts, &body)
        {
            let stream =
                if tuning.align_streams { Stream::find(func, objects, &facts, &body, passes) } else { None };
            // Where each work-item has a count of its own, all would wait for the single passes of any.
            let stream = stream.filter(|stream| stream.is_aligned || !facts.varying.contains(test.bound));
            plans.push(Plan { body, test, stream });
        }
    }
    drop(facts);
    for plan in &plans {
        let start = plan.add_loops(func, tuning);
        copy::redirect_entries(func, &plan.body, start);
        // Only a few passes are left for it, and a driver's own copies of it would never run.
        func[plan.body.header].hint = LoopHint::DontUnroll;
    }
    !plans.is_empty()
}

struct Plan {
    body: Loop,
    test: Test,
    stream: Option<Stream>,
}

/// Whether the loop waits for memory, and nothing is lost by hiding its count from the driver.
fn gains(func: &Function, is_kernel: bool, objects: &Objects, body: &Loop) -> bool {
    let mut moving = body.accesses(func);
    moving.retain(|access| body.step(func, access.offset) != Some(0));
    let is_private = |access: &Access| objects[access.object].space == Space::Private;
    // A helper's count may be a constant to the driver, which then keeps a private array in registers.
    let may_fold = !is_kernel && moving.iter().any(is_private);
    !may_fold && moving.iter().any(|access| !access.writes())
}

impl Test {
    fn of(func: &Function, objects: &Objects, body: &Loop) -> Option<Test> {
        let &[exit] = &body.exits[..] else { return None };
        let term = &func[exit.from].term;
        let Inst { op: Op::ICmp(cmp), args, .. } = &func[*term.args.first()?] else { return None };
        if term.exit != Exit::Branch || func.ty(args[0]).bits() < 32 || func.ty(args[0]).bits() > 64 {
            return None;
        }
        let stays_if_true = exit.index == 1;
        let stored: Vec<ObjectId> =
            body.accesses(func).iter().filter(|it| it.writes()).map(|it| it.object).collect();
        let is_unchanged = |object: ObjectId| {
            alias::never_changes(&objects[object])
                || !stored.iter().any(|&other| alias::may_overlap(objects, object, other))
        };
        [0, 1].into_iter().find_map(|side| {
            let (counter, ahead) = match &func[args[side]] {
                Inst { op: Op::Binary(BinOp::Add), args, .. } => (args[0], Some(args[1])),
                _ => (args[side], None),
            };
            let next = &func[body.passed(func, &body.latches, counter)?];
            let (Op::Binary(BinOp::Add), &[left, step]) = (next.op, &next.args[..]) else { return None };
            let bound = args[1 - side];
            // The first pass is sure to load the bound, so that load may move in front of the loop.
            let can_hoist = left == counter
                && body.is_invariant(func, bound, &is_unchanged, MAX_DEPTH)
                && ahead
                    .into_iter()
                    .chain([step])
                    .all(|value| body.is_invariant(func, value, &|_| false, MAX_DEPTH));
            let rises = func.const_signed(step).is_none_or(|step| step > 0);
            let (goes_on, is_inclusive) = match cmp.with_sign(false) {
                IntCmp::Eq => (!stays_if_true, false),
                IntCmp::Ne => (stays_if_true, false),
                order => {
                    let is_less = matches!(order, IntCmp::Ult | IntCmp::Ule);
                    let stays_below = (is_less == (side == 0)) == stays_if_true;
                    (stays_below == rises, matches!(order, IntCmp::Ule | IntCmp::Uge) == stays_if_true)
                }
            };
            let is_signed = cmp.is_signed();
            (can_hoist && goes_on).then_some(Test {
                exit,
                counter,
                ahead,
                step,
                bound,
                rises,
                is_signed,
                is_inclusive,
            })
        })
    }

    /// Whether the loop runs over a window such as `x - 2 .. x + 3`. A driver finds that count and unrolls it whole,
    /// which can keep a private array in registers.
    fn spans_a_fixed_range(&self, func: &Function, body: &Loop) -> bool {
        let Some(start) = body.passed(func, &body.entries, self.counter) else { return false };
        let base = without_constant_terms(func, start);
        !func[base].op.is_constant() && base == without_constant_terms(func, self.bound)
    }

    /// The comparison by which `a` comes before `b` on the counter's way.
    fn comes_before(&self) -> IntCmp {
        if self.rises { IntCmp::Ult } else { IntCmp::Ugt }.with_sign(self.is_signed)
    }

    fn room(&self, b: &mut Builder, body: &Loop, passes: u32) -> Room {
        Room {
            counter: body.position(self.counter).expect("the counter is a parameter of the header"),
            limit: self.limit(b, body, passes),
            ahead: self.ahead.map(|ahead| hoist(b, body, ahead)),
            comes_before: self.comes_before(),
        }
    }

    /// A counter that comes before this makes `passes` more passes, without wrapping. If the arithmetic for it
    /// would wrap, it is the start of the range, which nothing comes before.
    fn limit(&self, b: &mut Builder, body: &Loop, passes: u32) -> Value {
        let (bound, step) = (hoist(b, body, self.bound), hoist(b, body, self.step));
        let ty = b.ty(bound);
        let mut reach = b.binary_imm(BinOp::Mul, step, (passes - 1).into());
        if self.is_inclusive {
            reach = b.binary_imm(if self.rises { BinOp::Sub } else { BinOp::Add }, reach, 1);
        }
        let limit = b.sub(bound, reach);

        // Small steps, but not 0, keep `reach` within a quarter of the range, and on its side of 0.
        let zero = b.int(ty, 0);
        let size = if self.rises { step } else { b.sub(zero, step) };
        let size_less_one = b.binary_imm(BinOp::Sub, size, 1);
        let is_small = b.icmp_imm(IntCmp::Ult, size_less_one, (ty.mask() >> 2) / u128::from(passes));
        let has_wrapped = b.icmp(self.comes_before(), bound, limit);

        let least = if self.is_signed { 1 << (ty.bits() - 1) } else { 0 };
        let start_of_range = b.int(ty, if self.rises { least } else { !least });
        let limit = b.select(has_wrapped, start_of_range, limit);
        b.select(is_small, limit, start_of_range)
    }
}

fn without_constant_terms(func: &Function, mut value: Value) -> Value {
    while let (Op::Binary(BinOp::Add | BinOp::Sub), &[rest, term]) = (func[value].op, &func[value].args[..])
        && func[term].op.is_constant()
    {
        value = rest;
    }
    value
}

/// Computes an invariant value again, outside the loop.
fn hoist(b: &mut Builder, body: &Loop, value: Value) -> Value {
    if !body.defines(value) {
        return value;
    }
    let Inst { op, ty, args, flags, .. } = b.func[value].clone();
    let args: Args = args.iter().map(|&arg| hoist(b, body, arg)).collect();
    b.emit_with(op, ty, &args, flags)
}

impl Plan {
    /// Gives the start of the new loops.
    fn add_loops(&self, func: &mut Function, tuning: Tuning) -> Block {
        let (passes, rest) = (tuning.unrolled_passes, self.body.header);
        if let Some(stream) = &self.stream {
            let aligned = self.add_front_loop(func, passes, Some(stream), rest);
            if stream.is_aligned {
                return aligned;
            }
            let aligning = self.add_aligning_loop(func, passes, stream, aligned);
            let plain = self.add_front_loop(func, passes, None, rest);
            let least = if stream.is_scattered { LEAST_SCATTERED_PASSES } else { LEAST_SHARED_PASSES };
            return self.add_choice(func, least, aligning, plain);
        }
        let start = self.add_front_loop(func, passes, None, rest);
        // A stride that is no constant is mostly a group's or a range's size, so each pass misses the cache.
        let is_strided = func.const_bits(self.test.step).is_none();
        if (is_strided || tuning.double_passes) && 2 * self.body.size(func) <= tuning.unrolled_size {
            return self.add_front_loop(func, 2 * passes, None, start);
        }
        start
    }

    /// A block with the parameters of the loop's header.
    fn add_block(&self, func: &mut Function) -> Block {
        let types: Vec<Type> = func[self.body.header].params.iter().map(|&param| func.ty(param)).collect();
        func.add_block(&types)
    }

    /// Gives a block that goes to `long` if the loop has `least` passes to make, and else to `short`.
    fn add_choice(&self, func: &mut Function, least: u32, long: Block, short: Block) -> Block {
        let entry = self.add_block(func);
        let mut b = Builder { loc: func[self.test.exit.from].term.loc, ..Builder::new(func, entry) };
        let state = b.enter(entry);
        let room = self.test.room(&mut b, &self.body, least);
        let is_long = room.is_left(&mut b, &state);
        b.terminate(Terminator::branch(is_long, Edge::new(long, &state), Edge::new(short, &state)));
        entry
    }

    /// Gives the start of a loop that makes `passes` at a time while it can, and then goes on to `rest`.
    fn add_front_loop(
        &self,
        func: &mut Function,
        passes: u32,
        aligned: Option<&Stream>,
        rest: Block,
    ) -> Block {
        let header = self.add_block(func);
        let mut first = header;
        for pass in (0..passes).rev() {
            if let Some(stream) = aligned {
                stream.promise(func, Some(pass), passes);
            }
            first = copy::chain(func, &self.body, self.test.exit, 1, first);
        }
        if let Some(stream) = aligned {
            stream.promise(func, None, passes);
        }
        let (mut b, entry, room) = self.enter_loop(func, header, passes);
        let state = b.enter(header);
        let has_room = room.is_left(&mut b, &state);
        b.terminate(Terminator::branch(has_room, Edge::new(first, &state), Edge::new(rest, &state)));
        entry
    }

    /// Gives the start of a loop that goes on to `next` once the stream is aligned, or fewer than `passes` are left.
    fn add_aligning_loop(&self, func: &mut Function, passes: u32, stream: &Stream, next: Block) -> Block {
        let header = self.add_block(func);
        let single = copy::chain(func, &self.body, self.test.exit, 1, header);
        let (mut b, entry, room) = self.enter_loop(func, header, passes);
        let state = b.enter(header);
        let has_room = room.is_left(&mut b, &state);
        let is_misaligned = stream.is_misaligned(&mut b, &self.body, &state, passes);
        let goes_on = b.binary(BinOp::And, has_room, is_misaligned);
        b.terminate(Terminator::branch(goes_on, Edge::new(single, &state), Edge::new(next, &state)));
        entry
    }

    /// Adds the block before a new loop, which works out the room for `passes`.
    fn enter_loop<'f>(
        &self,
        func: &'f mut Function,
        header: Block,
        passes: u32,
    ) -> (Builder<'f>, Block, Room) {
        let entry = self.add_block(func);
        let mut b = Builder { loc: func[self.test.exit.from].term.loc, ..Builder::new(func, entry) };
        let start = b.enter(entry);
        let room = self.test.room(&mut b, &self.body, passes);
        b.jump(header, &start);
        (b, entry, room)
    }
}

/// The part of the test for some more passes that is the same each time.
struct Room {
    /// The counter's position among the header's parameters.
    counter: usize,
    ahead: Option<Value>,
    comes_before: IntCmp,
    limit: Value,
}

impl Room {
    fn is_left(&self, b: &mut Builder, state: &[Value]) -> Value {
        let counter = state[self.counter];
        let tested = self.ahead.map_or(counter, |ahead| b.add(counter, ahead));
        b.icmp(self.comes_before, tested, self.limit)
    }
}
