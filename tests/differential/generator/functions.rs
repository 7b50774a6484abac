//! Kernels and helpers: what they declare, how they are called, and what they give back.
//!
//! Every variable is declared and set at the top of its function, so a `goto` may go anywhere.

use super::Generator;
use super::statements::LEVELS;
use super::types::{Int, Pointer, Space, UINT};
use std::ops::Range;

/// An expression that a function may read, and perhaps assign to.
#[derive(Clone)]
pub struct Named<T> {
    pub text: String,
    pub ty: T,
    pub writable: bool,
}

fn named<T>(text: impl Into<String>, ty: T, writable: bool) -> Named<T> {
    Named { text: text.into(), ty, writable }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number(Int),
    Pointer(Pointer),
    Arena(Space),
    Record,
    RecordPointer,
}

#[derive(Clone)]
pub struct Helper {
    name: String,
    params: Vec<Kind>,
    returns: Kind,
}

#[derive(Default)]
pub struct Scope {
    pub numbers: Vec<Named<Int>>,
    pub pointers: Vec<Named<Pointer>>,
    pub arenas: Vec<Named<Space>>,
    /// The records that can be read whole. The first is the function's own, `r`.
    pub records: Vec<String>,
    pub returns: Option<Kind>,
    pub labels: Range<u32>,
    pub unplaced: Range<u32>,
    /// How many more statements the region is to have.
    pub budget: u32,
}

impl Generator {
    fn has(&self, space: Space) -> bool {
        self.features.spaces.contains(&space)
    }

    fn spell(&self, kind: Kind) -> String {
        let record = self.record.as_ref().map_or("", |record| &record.name);
        match kind {
            Kind::Number(ty) => ty.to_string(),
            Kind::Pointer(ty) => ty.to_string(),
            Kind::Arena(space) => format!("{space} uchar *"),
            Kind::Record => record.into(),
            Kind::RecordPointer => format!("private {record} *"),
        }
    }

    pub fn define_variables(&mut self) {
        let (prefix, ty) = (self.prefix.clone(), self.features.usual);
        let values: Vec<String> = (0..64 / ty.size()).map(|_| self.constant(ty)).collect();
        let (values, count) = (values.join(", "), values.len());
        if self.has(Space::Constant) {
            self.line(format!("constant {ty} ALIGNED(16) {prefix}table[] = {{{values}}};"));
        }
        if self.has(Space::Global) && self.features.program_scope {
            self.line(format!("global {ty} ALIGNED(16) {prefix}rows[8][{count}] = {{{{1}}, {{{values}}}}};"));
        }
    }

    /// Starts a function's scope with what the whole program can see.
    fn enter(&mut self) {
        self.scope = Scope { numbers: vec![named("hash", UINT, true)], ..Scope::default() };
        if self.has(Space::Constant) {
            self.scope.arenas.push(named(format!("{}table", self.prefix), Space::Constant, false));
        }
        if self.has(Space::Global) && self.features.program_scope {
            self.scope.arenas.push(named(format!("{}rows[GID]", self.prefix), Space::Global, true));
        }
    }

    fn add_record(&mut self, name: &str, pointers_are_writable: bool) {
        let Some(record) = self.record.clone() else { return };
        let scope = &mut self.scope;
        scope.numbers.push(named(format!("((uint){name}.flag)"), UINT, false));
        for (at, ty) in record.numbers.into_iter().enumerate() {
            scope.numbers.push(named(format!("{name}.n{at}"), ty, true));
        }
        for (at, ty) in record.pointers.into_iter().enumerate() {
            scope.pointers.push(named(format!("{name}.p{at}"), ty, pointers_are_writable));
        }
        scope.records.insert(0, name.into());
    }

    /// Fills `count` elements of an array from `hash`, or from `source` if there is one.
    fn fill(&mut self, array: &str, ty: Int, source: Option<&str>) {
        let count = 64 / ty.size();
        self.line(match source {
            Some(source) => format!("__builtin_memcpy({array}, {source}, 64);"),
            None => format!(
                "_Pragma(\"nounroll\") for (uint k = 0; k < {count}; k++) {array}[k] = ({})((hash + k) * 0x9e3779b1u >> 7);",
                ty.lane()
            ),
        });
    }

    fn private_arena(&mut self, name: &str, source: Option<&str>) -> (String, Int) {
        let ty = self.stored_int();
        self.line(format!("{ty} ALIGNED(16) {name}[{}];", 64 / ty.size()));
        self.fill(name, ty, source);
        self.scope.arenas.push(named(name, Space::Private, true));
        (name.into(), ty)
    }

    fn declare_variables(&mut self, count: u32) {
        self.line("int fuel = 4, i0 = 0, i1 = 0, i2 = 0;");
        for at in 0..count {
            let ty = self.any_int();
            let value = if ty.lanes == 1 { self.load(ty, 0) } else { self.value(ty, 1) };
            self.line(format!("{ty} v{at} = {value};"));
            self.scope.numbers.push(named(format!("v{at}"), ty, true));
        }
        for at in 0..self.rng.u32(..=count) {
            let ty = self.any_pointer();
            let (first, second) = (self.pointer(ty, 1), self.pointer(ty, 0));
            let (declaration, place) = match self.features.escapes && self.chance(30) {
                true => (format!("p{at}[] = {{{first}, {second}}}"), format!("p{at}[#]")),
                false => (format!("p{at} = {first}"), format!("p{at}")),
            };
            self.line(format!("{ty}{declaration};"));
            self.scope.pointers.push(named(place, ty, true));
        }
        if let Some(record) = self.record.clone() {
            let mut members = vec![self.condition(0)];
            members.extend(record.numbers.iter().map(|&ty| self.value(ty, 0)));
            members.extend(record.pointers.iter().map(|&ty| self.pointer(ty, 0)));
            self.line(format!("{} r = {{{}}};", record.name, members.join(", ")));
            self.add_record("r", true);
        }
        let counters = (0..LEVELS).filter(|_| self.rng.bool());
        self.scope.numbers.extend(counters.map(|at| named(format!("i{at}"), Int::scalar(32, true), false)));
    }

    pub fn variable(&mut self) -> Named<Int> {
        let writable: Vec<_> = self.scope.numbers.iter().filter(|number| number.writable).cloned().collect();
        self.pick(&writable)
    }

    /// Makes `hash` depend on all bits of a value.
    fn digest(value: &str, ty: Int) -> String {
        let lanes =
            (0..ty.lanes).map(|at| if ty.lanes > 1 { format!("{value}.s{at:x}") } else { value.into() });
        let words = lanes.flat_map(|lane| {
            let shifts = (0..ty.bits).step_by(32);
            // Clang masks a shift amount, so a wide integer is brought down by division.
            shifts.map(move |by| (0..by / 32).fold(lane.clone(), |high, _| format!("{high} / 0x100000000ul")))
        });
        words.map(|word| format!("hash = hash * 33 + (uint)({word}); ")).collect()
    }

    fn digest_variables(&mut self) {
        for number in self.scope.numbers.clone().iter().skip(1).filter(|number| number.writable) {
            self.line(Self::digest(&number.text, number.ty));
        }
    }

    fn any_kind(&mut self) -> Kind {
        match self.rng.u32(..6) {
            0 | 1 => Kind::Pointer(self.any_pointer()),
            2 if self.record.is_some() => Kind::Record,
            _ => Kind::Number(self.any_int()),
        }
    }

    pub fn define_helper(&mut self) {
        let name = format!("{}f{}", self.prefix, self.helpers.len());
        let mut params: Vec<Kind> = self.features.spaces.iter().map(|&space| Kind::Arena(space)).collect();
        params.extend((0..self.rng.u32(..3)).map(|_| self.any_kind()).collect::<Vec<_>>());
        params.extend((self.record.is_some() && self.chance(50)).then_some(Kind::RecordPointer));
        let returns = self.any_kind();
        // No pointer into the helper's own arena may outlive the call.
        let has_arena = matches!(returns, Kind::Number(_)) && self.has(Space::Private) && self.chance(40);
        self.enter();
        self.scope.returns = Some(returns);
        let mut declared = vec!["uint hash".to_owned()];
        for (at, &kind) in params.iter().enumerate() {
            let name = format!("a{at}");
            declared.push(format!("{} {name}", self.spell(kind)));
            match kind {
                Kind::Number(ty) => self.scope.numbers.push(named(name, ty, true)),
                Kind::Pointer(ty) => self.scope.pointers.push(named(name, ty, true)),
                Kind::Arena(space) => self.scope.arenas.push(named(name, space, true)),
                Kind::Record => self.add_record(&name, true),
                Kind::RecordPointer => self.add_record(&format!("(*{name})"), !has_arena),
            }
        }
        let attribute = if self.chance(60) { "NOINLINE " } else { "" };
        self.line(format!("static {attribute}{} {name}({}) {{", self.spell(returns), declared.join(", ")));
        if has_arena {
            self.private_arena("own", None);
        }
        self.declare_variables(1);
        let statements = self.rng.u32(1..5);
        self.region(statements);
        self.digest_variables();
        let last = self.return_statement();
        self.line(last + "\n}");
        self.helpers.push(Helper { name, params, returns });
    }

    fn argument(&mut self, kind: Kind) -> String {
        match kind {
            Kind::Number(ty) => self.value(ty, 1),
            Kind::Pointer(ty) => self.pointer(ty, 1),
            Kind::Arena(space) if self.chance(25) => {
                format!("{} ? {} : {}", self.condition(0), self.arena(space), self.arena(space))
            }
            Kind::Arena(space) => self.arena(space),
            Kind::Record => self.scope.records[self.rng.usize(..self.scope.records.len())].clone(),
            Kind::RecordPointer => "&r".into(),
        }
    }

    pub fn return_statement(&mut self) -> String {
        match self.scope.returns.expect("only helpers return") {
            Kind::Number(ty) => format!("return {} ^ ({})hash;", self.value(ty, 1), ty.lane()),
            kind => format!("return {};", self.argument(kind)),
        }
    }

    pub fn call(&mut self) -> String {
        let helper = self.helpers[self.rng.usize(..self.helpers.len())].clone();
        let arguments: Vec<String> = helper.params.iter().map(|&kind| self.argument(kind)).collect();
        let used = match helper.returns {
            Kind::Number(ty) => Self::digest("t", ty),
            Kind::Pointer(ty) => {
                let fits = |p: &&Named<Pointer>| {
                    p.writable && p.ty.space.includes(ty.space) && p.ty.to.size() <= ty.to.size()
                };
                match self.scope.pointers.iter().find(fits).cloned() {
                    Some(target) => format!("{} = ({})t;", self.indexed(&target.text), target.ty),
                    None => Self::digest("t[0]", ty.to),
                }
            }
            _ => "r = t;".into(),
        };
        format!(
            "{{ {} t = {}(hash, {}); {used} }}",
            self.spell(helper.returns),
            helper.name,
            arguments.join(", ")
        )
    }

    /// Declares the kernel's arenas, and gives those that the host will not see, with their types.
    fn kernel_arenas(&mut self, local: Int) -> Vec<(String, Int)> {
        let mut hidden = Vec::new();
        if self.has(Space::Global) {
            self.scope
                .arenas
                .extend(["a", "b"].map(|name| named(format!("({name} + GID * 64)"), Space::Global, true)));
            if self.features.program_scope {
                hidden.push((format!("{}rows[GID]", self.prefix), self.features.usual));
            }
        }
        if self.has(Space::Constant) {
            self.scope.arenas.push(named("(c + GID * 64)", Space::Constant, false));
        }
        if self.has(Space::Local) {
            let shared = self.stored_int();
            self.line(format!("local {shared} ALIGNED(16) shared[{}];", 256 / shared.size()));
            for (name, ty) in [("l", local), ("shared", shared)] {
                let mine = format!("({name} + LID * {})", 64 / ty.size());
                self.fill(&mine, ty, None);
                self.scope.arenas.push(named(&mine, Space::Local, true));
                hidden.push((mine, ty));
            }
        }
        if self.has(Space::Private) {
            for at in 0..self.rng.u32(1..3) {
                let source = self.chance(self.features.constancy).then_some("(constant uint4 *)c + GID * 4");
                let arena = self.private_arena(&format!("m{at}"), source);
                // Without the loop at the end, an arena can dissolve into values.
                hidden.extend((source.is_none() || self.chance(30)).then_some(arena));
            }
            if self.chance(25) {
                self.scope.arenas.push(named("s.words", Space::Private, true));
            }
        }
        hidden
    }

    pub fn define_kernel(&mut self, name: &str) {
        let (local, restrict) = (self.stored_int(), !self.features.aliased && self.chance(40));
        let buffer = if restrict { "global uchar *restrict" } else { "global uchar *" };
        self.enter();
        let buffers = format!("global uint *out, {buffer} a, {buffer} b, constant uchar *c");
        // Some optimisations use local memory, and only if the host does not.
        if !self.has(Space::Local) && self.chance(50) {
            self.line(format!("kernel void {name}({buffers}) {{"));
            self.line("Block s = {{1, 2}}; uint n = 3;");
        } else {
            self.line(format!("kernel void {name}({buffers}, local {local} *l, Block s, uint n) {{"));
        }
        self.line("uint hash = ((constant uint *)c)[GID] + s.words[1] + n;");
        let hidden = self.kernel_arenas(local);
        let count = self.rng.u32(1..4);
        self.declare_variables(count);
        let regions = if self.features.barriers { 2 } else { 1 };
        let repeats = self.features.barriers && self.chance(40);
        self.line(if repeats { "for (uint round = 1; round < n; round++) {" } else { "{" });
        for region in 0..regions {
            if region > 0 {
                self.exchange();
            }
            let statements = self.rng.u32(4..14) / regions;
            self.region(statements);
        }
        self.line("}");
        self.line("out[GID] = hash;");
        self.digest_variables();
        for pointer in self.scope.pointers.clone() {
            self.line(Self::digest(&format!("{}[0]", pointer.text.replace('#', "LID & 1")), pointer.ty.to));
        }
        self.line("out[8 + GID] = hash;");
        for (array, ty) in hidden {
            let digest = Self::digest(&format!("{array}[k]"), ty);
            self.line(format!(
                "_Pragma(\"nounroll\") for (uint k = 0; k < {}; k++) {{ {digest}}}",
                64 / ty.size()
            ));
        }
        self.line("out[16 + GID] = hash;\n}");
    }
}
