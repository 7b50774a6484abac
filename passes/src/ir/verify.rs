//! Checks the IR's rules: SSA form, operand types, and what the module's [`Stage`] forbids.

use super::*;
use crate::analysis::{Cfg, Dominators};

/// Says which rule is broken, and where.
pub fn verify(module: &Module) -> Result<(), String> {
    for id in module.live_functions() {
        let func = &module.functions[id];
        verify_function(module, func).map_err(|why| format!("in {}: {why}", func.name))?;
    }
    Ok(())
}

fn verify_function(module: &Module, func: &Function) -> Result<(), String> {
    let cfg = Cfg::new(func);
    let dominators = Dominators::new(&cfg);
    let mut places: SecondaryMap<Value, Option<(Block, usize)>> =
        SecondaryMap::with_capacity(func.values.len());
    let mut laid_out = EntitySet::new();
    for &block in &func.layout {
        laid_out.insert(block);
        let params = func[block].params.iter().map(|&param| (0, param));
        for (position, value) in params.chain((1..).zip(func[block].insts.iter().copied())) {
            if places[value].replace((block, position)).is_some() || func[value].op.is_constant() {
                return Err(format!("{value} is placed twice, or is a constant"));
            }
        }
    }
    let available = |value: Value, block: Block, position: usize| match (func[value].op, places[value]) {
        (op, _) if op.is_constant() => true,
        (Op::Alias, _) | (_, None) => false,
        (_, Some((home, at))) if home == block => at < position,
        (Op::At(_) | Op::Element(_) | Op::Physical, _) => false,
        (_, Some((home, _))) => dominators.dominates(home, block),
    };
    for &block in &cfg.order {
        let data = &func[block];
        if !laid_out.contains(block) {
            return Err(format!("{block} is reachable but not in the layout"));
        }
        if let Some(param) =
            data.params.iter().find(|&&param| !type_allowed(module.stage, func.ty(param), false))
        {
            return Err(format!("parameter {param} of {block} has a type that is gone by now"));
        }
        for (position, &value) in (1..).zip(&data.insts) {
            let inst = &func[value];
            let fault = if !inst.args.iter().all(|&arg| available(arg, block, position)) {
                "an operand's definition does not reach"
            } else if !well_typed(module, func, inst) {
                "wrong operand types in"
            } else if !allowed(module.stage, func, inst) {
                "this stage forbids"
            } else {
                continue;
            };
            let types: Vec<_> = inst.args.iter().map(|&arg| func.ty(arg)).collect();
            return Err(format!("{fault} `{}` {types:?} in {block}", func.describe(value)));
        }
        if let Some(used) = data.term.uses().find(|&used| !available(used, block, usize::MAX)) {
            return Err(format!("the definition of {used} does not reach the end of {block}"));
        }
        if !terminator_well_typed(func, &data.term) {
            return Err(format!("wrong operands or edges at the end of {block}"));
        }
    }
    Ok(())
}

fn types<'a>(func: &'a Function, values: &'a [Value]) -> impl Iterator<Item = Type> + 'a {
    values.iter().map(|&value| func.ty(value))
}

fn terminator_well_typed(func: &Function, term: &Terminator) -> bool {
    let args: Vec<Type> = types(func, &term.args).collect();
    let shape = match &term.exit {
        Exit::Unreachable => term.edges.is_empty(),
        Exit::Return => term.edges.is_empty() && args == func.returns,
        Exit::Jump => term.edges.len() == 1,
        Exit::Branch => term.edges.len() == 2 && args == [Type::BOOL],
        Exit::Switch(cases) => term.edges.len() == cases.len() + 1 && args.len() == 1 && args[0].is_int(),
    };
    let fits = |edge: &Edge| {
        edge.to != func.entry() && types(func, &edge.args).eq(types(func, &func[edge.to].params))
    };
    shape && term.edges.iter().all(fits)
}

fn well_typed(module: &Module, func: &Function, inst: &Inst) -> bool {
    let args: smallvec::SmallVec<[Type; 4]> = types(func, &inst.args).collect();
    let ty = inst.ty;
    match (inst.op, &args[..]) {
        (Op::Binary(op), &[a, b]) => {
            let on_floats = matches!(op, BinOp::FAdd | BinOp::FSub | BinOp::FMul | BinOp::FDiv);
            a == ty && b == ty && if on_floats { ty.is_float() } else { ty.is_int() }
        }
        (Op::FNeg, &[a]) => a == ty && ty.is_float(),
        (Op::ICmp(_), &[a, b]) => a == b && !a.is_float() && ty == a.with_lane(Type::BOOL),
        (Op::FCmp(_), &[a, b]) => a == b && a.is_float() && ty == a.with_lane(Type::BOOL),
        (Op::Cast(cast), &[from]) => cast_well_typed(cast, from, ty),
        (Op::Select, &[condition, a, b]) => condition == ty.with_lane(Type::BOOL) && a == ty && b == ty,
        (Op::Construct, lanes) => {
            lanes.len() == usize::from(ty.lanes) && lanes.iter().all(|&lane| lane == ty.lane())
        }
        (Op::Extract(lane), &[vector]) => vector.is_vector() && lane < vector.lanes && ty == vector.lane(),
        (Op::ExtractDynamic, &[vector, Type::I32]) => ty == vector.lane(),
        (Op::InsertDynamic, &[vector, lane, Type::I32]) | (Op::Insert(_), &[vector, lane]) => {
            ty == vector && lane == ty.lane()
        }
        (Op::Shuffle(_), &[a, b]) => a.lane() == ty.lane() && b.lane() == ty.lane(),
        (Op::PtrAdd, &[pointer, offset]) => pointer == ty && offset == ty.with_lane(module.offset_type()),
        (Op::At(_), &[offset]) => offset == module.offset_type(),
        (Op::Element(_), [Type::I32] | [Type::I32, Type::I32]) | (Op::Physical, [Type::I64]) => true,
        (Op::Load { .. }, &[pointer]) => points_to(module, func, inst.args[0], ty) && pointer.is_ptr(),
        (Op::Store { .. }, &[pointer, value]) => {
            points_to(module, func, inst.args[0], value) && pointer.is_ptr()
        }
        (Op::Call(callee), _) => {
            let callee = &module.functions[callee];
            func.may_call
                && args.iter().copied().eq(types(callee, callee.params()))
                && ty == Function::call_type(&callee.returns)
        }
        (Op::Result(_), [Type::TUPLE]) | (Op::DebugValue(_), [_]) => true,
        (
            Op::Copy { .. } | Op::Fill { .. } | Op::Atomic(..) | Op::InSpace(_) | Op::OffsetOf,
            [pointer, ..],
        ) => pointer.is_ptr(),
        (
            Op::Intrinsic(_) | Op::Glsl(_) | Op::Spirv(_) | Op::Subgroup(..) | Op::Image(_) | Op::Printf(_),
            _,
        ) => true,
        (Op::Query(_) | Op::Builtin(_) | Op::SpecConstant { .. } | Op::Barrier { .. }, _) => true,
        (Op::SizeOf(_) | Op::Length(_), []) => ty == Type::I32,
        _ => false,
    }
}

fn points_to(module: &Module, func: &Function, pointer: Value, ty: Type) -> bool {
    let Op::Element(variable) = func[pointer].op else { return true };
    let element = module.variables[variable].element;
    ty == if func[pointer].args.len() == 2 { element.lane() } else { element }
}

fn cast_well_typed(cast: Cast, from: Type, to: Type) -> bool {
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    let kinds = match cast {
        Cast::Bitcast => return from.total_bits() == to.total_bits() && from.bits() > 0,
        Cast::Trunc => ints && from.bits() > to.bits(),
        Cast::ZExt | Cast::SExt => ints && from.bits() < to.bits(),
        Cast::FpTrunc => floats && from.bits() > to.bits(),
        Cast::FpExt => floats && from.bits() < to.bits(),
        Cast::FpToUi | Cast::FpToSi => from.is_float() && to.is_int(),
        Cast::UiToFp | Cast::SiToFp => from.is_int() && to.is_float(),
        Cast::PtrToInt => from.is_ptr() && to.is_int(),
        Cast::IntToPtr => from.is_int() && to.is_ptr(),
        Cast::Space => from.is_ptr() && to.is_ptr(),
    };
    kinds && from.lanes == to.lanes
}

fn type_allowed(stage: Stage, ty: Type, is_place: bool) -> bool {
    (stage < Stage::Shaped || ty.has_legal_shape())
        && (stage < Stage::Rooted || is_place || !ty.is_ptr())
        && (stage < Stage::Legal || matches!(ty.bits(), 0 | 1 | 8 | 16 | 32 | 64))
}

fn allowed(stage: Stage, func: &Function, inst: &Inst) -> bool {
    let gone_at = match inst.op {
        Op::Copy { .. } | Op::Fill { .. } => Some(Stage::Shaped),
        Op::InSpace(_) | Op::OffsetOf | Op::Cast(Cast::PtrToInt) => Some(Stage::Rooted),
        Op::Query(_) | Op::Printf(_) => Some(Stage::Bound),
        Op::At(_) | Op::SizeOf(_) => Some(Stage::Typed),
        Op::Intrinsic(_) => Some(Stage::Legal),
        _ => None,
    };
    let is_place = |op| matches!(op, Op::At(_) | Op::Element(_) | Op::Physical);
    gone_at.is_none_or(|gone| stage < gone)
        && type_allowed(stage, inst.ty, is_place(inst.op))
        && (stage < Stage::Rooted || !inst.op.is_access() || is_place(func[inst.args[0]].op))
}
