//! The work-item functions whose values depend on the host ABI.

/// Those up to `NumGroups` take \[`i32` dimension\], which may be any number; the rest take nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    GlobalId,
    GlobalSize,
    GlobalOffset,
    LocalId,
    LocalSize,
    EnqueuedLocalSize,
    GroupId,
    NumGroups,
    WorkDim,
    GlobalLinearId,
    LocalLinearId,
    SubgroupSize,
    MaxSubgroupSize,
    NumSubgroups,
    EnqueuedNumSubgroups,
    SubgroupId,
    SubgroupLocalId,
}
