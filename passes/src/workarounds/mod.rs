//! Avoids what a driver compiles wrongly. `docs/testing.md` lists the faults.
//!
//! Each file serves one switch of [`DriverWorkarounds`](vulcl_reflection::DriverWorkarounds), and does
//! nothing where the target turns that off. No workaround changes a value that a correct driver computes.

pub mod block_types;
pub mod carry_loop_values;
pub mod expand_long_division;
pub mod expand_round_even;
pub mod fence_volatile_locals;
pub mod guard_conversions;
pub mod hide_byte_swaps;
pub mod hide_extended_operands;
pub mod hide_idioms_beside_doubles;
pub mod hide_lowest_bits;
pub mod hide_narrow_differences;
pub mod hide_overflow_tests;
pub mod hide_short_factors;
pub mod hide_special_literals;
pub mod hide_widened_operands;
pub mod hide_wrapping_counters;
mod hiding;
pub mod mark_inputs;
pub mod mask_physical_loads;
pub mod mask_private_indices;
pub mod skip_subgroup_barriers;
pub mod split_long_integers;
mod unknown_zero;
pub mod widen_narrow_negations;
