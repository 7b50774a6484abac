//! Keeps a driver from cancelling a conversion against its inverse.
//!
//! Mesa takes `(int)(float)i` for `i`, `(float)(half)x` for `x`, and `(float)(int)x` for `trunc(x)`, whose
//! zero may be negative. `NoContraction` is only for arithmetic, so a step that changes no result goes
//! between the two, or after them.
//!
//! Assumes:    `floats` has run.
//! Guarantees: the same stage and the same values, but for the payload of one NaN.

use super::hiding::crossing_calls;
use crate::ir::*;
use crate::legalize::context::{Context, each_function};
use crate::legalize::floats::{Format, is_exact_helper};
use crate::legalize::intrinsics;
use crate::{Config, Error};
use spirv::GlslStd450Op as Glsl;

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    if !config.target.workarounds.guard_conversions && !config.workarounds.guard_convert_to_float {
        return Ok(());
    }
    each_function(module, config, |cx, func| {
        if !is_exact_helper(func) {
            guard(cx, func);
        }
    });
    Ok(())
}

/// The operands that an operation may give back unchanged, as far as a driver can tell.
fn passed_on(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Select => &inst.args[1..],
        Op::Construct
        | Op::Extract(_)
        | Op::Insert(_)
        | Op::Shuffle(_)
        | Op::Cast(Cast::Bitcast)
        | Op::FNeg => &inst.args,
        Op::Glsl(Glsl::FAbs | Glsl::Floor | Glsl::Ceil | Glsl::Trunc | Glsl::RoundEven) => &inst.args,
        Op::Glsl(Glsl::NMin | Glsl::NMax) => &inst.args,
        _ => &[],
    }
}

/// The values that reach `pending` with no arithmetic in between.
fn sources(func: &Function, mut pending: Vec<Value>) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    while let Some(value) = pending.pop() {
        if found.insert(value) {
            pending.extend(passed_on(&func[value]));
        }
    }
    found
}

fn guard(cx: &Context, func: &mut Function) {
    let converts =
        |value: Value| matches!(func[value].op, Op::Cast(Cast::FpTrunc | Cast::SiToFp | Cast::UiToFp));
    if !func.insts().any(converts) {
        return;
    }
    // Drivers inline, so what crosses a call may be converted on the other side.
    let crossing = crossing_calls(func);
    let (mut widened, mut made_whole) = (Vec::new(), Vec::new());
    for inst in func.insts().map(|value| &func[value]) {
        match inst.op {
            Op::Cast(Cast::FpExt) => widened.extend(&inst.args),
            Op::Cast(Cast::FpToSi | Cast::FpToUi) => made_whole.extend(&inst.args),
            _ => {}
        }
    }
    let converted = sources(func, [&crossing[..], &widened, &made_whole].concat());
    let widened = sources(func, [crossing, widened].concat());

    rewrite(func, |b, value, inst| {
        let result = match inst.op {
            Op::Cast(Cast::FpTrunc) if widened.contains(value) => opaque(cx, b, inst),
            Op::Cast(Cast::SiToFp | Cast::UiToFp) => {
                let rounds = b.ty(inst.args[0]).bits() > Format::of(inst.ty).fraction + 1;
                if rounds && (converted.contains(value) || cx.config.workarounds.guard_convert_to_float) {
                    opaque(cx, b, inst)
                } else if !cx.config.math.relaxed && was_float(b.func, inst.args[0]) {
                    let (converted, zero) = (b.emit(inst.op, inst.ty, &inst.args), b.float(inst.ty, 0.0));
                    b.fadd(converted, zero)
                } else {
                    return Rewrite::Keep;
                }
            }
            _ => return Rewrite::Keep,
        };
        Rewrite::Replace(result)
    });
}

fn was_float(func: &Function, integer: Value) -> bool {
    let is_conversion = |&value: &Value| matches!(func[value].op, Op::Cast(Cast::FpToSi | Cast::FpToUi));
    is_conversion(&integer) || passed_on(&func[integer]).iter().any(is_conversion)
}

/// The conversion, with one NaN changed to another. NVIDIA's driver sees through a `select` that does so.
fn opaque(cx: &Context, b: &mut Builder, inst: &Inst) -> Value {
    let converted = b.emit(inst.op, inst.ty, &inst.args);
    let raw = b.bitcast(converted, inst.ty.as_int());
    let most = b.int(b.ty(raw), 2 * Format::of(inst.ty).sign() - 2);
    let capped = intrinsics::extreme(cx, b, IntCmp::Ult, raw, most);
    b.bitcast(capped, inst.ty)
}
