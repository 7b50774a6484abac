//! The framing of a SPIR-V module: its header, instructions and strings.

use spirv::Op;

/// Why a module could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModuleError {
    /// The input is something else.
    #[error("not a SPIR-V module: {0}")]
    NotSpirv(&'static str),
    /// The input is SPIR-V, but breaks its rules or those of the reflection.
    #[error("damaged SPIR-V module: {0}")]
    Damaged(String),
    /// The reflection was stripped, or another kind of compiler wrote the module.
    #[error("the module has no embedded reflection; if it was stripped, use its JSON reflection")]
    NoReflection,
    /// The reflection has no form in SPIR-V.
    #[error("the reflection cannot be embedded: {0}")]
    Unrepresentable(String),
}

pub(crate) const HEADER_WORDS: usize = 5;
/// The header word that holds the id bound.
pub(crate) const BOUND: usize = 3;
/// An instruction's length is a 16-bit field.
pub(crate) const MAX_INSTRUCTION_WORDS: usize = 0xFFFF;

/// The words of a `.spv` file in either byte order.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>, ModuleError> {
    let (chunks, rest) = bytes.as_chunks::<4>();
    let decode = match chunks.first() {
        None if rest.is_empty() => return Err(ModuleError::NotSpirv("it is empty")),
        Some(&magic) if u32::from_le_bytes(magic) == spirv::MAGIC_NUMBER => u32::from_le_bytes,
        Some(&magic) if u32::from_be_bytes(magic) == spirv::MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(ModuleError::NotSpirv("it does not start with the magic number")),
    };
    if !rest.is_empty() {
        return Err(ModuleError::Damaged("its size is not a multiple of four bytes".into()));
    }
    Ok(chunks.iter().copied().map(decode).collect())
}

/// One instruction, with its first word.
#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    pub words: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// The opcode, unless it is newer than we know.
    pub fn op(self) -> Option<Op> {
        Op::from_u32(self.words[0] & 0xFFFF)
    }

    pub fn operands(self) -> &'a [u32] {
        &self.words[1..]
    }

    /// The operands, if the opcode is `op`.
    pub fn as_op(self, op: Op) -> Option<&'a [u32]> {
        (self.words[0] & 0xFFFF == op as u32).then(|| self.operands())
    }
}

/// Splits a module into its instructions.
pub(crate) fn instructions(words: &[u32]) -> Result<Vec<Instruction<'_>>, ModuleError> {
    if words.first() != Some(&spirv::MAGIC_NUMBER) {
        return Err(ModuleError::NotSpirv("it does not start with the magic number"));
    }
    let mut rest = words.get(HEADER_WORDS..).ok_or(ModuleError::Damaged("its header is cut short".into()))?;
    let mut found = Vec::new();
    while let Some(first) = rest.first() {
        let length = (first >> 16) as usize;
        if length == 0 || length > rest.len() {
            let fault = if length == 0 { "has no length" } else { "is cut short" };
            let at = words.len() - rest.len();
            return Err(ModuleError::Damaged(format!("the instruction at word {at} {fault}")));
        }
        found.push(Instruction { words: &rest[..length] });
        rest = &rest[length..];
    }
    Ok(found)
}

/// The SPIR-V version of a module whose header is whole.
pub(crate) fn version(words: &[u32]) -> (u8, u8) {
    let [_, major, minor, _] = words[1].to_be_bytes();
    (major, minor)
}

/// The literal string at the start of `words`.
pub(crate) fn string(words: &[u32]) -> String {
    let bytes: Vec<u8> =
        words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Appends an instruction of `operands` followed by the literal `text`, if any.
pub(crate) fn emit(
    out: &mut Vec<u32>,
    op: Op,
    operands: &[u32],
    text: Option<&str>,
) -> Result<(), ModuleError> {
    let text_words = text.map_or(0, |text| text.len() / 4 + 1);
    let length = 1 + operands.len() + text_words;
    if length > MAX_INSTRUCTION_WORDS {
        return Err(ModuleError::Unrepresentable(format!(
            "an Op{op:?} would take {length} words, and SPIR-V allows {MAX_INSTRUCTION_WORDS}"
        )));
    }
    out.push((length as u32) << 16 | op as u32);
    out.extend(operands);
    let mut bytes = text.unwrap_or_default().as_bytes().to_vec();
    bytes.resize(4 * text_words, 0);
    out.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    Ok(())
}
