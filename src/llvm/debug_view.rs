//! A safe, read-only view of LLVM's debug information.

use super::{Val, bytes};
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;
use std::marker::PhantomData;

/// A `DILocation`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Place<'m>(LLVMMetadataRef, PhantomData<&'m ()>);

impl<'m> Place<'m> {
    fn new(raw: LLVMMetadataRef) -> Option<Place<'m>> {
        (!raw.is_null()).then_some(Place(raw, PhantomData))
    }

    pub fn of(instruction: Val<'m>) -> Option<Place<'m>> {
        Place::new(unsafe { LLVMInstructionGetDebugLoc(instruction.0) })
    }

    pub fn line_and_column(self) -> (u32, u32) {
        unsafe { (LLVMDILocationGetLine(self.0), LLVMDILocationGetColumn(self.0)) }
    }

    pub fn inlined_at(self) -> Option<Place<'m>> {
        Place::new(unsafe { LLVMDILocationGetInlinedAt(self.0) })
    }

    pub fn file(self) -> &'m [u8] {
        let (file, mut length) = (unsafe { LLVMDIScopeGetFile(LLVMDILocationGetScope(self.0)) }, 0);
        if file.is_null() {
            return &[];
        }
        let start = unsafe { LLVMDIFileGetFilename(file, &mut length) };
        unsafe { bytes(start, length as usize) }
    }
}
