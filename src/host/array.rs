//! Typed data on the host: an element's layout, arrays of elements, and the lists that fill them.

use vulcl_reflection::{Scalar, Type};

use super::number::Number;
use super::{Result, fail};

/// The largest array that `vulcl run` makes.
pub const MAX_BYTES: usize = u32::MAX as usize;
/// The most numbers in one element.
const MAX_FIELDS: usize = 1 << 20;

/// A type, flattened to the numbers in it. There is at least one.
#[derive(Clone, Debug)]
pub struct Element {
    pub size: usize,
    align: usize,
    /// Each number's offset and type.
    fields: Vec<(usize, Scalar)>,
    /// The numbers' type, if this is a scalar or a vector.
    pub scalar: Option<Scalar>,
}

impl Element {
    pub fn vector(scalar: Scalar, lanes: u32) -> Self {
        let (step, lanes) = (scalar.size() as usize, lanes as usize);
        let size = step * lanes.next_power_of_two();
        Self {
            size,
            align: size,
            fields: (0..lanes).map(|lane| (lane * step, scalar)).collect(),
            scalar: Some(scalar),
        }
    }

    /// A struct of so many of each member, laid out as OpenCL C does.
    pub fn structure(members: &[(Self, usize)], packed: bool) -> Result<Self> {
        let mut whole = Self { size: 0, align: 1, fields: Vec::new(), scalar: None };
        for (member, count) in members {
            if !(1..=MAX_FIELDS - whole.fields.len()).contains(&member.fields.len().saturating_mul(*count)) {
                return fail(format!("a struct holds from 1 to {MAX_FIELDS} numbers, and no empty array"));
            }
            let align = if packed { 1 } else { member.align };
            whole.align = whole.align.max(align);
            whole.size = whole.size.next_multiple_of(align);
            for _ in 0..*count {
                whole
                    .fields
                    .extend(member.fields.iter().map(|&(offset, scalar)| (whole.size + offset, scalar)));
                whole.size += member.size;
            }
        }
        whole.size = whole.size.next_multiple_of(whole.align);
        Ok(whole)
    }

    /// The layout of a reflected type, unless it has no numbers or an impossible shape.
    pub fn reflected(ty: &Type) -> Option<Self> {
        match *ty {
            Type::Scalar { scalar } => Some(Self::vector(scalar, 1)),
            Type::Vector { scalar, length: length @ 2..=16 } => Some(Self::vector(scalar, length)),
            Type::Pointer { size } => {
                Some(Self::vector(if size == 4 { Scalar::UInt } else { Scalar::ULong }, 1))
            }
            Type::Array { ref element, length } => {
                Self::structure(&[(Self::reflected(element)?, length as usize)], true).ok()
            }
            Type::Struct { size, ref fields, .. } => {
                let mut whole = Self { size: size as usize, align: 1, fields: Vec::new(), scalar: None };
                let mut end = 0;
                // Of a union's members, the first is the one that takes values.
                for field in fields.iter().filter(|field| field.ty.size() > 0) {
                    let (member, start) = (Self::reflected(&field.ty)?, field.offset as usize);
                    if start >= end {
                        whole
                            .fields
                            .extend(member.fields.iter().map(|&(offset, scalar)| (start + offset, scalar)));
                        end = start + member.size;
                    }
                }
                (end <= whole.size && !whole.fields.is_empty()).then_some(whole)
            }
            _ => None,
        }
    }

    /// How many numbers it holds.
    pub fn numbers(&self) -> usize {
        self.fields.len()
    }

    /// The type of all its numbers, if they have the same.
    pub fn uniform_scalar(&self) -> Option<Scalar> {
        let first = self.fields[0].1;
        self.fields.iter().all(|field| field.1 == first).then_some(first)
    }

    /// The offset and type of number `index` in an array of these.
    fn field(&self, index: usize) -> (usize, Scalar) {
        let (offset, scalar) = self.fields[index % self.fields.len()];
        (index / self.fields.len() * self.size + offset, scalar)
    }
}

#[derive(Clone, Debug)]
pub struct Array {
    pub element: Element,
    /// Elements along each dimension, the fastest first.
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

impl Array {
    pub fn zeroed(element: Element, shape: Vec<usize>) -> Result<Self> {
        match shape.iter().try_fold(element.size, |size, &length| size.checked_mul(length)) {
            Some(size @ ..=MAX_BYTES) => Ok(Self { element, shape, bytes: vec![0; size] }),
            _ => fail(format!("the data is past the limit of {MAX_BYTES} bytes")),
        }
    }

    /// How many numbers it holds.
    pub fn numbers(&self) -> usize {
        self.bytes.len() / self.element.size * self.element.numbers()
    }

    pub fn get(&self, index: usize) -> Number {
        let (offset, scalar) = self.element.field(index);
        Number::load(scalar, &self.bytes[offset..])
    }

    pub fn set(&mut self, index: usize, number: impl FnOnce(Scalar) -> Number) {
        let (offset, scalar) = self.element.field(index);
        number(scalar).store(&mut self.bytes[offset..]);
    }

    /// Sets every number from `list`. The result marks those left open with `_`, in a pattern that repeats.
    pub fn fill(&mut self, list: &List) -> Result<Vec<bool>> {
        let (count, mut open) = (self.numbers(), Vec::new());
        let (items, counts_up) = match *list {
            List::Items { ref items, counts_up } => (items, counts_up),
            List::Random(seed) => {
                (0..count).for_each(|index| {
                    self.set(index, |scalar| Number::random(scalar, noise(seed, index as u64)))
                });
                return Ok(open);
            }
        };
        if items.len() > count {
            return fail(format!("{} numbers are given, and there is room for {count}", items.len()));
        }
        // Past this many, both the list and the element start again.
        let period = if counts_up { items.len() } else { count.min(items.len() * self.element.numbers()) };
        for (index, &item) in items.iter().cycle().take(period).enumerate() {
            open.push(item == "_");
            if item != "_" {
                let number = Number::parse(self.element.field(index).1, item)?;
                self.set(index, |_| number);
            }
        }
        if counts_up {
            self.count_up(items)?;
            open.resize(if open.contains(&true) { count } else { 0 }, false);
        } else {
            for index in period..count {
                let earlier = self.get(index - period);
                self.set(index, |_| earlier);
            }
        }
        Ok(open)
    }

    fn count_up(&mut self, items: &[&str]) -> Result<()> {
        let last = items.len() - 1;
        // Decimal text is taken as it is, so that the error of a float's step does not grow along the list.
        let exact = |index: usize| items[index].parse().unwrap_or_else(|_| self.get(index).float());
        if items[last.saturating_sub(1)..].contains(&"_") {
            return fail("`..` needs numbers before it");
        }
        let (float, integer) = (exact(last), self.get(last));
        let float_step = last.checked_sub(1).map_or(1.0, |before| float - exact(before));
        let whole = |number: Number| {
            if number.scalar.is_float() { number.float() as i64 } else { number.rank() as i64 }
        };
        let step =
            last.checked_sub(1).map_or(1, |before| whole(integer).wrapping_sub(whole(self.get(before))));
        for index in items.len()..self.numbers() {
            let steps = index - last;
            self.set(index, |scalar| match scalar.is_float() {
                true => Number::from_float(scalar, float + float_step * steps as f64),
                false => Number::from_bits(
                    scalar,
                    whole(integer).wrapping_add(step.wrapping_mul(steps as i64)) as u64,
                ),
            });
        }
        Ok(())
    }
}

/// SplitMix64. It is written out so that `random` means the same in every release.
fn noise(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// Numbers written in an argument.
pub enum List<'a> {
    /// At least one item. They repeat, unless they count up from the last.
    Items {
        items: Vec<&'a str>,
        counts_up: bool,
    },
    Random(u64),
}

impl<'a> List<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        if text == "random" {
            return Ok(Self::Random(0));
        }
        if let Some(seed) = text.strip_prefix("random(").and_then(|rest| rest.strip_suffix(')')) {
            return Ok(Self::Random(Number::parse(Scalar::ULong, seed.trim())?.rank() as u64));
        }
        let (text, counts_up) = text.strip_suffix("..").map_or((text, false), |list| (list, true));
        let items: Vec<_> = text.split(',').map(str::trim).collect();
        if items.contains(&"") {
            return fail("a number is missing from the list");
        }
        Ok(Self::Items { items, counts_up })
    }

    /// How many numbers there are, unless they go on.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Items { items, counts_up: false } => Some(items.len()),
            _ => None,
        }
    }
}
