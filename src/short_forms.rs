//! `to_spirv` and its kin: `translate` for one target, with the code in that target's own type.

/// Declares a short form as a function and as a method of `Module`.
macro_rules! short_form {
    ($(#[$doc:meta])* $feature:literal, $name:ident, $target:ident, $code:ty) => {
        $(#[$doc])*
        #[cfg(feature = $feature)]
        pub fn $name<'a>(
            source: impl Into<crate::Source<'a>>,
            request: crate::Request<'_>,
        ) -> Result<crate::Output<$code>, crate::Error> {
            Ok(crate::translate(source, crate::Target::$target, request)?.map(short_form!(@own $target)))
        }

        #[cfg(feature = $feature)]
        impl crate::Module {
            #[doc = concat!("[`translate`](Self::translate) to [`Target::", stringify!($target), "`](crate::Target::", stringify!($target), ").")]
            pub fn $name(&self, request: crate::Request<'_>) -> Result<crate::Output<$code>, crate::Error> {
                Ok(self.translate(crate::Target::$target, request)?.map(short_form!(@own $target)))
            }
        }
    };
    (@own $target:ident) => {
        |code| match code {
            crate::Code::$target(code) => code,
            _ => unreachable!("a target gives its own kind of code"),
        }
    };
}

short_form! {
    /// Checks a shader and translates it to SPIR-V for Vulkan.
    "spirv", to_spirv, Spirv, Vec<u32>
}

short_form! {
    /// Checks a shader and translates it to HLSL for Direct3D.
    ///
    /// ```
    /// let source = "@fragment fn paint() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }";
    /// let hlsl = smalt::to_hlsl(source, smalt::Request::new())?.code;
    /// assert!(hlsl.text.contains("float4 paint() : SV_Target0"));
    /// assert_eq!(hlsl.requirements.shader_model.to_string(), "6.0");
    /// # Ok::<(), smalt::Error>(())
    /// ```
    "hlsl", to_hlsl, Hlsl, crate::hlsl::Hlsl
}

short_form! {
    /// Checks a shader and translates one entry point to GLSL for OpenGL or WebGL 2.
    ///
    /// ```
    /// let source = "@group(1) @binding(2) var<uniform> tint: vec4f;
    ///     @fragment fn paint() -> @location(0) vec4f { return tint; }";
    /// let output = smalt::to_glsl(source, smalt::Request::new())?;
    /// assert!(output.code.starts_with("#version 310 es"));
    /// assert_eq!(output.requirements.slots[0].address.class, "uniform_buffer");
    /// # Ok::<(), smalt::Error>(())
    /// ```
    "glsl", to_glsl, Glsl, String
}

short_form! {
    /// Checks a shader and translates it to MSL for Metal.
    ///
    /// ```
    /// let source = "@group(0) @binding(7) var<storage, read_write> total: u32;
    ///     @compute @workgroup_size(64) fn count() { total = 1; }";
    /// let msl = smalt::to_msl(source, smalt::Request::new())?.code;
    /// assert!(msl.text.contains("device uint& total [[buffer(0)]]"));
    /// assert_eq!(msl.interface.workgroup_size, Some([64, 1, 1]));
    /// # Ok::<(), smalt::Error>(())
    /// ```
    "msl", to_msl, Msl, crate::msl::Msl
}

short_form! {
    /// Checks a shader and prints it as WGSL, after only those transforms that the request asks for.
    ///
    /// ```
    /// let source = "override n = 1; fn twice() -> i32 { return 2 * n; }";
    /// let wgsl = smalt::to_wgsl(source, smalt::Request::new().overrides([("n", 21.0)]))?.code;
    /// assert!(wgsl.contains("return 42;"));
    /// # Ok::<(), smalt::Error>(())
    /// ```
    "wgsl", to_wgsl, Wgsl, String
}
