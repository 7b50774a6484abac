//! Statements: assignments, memory operations and control flow.

use super::Generator;
use super::types::{Int, Pointer, Space, UINT};

/// How deep statements nest. Each level has a loop counter.
pub const LEVELS: u32 = 3;

#[derive(Clone, Copy, Default)]
struct Nesting {
    level: u32,
    in_loop: bool,
    in_switch: bool,
}

impl Generator {
    /// Statements that no `goto` enters or leaves.
    pub fn region(&mut self, statements: u32) {
        let first = self.scope.labels.end;
        self.scope.labels = first..first + if self.features.gotos { self.rng.u32(1..4) } else { 0 };
        self.scope.unplaced = self.scope.labels.clone();
        self.scope.budget = statements;
        while self.scope.budget > 0 {
            self.statement(Nesting::default());
        }
        for label in self.scope.unplaced.clone() {
            self.line(format!("L{label}:;"));
        }
    }

    fn block(&mut self, nesting: Nesting) {
        (0..self.rng.u32(1..4)).for_each(|_| self.statement(nesting));
    }

    fn statement(&mut self, nesting: Nesting) {
        if self.chance(25)
            && let Some(label) = self.scope.unplaced.next()
        {
            self.line(format!("L{label}:;"));
        }
        self.scope.budget = self.scope.budget.saturating_sub(1);
        let may_nest = nesting.level < LEVELS && self.scope.budget > 0;
        let line = match self.rng.u32(..29) {
            0..5 if may_nest => return self.compound(nesting),
            5 | 6 if !self.scope.labels.is_empty() => {
                format!(
                    "if ({} && fuel-- > 0) goto L{};",
                    self.condition(0),
                    self.rng.u32(self.scope.labels.clone())
                )
            }
            7 if nesting.in_loop || nesting.in_switch => {
                let jump = if nesting.in_loop && self.chance(50) { "continue" } else { "break" };
                format!("if ({}) {jump};", self.condition(1))
            }
            8 if nesting.level > 0 && self.scope.returns.is_some() => {
                format!("if ({}) {}", self.condition(0), self.return_statement())
            }
            9 | 10 | 24 | 25 if !self.helpers.is_empty() => self.call(),
            11 | 12 => self.pointer_assignment(),
            13 | 14 if self.features.copies => self.copy(),
            15 => self.walk(),
            16 if self.features.atomics => self.atomic(),
            17..20 => self.assignment(),
            20 | 21 => self.run_of_accesses(),
            22 | 23 => self.counted_loop(),
            _ => self.store(),
        };
        self.line(line);
    }

    fn compound(&mut self, outer: Nesting) {
        let (inner, counter) = (Nesting { level: outer.level + 1, ..outer }, format!("i{}", outer.level));
        let looping = Nesting { in_loop: true, ..inner };
        let (condition, bound) = (self.condition(1), self.index(4, 0));
        match self.rng.u32(..7) {
            0..3 => {
                self.line(format!("if ({condition}) {{"));
                self.block(inner);
                if self.chance(50) {
                    self.line("} else {");
                    self.block(inner);
                }
                self.line("}");
            }
            3 | 4 => {
                self.line(format!("for ({counter} = 0; {counter} <= {bound}; {counter}++) {{"));
                self.block(looping);
                self.line("}");
            }
            5 => {
                self.line(format!("{counter} = 0; do {{"));
                self.block(looping);
                self.line(format!("}} while (++{counter} < 3 && {condition});"));
            }
            _ => self.switch(Nesting { in_switch: true, ..inner }),
        }
    }

    fn switch(&mut self, inner: Nesting) {
        let ty = self.standard_scalar().unsigned();
        let (shift, selector) = (self.rng.u32(..ty.bits - 1), self.value(ty, 1));
        self.line(format!("switch ({selector} & (({ty})3 << {shift})) {{"));
        let mut cases = [0, 1, 2, 3].map(|case| format!("case ({ty}){case} << {shift}:;"));
        if self.chance(60) {
            cases[self.rng.usize(..4)] = "default:;".into();
        }
        self.rng.shuffle(&mut cases);
        for case in &cases[self.rng.usize(..2)..] {
            self.line(case);
            if self.chance(80) {
                self.statement(inner);
            }
            if self.chance(60) {
                self.line("break;");
            }
        }
        self.line("}");
    }

    pub fn assignment(&mut self) -> String {
        let target = self.variable();
        if target.ty.lanes > 1 && self.chance(30) {
            return format!(
                "{} = {};",
                self.lane_of(&target.text, target.ty),
                self.value(target.ty.lane(), 2)
            );
        }
        format!("{} {} {};", target.text, self.pick(&["=", "^=", "^="]), self.value(target.ty, 3))
    }

    fn pointer_assignment(&mut self) -> String {
        let writable: Vec<_> = self.scope.pointers.iter().filter(|p| p.writable).cloned().collect();
        let Some(target) = self.rng.choice(writable) else { return self.store() };
        let (place, value, ty) = (self.indexed(&target.text), self.pointer(target.ty, 2), target.ty);
        match self.rng.u32(..8) {
            0 => format!("{{ {ty}q = {} ? {value} : 0; if (q) {place} = q; }}", self.condition(0)),
            1 if self.features.escapes => {
                let union = format!("union {{ {ty}p; uintptr_t n[1]; uchar b[sizeof(uintptr_t)]; }}");
                let copy = "for (int k = 0; k < sizeof x; k++) y.b[k] = x.b[k];";
                format!("{{ {union} x = {{{value}}}, y; {copy} {place} = y.p; }}")
            }
            2 | 3 if self.scope.records.len() > 1 => {
                format!("r = {};", self.scope.records[self.rng.usize(1..self.scope.records.len())])
            }
            _ => format!("{place} = {value};"),
        }
    }

    fn store(&mut self) -> String {
        let space = self.writable_space();
        if self.features.floats && self.chance(20) {
            let (name, size) = self.any_float();
            let value = match self.any_space() {
                source if self.chance(50) => self.place(source, name, size, 0),
                _ => format!("(short){} * ({name})0.5f", self.value(UINT, 1)),
            };
            return format!("{} = {value};", self.place(space, name, size, 1));
        }
        let member = if self.chance(25) { self.member(space, 1) } else { None };
        let (mut place, mut ty) = member.unwrap_or_else(|| {
            let ty = self.stored_int();
            (self.place(space, &ty.to_string(), ty.size(), 1), ty)
        });
        if self.chance(20) {
            (place, ty) = (self.lane_of(&place, ty), ty.lane());
        }
        format!("{place} {} {};", self.pick(&["=", "=", "^="]), self.value(ty, 2))
    }

    /// Either range may overlap the other.
    fn copy(&mut self) -> String {
        let (to_space, from_space) = (self.writable_space(), self.any_space());
        let layout = self.rng.choice(&self.layouts).filter(|layout| layout.is_packed).cloned();
        let ty = self.stored_int();
        let [to, from] = [to_space, from_space].map(|space| self.pointer(Pointer { space, to: ty }, 1));
        let length = self.index(33, 0);
        let [to_start, from_start] = [&to, &from].map(|pointer| format!("{pointer} - {}", 16 / ty.size()));
        match (self.rng.u32(..5), layout) {
            (0, Some(layout)) => {
                let name = layout.name;
                format!("{{ {name} t = *({from_space} {name} *){from}; *({to_space} {name} *){to} = t; }}")
            }
            (1, _) => format!("__builtin_memset({to_start}, {}, {length});", self.value(UINT, 0)),
            (2, _) => {
                let copies =
                    format!("__builtin_memcpy(t, {from_start}, k); __builtin_memcpy({to_start}, t, k);");
                format!("{{ int k = {length}; uchar t[32]; {copies} }}")
            }
            _ if self.chance(30) => format!("__builtin_memmove({to_start}, {from_start}, {length});"),
            _ => {
                let [to, from] = [(); 2].map(|()| self.index(24, 0));
                let length = self.index(41, 0);
                format!(
                    "{{ {to_space} uchar *p = {}; __builtin_memmove(p + {to}, p + {from}, {length}); }}",
                    self.arena(to_space)
                )
            }
        }
    }

    /// Declares `p` and `q`, which may overlap, and gives their type and how many elements lie on each side.
    fn two_pointers(&mut self) -> (String, Int, u32) {
        let (to, space, reach) = (self.stored_int(), self.writable_space(), self.pick(&[16, 32]));
        let other = if self.chance(50) { space } else { self.any_space() };
        let mut middles = [space, other].map(|space| {
            let align = self.pick(&[to.size(), 16]);
            if reach == 16 { self.aligned(space, align, 1) } else { format!("({} + 32)", self.arena(space)) }
        });
        // The same place under both names, in case the arguments share a buffer.
        if space == other && self.chance(60) {
            middles[1] = middles[0].replace("(a + GID", "(b + GID");
        }
        let [p, q] = middles;
        let text = format!("{space} {to} *p = ({space} {to} *){p}; {other} {to} *q = ({other} {to} *){q}; ");
        (text, to, reach / to.size())
    }

    /// Accesses at fixed distances, which a compiler may merge, forward or reorder.
    fn run_of_accesses(&mut self) -> String {
        let (mut text, ty, reach) = self.two_pointers();
        let (first, shift) = (self.pick(&[0, reach]), self.pick(&[0, 0, 1, reach]));
        let mut order: Vec<u32> = (0..(2 * reach).min(4)).map(|at| (first + at) % (2 * reach)).collect();
        if self.chance(30) {
            self.rng.shuffle(&mut order);
        }
        let (mut stores, reads_first) = (String::new(), self.chance(50));
        for at in order {
            text += &format!("{ty} t{at} = q[{} - {reach}]; ", (at + shift) % (2 * reach));
            let store =
                format!("p[{at} - {reach}] {} t{at} ^ ({}){at}; ", self.pick(&["=", "=", "^="]), ty.lane());
            *if reads_first { &mut stores } else { &mut text } += &store;
        }
        format!("{{ {text}{stores}}}")
    }

    /// A loop whose addresses are linear in its counter, or do not change.
    fn counted_loop(&mut self) -> String {
        let (pointers, ty, reach) = self.two_pointers();
        let counter = self.pick(&["int", "int", "uint", "size_t", "uchar", "short"]);
        let count = if self.chance(30) { reach.to_string() } else { self.index(reach + 1, 0) };
        let header = match self.rng.u32(..3) {
            0 => "k = end; k-- > 0;".into(),
            step => format!("k = 0; k < end; k += {step}"),
        };
        let indices = ["k", "k", "(int)k - end", "-1 - (int)k", "0", &format!("2 * (int)k - {reach}")];
        let (to, from, operator) = (self.pick(&indices), self.pick(&indices), self.pick(&["=", "^="]));
        let body = match self.rng.u32(..4) {
            0 => format!("hash = hash * 3 + q[{from}]{};", if ty.lanes > 1 { ".s0" } else { "" }),
            1 => format!("p[{to}] = ({})(hash + k);", ty.lane()),
            _ => format!("p[{to}] {operator} q[{from}] ^ ({})k;", ty.lane()),
        };
        format!("{{ {pointers}int end = {count}; for ({counter} {header}) {body} }}")
    }

    /// A loop whose variable is a pointer.
    fn walk(&mut self) -> String {
        let ty = Pointer { space: self.writable_space(), to: self.stored_int() };
        let (start, count, value) =
            (self.pointer(ty, 1), self.index(16 / ty.to.size() + 1, 0), self.value(ty.to, 0));
        let header = match self.rng.u32(..3) {
            0 => format!("q = p, *end = p + {count}; q < end; q++"),
            1 => format!("q = p, *end = p + {count}; q != end; q++"),
            _ => format!("q = p - 1, *end = p - {count}; q >= end; q--"),
        };
        let step = match self.rng.u32(..3) {
            0 => format!("*q = {value};"),
            1 => format!("*q ^= {value}; hash += q - p;"),
            _ => format!("{{ {0} t = *q; *q = carry; carry = t; }}", ty.to),
        };
        format!("{{ {ty}p = {start}; {} carry = 1; for ({ty}{header}) {{ {step} }} }}", ty.to)
    }

    fn atomic(&mut self) -> String {
        let space = self.any_space();
        if !matches!(space, Space::Global | Space::Local) {
            return self.assignment();
        }
        let (pointer, operand) = (self.pointer(Pointer { space, to: UINT }, 1), self.value(UINT, 1));
        match self.pick(&["add", "sub", "or", "xor", "xchg", "cmpxchg"]) {
            "cmpxchg" => format!("hash ^= atomic_cmpxchg({pointer}, *{pointer} & ~1u, {operand});"),
            name => format!("hash ^= atomic_{name}({pointer}, {operand});"),
        }
    }

    /// Between two barriers, work-items use each other's arenas, or neighbouring bytes of one.
    pub fn exchange(&mut self) {
        let (space, group) = match self.features.spaces.contains(&Space::Local) && self.chance(70) {
            true => (Space::Local, self.pick(&["l", "shared"])),
            false => (Space::Global, "((global uchar *)a + (GID - LID) * 64)"),
        };
        let ty = self.stored_int();
        let (count, neighbour) = (64 / ty.size(), format!("(LID + {}) % 4", self.rng.u32(1..4)));
        // The index is fixed, and the value needs no memory that another work-item may be writing.
        let index = match self.rng.u32(..count) {
            at if self.chance(50) => format!("{neighbour} * {count} + {at}"),
            at => format!("{at} * 4 + {neighbour}"),
        };
        let place = format!("(({space} {ty} *){group})[{index}]");
        let read = if ty.lanes > 1 { format!("{place}.s1") } else { place.clone() };
        self.line(format!("BARRIER; hash = hash * 5 + {read}; {place} = ({})hash; BARRIER;", ty.lane()));
    }
}
