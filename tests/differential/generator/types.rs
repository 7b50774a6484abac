//! Integer, pointer and struct types.

use super::Generator;
use std::fmt;

/// An integer or a vector of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Int {
    pub bits: u32,
    pub signed: bool,
    pub lanes: u32,
}

pub const UINT: Int = Int::scalar(32, false);

impl Int {
    pub const fn scalar(bits: u32, signed: bool) -> Int {
        Int { bits, signed, lanes: 1 }
    }

    pub fn lane(self) -> Int {
        Int { lanes: 1, ..self }
    }

    pub fn unsigned(self) -> Int {
        Int { signed: false, ..self }
    }

    pub fn is_standard(self) -> bool {
        matches!(self.bits, 8 | 16 | 32 | 64)
    }

    pub fn size(self) -> u32 {
        self.bits / 8 * self.lanes
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_standard() {
            return write!(f, "{}_BitInt({})", if self.signed { "" } else { "unsigned " }, self.bits);
        }
        let name = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        write!(f, "{}{name}", if self.signed { "" } else { "u" })?;
        if self.lanes > 1 { write!(f, "{}", self.lanes) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Global,
    Local,
    Private,
    Constant,
    Generic,
}

impl Space {
    /// Whether a pointer of the space `other` converts to this one.
    pub fn includes(self, other: Space) -> bool {
        self == other || (self == Space::Generic && other != Space::Constant)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A pointer that is aligned to the size of what it points to.
#[derive(Clone, Copy, PartialEq)]
pub struct Pointer {
    pub space: Space,
    pub to: Int,
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} *", self.space, self.to)
    }
}

/// A struct or union of at most 16 bytes to lay over an arena. Its members `m0`, `m1`, ... are arrays.
#[derive(Clone)]
pub struct Layout {
    pub name: String,
    pub members: Vec<(Int, u32)>,
    pub align: u32,
    /// It has no padding, whose bytes a copy may lose.
    pub is_packed: bool,
}

/// A struct for variables: a `bool`, the numbers `n0`, `n1`, ... and the pointers `p0`, `p1`, ...
#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub numbers: Vec<Int>,
    pub pointers: Vec<Pointer>,
}

impl Generator {
    pub fn any_scalar(&mut self) -> Int {
        self.features.ints[self.rng.usize(..self.features.ints.len())]
    }

    pub fn standard_scalar(&mut self) -> Int {
        std::iter::repeat_with(|| self.any_scalar()).find(|ty| ty.is_standard()).unwrap()
    }

    pub fn any_int(&mut self) -> Int {
        if self.features.vectors && self.chance(30) {
            Int { lanes: self.pick(&[2, 2, 3, 3, 4, 4, 4, 8, 16]), ..self.standard_scalar() }
        } else {
            self.any_scalar()
        }
    }

    /// A type of at most 16 bytes, all of which belong to its value.
    pub fn stored_int(&mut self) -> Int {
        if self.chance(self.features.conformity) {
            return self.features.usual;
        }
        let fits = |ty: &Int| ty.is_standard() && ty.lanes != 3 && ty.size() <= 16;
        std::iter::repeat_with(|| self.any_int()).find(fits).unwrap()
    }

    pub fn any_space(&mut self) -> Space {
        self.features.spaces[self.rng.usize(..self.features.spaces.len())]
    }

    pub fn writable_space(&mut self) -> Space {
        std::iter::repeat_with(|| self.any_space()).find(|&space| space != Space::Constant).unwrap()
    }

    pub fn any_pointer(&mut self) -> Pointer {
        Pointer { space: self.any_space(), to: self.stored_int() }
    }

    /// The name of `ty` with less than its own alignment.
    pub fn underaligned(&mut self, ty: &str, align: u32) -> String {
        let name = format!("{}{ty}_{align}", self.prefix);
        self.typedefs.insert(format!("typedef {ty} ALIGNED({align}) {name};\n"));
        name
    }

    pub fn define_layouts(&mut self) {
        for number in 0..self.rng.u32(..3) {
            let is_union = self.chance(30);
            let is_packed = !is_union && self.chance(60);
            let (mut members, mut end, mut align) = (Vec::new(), 0u32, 1);
            for _ in 0..4 {
                let ty = self.stored_int();
                let own_align = if is_packed { 1 } else { ty.size() };
                let start = if is_union { 0 } else { end.next_multiple_of(own_align) };
                let count = self.rng.u32(1..4).min((16 - start) / ty.size());
                if count > 0 {
                    members.push((ty, count));
                    (end, align) = (start + count * ty.size(), align.max(own_align));
                }
            }
            let name = format!("{}S{number}", self.prefix);
            // Indexing an array of a packed struct would assume the element's own alignment.
            let fields: String = (members.iter().enumerate())
                .map(|(at, (ty, count))| {
                    let ty = if is_packed { self.underaligned(&ty.to_string(), 1) } else { ty.to_string() };
                    format!("{ty} m{at}[{count}]; ")
                })
                .collect();
            let (kind, packed) =
                (if is_union { "union" } else { "struct" }, if is_packed { "PACKED " } else { "" });
            self.line(format!("typedef {kind} {{ {fields}}} {packed}{name};"));
            self.layouts.push(Layout { name, members, align, is_packed });
        }
    }

    pub fn define_record(&mut self) {
        if self.chance(60) {
            return;
        }
        let numbers: Vec<Int> = (0..self.rng.u32(1..3)).map(|_| self.any_int()).collect();
        let count = if self.features.escapes { self.rng.u32(1..3) } else { 0 };
        let pointers: Vec<Pointer> = (0..count).map(|_| self.any_pointer()).collect();
        let fields = numbers.iter().enumerate().map(|(at, ty)| format!("{ty} n{at}; "));
        let fields = fields.chain(pointers.iter().enumerate().map(|(at, ty)| format!("{ty}p{at}; ")));
        let name = format!("{}R", self.prefix);
        self.line(format!("typedef struct {{ bool flag; {}}} {name};", fields.collect::<String>()));
        self.record = Some(Record { name, numbers, pointers });
    }
}
