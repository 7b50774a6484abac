//! Expressions that give numbers. Each is in parentheses or needs none, and has exactly the type asked for.

use super::Generator;
use super::types::{Int, UINT};

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

impl Generator {
    pub fn value(&mut self, ty: Int, depth: u32) -> String {
        if depth == 0 {
            return self.leaf(ty);
        }
        let below = depth - 1;
        match self.rng.u32(..20) {
            0..7 => self.arithmetic(ty, below),
            7..12 if ty.lanes == 1 || (ty.lanes != 3 && ty.size() <= 16) => self.load(ty, below),
            12 | 13 => {
                let from = self.same_shape(ty);
                convert(&self.value(from, below), ty)
            }
            14 => {
                format!("(({ty})({} ? {} : {}))", self.condition(below), self.value(ty, below), self.leaf(ty))
            }
            15 | 16 if self.features.builtins && ty.is_standard() => self.builtin(ty, below),
            17 if ty.lanes == 1 => format!("(({ty}){})", self.condition(below)),
            _ if ty.lanes > 1 => self.vector(ty, below),
            _ => self.leaf(ty),
        }
    }

    fn same_shape(&mut self, ty: Int) -> Int {
        if ty.lanes == 1 { self.any_scalar() } else { Int { lanes: ty.lanes, ..self.standard_scalar() } }
    }

    pub fn constant(&mut self, ty: Int) -> String {
        let power = 1u64 << self.rng.u32(..ty.bits.min(64));
        let (small, any) = (self.rng.u64(..10), self.rng.u64(..));
        let bits = self.pick(&[small, small, any, any, power, power - 1, power.wrapping_neg()]);
        match ty.bits {
            ..=32 => format!("(({}){:#x}u)", ty.lane(), bits as u32),
            _ => format!("(({}){bits:#x}ul)", ty.lane()),
        }
    }

    fn leaf(&mut self, ty: Int) -> String {
        let alike: Vec<_> = self.scope.numbers.iter().filter(|n| n.ty.lanes == ty.lanes).cloned().collect();
        if ty.lanes > 1 && !alike.is_empty() && self.chance(80) {
            return convert(&self.pick(&alike).text, ty);
        }
        if self.chance(15) {
            return format!("(({ty}){})", self.constant(ty));
        }
        let number = self.scope.numbers[self.rng.usize(..self.scope.numbers.len())].clone();
        let scalar = self.lane_of(&number.text, number.ty);
        let scalar = convert(&scalar, ty.lane());
        if ty.lanes == 1 {
            return scalar;
        }
        let lanes: Vec<String> = (0..ty.lanes).map(|_| self.constant(ty)).collect();
        format!("({scalar} ^ ({ty})({}))", lanes.join(", "))
    }

    /// One lane of a vector, as an lvalue if the vector is one.
    pub fn lane_of(&mut self, vector: &str, ty: Int) -> String {
        match ty.lanes {
            1 => vector.into(),
            lanes if self.chance(70) => format!("{vector}.s{:x}", self.rng.u32(..lanes)),
            lanes => format!("{vector}[{}]", self.index(lanes, 0)),
        }
    }

    /// A signed integer in `0..count`.
    pub fn index(&mut self, count: u32, depth: u32) -> String {
        if count == 1 || self.chance(self.features.constancy) {
            return self.rng.u32(..count).to_string();
        }
        let ty = self.standard_scalar().unsigned();
        let signed = self.pick(&["int", "int", "int", "ptrdiff_t", "char"]);
        format!("(({signed})({} % {count}u))", self.value(ty, depth))
    }

    pub fn condition(&mut self, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 if depth > 0 => {
                format!(
                    "({} {} {})",
                    self.condition(depth - 1),
                    self.pick(&["&&", "||"]),
                    self.condition(depth - 1)
                )
            }
            1 if !self.features.aliased => self.pointer_equality(),
            2..5 => format!("(({} & {}) != 0)", self.value(UINT, depth), 1 << self.rng.u32(..8)),
            _ => {
                let ty = self.any_scalar();
                format!("({} {} {})", self.value(ty, depth), self.pick(&COMPARISONS), self.leaf(ty))
            }
        }
    }

    fn arithmetic(&mut self, ty: Int, depth: u32) -> String {
        let other_depth = self.rng.u32(..=depth);
        let (x, y) = (self.value(ty, depth), self.value(ty, other_depth));
        // A narrow scalar would be promoted to `int`, and could overflow that.
        let wrapping = if ty.lanes == 1 && ty.bits < 32 { UINT } else { ty.unsigned() };
        let lane = ty.lane();
        let result = match self.rng.u32(..12) {
            0..7 => {
                let operator = self.pick(&["+", "+", "-", "*", "^", "^", "&", "|"]);
                format!("({} {operator} {})", convert(&x, wrapping), convert(&y, wrapping))
            }
            // The divisor is neither 0 nor -1.
            7 => format!("({x} {} (({y} & ({lane})~1) | ({lane})2))", self.pick(&["/", "%"])),
            8 if ty.lanes == 1 => {
                format!("({x} {} ({ty}){})", self.pick(&["/", "%"]), self.pick(&[2, 3, 4, 10]))
            }
            shift => {
                let unsigned = ty.unsigned();
                let amount = match ty.lanes {
                    1 if self.chance(50) => self.rng.u32(..ty.bits).to_string(),
                    1 => format!("((uint){y} % {})", ty.bits),
                    _ => convert(&y, unsigned),
                };
                // Clang masks the amount even where the width is no power of two, and does so for the host too.
                match shift {
                    9 => format!("({} << {amount})", convert(&x, wrapping)),
                    _ => format!("({x} >> {amount})"),
                }
            }
        };
        convert(&result, ty)
    }

    fn vector(&mut self, ty: Int, depth: u32) -> String {
        let source = Int { lanes: self.pick(&[2, 3, 4, 8]), ..ty };
        let bits = self.standard_scalar().bits;
        let recut = Int { bits, lanes: ty.bits * ty.lanes / bits, ..ty };
        match self.rng.u32(..4) {
            0 => {
                let lanes: String = (0..ty.lanes).map(|_| self.rng.u32(..source.lanes).to_string()).collect();
                format!("({}.s{lanes})", self.value(source, depth))
            }
            1 if ty.lanes != 3 && [1, 2, 4, 8, 16].contains(&recut.lanes) => {
                format!("as_{ty}({})", self.value(recut, depth))
            }
            kind => {
                let test =
                    format!("({} {} {})", self.value(ty, depth), self.pick(&COMPARISONS), self.leaf(ty));
                if kind == 2 {
                    convert(&test, ty)
                } else {
                    format!("({test} ? {} : {})", self.leaf(ty), self.leaf(ty))
                }
            }
        }
    }

    /// Clang's builtins, each of which is an LLVM intrinsic.
    fn builtin(&mut self, ty: Int, depth: u32) -> String {
        let (x, y, bits) = (self.value(ty, depth), self.leaf(ty), ty.bits);
        let unsigned = convert(&x, ty.unsigned());
        let (recent, suffix) = (self.features.recent_clang, if bits == 64 { "l" } else { "" });
        let call = match (self.rng.u32(..9), ty.lanes) {
            (0, 1) => format!("__builtin_rotate{}{bits}({x}, {y})", self.pick(&["left", "right"])),
            (1, 1) if bits > 8 => format!("__builtin_bswap{bits}({x})"),
            (2, 1) => format!("__builtin_bitreverse{bits}({x})"),
            (3, 1) => {
                format!("__builtin_{}{suffix}({unsigned} | 16)", self.pick(&["clz", "ctz", "popcount"]))
            }
            (4, 1) => {
                let operation = self.pick(&["add", "sub", "mul"]);
                format!(
                    "({{ {ty} exact; __builtin_{operation}_overflow({x}, {y}, &exact) ? ({ty})~exact : exact; }})"
                )
            }
            (5, 1) if self.features.vectors => {
                let names: &[_] =
                    if recent { &["add", "mul", "and", "or", "xor", "min", "max"] } else { &["xor", "max"] };
                let source = Int { lanes: self.pick(&[2, 3, 4, 8]), ..ty };
                format!("__builtin_reduce_{}({})", self.pick(names), self.value(source, depth))
            }
            (6 | 7, _) if recent => {
                format!("__builtin_elementwise_{}_sat({x}, {y})", self.pick(&["add", "sub"]))
            }
            _ => format!("__builtin_elementwise_{}({x}, {y})", self.pick(&["min", "max"])),
        };
        convert(&call, ty)
    }
}

/// Converts to a type with as many lanes.
pub fn convert(value: &str, to: Int) -> String {
    if to.lanes == 1 { format!("(({to}){value})") } else { format!("__builtin_convertvector({value}, {to})") }
}
