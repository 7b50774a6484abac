//! Families of devices, and the choices that make code fast on each.

use serde::{Deserialize, Serialize};

use crate::DriverWorkarounds;

/// Devices that share a design and a driver's compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    /// NVIDIA's GPUs, under NVIDIA's own driver.
    Nvidia,
    /// AMD's GPUs.
    Amd,
    /// Intel's GPUs.
    Intel,
    /// Qualcomm's Adreno.
    Adreno,
    /// Arm's Mali.
    Mali,
    /// Apple's GPUs, under MoltenVK or Mesa.
    Apple,
    /// Google's driver for the CPU.
    SwiftShader,
    /// Mesa's driver for the CPU.
    Lavapipe,
}

impl Family {
    /// Every workaround, but those for a fault that only another family's driver has.
    pub fn workarounds(self) -> DriverWorkarounds {
        let is_nvidia = self == Self::Nvidia;
        DriverWorkarounds {
            mask_private_indices: is_nvidia,
            hide_lowest_bits: is_nvidia,
            hide_extended_operands: is_nvidia,
            widen_narrow_negations: is_nvidia,
            hide_byte_swaps: is_nvidia,
            fence_volatile_locals: is_nvidia,
            hide_overflow_tests: is_nvidia,
            hide_idioms_beside_doubles: is_nvidia,
            hide_float_choices: is_nvidia,
            widen_narrow_integers: is_nvidia,
            split_long_integers: is_nvidia,
            expand_round_even: !is_nvidia,
            carry_loop_values: self == Self::SwiftShader,
            hide_literal_zeros: self == Self::Lavapipe,
            hide_sign_masks: !is_nvidia,
            hide_short_factors: self == Self::Lavapipe,
            skip_subgroup_barriers: self == Self::Lavapipe,
            mask_physical_loads: self == Self::Lavapipe,
            ..DriverWorkarounds::default()
        }
    }

    /// Whether its devices round a `float` to the nearest `half` without being asked.
    #[doc(hidden)]
    pub fn rounds_halves_to_nearest(self) -> bool {
        self == Self::Nvidia
    }
}

/// Choices that change a module's speed, and never its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// Ask the driver to unroll loops that the source does not mark. Mesa takes that as an order.
    pub unroll_hints: bool,
    /// Unroll short loops over a private array, which a driver that gets no hint may else leave in memory.
    pub unroll_for_registers: bool,
    /// Forbid the driver to unroll a loop to more instructions than this.
    pub most_unrolled: Option<u32>,
    /// Copy small, hot constant tables to local memory.
    pub local_tables: bool,
    /// When that pays.
    pub table_costs: TableCosts,
    /// Inline every helper before the driver does, if one has a switch of this many cases that may then be decided.
    /// The driver's time grows with each case of each copy, and ours only with the cases that stay.
    pub decided_switch_cases: u32,
    /// Under relaxed math, keep the order of the library's arithmetic with integer steps, not `NoContraction`.
    pub fence_arithmetic: bool,
    /// How many passes of a loop with an unknown count to make at a time, so that their loads overlap.
    pub unrolled_passes: u32,
    /// The most instructions that such a loop may have. A larger one has enough to do while it waits.
    pub unrolled_size: u32,
    /// Make twice as many passes at a time while there is room, in a loop of half that size.
    pub double_passes: bool,
    /// Give such a loop single passes first, until the accesses of the next ones can be one aligned access.
    pub align_streams: bool,
    /// Rotate 64-bit integers as pairs of words.
    pub split_rotates: bool,
    /// Under a rounding mode, fuse products into sums explicitly.
    pub fuse_products: bool,
    /// Under a rounding mode, divide floats by way of an inverse square root, which the mode does not slow down.
    pub divide_by_root: bool,
    /// The device rounds to nearest in any case, and its driver makes slower code if the module asks for that.
    pub implicit_rounding: bool,
}

/// What moving a constant table to local memory costs, in units of what that saves on one look-up.
///
/// A constant cache serves one address at a time, and local memory many. A table moves if a work-item's look-ups
/// outweigh the barrier, and a work-group's outweigh the copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableCosts {
    /// The barrier after the copy, for each work-item.
    pub barrier: u64,
    /// Copying one entry.
    pub copy: u64,
    /// A smaller table has so few addresses that a look-up saves nothing.
    pub least_entries: u64,
    /// With more local memory than this, fewer work-groups would run at a time.
    pub most_local_bytes: u64,
}

impl Tuning {
    /// For a device of any family.
    const GENERIC: Self = Self {
        unrolled_passes: 4,
        unrolled_size: 64,
        double_passes: false,
        align_streams: false,
        unroll_for_registers: false,
        split_rotates: true,
        fuse_products: true,
        divide_by_root: false,
        implicit_rounding: false,
        unroll_hints: false,
        most_unrolled: None,
        fence_arithmetic: false,
        local_tables: true,
        table_costs: TableCosts { barrier: 4, copy: 2, least_entries: 16, most_local_bytes: 8192 },
        decided_switch_cases: 16,
    };

    pub(crate) fn of(family: Option<Family>) -> Self {
        match family {
            Some(Family::Nvidia) => Self {
                unroll_hints: true,
                double_passes: true,
                align_streams: true,
                implicit_rounding: true,
                divide_by_root: true,
                ..Self::GENERIC
            },
            // Mesa unrolls long loops for them unasked. Copies of an open-ended loop nearly triple a small kernel.
            Some(Family::Amd) => Self { most_unrolled: Some(1024), unrolled_passes: 1, ..Self::GENERIC },
            // Their local memory is no faster than any other.
            Some(Family::Adreno | Family::Mali) => Self { local_tables: false, ..Self::GENERIC },
            // MoltenVK turns each `NoContraction` operation into a call that is never optimised.
            Some(Family::Apple) => Self { fence_arithmetic: true, ..Self::GENERIC },
            // A processor has 64-bit registers.
            Some(Family::Lavapipe | Family::SwiftShader) => Self { split_rotates: false, ..Self::GENERIC },
            // clvk names no family, and asks for a rounding mode. On other devices this costs a few instructions.
            None => Self {
                align_streams: true,
                unroll_for_registers: true,
                divide_by_root: true,
                ..Self::GENERIC
            },
            _ => Self::GENERIC,
        }
    }
}
