//! Converts the narrow lanes of a word by shifts and masks, without making a narrow value.
//!
//! NVIDIA's GPUs convert from 8 and 16 bits at a quarter of the rate that they do from 32, and other GPUs
//! have no narrow registers in the first place.

use crate::ir::*;

/// Gives the result of a cast that widens lanes of a word, or converts them to floats.
pub(super) fn widen(b: &mut Builder, kind: Cast, x: Value, to: Type) -> Option<Value> {
    let (signed, converts) = match kind {
        Cast::ZExt => (false, false),
        Cast::SExt => (true, false),
        Cast::UiToFp => (false, true),
        Cast::SiToFp => (true, true),
        _ => return None,
    };
    let from = b.ty(x);
    let (packed, first) = match b.func[x].op {
        Op::Extract(lane) => (b.func[x].args[0], u32::from(lane)),
        _ => (x, 0),
    };
    let (Op::Cast(Cast::Bitcast), &[word]) = (b.func[packed].op, &b.func[packed].args[..]) else {
        return None;
    };
    if b.ty(word) != Type::I32 || !matches!(from.lane(), Type::I8 | Type::I16) || to.bits() != 32 {
        return None;
    }
    let (bits, words) = (from.bits(), b.splat(word, from.count()));
    let mut shifts = |by: &dyn Fn(u32) -> u32| {
        let lanes: Vec<_> = (first..first + from.count()).map(|lane| b.i32(by(lane * bits))).collect();
        b.construct(&lanes)
    };
    let wide = if signed {
        let up = shifts(&|start| 32 - bits - start);
        let top = b.shl(words, up);
        b.binary_imm(BinOp::AShr, top, (32 - bits).into())
    } else {
        let down = shifts(&|start| start);
        let bottom = b.lshr(words, down);
        b.binary_imm(BinOp::And, bottom, from.mask())
    };
    Some(if converts { b.cast(kind, wide, to) } else { wide })
}
