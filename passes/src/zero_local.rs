//! `--zero-init-local`: each kernel starts by zeroing the local memory that it uses.
//!
//! The work-items share the work, and then wait at a barrier. This needs nothing of the device, and serves
//! `local` arguments too.
//!
//! Assumes:    the `Rooted` stage.
//! Guarantees: the same.

use crate::ir::*;
use crate::{Config, Error};

pub fn run(module: &mut Module, config: &Config) -> Result<(), Error> {
    if !config.zero_init_local {
        return Ok(());
    }
    let offset_type = module.offset_type();
    for kernel in &module.kernels {
        let mut objects = module.objects_used_by(&module.reachable([kernel.function]));
        objects.retain(|&id| module.objects[id].space == Space::Local);
        if objects.is_empty() {
            continue;
        }
        let func = &mut module.functions[kernel.function];
        let (body, entry, loc) = (func.entry(), func.add_block(&[]), func.loc);
        let last = func.layout.len() - 1;
        func.layout.swap(0, last);
        let mut b = Builder { loc, ..Builder::new(func, entry) };
        let first = b.emit(Op::Query(Query::LocalLinearId), Type::I32, &[]);
        let [x, y, z] = [0, 1, 2].map(|dimension| {
            let dimension = b.i32(dimension);
            b.emit(Op::Query(Query::LocalSize), Type::I32, &[dimension])
        });
        let area = b.mul(x, y);
        let work_items = b.mul(area, z);
        for id in objects {
            let unit = unit(&module.objects[id], kernel);
            let size = b.emit(Op::SizeOf(id), Type::I32, &[]);
            let count = b.binary_imm(BinOp::LShr, size, unit.bytes().ilog2().into());
            for_each(&mut b, first, count, work_items, |b, index| {
                let (index, stride) =
                    (b.resize(index, offset_type, false), b.int(offset_type, unit.bytes().into()));
                let offset = b.emit_with(Op::Binary(BinOp::Mul), offset_type, &[index, stride], Flags::NSW);
                let (place, zero) = (b.at(id, offset), b.int(unit, 0));
                b.store(place, zero, unit.bytes());
            });
        }
        let (scope, fences) = (Scope::Workgroup, Fences { local: true, ..Fences::default() });
        b.emit(
            Op::Barrier { execution: Some(scope), memory: scope, order: Order::AcqRel, fences },
            Type::VOID,
            &[],
        );
        b.jump(body, &[]);
        func.sort_blocks();
    }
    Ok(())
}

/// The widest integer, up to a word, of which the object is sure to hold a whole number.
fn unit(object: &Object, kernel: &Kernel) -> Type {
    let element_size = || match object.origin {
        Origin::Argument { index, .. } => match kernel.args[index as usize].kind {
            ArgKind::Local { element_size, .. } => Some(element_size.into()),
            _ => None,
        },
        _ => None,
    };
    Type::int(8 << object.size.or_else(element_size).unwrap_or(1).trailing_zeros().min(2))
}

/// `for (index = first; index < end; index += step) body(index)`.
fn for_each(b: &mut Builder, first: Value, end: Value, step: Value, body: impl FnOnce(&mut Builder, Value)) {
    let [header, inside, after] = [&[Type::I32][..], &[], &[]].map(|params| b.func.add_block(params));
    b.jump(header, &[first]);
    let index = b.enter(header)[0];
    let goes_on = b.icmp(IntCmp::Ult, index, end);
    b.terminate(Terminator::branch(goes_on, Edge::new(inside, &[]), Edge::new(after, &[])));
    b.enter(inside);
    body(b, index);
    let next = b.add(index, step);
    b.jump(header, &[next]);
    b.enter(after);
}
