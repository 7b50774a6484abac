//! Loads, stores, atomics and barriers, under the GLSL450 memory model or the Vulkan one.
//!
//! Vulkan has no sequential consistency, allows an order only together with the memory that it covers, and
//! has no order within one invocation. Each operation gets the narrowest semantics that those rules leave.
//!
//! GLSL450 shares writes through `Coherent` variables. In the Vulkan model, each access to shared memory is
//! non-private instead, and a release makes writes available and an acquire makes them visible.

use super::Producer;
use super::function::{Body, Ids};
use super::types::Layout;
use super::variables::{ROW, Shape};
use super::words::Id;
use spirv::{Capability, MemoryAccess, MemorySemantics, Op, StorageClass};
use vulcl_passes::ir::{self, AtomicOp, Fences, Flags, Length, Order, Scope, Type, Value, VariableId};
use vulcl_reflection::DeviceFeature;

impl Producer<'_> {
    fn scope(&mut self, scope: Scope) -> Id {
        self.uint(match scope {
            Scope::Invocation => spirv::Scope::Invocation,
            Scope::Subgroup => spirv::Scope::Subgroup,
            Scope::Workgroup => spirv::Scope::Workgroup,
            // That is all of the device that one queue can reach, and needs no further feature.
            Scope::Device if self.vulkan_memory_model => spirv::Scope::QueueFamily,
            Scope::Device => spirv::Scope::Device,
        } as u32)
    }

    /// The scope in which to order `memory`. Local memory reaches no further than the work-group, and
    /// a sub-group's scope needs their capability.
    fn memory_scope(&mut self, scope: Scope, memory: MemorySemantics) -> Id {
        let only_local = MemorySemantics::WORKGROUP_MEMORY.contains(memory);
        self.scope(match scope {
            Scope::Device if !only_local => Scope::Device,
            Scope::Subgroup if self.capabilities.contains(&Capability::GroupNonUniform) => Scope::Subgroup,
            _ => Scope::Workgroup,
        })
    }

    fn semantics(&mut self, order: Order, memory: MemorySemantics) -> Id {
        let mut semantics = match order {
            _ if memory.is_empty() => MemorySemantics::empty(),
            Order::Relaxed => MemorySemantics::empty(),
            Order::Acquire => memory | MemorySemantics::ACQUIRE,
            Order::Release => memory | MemorySemantics::RELEASE,
            Order::AcqRel | Order::SeqCst => memory | MemorySemantics::ACQUIRE_RELEASE,
        };
        if self.vulkan_memory_model && !semantics.is_empty() {
            semantics.set(MemorySemantics::MAKE_AVAILABLE, order != Order::Acquire);
            semantics.set(MemorySemantics::MAKE_VISIBLE, order != Order::Release);
        }
        self.uint(semantics.bits())
    }
}

/// What is left of an order for an operation that only reads.
fn reading(order: Order) -> Order {
    if matches!(order, Order::Relaxed | Order::Release) { Order::Relaxed } else { Order::Acquire }
}

/// What is left of an order for an operation that only writes.
fn writing(order: Order) -> Order {
    if matches!(order, Order::Relaxed | Order::Acquire) { Order::Relaxed } else { Order::Release }
}

impl Body<'_, '_> {
    /// The variable itself, if `place` is all of it.
    fn whole_variable(&self, place: Value) -> Option<VariableId> {
        let inst = &self.func[place];
        let ir::Op::Element(key) = inst.op else { return None };
        let is_whole =
            inst.args.len() == 1 && Shape::of(&self.producer.module.variables[key]) == Shape::Plain;
        is_whole.then_some(key)
    }

    pub(crate) fn element(&mut self, value: Value, key: VariableId) {
        if self.whole_variable(value).is_some() {
            return;
        }
        if self.raw_places.contains(value) {
            return self.raw_element(value, key);
        }
        let variable = &self.producer.module.variables[key];
        let args = &self.func[value].args;
        let mut chain = Ids::from_elem(self.producer.variable(key), 1);
        let shape = Shape::of(variable);
        match shape {
            Shape::Plain => {}
            Shape::Indexed => chain.push(self.id(args[0])),
            Shape::BlockOfArray => chain.extend([self.producer.uint(0), self.id(args[0])]),
            Shape::Rows => {
                let (ty, index) = (self.producer.ty(Type::I32), self.id(args[0]));
                for (op, operand) in [(Op::ShiftRightLogical, ROW.ilog2()), (Op::BitwiseAnd, ROW - 1)] {
                    let operand = self.producer.uint(operand);
                    chain.push(self.temporary(op, ty, &[index, operand]));
                }
            }
        }
        chain.extend(self.ids(&args[1..]));
        let pointee =
            self.producer.ty(if args.len() == 1 { variable.element } else { variable.element.lane() });
        let ty = self.producer.pointer(variable.class, pointee);
        // Only a chain that is surely in bounds may move to the start of the function: any other would be
        // undefined there, even if it is never used.
        let count = match variable.length {
            Length::Fixed(count) if shape != Shape::Rows => count as usize,
            Length::Members(ref offsets) => offsets.len(),
            _ => 0,
        };
        let is_below =
            |(&index, count)| self.func.const_bits(index).is_some_and(|index| index < count as u128);
        let id = if args.iter().zip([count, variable.element.lanes.into()]).all(is_below) {
            self.once_in_function(Op::AccessChain, ty, &chain)
        } else {
            self.once_in_block(Op::AccessChain, ty, &chain)
        };
        self.bind(value, id);
    }

    /// Any length but a runtime array's is a constant.
    pub(crate) fn length(&mut self, value: Value, key: VariableId) {
        if self.producer.module.variables[key].length == Length::Runtime {
            let variable = self.producer.variable(key);
            self.define(value, Op::ArrayLength, &[variable, 0]);
        }
    }

    /// The pointer through which `access` reaches a value of type `ty`.
    pub(crate) fn pointer(&mut self, access: Value, ty: Type) -> Id {
        let inst = &self.func[access];
        let place = inst.args[0];
        if let Some(key) = self.whole_variable(place) {
            return self.producer.variable(key);
        }
        if self.func[place].op != ir::Op::Physical {
            return self.id(place);
        }
        let class = StorageClass::PhysicalStorageBuffer;
        self.producer.require(Capability::PhysicalStorageBufferAddresses);
        self.producer.require_storage(class, ty);
        let (address, pointee) = (self.id(self.func[place].args[0]), self.producer.ty(ty));
        let pointer = self.producer.pointer(class, pointee);
        let is_shared = self.fenced || inst.flags.has(Flags::VOLATILE);
        if matches!(inst.op, ir::Op::Atomic(..)) || !is_shared || self.producer.vulkan_memory_model {
            return self.temporary(Op::ConvertUToPtr, pointer, &[address]);
        }
        let block = self.producer.laid_out_type(Op::TypeStruct, &[pointee], Layout::CoherentBlock);
        let (block_pointer, first) = (self.producer.pointer(class, block), self.producer.uint(0));
        let base = self.temporary(Op::ConvertUToPtr, block_pointer, &[address]);
        self.temporary(Op::AccessChain, pointer, &[base, first])
    }

    pub(crate) fn memory_operands(&mut self, access: Value, ty: Type, align: u32) -> Ids {
        let inst = &self.func[access];
        let is_volatile = inst.flags.has(Flags::VOLATILE);
        let variable = match self.func[inst.args[0]].op {
            ir::Op::Element(key) => Some(&self.producer.module.variables[key]),
            _ => None,
        };
        let class = variable.map_or(StorageClass::PhysicalStorageBuffer, |variable| variable.class);
        let (mut mask, mut operands) = (MemoryAccess::NONE, Ids::new());
        mask.set(MemoryAccess::VOLATILE, is_volatile);
        if self.func[inst.args[0]].op == ir::Op::Physical || self.raw_places.contains(inst.args[0]) {
            // An alignment above the size adds nothing, and would cost some drivers a wider access.
            // A buffer that the host made may start on any multiple of 16 bytes.
            mask |= MemoryAccess::ALIGNED;
            operands.push(align.min(ty.bytes().next_power_of_two()).clamp(1, 16));
        }
        // NVIDIA's driver does not join non-private stores. A host that asks for the memory model still gets them.
        let may_be_ordered = self.fenced || is_volatile || self.producer.config.abi.vulkan_memory_model;
        let sharers = match class {
            // No other work-item has a write to show.
            _ if variable.is_some_and(|variable| variable.non_writable) => None,
            StorageClass::Workgroup => Some(Scope::Workgroup),
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer if may_be_ordered => {
                Some(Scope::Device)
            }
            _ => None,
        };
        if self.producer.vulkan_memory_model
            && let Some(scope) = sharers
        {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
            if is_volatile {
                mask |= if inst.op.is_load() {
                    MemoryAccess::MAKE_POINTER_VISIBLE
                } else {
                    MemoryAccess::MAKE_POINTER_AVAILABLE
                };
                operands.push(self.producer.scope(scope));
            }
        }
        if !mask.is_empty() {
            operands.insert(0, mask.bits());
        }
        operands
    }

    pub(crate) fn load(&mut self, value: Value, align: u32) {
        let ty = self.func.ty(value);
        let mut operands = self.memory_operands(value, ty, align);
        operands.insert(0, self.pointer(value, ty));
        self.define(value, Op::Load, &operands);
    }

    pub(crate) fn store(&mut self, value: Value, align: u32) {
        let stored = self.func[value].args[1];
        let ty = self.func.ty(stored);
        let operands = [self.pointer(value, ty), self.id(stored)];
        let memory = self.memory_operands(value, ty, align);
        self.code.op_parts(Op::Store, &[&operands, &memory]);
    }

    pub(crate) fn atomic(&mut self, value: Value, op: AtomicOp, order: Order, scope: Scope) {
        let inst = &self.func[value];
        let ty = inst.args.get(1).map_or(inst.ty, |&operand| self.func.ty(operand));
        let Some(opcode) = self.atomic_opcode(op, ty) else { return self.unexpected(value) };
        let local = match self.func[inst.args[0]].op {
            ir::Op::Element(key) => self.producer.module.variables[key].class == StorageClass::Workgroup,
            _ => false,
        };
        let memory = if local { MemorySemantics::WORKGROUP_MEMORY } else { MemorySemantics::UNIFORM_MEMORY };
        let order = if scope == Scope::Invocation { Order::Relaxed } else { order };
        if op == AtomicOp::Load && order == Order::SeqCst {
            // An acquiring load alone could pass an earlier store.
            self.barrier(None, scope, order, Fences { local, global: !local, image: false });
        }
        let own_order = match op {
            AtomicOp::Load => reading(order),
            AtomicOp::Store => writing(order),
            _ => order,
        };
        let mut operands = Ids::from_slice(&[
            self.pointer(value, ty),
            self.producer.memory_scope(scope, memory),
            self.producer.semantics(own_order, memory),
        ]);
        if op == AtomicOp::CompareExchange {
            operands.push(self.producer.semantics(reading(order), memory));
        }
        // The new value comes before the expected one.
        operands.extend(self.ids(&inst.args[1..]).into_iter().rev());
        if op == AtomicOp::Store {
            self.code.op(opcode, &operands)
        } else {
            self.define(value, opcode, &operands)
        }
    }

    fn atomic_opcode(&mut self, op: AtomicOp, ty: Type) -> Option<Op> {
        match (op, ty) {
            (_, Type::I64) => self.producer.require(Capability::Int64Atomics),
            (AtomicOp::FAdd, Type::F16) => {
                // The instruction itself comes with the extension for wider floats.
                self.producer.declare_extension(DeviceFeature::AtomicAdd32);
                self.producer.require(Capability::AtomicFloat16AddEXT);
            }
            (AtomicOp::FAdd, Type::F32) => self.producer.require(Capability::AtomicFloat32AddEXT),
            (AtomicOp::FAdd, _) => self.producer.require(Capability::AtomicFloat64AddEXT),
            (AtomicOp::FMin | AtomicOp::FMax, _) => self.producer.require(match ty {
                Type::F16 => Capability::AtomicFloat16MinMaxEXT,
                Type::F32 => Capability::AtomicFloat32MinMaxEXT,
                _ => Capability::AtomicFloat64MinMaxEXT,
            }),
            (_, Type::I8 | Type::I16) => return None,
            _ => {}
        }
        Some(match op {
            AtomicOp::Load => Op::AtomicLoad,
            AtomicOp::Store => Op::AtomicStore,
            AtomicOp::Exchange => Op::AtomicExchange,
            AtomicOp::CompareExchange => Op::AtomicCompareExchange,
            AtomicOp::Add => Op::AtomicIAdd,
            AtomicOp::Sub => Op::AtomicISub,
            AtomicOp::And => Op::AtomicAnd,
            AtomicOp::Or => Op::AtomicOr,
            AtomicOp::Xor => Op::AtomicXor,
            AtomicOp::SMin => Op::AtomicSMin,
            AtomicOp::SMax => Op::AtomicSMax,
            AtomicOp::UMin => Op::AtomicUMin,
            AtomicOp::UMax => Op::AtomicUMax,
            AtomicOp::FAdd => Op::AtomicFAddEXT,
            AtomicOp::FMin => Op::AtomicFMinEXT,
            AtomicOp::FMax => Op::AtomicFMaxEXT,
            AtomicOp::Nand
            | AtomicOp::FSub
            | AtomicOp::UIncWrap
            | AtomicOp::UDecWrap
            | AtomicOp::USubCond
            | AtomicOp::USubSat
            | AtomicOp::FMinimum
            | AtomicOp::FMaximum => return None,
        })
    }

    pub(crate) fn clock(&mut self, value: Value, scope: Scope) {
        let feature =
            if scope == Scope::Subgroup { DeviceFeature::SubgroupClock } else { DeviceFeature::DeviceClock };
        self.producer.check(feature);
        self.producer.declare(feature);
        let scope = self.producer.scope(scope);
        self.define(value, Op::ReadClockKHR, &[scope]);
    }

    pub(crate) fn barrier(&mut self, execution: Option<Scope>, scope: Scope, order: Order, fences: Fences) {
        // An invocation sees its own writes in order, except those to an image.
        let shared = scope != Scope::Invocation;
        let mut memory = MemorySemantics::empty();
        memory.set(MemorySemantics::WORKGROUP_MEMORY, fences.local && shared);
        memory.set(MemorySemantics::UNIFORM_MEMORY, fences.global && shared);
        memory.set(MemorySemantics::IMAGE_MEMORY, fences.image);
        let execution = execution.filter(|&execution| execution != Scope::Invocation);
        if execution.is_none() && (memory.is_empty() || order == Order::Relaxed) {
            return;
        }
        let producer = &mut *self.producer;
        if execution == Some(Scope::Subgroup) {
            producer.require(Capability::GroupNonUniform);
            producer.usage.subgroups = true;
        }
        let fence = [producer.memory_scope(scope, memory), producer.semantics(order, memory)];
        let Some(execution) = execution else { return self.code.op(Op::MemoryBarrier, &fence) };
        let execution = producer.scope(execution.min(Scope::Workgroup));
        self.code.op_parts(Op::ControlBarrier, &[&[execution], &fence]);
    }
}
