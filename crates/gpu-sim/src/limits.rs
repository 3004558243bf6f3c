//! What the simulator refuses, so that no kernel exhausts its time, memory or stack.

/// Scalar operations in a kernel, once its functions are inlined.
pub const OPERATIONS: usize = 100_000;
/// Levels of blocks and calls inside one another.
pub const NESTING: usize = 512;
/// Bytes of private and function variables in one invocation, and of any one value.
pub const PRIVATE_BYTES: u32 = 16 << 10;
/// Bytes of workgroup memory.
pub const WORKGROUP_BYTES: u32 = 32 << 10;
/// Invocations in a workgroup.
pub const WORKGROUP_INVOCATIONS: u32 = 1024;
/// Bytes of variables and intermediate values in all the invocations of a workgroup.
pub const REGISTER_BYTES: u64 = 128 << 20;
/// Bytes in one buffer or texture.
pub const RESOURCE_BYTES: u64 = 256 << 20;
/// Bytes of immediates.
pub const IMMEDIATE_BYTES: u32 = 256;
/// Workgroups along one axis of a dispatch.
pub const GROUPS_PER_AXIS: u32 = 65_535;
/// Invocations in a dispatch.
pub const DISPATCH_INVOCATIONS: u64 = 1 << 27;
/// The default of [`Options::work_limit`](crate::Options::work_limit).
pub const WORK_PER_GROUP: u64 = 450_000_000;
/// How many times the limit of one workgroup a whole dispatch may do.
pub const WORK_PER_DISPATCH: u64 = 64;

/// The invocations in a subgroup, which is a power of two in this range.
pub const SUBGROUP_SIZES: std::ops::RangeInclusive<u32> = 4..=128;
