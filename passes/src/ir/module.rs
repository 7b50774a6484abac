//! Modules, kernels, and the memory that they use.

use super::{DebugInfo, Function, ImageType, Loc, Op, PrimaryMap, Space, Type, entity};
use rustc_hash::FxHashSet;
use vulcl_reflection::Reflection;

entity!(FuncId, "fn");
entity!(ObjectId, "@");
entity!(VariableId, "$");

/// How far lowering has come. The [module doc](super) has each stage's rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Imported,
    Shaped,
    Rooted,
    Bound,
    Typed,
    Legal,
    Structured,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub stage: Stage,
    /// 32 or 64.
    pub pointer_bits: u32,
    /// Whether the program's own text has a 64-bit integer, as against one that LLVM made up.
    pub source_uses_int64: bool,
    /// The builtins that the source mentions, dead code included, by their plain names.
    pub declared: Vec<String>,
    /// The arena keeps dead functions; [`Module::live_functions`] lists the others.
    pub functions: PrimaryMap<FuncId, Function>,
    /// In source order.
    pub kernels: Vec<Kernel>,
    pub objects: PrimaryMap<ObjectId, Object>,
    /// Filled by `memory`.
    pub variables: PrimaryMap<VariableId, Variable>,
    pub printfs: Vec<Printf>,
    /// How many bytes of a buffer have distinct addresses, when pointers into buffers escape under
    /// 32-bit addressing.
    pub buffer_size_limit: Option<u64>,
    /// Filled by `resources`.
    pub reflection: Reflection,
    pub debug: DebugInfo,
    /// What the passes have to say about a program that they still compile.
    pub warnings: Vec<crate::Error>,
    /// What cannot be compiled. Lowering goes on without it, so that one run finds every error.
    pub errors: Vec<crate::Error>,
}

impl Module {
    pub fn new(pointer_bits: u32) -> Module {
        Module {
            stage: Stage::Imported,
            pointer_bits,
            source_uses_int64: true,
            declared: Vec::new(),
            functions: PrimaryMap::new(),
            kernels: Vec::new(),
            objects: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            printfs: Vec::new(),
            buffer_size_limit: None,
            reflection: Reflection::default(),
            debug: DebugInfo::default(),
            warnings: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// The integer type of addresses and byte offsets.
    pub fn offset_type(&self) -> Type {
        Type::int(self.pointer_bits)
    }

    /// The functions that some kernel reaches, callees before callers.
    pub fn live_functions(&self) -> Vec<FuncId> {
        self.reachable(self.kernels.iter().map(|kernel| kernel.function))
    }

    /// The functions that `roots` reach, themselves included, callees before callers.
    pub fn reachable(&self, roots: impl IntoIterator<Item = FuncId>) -> Vec<FuncId> {
        let mut stack: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
        stack.reverse();
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((id, finished)) = stack.pop() {
            if finished {
                order.push(id);
            } else if seen.insert(id) {
                stack.push((id, true));
                stack.extend(self.functions[id].calls().map(|(_, callee)| (callee, false)));
            }
        }
        order
    }

    /// The objects that the code of `functions` names, in order of first use.
    pub fn objects_used_by(&self, functions: &[FuncId]) -> Vec<ObjectId> {
        let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
        for func in functions.iter().map(|&id| &self.functions[id]) {
            let operands = func.insts().flat_map(|value| func[value].args.iter().copied().chain([value]));
            for value in operands.chain(func.layout.iter().flat_map(|&block| func[block].term.uses())) {
                if let Op::Address(object) | Op::At(object) | Op::SizeOf(object) = func[value].op
                    && order.last() != Some(&object)
                    && seen.insert(object)
                {
                    order.push(object);
                }
            }
        }
        order
    }
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub name: String,
    /// It has no parameters: it reaches each argument through that argument's object.
    pub function: FuncId,
    pub args: Vec<KernelArg>,
    pub required_size: Option<[u32; 3]>,
    /// The kernel's attributes as the source spells them.
    pub attributes: String,
}

#[derive(Clone, Debug)]
pub struct KernelArg {
    pub name: String,
    pub kind: ArgKind,
    /// What a pointer points to, the bytes of a value, or the image or sampler.
    pub object: ObjectId,
    /// Whether the optimised kernel mentions the argument at all.
    pub used: bool,
    pub info: ArgInfo,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArgKind {
    /// A `global` or `constant` pointer under logical addressing.
    Buffer,
    /// A `global` or `constant` pointer under physical addressing. Its object holds the 8-byte address.
    Address,
    /// A `local` pointer.
    Local {
        element_size: u32,
        element_type: String,
    },
    /// Its object is only ever loaded from, at constant offsets.
    Value(ValueLayout),
    Image(ImageType),
    Sampler,
}

/// What placing an argument that is passed by value depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ValueLayout {
    /// With padding: 16 for `float3`.
    pub size: u32,
    /// Without a 3-lane vector's padding: 12 for `float3`.
    pub reported_size: u32,
    pub align: u32,
    pub is_struct: bool,
    pub has_array: bool,
    pub has_8_bit: bool,
    pub has_16_bit: bool,
    /// Whether a struct, as it is, follows the uniform-buffer rules (std140) and the storage ones (std430).
    pub fits_std140: bool,
    pub fits_std430: bool,
}

/// Clang's `kernel_arg_*` metadata for one argument. A string is empty where the input has none.
#[derive(Clone, Debug, Default)]
pub struct ArgInfo {
    pub type_name: String,
    pub base_type: String,
    /// `const`, `restrict` and `volatile`, with spaces between.
    pub type_qualifiers: String,
    /// `read_only`, `write_only`, `read_write` or `none`.
    pub access: String,
    /// The space that a pointer argument points into.
    pub space: Option<Space>,
    /// The layout of the struct that the argument is or points to, as JSON.
    pub layout: String,
}

/// Something that a pointer can point into: a root.
#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    pub space: Space,
    pub origin: Origin,
    /// In bytes; `None` where the host decides.
    pub size: Option<u64>,
    /// What the object's start is a multiple of.
    pub align: u32,
    pub init: Option<Data>,
    /// No other argument reaches this buffer.
    pub restrict: bool,
    /// A function reaches it through a pointer that it did not make. Set by `pointers`.
    pub shared: bool,
    pub storage: Storage,
    pub loc: Loc,
}

impl Object {
    pub fn new(
        name: impl Into<String>,
        space: Space,
        origin: Origin,
        size: Option<u64>,
        align: u32,
    ) -> Object {
        let (storage, loc) = (Storage::Unassigned, Loc::default());
        Object {
            name: name.into(),
            space,
            origin,
            size,
            align,
            init: None,
            restrict: false,
            shared: false,
            storage,
            loc,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A variable of one function, in private memory.
    Stack,
    /// A constant, a program-scope variable, or a `local` variable, as its space says.
    Module,
    /// `Module::kernels[kernel].args[index]`.
    Argument { kernel: u32, index: u32 },
    /// A sampler written in the source, with OpenCL's bit field.
    LiteralSampler(u32),
    /// All of device memory under physical addressing: an offset into it is a device address.
    Physical,
    /// Made by `resources` to hold other things: PODs, push constants, constants, printf records.
    Block,
}

/// An object's first contents.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    /// Pointers among the bytes. `pointers` writes their addresses in and empties this.
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub at: u64,
    pub target: ObjectId,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// Where an object lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Unassigned,
    /// Each invocation has its own: stack objects, and constants that stay in the module.
    Private,
    /// Local memory of the object's own size.
    Workgroup,
    /// Local memory of `element_size` bytes times this specialisation constant.
    WorkgroupArgument {
        spec_id: u32,
        element_size: u32,
    },
    Buffer(Binding),
    /// A uniform buffer of the object's size.
    Uniform(Binding),
    /// Accessed only at constant offsets. A kernel reaches at most one such object.
    PushConstant,
    Physical,
    /// An image or sampler.
    Handle(Binding),
}

/// A typed view of an object: one SPIR-V variable.
#[derive(Clone, Debug)]
pub struct Variable {
    pub object: ObjectId,
    pub class: spirv::StorageClass,
    /// The function that declares it, for the `Function` class.
    pub owner: Option<FuncId>,
    pub binding: Option<Binding>,
    /// A scalar or a vector. Where layout is explicit the stride is its size, and it never has 3 lanes.
    pub element: Type,
    pub length: Length,
    /// The elements' bytes, with no padding between them, and exactly as many as the variable holds.
    pub init: Option<Vec<u8>>,
    pub non_writable: bool,
    pub aliased: bool,
    pub restrict: bool,
    pub coherent: bool,
}

impl Variable {
    /// Whether each work-item has its own.
    pub fn is_private(&self) -> bool {
        matches!(self.class, spirv::StorageClass::Function | spirv::StorageClass::Private)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// A runtime array.
    Runtime,
    /// The specialisation constant `id` times `multiply`, divided by `divide` and rounded up.
    Spec {
        id: u32,
        multiply: u32,
        divide: u32,
    },
    /// No array, but a struct with one element at each of these ascending byte offsets. The index is a
    /// constant: the position in this list.
    Members(Vec<u32>),
}

/// One call of `printf`.
#[derive(Clone, Debug)]
pub struct Printf {
    pub format: String,
    pub args: Vec<PrintfArg>,
}

#[derive(Clone, Debug)]
pub enum PrintfArg {
    /// A number, vector or pointer, which takes one operand for each lane. Pointers are integers by now.
    Value(Type),
    /// One of these string literals, which takes one operand: the `i32` index of the one to print.
    Strings(Vec<String>),
}
