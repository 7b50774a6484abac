//! Removes what needs `VK_KHR_shader_non_semantic_info`.

use std::collections::HashSet;

use spirv::Op;

use super::{NON_SEMANTIC_EXTENSION, extras};
use crate::ModuleError;
use crate::binary::{self, HEADER_WORDS};

/// Returns the module without its reflection and other non-semantic instructions, for drivers that reject them.
pub fn strip(words: &[u32]) -> Result<Vec<u32>, ModuleError> {
    let instructions = binary::instructions(words)?;
    let mut imports = HashSet::new();
    // A string stays if one of the core debug instructions names it as a file.
    let mut files = HashSet::new();
    let mut referenced = HashSet::<u32>::new();
    for instruction in &instructions {
        match (instruction.op(), instruction.operands()) {
            (Some(Op::ExtInstImport), &[id, ref name @ ..])
                if binary::string(name).starts_with("NonSemantic.") =>
            {
                imports.insert(id);
            }
            (Some(Op::Line), &[file, ..]) | (Some(Op::Source), &[_, _, file, ..]) => _ = files.insert(file),
            (Some(Op::ExtInst), [_, _, set, _, operands @ ..]) if imports.contains(set) => {
                referenced.extend(operands)
            }
            _ => {}
        }
    }
    let mut out = words[..HEADER_WORDS].to_vec();
    for instruction in instructions {
        let removed = match (instruction.op(), instruction.operands()) {
            (Some(Op::Extension), name) => binary::string(name) == NON_SEMANTIC_EXTENSION,
            (Some(Op::ExtInstImport), [set, ..])
            | (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), [_, _, set, ..]) => imports.contains(set),
            (Some(Op::String), [id, text @ ..]) => {
                !files.contains(id)
                    && (referenced.contains(id) || binary::string(text).starts_with(extras::PREFIX))
            }
            _ => false,
        };
        if !removed {
            out.extend(instruction.words);
        }
    }
    Ok(out)
}
