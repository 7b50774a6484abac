//! Runs legal IR as the worst device that Vulkan allows would, and panics on what it cannot run.

use crate::lanes::{evaluate, from_float, to_float};
use fastrand::Rng;
use spirv::GlslStd450Op as Glsl;
use vulcl_passes::Config;
use vulcl_passes::ir::*;

pub type Lanes = Vec<u128>;

pub struct Device<'a> {
    pub module: &'a Module,
    pub config: &'a Config,
    /// The source of undefined results and of errors within Vulkan's bounds.
    pub rng: Rng,
}

/// The same bits in lanes of another width.
pub fn bitcast(lanes: &[u128], from: Type, to: Type) -> Lanes {
    let bits: Vec<u128> =
        lanes.iter().flat_map(|lane| (0..from.bits()).map(move |at| lane >> at & 1)).collect();
    bits.chunks(to.bits() as usize)
        .map(|lane| lane.iter().rev().fold(0, |high, bit| high << 1 | bit))
        .collect()
}

impl Device<'_> {
    pub fn call(&mut self, id: FuncId, mut passed: Vec<Lanes>) -> Vec<Lanes> {
        let func = &self.module.functions[id];
        let mut values: SecondaryMap<Value, Lanes> = SecondaryMap::with_capacity(func.values.len());
        let (mut block, mut tuple) = (func.entry(), Vec::new());
        loop {
            for (&param, lanes) in func[block].params.iter().zip(passed) {
                values[param] = lanes;
            }
            for &value in &func[block].insts {
                let inst = &func[value];
                let args = read(func, &values, &inst.args);
                self.check(func, inst);
                match inst.op {
                    Op::Call(callee) => tuple = self.call(callee, args),
                    Op::Spirv(op) if inst.ty == Type::TUPLE => {
                        let high =
                            if op == spirv::Op::SMulExtended { Intrinsic::SMulHi } else { Intrinsic::UMulHi };
                        let half = |op| Inst::new(op, func.ty(inst.args[0]), &inst.args);
                        let halves = [half(Op::Binary(BinOp::Mul)), half(Op::Intrinsic(high))];
                        tuple = halves.map(|half| self.run(func, &half, &args)).into();
                    }
                    Op::Result(at) => values[value] = tuple[usize::from(at)].clone(),
                    _ => values[value] = self.run(func, inst, &args),
                }
                if matches!(inst.op, Op::Call(_)) {
                    values[value] = tuple[0].clone();
                }
            }
            let term = &func[block].term;
            let args = read(func, &values, &term.args);
            let edge = &term.edges[match &term.exit {
                Exit::Jump => 0,
                Exit::Branch => 1 - args[0][0] as usize,
                Exit::Switch(cases) => {
                    assert_eq!(func.ty(term.args[0]), Type::I32);
                    cases.iter().position(|&case| args[0][0] == case.into()).map_or(0, |at| at + 1)
                }
                _ => return args,
            }];
            (block, passed) = (edge.to, read(func, &values, &edge.args));
        }
    }

    fn check(&self, func: &Function, inst: &Inst) {
        let (target, workarounds) = (&self.config.target, &self.config.workarounds);
        let from = inst.args.first().map_or(inst.ty, |&arg| func.ty(arg));
        let has = |ty: Type| match ty.lane() {
            Type::I8 => target.int8,
            Type::I16 => target.int16,
            Type::I64 => target.int64 && self.module.source_uses_int64,
            Type::F16 => target.float16,
            Type::F64 => target.float64,
            _ => true,
        };
        let allowed = match inst.op {
            Op::Binary(BinOp::And | BinOp::Or | BinOp::Xor) | Op::ICmp(IntCmp::Eq | IntCmp::Ne) => true,
            Op::Binary(op) => !from.is_bool() && op != BinOp::SRem,
            Op::ICmp(cmp) => !(from.is_bool() || cmp.is_signed() && workarounds.no_signed_compare),
            Op::Glsl(Glsl::FindUMsb | Glsl::FindILsb)
            | Op::Spirv(spirv::Op::BitCount | spirv::Op::BitReverse) => from.bits() == 32,
            Op::Spirv(_) if inst.ty == Type::TUPLE => !workarounds.no_mul_extended,
            Op::Cast(_) | Op::Glsl(_) => !from.is_bool() && !inst.ty.is_bool(),
            _ => true,
        };
        assert!(allowed && has(from) && has(inst.ty), "the device cannot run {inst:?} on {from}");
    }

    fn run(&mut self, func: &Function, inst: &Inst, args: &[Lanes]) -> Lanes {
        let from = func.ty(inst.args[0]);
        match inst.op {
            Op::Construct => args.concat(),
            Op::Extract(lane) => vec![args[0][usize::from(lane)]],
            Op::ExtractDynamic => vec![args[0][args[1][0] as usize]],
            Op::InsertDynamic => {
                let mut lanes = args[0].clone();
                lanes[args[2][0] as usize] = args[1][0];
                lanes
            }
            Op::Cast(Cast::Bitcast) => bitcast(&args[0], from, inst.ty),
            op => (0..args[0].len())
                .map(|lane| {
                    let args: Lanes = args.iter().map(|arg| arg[lane]).collect();
                    let result = evaluate(op, from, inst.ty, &args)
                        .and_then(|exact| self.blur(op, from, &args, exact));
                    result.unwrap_or_else(|| self.rng.u128(..) & inst.ty.mask())
                })
                .collect(),
        }
    }

    /// Takes the freedom that Vulkan gives division and roots.
    fn blur(&mut self, op: Op, ty: Type, args: &[u128], exact: u128) -> Option<u128> {
        if !matches!(op, Op::Binary(BinOp::FDiv) | Op::Glsl(Glsl::Sqrt | Glsl::InverseSqrt)) {
            return Some(exact);
        }
        let (last, value) = (to_float(ty, args[args.len() - 1]), to_float(ty, exact));
        if args.len() == 1 && last < 0.0 {
            return None;
        }
        if args.len() == 2 && ty.bits() == 32 && last.is_finite() && last.abs() > 2f64.powi(126) {
            // The reciprocal is flushed.
            return Some(from_float(ty, to_float(ty, args[0]) * 0f64.copysign(last)));
        }
        let error = match ty.bits() {
            32 => 1,
            _ => [1, 1 << 29][self.rng.usize(..2)],
        };
        let blurred = exact.wrapping_add_signed(self.rng.i128(-error..=error)) & ty.mask();
        let is_ordinary = |value: f64| value != 0.0 && value.is_finite();
        Some(if is_ordinary(value) && is_ordinary(to_float(ty, blurred)) { blurred } else { exact })
    }
}

fn read(func: &Function, values: &SecondaryMap<Value, Lanes>, args: &[Value]) -> Vec<Lanes> {
    let lanes = |&value: &Value| match func[value].op {
        Op::Const(_) => vec![func.const_bits(value).unwrap()],
        Op::ConstVector => read(func, values, &func[value].args).concat(),
        _ => values[value].clone(),
    };
    args.iter().map(lanes).collect()
}
