//! Arrays in `.npy`, `.png` and raw files.

use std::io::Cursor;
use std::path::Path;

use png::{BitDepth, ColorType};
use vulcl_reflection::Scalar;

use super::array::{Array, Element};
use super::number::Number;
use super::{Context, Result, fail};

const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's code for each type.
const NPY_TYPES: [(&str, Scalar); 12] = [
    ("i1", Scalar::Char),
    ("u1", Scalar::UChar),
    ("i2", Scalar::Short),
    ("u2", Scalar::UShort),
    ("i4", Scalar::Int),
    ("u4", Scalar::UInt),
    ("i8", Scalar::Long),
    ("u8", Scalar::ULong),
    ("f2", Scalar::Half),
    ("f4", Scalar::Float),
    ("f8", Scalar::Double),
    ("b1", Scalar::UChar),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Npy,
    Png,
    Raw,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "npy" => Self::Npy,
            Some(extension) if extension == "png" => Self::Png,
            _ => Self::Raw,
        }
    }
}

/// A file's data. A raw file is an array of `uchar`, and a PNG file one of `uchar4` or `ushort4`.
pub fn load(path: &Path) -> Result<Array> {
    let bytes = super::read(path)?;
    match Format::of(path) {
        Format::Npy => read_npy(&bytes).within(path.display()),
        Format::Png => read_png(&bytes).within(path.display()),
        Format::Raw => {
            Ok(Array { element: Element::vector(Scalar::UChar, 1), shape: vec![bytes.len()], bytes })
        }
    }
}

pub fn save(path: &Path, array: &Array) -> Result<()> {
    match Format::of(path) {
        Format::Npy => super::write(path, write_npy(array)),
        Format::Png => super::write(path, write_png(array).within(path.display())?),
        Format::Raw => super::write(path, &array.bytes),
    }
}

/// The header, a Python dictionary, and the data after it.
fn split_npy(file: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match *file.strip_prefix(NPY_MAGIC)? {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (header, data) = rest.split_at_checked(length as usize)?;
    Some((std::str::from_utf8(header).ok()?, data))
}

fn read_npy(file: &[u8]) -> Result<Array> {
    let Some((header, data)) = split_npy(file) else { return fail("not a NumPy file, or one cut short") };
    let header = header.replace('"', "'").replace(' ', "");
    let value = |key: &str, end: char| header.split_once(key).and_then(|(_, rest)| rest.split(end).next());
    let descr = value("'descr':'", '\'').unwrap_or("a structured type");
    let Some(&(_, scalar)) =
        NPY_TYPES.iter().find(|(code, _)| descr.trim_start_matches(['<', '>', '|', '=']) == *code)
    else {
        return fail(format!("its data type ({descr}) is not one of OpenCL C's"));
    };
    let lengths = value("'shape':(", ')').map(|shape| {
        shape.split_terminator(',').rev().map(|length| length.trim_end_matches('L').parse()).collect()
    });
    let Some(Ok::<Vec<usize>, _>(shape)) = lengths else { return fail("its header has no shape") };
    if shape.iter().try_fold(scalar.size() as usize, |size, &length| size.checked_mul(length))
        != Some(data.len())
    {
        return fail(format!("it has {} bytes of data, which is not what its shape needs", data.len()));
    }
    let mut array = Array { element: Element::vector(scalar, 1), shape, bytes: data.into() };
    if descr.starts_with('>') {
        array.bytes.chunks_mut(scalar.size() as usize).for_each(<[u8]>::reverse);
    }
    if header.contains("'fortran_order':True") {
        let stored = array.clone();
        for index in 0..array.numbers() {
            // The same coordinates, with the slowest dimension now the fastest.
            let step = |(rest, at), &length| (rest / length, at * length + rest % length);
            array.set(index, |_| stored.get(stored.shape.iter().fold((index, 0), step).1));
        }
    }
    Ok(array)
}

/// The numbers without padding; or the bytes, for structs of mixed types.
fn flatten(array: &Array) -> (Scalar, usize, Vec<u8>) {
    let Some(scalar) = array.element.uniform_scalar() else {
        return (Scalar::UChar, array.element.size, array.bytes.clone());
    };
    let size = scalar.size() as usize;
    let mut bytes = vec![0; array.numbers() * size];
    bytes.chunks_mut(size).enumerate().for_each(|(index, room)| array.get(index).store(room));
    (scalar, array.element.numbers(), bytes)
}

fn write_npy(array: &Array) -> Vec<u8> {
    let (scalar, lanes, data) = flatten(array);
    let code = NPY_TYPES.iter().find(|row| row.1 == scalar).expect("every scalar has a code").0;
    let shape: String = array
        .shape
        .iter()
        .rev()
        .chain((lanes > 1).then_some(&lanes))
        .map(|length| format!("{length},"))
        .collect();
    let header = format!("{{'descr': '<{code}', 'fortran_order': False, 'shape': ({shape})}}");
    // The data starts on a multiple of 64, after ten bytes of preamble.
    let header = format!("{header:0$}\n", (header.len() + 11).next_multiple_of(64) - 11);
    [NPY_MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes(), &data].concat()
}

fn read_png(file: &[u8]) -> Result<Array> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info()?;
    let (color, depth) = reader.output_color_type();
    let scalar = if depth == BitDepth::Sixteen { Scalar::UShort } else { Scalar::UChar };
    let (width, height) = reader.info().size();
    let mut array = Array::zeroed(Element::vector(scalar, 4), vec![width as usize, height as usize])?;
    let mut decoded = vec![0; array.bytes.len()];
    reader.next_frame(&mut decoded)?;
    let size = scalar.size() as usize;
    let sources = match color.samples() {
        1 => [Some(0), Some(0), Some(0), None],
        2 => [0, 0, 0, 1].map(Some),
        3 => [Some(0), Some(1), Some(2), None],
        _ => [0, 1, 2, 3].map(Some),
    };
    for (texel, pixel) in array.bytes.chunks_mut(4 * size).zip(decoded.chunks(color.samples() * size)) {
        for (channel, source) in texel.chunks_mut(size).zip(sources) {
            // PNG is big-endian, and a missing alpha is opaque.
            channel
                .copy_from_slice(source.map_or(&[0xFF; 2][..size], |source| &pixel[source * size..][..size]));
            channel.reverse();
        }
    }
    Ok(array)
}

fn write_png(array: &Array) -> Result<Vec<u8>> {
    let (&[width, height], Some(scalar)) = (&array.shape[..], array.element.scalar) else {
        return fail("a PNG file needs a width and a height, as in `uchar4[640x480]`");
    };
    let colors = [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba];
    let color = colors.get(array.element.numbers() - 1);
    let Some(&color) =
        color.filter(|_| scalar.is_float() || matches!(scalar, Scalar::UChar | Scalar::UShort))
    else {
        return fail("a PNG file takes up to four channels of `uchar`, `ushort`, or floats from 0 to 1");
    };
    let sample =
        |number: Number| if scalar.is_float() { (number.float() * 255.0).round() } else { number.float() };
    let samples = (0..array.numbers()).map(|index| sample(array.get(index)));
    let (depth, data): (_, Vec<u8>) = match scalar {
        Scalar::UShort => {
            (BitDepth::Sixteen, samples.flat_map(|sample| (sample as u16).to_be_bytes()).collect())
        }
        _ => (BitDepth::Eight, samples.map(|sample| sample as u8).collect()),
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    writer.finish()?;
    Ok(file)
}
