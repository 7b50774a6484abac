//! The functions that a module calls but does not define.
//! inkwell cannot do this: it panics on the types of images, samplers and events.

use std::ffi::{CStr, CString};
use std::marker::PhantomData;

use inkwell::module::Module;
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMTypeRef, LLVMValueRef};

pub struct Declaration<'m> {
    function: LLVMValueRef,
    module: PhantomData<&'m ()>,
}

pub fn declarations<'m>(module: &'m Module<'_>) -> Vec<Declaration<'m>> {
    let present = |function: LLVMValueRef| (!function.is_null()).then_some(function);
    // SAFETY: the walk only reads a live module.
    unsafe {
        std::iter::successors(present(LLVMGetFirstFunction(module.as_mut_ptr())), |&f| {
            present(LLVMGetNextFunction(f))
        })
        .filter(|&function| LLVMIsDeclaration(function) != 0 && !LLVMGetFirstUse(function).is_null())
        .map(|function| Declaration { function, module: PhantomData })
        .collect()
    }
}

/// # Safety
/// `ty` is a live type.
unsafe fn spell(ty: LLVMTypeRef) -> String {
    unsafe {
        let text = LLVMPrintTypeToString(ty);
        let copy = CStr::from_ptr(text).to_string_lossy().into_owned();
        LLVMDisposeMessage(text);
        copy
    }
}

// SAFETY, for each method: the function lives as long as its module, since only `redirect` deletes
// one, and that consumes the declaration.
impl Declaration<'_> {
    pub fn symbol(&self) -> String {
        let mut length = 0;
        unsafe {
            let name = LLVMGetValueName2(self.function, &mut length);
            String::from_utf8_lossy(std::slice::from_raw_parts(name.cast(), length)).into_owned()
        }
    }

    /// The result type and the parameter types, as textual IR spells them.
    pub fn types(&self) -> (String, Vec<String>) {
        unsafe {
            let result = LLVMGetReturnType(LLVMGlobalGetValueType(self.function));
            let parameters = 0..LLVMCountParams(self.function);
            (spell(result), parameters.map(|at| spell(LLVMTypeOf(LLVMGetParam(self.function, at)))).collect())
        }
    }

    /// Gives the function, and each call of it, LLVM's default calling convention.
    pub fn use_default_convention(&self) {
        unsafe {
            LLVMSetFunctionCallConv(self.function, 0);
            let mut usage = LLVMGetFirstUse(self.function);
            while !usage.is_null() {
                let call = LLVMIsACallInst(LLVMGetUser(usage));
                if !call.is_null() && LLVMGetCalledValue(call) == self.function {
                    LLVMSetInstructionCallConv(call, 0);
                }
                usage = LLVMGetNextUse(usage);
            }
        }
    }

    /// Makes each call go to the function `name`, which is declared with the same type if need be.
    pub fn redirect(self, name: &str) {
        let Ok(name) = CString::new(name) else { return };
        unsafe {
            let module = LLVMGetGlobalParent(self.function);
            let mut target = LLVMGetNamedFunction(module, name.as_ptr());
            if target.is_null() {
                target = LLVMAddFunction(module, name.as_ptr(), LLVMGlobalGetValueType(self.function));
            }
            if target != self.function {
                LLVMReplaceAllUsesWith(self.function, target);
                LLVMDeleteFunction(self.function);
            }
        }
    }
}
