//! Pointers, and the places that they lead to.

use super::Generator;
use super::types::{Int, Pointer, Space};
use super::values::convert;

impl Generator {
    /// The start of an arena, as a pointer to bytes.
    pub fn arena(&mut self, space: Space) -> String {
        let arenas: Vec<_> =
            self.scope.arenas.iter().filter(|arena| space.includes(arena.ty)).cloned().collect();
        format!("(({space} uchar *){})", self.pick(&arenas).text)
    }

    pub fn pointer(&mut self, ty: Pointer, depth: u32) -> String {
        format!("(({ty}){})", self.aligned(ty.space, ty.to.size(), depth))
    }

    /// A pointer to bytes that is a multiple of `align`.
    pub fn aligned(&mut self, space: Space, align: u32, depth: u32) -> String {
        let bytes = format!("{space} uchar *");
        let suits = |ty: Pointer| space.includes(ty.space) && ty.to.size() >= align;
        let variables: Vec<_> = self.scope.pointers.iter().filter(|p| suits(p.ty)).cloned().collect();
        let (kind, below) =
            (if depth == 0 { self.rng.u32(6..16) } else { self.rng.u32(..16) }, depth.max(1) - 1);
        let escapes = self.features.escapes;
        let pointer = match kind {
            0..3 => {
                let (yes, no) = (self.aligned(space, align, below), self.aligned(space, align, below));
                format!("({} ? {yes} : {no})", self.condition(below))
            }
            3 if escapes => {
                format!("((uintptr_t){} & ~(uintptr_t){})", self.aligned(space, 1, below), align - 1)
            }
            4 if escapes => {
                let step = align * self.rng.u32(..16 / align);
                format!("((uintptr_t){} ^ {step})", self.aligned(space, align, below))
            }
            5 if escapes
                && self.features.spaces.contains(&Space::Generic)
                && Space::Generic.includes(space) =>
            {
                format!("(generic void *)(uintptr_t)(generic void *){}", self.aligned(space, align, below))
            }
            6..12 if !variables.is_empty() => {
                let variable = self.pick(&variables).text;
                self.indexed(&variable)
            }
            _ => format!("({} + 16 + {align} * {})", self.arena(space), self.index(32 / align, below)),
        };
        format!("(({bytes}){pointer})")
    }

    /// Fills in the `#` that stands for an index into an array of two.
    pub fn indexed(&mut self, place: &str) -> String {
        if place.contains('#') { place.replace('#', &self.index(2, 0)) } else { place.into() }
    }

    pub fn pointer_equality(&mut self) -> String {
        let (space, operator) = (self.any_space(), self.pick(&["==", "!="]));
        format!("({} {operator} {})", self.aligned(space, 16, 0), self.aligned(space, 16, 0))
    }

    /// An lvalue of the type `name`, whose size is at most 16.
    pub fn place(&mut self, space: Space, name: &str, size: u32, depth: u32) -> String {
        let (mut name, mut align) = (name.to_owned(), size);
        if self.features.unaligned && size > 1 && self.chance(40) {
            align = 1 << self.rng.u32(..size.ilog2());
            name = self.underaligned(&name, align);
        }
        let qualifier = if self.chance(3) { "volatile " } else { "" };
        let (pointer, index) = match self.rng.u32(..3) {
            0 if align == size => (self.arena(space), self.index(64 / size, depth)),
            _ => (
                self.aligned(space, align, depth),
                format!("{} - {}", self.index(32 / size, depth), 16 / size),
            ),
        };
        format!("(({qualifier}{space} {name} *){pointer})[{index}]")
    }

    /// An element of a member of some layout.
    pub fn member(&mut self, space: Space, depth: u32) -> Option<(String, Int)> {
        let layout = self.rng.choice(&self.layouts)?.clone();
        let at = self.rng.usize(..layout.members.len());
        let ((ty, count), pointer) = (layout.members[at], self.aligned(space, layout.align, depth));
        let (before, index) = (self.index(2, 0), self.index(count, depth));
        Some((format!("(({space} {} *){pointer})[-{before}].m{at}[{index}]", layout.name), ty))
    }

    /// The name and size of a floating-point type.
    pub fn any_float(&mut self) -> (&'static str, u32) {
        if self.features.doubles && self.chance(50) { ("double", 8) } else { ("float", 4) }
    }

    pub fn load(&mut self, ty: Int, depth: u32) -> String {
        let space = self.any_space();
        if ty.lanes > 1 {
            return self.place(space, &ty.to_string(), ty.size(), depth);
        }
        let member = if self.chance(25) { self.member(space, depth) } else { None };
        let value = match (member, self.rng.u32(..12)) {
            (Some((member, stored)), _) => self.lane_of(&member, stored),
            (_, 0 | 1) if self.features.floats => {
                let (name, size) = self.any_float();
                format!("tame_{name}({})", self.place(space, name, size, depth))
            }
            (_, 2) if self.features.escapes => format!("((uintptr_t){} & 15)", self.aligned(space, 1, depth)),
            _ => {
                let stored = self.stored_int();
                let place = self.place(space, &stored.to_string(), stored.size(), depth);
                self.lane_of(&place, stored)
            }
        };
        convert(&value, ty)
    }
}
