//! The IR as text, for `--print-after` and tests.

use super::*;
use std::fmt::{self, Display, Formatter};

const FLAG_NAMES: [&str; 12] = [
    "nsw", "nuw", "disjoint", "volatile", "contract", "reassoc", "nnan", "ninf", "nsz", "arcp", "afn",
    "loose",
];

impl Function {
    /// A value as an operand: constants are spelt out.
    pub fn operand(&self, value: Value) -> String {
        let inst = &self[value];
        match (inst.op, self.const_bits(value)) {
            (Op::Const(_), Some(bits)) => match inst.ty {
                Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
                Type::F64 => format!("{:?}", f64::from_bits(bits as u64)),
                Type::F16 => format!("{:?}", half::f16::from_bits(bits as u16)),
                Type::BOOL => (bits != 0).to_string(),
                ty if ty.is_ptr() => "null".into(),
                ty => sign_extend(bits, ty.bits()).to_string(),
            },
            (Op::ConstVector, _) => format!("<{}>", self.operands(&inst.args)),
            (Op::Undef, _) => "undef".into(),
            (Op::Address(object), _) => object.to_string(),
            _ => value.to_string(),
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    /// One instruction's line.
    pub fn describe(&self, value: Value) -> String {
        let inst = &self[value];
        let name = match inst.op {
            Op::Binary(op) => format!("{op:?}"),
            Op::Cast(cast) => format!("{cast:?}"),
            Op::Intrinsic(intrinsic) => format!("{intrinsic:?}"),
            op => format!("{op:?}"),
        };
        let flags: String = (0..)
            .zip(FLAG_NAMES)
            .filter(|(bit, _)| inst.flags.0 >> bit & 1 == 1)
            .map(|(_, n)| format!(" {n}"))
            .collect();
        let result = if inst.ty == Type::VOID { String::new() } else { format!("{value}: {} = ", inst.ty) };
        format!("{result}{}{flags} {}", name.to_lowercase(), self.operands(&inst.args))
    }

    fn write_block(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let data = &self[block];
        let params: Vec<_> =
            data.params.iter().map(|&param| format!("{param}: {}", self.ty(param))).collect();
        writeln!(f, "{block}({}):", params.join(", "))?;
        for &value in &data.insts {
            writeln!(f, "  {}", self.describe(value))?;
        }
        match data.merge {
            Some(Merge::Selection { merge }) => writeln!(f, "  selection merge {merge}")?,
            Some(Merge::Loop { merge, continuing }) => {
                writeln!(f, "  loop merge {merge}, continue {continuing}")?
            }
            None => {}
        }
        write!(f, "  {} {}", format!("{:?}", data.term.exit).to_lowercase(), self.operands(&data.term.args))?;
        for edge in &data.term.edges {
            write!(f, " {}({})", edge.to, self.operands(&edge.args))?;
        }
        writeln!(f)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} -> {:?} {{", self.name, self.returns)?;
        self.layout.iter().try_for_each(|&block| self.write_block(f, block))?;
        writeln!(f, "}}")
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let functions = self.live_functions();
        for id in self.objects_used_by(&functions) {
            let Object { name, space, origin, size, align, storage, .. } = &self.objects[id];
            writeln!(f, "{id} = {name}: {space:?} {origin:?}, size {size:?}, align {align}, {storage:?}")?;
        }
        for (id, Variable { object, class, element, length, .. }) in &self.variables {
            writeln!(f, "{id} = {}: {class:?} {element} {length:?}", self.objects[*object].name)?;
        }
        for id in functions {
            let is_kernel = self.kernels.iter().any(|kernel| kernel.function == id);
            write!(f, "\n{} {id} {}", if is_kernel { "kernel" } else { "function" }, self.functions[id])?;
        }
        Ok(())
    }
}
