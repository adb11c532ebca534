//! Which checks a host wants.

/// The checks that keep a shader from undefined behaviour. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Safety {
    /// Keeps indices, texel coordinates and buffer views in range.
    pub clamp_indices: bool,
    /// Makes every loop end, so that a driver cannot optimise the other checks away.
    pub bound_loops: bool,
    /// Gives integer division by zero, and its overflow, the results that WGSL demands.
    pub guard_division: bool,
    /// Zeroes workgroup memory at the start of a compute shader.
    pub zero_workgroup_memory: bool,
    /// Skips a call on a ray query that is out of order, or whose ray or flags make no sense.
    pub check_ray_queries: bool,
    /// Leaves out the clamps, loop counters and division guards that the ranges of integers prove
    /// needless.
    pub range_analysis: bool,
}

impl Default for Safety {
    fn default() -> Self {
        Safety {
            clamp_indices: true,
            bound_loops: true,
            guard_division: true,
            zero_workgroup_memory: true,
            check_ray_queries: true,
            range_analysis: true,
        }
    }
}
