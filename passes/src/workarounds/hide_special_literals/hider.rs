//! Computes a float again from its bits and a zero that the driver cannot see.

use crate::ir::*;
use crate::workarounds::unknown_zero::{at_start, unknown_zero};
use rustc_hash::FxHashMap;

pub(super) struct Hider {
    zero: Value,
    /// What stands for each constant.
    constants: FxHashMap<Value, Value>,
    /// The instructions that compute those, which belong just after `zero`.
    made: Vec<Value>,
}

impl Hider {
    pub fn new(func: &mut Function) -> Hider {
        Hider { zero: at_start(func, unknown_zero), constants: FxHashMap::default(), made: Vec::new() }
    }

    pub fn hide(&mut self, b: &mut Builder, x: Value) -> Value {
        if let Some(&hidden) = self.constants.get(&x) {
            return hidden;
        }
        let start = b.func[b.block].insts.len();
        let hidden = match b.func.const_bits(x) {
            Some(bits) if b.ty(x).is_vector() => {
                let lane = b.int(b.ty(x).lane(), bits);
                let lane = self.hide_scalar(b, lane);
                b.splat(lane, b.ty(x).count())
            }
            _ => {
                let lanes: Vec<_> = b.lanes(x).into_iter().map(|lane| self.hide_scalar(b, lane)).collect();
                b.construct(&lanes)
            }
        };
        if b.func[x].op.is_constant() {
            self.made.extend(b.func[b.block].insts.drain(start..));
            self.constants.insert(x, hidden);
        }
        hidden
    }

    /// Works on words, since the target may lack the integer of the float's width.
    fn hide_scalar(&self, b: &mut Builder, x: Value) -> Value {
        let ty = b.ty(x);
        let word_count = ty.bits().div_ceil(32);
        let words = match b.func.const_bits(x) {
            Some(bits) => (0..word_count).map(|at| b.i32((bits >> (32 * at)) as u32)).collect(),
            None => {
                let whole = b.splat(x, 32u32.div_ceil(ty.bits()));
                let words = b.bitcast(whole, Type::I32.with_lanes(word_count));
                b.lanes(words)
            }
        };
        let words: Vec<_> = words
            .into_iter()
            .map(|word| if b.func.const_bits(word) == Some(0) { self.zero } else { b.xor(self.zero, word) })
            .collect();
        let words = b.construct(&words);
        let floats = b.bitcast(words, ty.with_lanes(32u32.div_ceil(ty.bits())));
        b.extract(floats, 0)
    }

    pub fn finish(self, func: &mut Function) {
        let entry = func.entry();
        let insts = &mut func[entry].insts;
        let after = insts.iter().position(|&value| value == self.zero).map_or(0, |at| at + 1);
        insts.splice(after..after, self.made);
    }
}
