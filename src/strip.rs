//! Removes the non-semantic instructions from a module, for drivers that reject them.

use spirv::Op;

const HEADER_WORDS: usize = 5;

fn starts_with(words: &[u32], text: &str) -> bool {
    words.iter().flat_map(|word| word.to_le_bytes()).take(text.len()).eq(text.bytes())
}

/// `module` is the producer's, so it is well formed.
pub(crate) fn non_semantic(module: &[u32]) -> Vec<u32> {
    let (header, mut rest) = module.split_at(HEADER_WORDS);
    let mut kept = header.to_vec();
    let mut sets = Vec::new();
    while let Some(first) = rest.first() {
        let (instruction, tail) = rest.split_at((first >> 16) as usize);
        match Op::from_u32(first & 0xffff) {
            Some(Op::Extension) if starts_with(&instruction[1..], "SPV_KHR_non_semantic_info") => {}
            Some(Op::ExtInstImport) if starts_with(&instruction[2..], "NonSemantic.") => {
                sets.push(instruction[1])
            }
            Some(Op::ExtInst) if sets.contains(&instruction[3]) => {}
            _ => kept.extend(instruction),
        }
        rest = tail;
    }
    kept
}
