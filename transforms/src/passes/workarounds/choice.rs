//! Which workarounds a host wants.

/// The faults of drivers to avoid. Each field names a transform, whose page has the bug's link.
///
/// Those that every device needs are on by default, and the others are off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Workarounds {
    /// [`ScalarMinMaxClamp`](crate::ScalarMinMaxClamp)
    pub scalar_min_max_clamp: bool,
    /// [`SpecializeHandleParameters`](crate::SpecializeHandleParameters)
    pub no_handle_parameters: bool,
    /// [`MatricesByPointer`](crate::MatricesByPointer)
    pub matrices_by_pointer: bool,
    /// [`GatherCubeArrayCompare`](crate::GatherCubeArrayCompare)
    pub gather_cube_array_compare: bool,
    /// [`Gather2dCompare`](crate::Gather2dCompare)
    pub gather_2d_compare: bool,
    /// Writes out [`Missing::NORM_4X8`](crate::Missing::NORM_4X8), which Arm's Mali GPUs get wrong
    /// (<https://crbug.com/379551588>).
    pub expand_4x8_norm: bool,
    /// [`SwitchAsIf`](crate::SwitchAsIf)
    pub switch_as_if: bool,
    /// [`BitwiseFloatNegation`](crate::BitwiseFloatNegation)
    pub bitwise_float_negation: bool,
    /// [`BitwiseFloatAbs`](crate::BitwiseFloatAbs)
    pub bitwise_float_abs: bool,
    /// [`F16SaturateAsMinMax`](crate::F16SaturateAsMinMax)
    pub f16_saturate_as_min_max: bool,
    /// [`WorkgroupStoreAsExchange`](crate::WorkgroupStoreAsExchange)
    pub workgroup_store_as_exchange: bool,
    /// [`NoUnsignedEqualsZero`](crate::NoUnsignedEqualsZero)
    pub no_unsigned_equals_zero: bool,
    /// [`CollapseSubgroupMinMax`](crate::CollapseSubgroupMinMax)
    pub collapse_subgroup_min_max: bool,
    /// [`BroadcastF16AsU32`](crate::BroadcastF16AsU32)
    pub broadcast_f16_as_u32: bool,
    /// [`CubeNanAsZero`](crate::CubeNanAsZero)
    pub cube_nan_as_zero: bool,
    /// [`DecomposeWorkgroupMemory`](crate::DecomposeWorkgroupMemory)
    pub decompose_workgroup: bool,
    /// [`ExpandReflect`](crate::ExpandReflect)
    pub expand_reflect: bool,
    /// On by default. SPIR-V computes signed sums, products and shifts as unsigned, because Intel's
    /// and NVIDIA's drivers assume that they do not overflow (<https://crbug.com/426999765>).
    pub unsigned_arithmetic: bool,
    /// On by default. SPIR-V loads a whole vector from a uniform buffer, because Qualcomm's drivers
    /// misread one component in a large buffer (<https://crbug.com/452350626>).
    pub whole_uniform_vectors: bool,
}

impl Default for Workarounds {
    fn default() -> Self {
        Workarounds {
            scalar_min_max_clamp: false,
            no_handle_parameters: false,
            matrices_by_pointer: false,
            gather_cube_array_compare: false,
            gather_2d_compare: false,
            expand_4x8_norm: false,
            switch_as_if: false,
            bitwise_float_negation: false,
            bitwise_float_abs: false,
            f16_saturate_as_min_max: false,
            workgroup_store_as_exchange: false,
            no_unsigned_equals_zero: false,
            collapse_subgroup_min_max: false,
            broadcast_f16_as_u32: false,
            cube_nan_as_zero: false,
            decompose_workgroup: false,
            expand_reflect: false,
            unsigned_arithmetic: true,
            whole_uniform_vectors: true,
        }
    }
}
