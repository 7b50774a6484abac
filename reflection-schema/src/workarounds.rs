//! The faults of drivers that a module avoids.

use serde::{Deserialize, Serialize};

/// Declares the struct and its two constants from one list, so that a new switch is one row.
macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// One switch for each fault of a driver that the compiler can avoid.
        ///
        /// A switch that a target file does not mention is on, since a module may run on any driver.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct DriverWorkarounds {
            $($(#[$doc])* pub $name: bool,)*
        }

        impl DriverWorkarounds {
            /// Every workaround.
            pub const ALL: Self = Self { $($name: true,)* };
            /// No workaround.
            pub const NONE: Self = Self { $($name: false,)* };
        }
    };
}

switches! {
    /// NVIDIA: mask each variable index into a private array, whose stores the driver may else miss.
    mask_private_indices,
    /// NVIDIA: hide where the lowest bit of a 64-bit integer or of a loaded vector is taken.
    hide_lowest_bits,
    /// NVIDIA: hide a sign extension or shift for which the driver picks too narrow an instruction.
    hide_extended_operands,
    /// NVIDIA: negate 8- and 16-bit integers, and count their bits, in 32 bits.
    widen_narrow_negations,
    /// NVIDIA: swap the two bytes of a 16-bit integer with a product.
    hide_byte_swaps,
    /// NVIDIA: divide 64-bit integers by multiplying with a reciprocal.
    expand_long_division,
    /// NVIDIA: put a fence after each `volatile` access to local memory.
    fence_volatile_locals,
    /// NVIDIA: hide the arithmetic in a test for overflow.
    hide_overflow_tests,
    /// NVIDIA: hide the integer idioms of a module with `double`, which the driver compiles in another way.
    hide_idioms_beside_doubles,
    /// NVIDIA: do all arithmetic on 8- and 16-bit integers in 32 bits.
    widen_narrow_integers,
    /// NVIDIA: do the logic, shifts and casts of 64-bit integers, from `float` too, in 32-bit words.
    split_long_integers,
    /// NVIDIA: hide a literal zero or an absolute value where the driver would lose a NaN or the sign of a zero.
    hide_float_choices,
    /// NVIDIA: give each buffer variable a type of its own, since `NonWritable` spreads through types.
    separate_block_types,
    /// NVIDIA: leave `NonWritable` off an input that may alias an output, unless one store ends the kernel.
    keep_inputs_writable,
    /// lavapipe: hide a literal zero in a quotient, a -0 in a minimum or maximum, and two literal factors of an `fma`.
    hide_literal_zeros,
    /// Mesa: hide a sign that is set or cleared on a float's bits, since the driver then ignores special values.
    hide_sign_masks,
    /// lavapipe: hide a factor of a signed product whose upper bits are taken.
    hide_short_factors,
    /// Mesa: hide the start of a loop's counter that must wrap, since the driver miscounts the passes.
    hide_wrapping_counters,
    /// lavapipe: make a load by device address under a condition look different for each work-item.
    mask_physical_loads,
    /// lavapipe: make a sub-group's barrier a fence, in a target of that family.
    skip_subgroup_barriers,
    /// Mesa: keep a conversion to floating point from cancelling against the conversion back.
    guard_conversions,
    /// Mesa: round a `double` to the nearest even integer, or toward zero, without the instruction.
    expand_round_even,
    /// SwiftShader: pass what a loop has loaded to the code after it through a phi.
    carry_loop_values,
}

impl Default for DriverWorkarounds {
    fn default() -> Self {
        Self::ALL
    }
}
