//! Reads inputs, and brings text as people save it into one form.

use crate::{Diagnostic, Error, ErrorKind};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The limit on each file, in MiB.
const MAX_FILE_MIB: u64 = 128;

/// An input or a header, held in memory.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: PathBuf,
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_ir: bool,
    /// It was read from the file `name`, so it is a dependency.
    pub(crate) on_disk: bool,
}

impl Source {
    /// OpenCL C. `name` appears in diagnostics, and `#include "..."` starts from its folder.
    pub fn new(name: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: text.into(), is_ir: false, on_disk: false }
    }

    /// LLVM bitcode or textual IR, for `spir` or `spir64`.
    pub fn ir(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { is_ir: true, ..Self::new(name, bytes) }
    }

    /// Reads a file. It is IR if it is bitcode or is named `.bc` or `.ll`, and OpenCL C otherwise.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self { on_disk: true, ..Self::detect(path, read_file(path)?) })
    }

    pub(crate) fn detect(name: &Path, bytes: Vec<u8>) -> Self {
        let is_ir = is_bitcode(&bytes) || name.extension().is_some_and(|end| end == "bc" || end == "ll");
        Self { is_ir, ..Self::new(name, bytes) }
    }

    pub(crate) fn error(&self, problem: &str) -> Diagnostic {
        Diagnostic::error(ErrorKind::File, format!("'{}' {problem}", self.name.display()))
    }

    /// The decoded text, unless this is plainly something else.
    pub(crate) fn text(&self) -> Result<Vec<u8>, Error> {
        let text = decode_text(self.bytes.clone());
        let start = &text[..text.len().min(4096)];
        let controls =
            start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
        let error = if self.bytes.is_empty() {
            self.error("is empty")
        } else if is_bitcode(&self.bytes) {
            self.error("is LLVM bitcode, not OpenCL C").with_help("pass -x ir")
        } else if self.bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()) {
            self.error("is a SPIR-V module, not OpenCL C or LLVM IR")
        } else if controls * 25 > start.len() {
            self.error("is binary data, not OpenCL C or LLVM IR")
        } else {
            return Ok(text);
        };
        Err(error.into())
    }
}

/// Bare, or in LLVM's wrapper.
pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    read_limited(path, File::open(path))
}

/// Reads what `name` opened as, and stops at the size limit: it may be an endless stream.
pub(crate) fn read_limited(name: &Path, opened: io::Result<impl Read>) -> Result<Vec<u8>, Error> {
    let (limit, name) = (MAX_FILE_MIB << 20, name.display());
    let mut bytes = Vec::new();
    match opened.and_then(|reader| reader.take(limit + 1).read_to_end(&mut bytes)) {
        Err(why) => Err(Error::new(ErrorKind::File, format!("cannot read '{name}': {why}"))),
        Ok(size) if size as u64 > limit => Err(Error::new(
            ErrorKind::Limit,
            format!("'{name}' is past the limit of {MAX_FILE_MIB} MiB for a file"),
        )),
        Ok(_) => Ok(bytes),
    }
}

/// Turns UTF-16 and UTF-32 into UTF-8 and every line ending into `\n`, and drops a byte-order mark and
/// end-of-file padding. Other bytes stay, so a Latin-1 string literal keeps its value.
pub(crate) fn decode_text(bytes: Vec<u8>) -> Vec<u8> {
    // Without a mark, an ASCII first character shows the width and the order.
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [1..=127, 0, 0, 0, ..] => utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=127, ..] => utf32(&bytes, u32::from_be_bytes),
        [0xff, 0xfe, ..] | [1..=127, 0, _, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => bytes,
    };
    if text.starts_with("\u{feff}".as_bytes()) {
        text.drain(..3);
    }
    while text.pop_if(|last| matches!(last, 0 | 0x1a)).is_some() {}
    if text.contains(&b'\r') {
        let mut after_return = false;
        text.retain_mut(|byte| {
            let keep = !(after_return && *byte == b'\n');
            after_return = *byte == b'\r';
            *byte = if after_return { b'\n' } else { *byte };
            keep
        });
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<u8> {
    let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
    String::from_utf16_lossy(&units).into_bytes()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Vec<u8> {
    let character = |&quad| char::from_u32(unit(quad)).unwrap_or(char::REPLACEMENT_CHARACTER);
    bytes.as_chunks().0.iter().map(character).collect::<String>().into_bytes()
}
