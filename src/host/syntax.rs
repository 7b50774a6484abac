//! The text of one argument, as `docs/run.md` describes it: `TYPE[SIZE]=DATA -> EXPECTED ~ TOLERANCE`.

use std::path::Path;

use vulcl_reflection::{ImageShape, Scalar, Type};
use vulcl_runtime::{AddressMode, Arg, ChannelOrder, ChannelType, ImageFormat, Local, Sampler};

use super::array::{Array, Element, List};
use super::expect::Expectation;
use super::files::{self, Format};
use super::{Result, fail};

pub enum Spec {
    /// It needs no memory on the device.
    Direct(Arg),
    /// Numbers whose type is the kernel's to give.
    Untyped(String),
    Memory(Memory),
}

/// A buffer or an image.
pub struct Memory {
    pub array: Array,
    pub image: Option<(ImageShape, ImageFormat)>,
    pub expectation: Option<Expectation>,
}

const ORDERS: [(&str, ChannelOrder); 4] = [
    ("r", ChannelOrder::R),
    ("rg", ChannelOrder::Rg),
    ("rgba", ChannelOrder::Rgba),
    ("bgra", ChannelOrder::Bgra),
];

const CHANNELS: [(&str, ChannelType); 12] = [
    ("unorm8", ChannelType::Unorm8),
    ("snorm8", ChannelType::Snorm8),
    ("unorm16", ChannelType::Unorm16),
    ("snorm16", ChannelType::Snorm16),
    ("char", ChannelType::Char),
    ("uchar", ChannelType::UChar),
    ("short", ChannelType::Short),
    ("ushort", ChannelType::UShort),
    ("int", ChannelType::Int),
    ("uint", ChannelType::UInt),
    ("half", ChannelType::Half),
    ("float", ChannelType::Float),
];

const ADDRESS_MODES: [(&str, AddressMode); 5] = [
    ("none", AddressMode::None),
    ("clamp_to_edge", AddressMode::ClampToEdge),
    ("clamp", AddressMode::Clamp),
    ("repeat", AddressMode::Repeat),
    ("mirrored_repeat", AddressMode::MirroredRepeat),
];

fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|row| row.0 == word).map(|row| row.1)
}

fn split<'a>(text: &'a str, separator: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(separator).map_or((text.trim(), None), |(left, right)| (left.trim(), Some(right.trim())))
}

/// Parses an argument and loads its data. Files are relative to `folder`.
pub fn parse(text: &str, folder: &Path) -> Result<Spec> {
    let (text, expected) = split(text, "->");
    let mut spec = parse_input(text, folder)?;
    match (&mut spec, expected) {
        (Spec::Memory(memory), Some(expected)) => {
            memory.expectation = Some(expectation(&memory.array, expected, folder)?)
        }
        (_, Some(_)) => {
            return fail("only a buffer or an image can have expected values; write one as `int[4]`");
        }
        (_, None) => {}
    }
    Ok(spec)
}

fn parse_input(text: &str, folder: &Path) -> Result<Spec> {
    let memory = |array, image| Ok(Spec::Memory(Memory { array, image, expectation: None }));
    if let Some(file) = text.strip_prefix('@') {
        let array = files::load(&folder.join(file))?;
        let channel = if array.element.scalar == Some(Scalar::UShort) {
            ChannelType::Unorm16
        } else {
            ChannelType::Unorm8
        };
        let image = (ImageShape::D2, ImageFormat { order: ChannelOrder::Rgba, channel });
        return memory(array, (Format::of(file.as_ref()) == Format::Png).then_some(image));
    }
    if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        || matches!(split(text, ",").0, "nan" | "inf")
    {
        return Ok(Spec::Untyped(text.into()));
    }
    let (head, data) = split(text, "=");
    let (name, size) = match head.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((name, size)) => (name.trim(), Some(size.trim())),
        None => (head, None),
    };
    let image = Type::from_name(&format!("{}_t", name.trim_end_matches("_t")));
    match (name, size, data) {
        ("null", None, None) => Ok(Spec::Direct(Arg::Null)),
        ("sampler", None, settings) => Ok(Spec::Direct(sampler(settings.unwrap_or("none"))?.into())),
        ("local", Some(bytes), None) => Ok(Spec::Direct(Local(count(bytes)?).into())),
        (_, size, data) if let Some(Type::Image { shape }) = image => {
            let (size, format) = image_format(size.unwrap_or_default())?;
            let texel = Element::vector(format.channel.scalar(), format.order.channels());
            memory(array(texel, size, data, folder)?, Some((shape, format)))
        }
        (_, Some(size), data) => memory(array(element(name)?, size, data, folder)?, None),
        (_, None, Some(data)) => Ok(Spec::Direct(value(element(name)?, data, folder)?)),
        (_, None, None) => element(name)
            .and_then(|_| fail(format!("write a value as `{name}=1`, and a buffer as `{name}[4]`"))),
    }
}

fn count<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.trim().parse().or_else(|_| fail(format!("`{text}` is not a size")))
}

fn sampler(settings: &str) -> Result<Sampler> {
    let mut sampler = Sampler::default();
    for word in settings.split(',').map(str::trim) {
        match word {
            "normalized" | "unnormalized" => sampler.normalized = word == "normalized",
            "linear" | "nearest" => sampler.linear = word == "linear",
            _ if let Some(mode) = look_up(&ADDRESS_MODES, word) => sampler.address = mode,
            _ => return fail(format!("`{word}` is not a sampler setting")),
        }
    }
    Ok(sampler)
}

/// Splits `4x2,rgba,float` into the size and the format.
fn image_format(text: &str) -> Result<(&str, ImageFormat)> {
    let (mut size, mut format) = ("", ImageFormat::RGBA_FLOAT);
    for word in text.split(',').map(str::trim) {
        match word {
            _ if let Some(order) = look_up(&ORDERS, word) => format.order = order,
            _ if let Some(channel) = look_up(&CHANNELS, word) => format.channel = channel,
            _ if size.is_empty() && !word.starts_with(char::is_alphabetic) => size = word,
            _ => return fail(format!("`{word}` is not a channel order or a channel type")),
        }
    }
    Ok((size, format))
}

fn element(text: &str) -> Result<Element> {
    let mut rest = text;
    let element = take_element(&mut rest, 0)?;
    if rest.is_empty() { Ok(element) } else { fail(format!("the type has `{rest}` left over")) }
}

fn take(text: &mut &str, token: char) -> bool {
    text.strip_prefix(token).map(|rest| *text = rest.trim_start()).is_some()
}

fn take_word<'a>(text: &mut &'a str) -> &'a str {
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    *text = rest.trim_start();
    word
}

fn take_element(text: &mut &str, depth: u32) -> Result<Element> {
    const MAX_DEPTH: u32 = 64;
    let (whole, name) = (*text, take_word(text));
    let found = if name.is_empty() { whole } else { name };
    if !matches!(name, "" | "packed") || !take(text, '{') {
        let element = Type::from_name(name).as_ref().and_then(Element::reflected);
        return element.map_or_else(
            || fail(format!("expected a type such as `int`, `float4` or `{{int,float}}`, not `{found}`")),
            Ok,
        );
    }
    if depth == MAX_DEPTH {
        return fail(format!("structs nest past the limit of {MAX_DEPTH}"));
    }
    let mut members = Vec::new();
    loop {
        let (member, mut length) = (take_element(text, depth + 1)?, 1usize);
        while take(text, '[') {
            length = length.saturating_mul(count(take_word(text))?);
            if !take(text, ']') {
                return fail("a `]` is missing");
            }
        }
        members.push((member, length));
        if take(text, '}') {
            return Element::structure(&members, name == "packed");
        } else if !take(text, ',') {
            return fail("a struct's members are separated by `,` and end with `}`");
        }
    }
}

/// One element, from all its numbers or from one that stands for all.
pub fn value(element: Element, data: &str, folder: &Path) -> Result<Arg> {
    let given = List::parse(data).ok().and_then(|list| list.length()).filter(|_| !data.starts_with('@'));
    if let Some(given) = given.filter(|&given| given != 1 && given != element.numbers()) {
        return fail(format!("the value holds {} numbers, not {given}", element.numbers()));
    }
    let Array { element, mut bytes, .. } = array(element, "1", Some(data), folder)?;
    // A three-element vector goes without its padding.
    bytes.truncate(element.scalar.map_or(element.size, |scalar| scalar.size() as usize * element.numbers()));
    Ok(Arg::Value(bytes, element.scalar))
}

/// An array of `size`, such as `4` or `32x16`. With no size, it is as large as its data.
pub fn array(element: Element, size: &str, data: Option<&str>, folder: &Path) -> Result<Array> {
    let shape =
        (!size.is_empty()).then(|| size.split('x').map(count).collect::<Result<Vec<usize>>>()).transpose()?;
    let (array, open) = filled(element, shape, data, folder)?;
    if open.contains(&true) { fail("`_` belongs only among expected values") } else { Ok(array) }
}

fn filled(
    element: Element,
    shape: Option<Vec<usize>>,
    data: Option<&str>,
    folder: &Path,
) -> Result<(Array, Vec<bool>)> {
    if let Some(file) = data.and_then(|data| data.strip_prefix('@')) {
        return Ok((from_file(element, shape, &folder.join(file))?, Vec::new()));
    }
    let list = data.map(List::parse).transpose()?;
    let shape = match (shape, list.as_ref().and_then(List::length)) {
        (Some(shape), _) => shape,
        (None, Some(length)) => vec![whole_elements(length, element.numbers(), "numbers")?],
        (None, None) => return fail("it needs a size between the brackets"),
    };
    let mut array = Array::zeroed(element, shape)?;
    let open = list.map(|list| array.fill(&list)).transpose()?;
    Ok((array, open.unwrap_or_default()))
}

fn whole_elements(total: usize, each: usize, unit: &str) -> Result<usize> {
    if total.is_multiple_of(each) {
        Ok(total / each)
    } else {
        fail(format!("{total} {unit} do not make whole elements of {each}"))
    }
}

fn from_file(element: Element, shape: Option<Vec<usize>>, path: &Path) -> Result<Array> {
    let file = files::load(path)?;
    let (name, scalar) = (path.display(), file.element.uniform_scalar());
    // Structs of mixed types are saved as their bytes.
    let raw = Format::of(path) == Format::Raw
        || (element.uniform_scalar().is_none() && scalar == Some(Scalar::UChar));
    if let Some(scalar) = scalar.filter(|&scalar| !raw && element.uniform_scalar() != Some(scalar)) {
        return fail(format!("'{name}' holds numbers of another type, `{}`", scalar.name()));
    }
    let (each, unit) = if raw { (element.size, "bytes") } else { (element.numbers(), "numbers") };
    let length = whole_elements(file.numbers(), each, unit)?;
    let own_shape = match file.shape.split_first() {
        _ if file.element.numbers() == each => file.shape.clone(),
        Some((&lanes, rest)) if lanes == each && !rest.is_empty() => rest.into(),
        _ => vec![length],
    };
    let mut array = Array::zeroed(element, shape.unwrap_or(own_shape))?;
    if array.shape.iter().product::<usize>() != length {
        return fail(format!(
            "'{name}' holds {length} elements, not {}",
            array.shape.iter().product::<usize>()
        ));
    }
    if raw {
        array.bytes = file.bytes;
    } else {
        (0..file.numbers()).for_each(|index| array.set(index, |_| file.get(index)));
    }
    Ok(array)
}

fn expectation(input: &Array, text: &str, folder: &Path) -> Result<Expectation> {
    // A `~` with a path after it is part of a file's name.
    let (data, tolerance) = match text.rsplit_once('~') {
        Some((data, tolerance))
            if !text.starts_with('@') || tolerance.parse::<super::expect::Tolerance>().is_ok() =>
        {
            (data.trim(), Some(tolerance.parse().or_else(fail)?))
        }
        _ => (text, None),
    };
    let (values, open) = filled(input.element.clone(), Some(input.shape.clone()), Some(data), folder)?;
    Ok(Expectation { values, open, tolerance })
}
