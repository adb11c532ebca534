//! From a GPU and its driver to the workarounds that they need.

use std::str::FromStr;

use smalt_transforms::Workarounds;

/// A GPU and its driver. What is left unsaid is taken to be the worst case.
///
/// ```
/// use smalt_writers::{Api, Device, Vendor};
///
/// let mut device = Device::new(Vendor::from_id(0x1002));
/// device.driver_version = "Mesa 25.1.4".to_owned();
/// assert!(device.workarounds(Api::Vulkan).bitwise_float_negation);
/// device.driver_version = "Mesa 25.3".to_owned();
/// assert!(!device.workarounds(Api::Vulkan).bitwise_float_negation);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Device {
    /// Who made the GPU.
    pub vendor: Vendor,
    /// Its architecture as WebGPU's `GPUAdapterInfo` names it, such as `gen-9` or `xe-2lpg`.
    pub architecture: String,
    /// The driver's version, such as `31.0.22000`. Mesa's starts with that word: `Mesa 25.1.4`.
    pub driver_version: String,
    /// The operating system.
    pub platform: Option<Platform>,
    /// Whether the driver is a 32-bit build.
    pub is_32_bit: bool,
}

/// A maker of GPUs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[allow(missing_docs, reason = "each is a company's name")]
#[non_exhaustive]
pub enum Vendor {
    Amd,
    Apple,
    Arm,
    /// SwiftShader.
    Google,
    Imagination,
    Intel,
    /// Mesa's software drivers.
    Mesa,
    Nvidia,
    Qualcomm,
    Samsung,
    /// One that needs only the default workarounds.
    #[default]
    Other,
}

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[allow(missing_docs, reason = "each is a product's name")]
#[non_exhaustive]
pub enum Platform {
    Android,
    Linux,
    Windows,
    /// Any other.
    Other,
}

/// What drives the GPU, which decides whose compiler gets the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Api {
    /// Vulkan.
    Vulkan,
    /// Direct3D, through DXC.
    Direct3d,
    /// Direct3D, through FXC.
    Direct3dWithFxc,
    /// Metal.
    Metal,
}

const VENDORS: [(u32, &str, Vendor); 11] = [
    (0x1002, "amd", Vendor::Amd),
    (0x106b, "apple", Vendor::Apple),
    (0x13b5, "arm", Vendor::Arm),
    (0x1ae0, "google", Vendor::Google),
    (0x1010, "imagination", Vendor::Imagination),
    (0x8086, "intel", Vendor::Intel),
    (0x1_0005, "mesa", Vendor::Mesa),
    (0x10de, "nvidia", Vendor::Nvidia),
    (0x5143, "qualcomm", Vendor::Qualcomm),
    (0x4d4f_4351, "qualcomm", Vendor::Qualcomm),
    (0x144d, "samsung", Vendor::Samsung),
];

impl Vendor {
    /// The vendor with this id, as Vulkan and DXGI report it.
    pub fn from_id(id: u32) -> Vendor {
        VENDORS.iter().find(|vendor| vendor.0 == id).map_or(Vendor::Other, |vendor| vendor.2)
    }
}

/// Reads `VENDOR[:ARCHITECTURE[:DRIVER_VERSION]]`, where the vendor is a name or an id such as
/// `0x8086`.
impl FromStr for Device {
    type Err = String;

    fn from_str(text: &str) -> Result<Device, String> {
        let mut parts = text.splitn(3, ':').map(str::trim);
        let name = parts.next().unwrap_or_default().to_ascii_lowercase();
        let by_id = name.strip_prefix("0x").and_then(|id| u32::from_str_radix(id, 16).ok());
        let by_name = || VENDORS.iter().find(|vendor| vendor.1 == name).map(|vendor| vendor.2);
        let Some(vendor) = by_id.map(Vendor::from_id).or_else(by_name) else {
            let mut names = VENDORS.map(|vendor| vendor.1).to_vec();
            names.dedup();
            return Err(format!(
                "the vendor must be an id such as 0x8086, or one of {}",
                names.join(", ")
            ));
        };
        let [architecture, driver_version] =
            [(); 2].map(|()| parts.next().unwrap_or_default().to_owned());
        Ok(Device { architecture, driver_version, ..Device::new(vendor) })
    }
}

impl Device {
    /// Any of a vendor's GPUs, with any driver.
    pub fn new(vendor: Vendor) -> Device {
        Device { vendor, ..Device::default() }
    }

    /// The workarounds that it needs.
    pub fn workarounds(&self, api: Api) -> Workarounds {
        self.added_to(Workarounds::default(), api)
    }

    pub(crate) fn added_to(&self, mut wanted: Workarounds, api: Api) -> Workarounds {
        match self.vendor {
            Vendor::Amd => {
                wanted.collapse_subgroup_min_max |= self.may_run_on(Platform::Windows)
                    && self.may_be_mesa(false)
                    && self.may_be_older_than(&[31, 0, 22000]);
            }
            Vendor::Intel => wanted.broadcast_f16_as_u32 |= self.may_be_one_of(&["gen9"]),
            _ => {}
        }
        match api {
            Api::Vulkan => self.add_for_vulkan(&mut wanted),
            Api::Direct3d | Api::Direct3dWithFxc if self.vendor == Vendor::Intel => {
                wanted.decompose_workgroup |= self.may_be_one_of(&["gen12", "xe"]);
                wanted.expand_reflect |= api == Api::Direct3dWithFxc;
            }
            Api::Direct3d | Api::Direct3dWithFxc | Api::Metal => {}
        }
        wanted
    }

    fn add_for_vulkan(&self, wanted: &mut Workarounds) {
        match self.vendor {
            Vendor::Amd if self.may_be_mesa(true) && self.may_be_older_than(&[25, 3]) => {
                wanted.bitwise_float_negation = true;
                wanted.bitwise_float_abs = true;
            }
            Vendor::Arm => {
                wanted.no_handle_parameters = true;
                wanted.expand_4x8_norm = true;
            }
            Vendor::Google => wanted.no_handle_parameters = true,
            Vendor::Imagination => wanted.switch_as_if = true,
            Vendor::Intel => wanted.f16_saturate_as_min_max |= self.may_be_mesa(true),
            Vendor::Qualcomm => {
                wanted.scalar_min_max_clamp = true;
                wanted.no_handle_parameters = true;
                wanted.matrices_by_pointer |= self.may_run_on(Platform::Android);
                wanted.gather_cube_array_compare |= self.is_32_bit;
                wanted.gather_2d_compare = true;
            }
            Vendor::Samsung => {
                wanted.workgroup_store_as_exchange = true;
                wanted.no_unsigned_equals_zero |= self.may_be_older_than(&[25]);
            }
            _ => {}
        }
    }

    /// The SPIR-V options without the features that the device offers but gets wrong.
    #[cfg(feature = "spirv")]
    pub(crate) fn limit_spirv(&self, mut options: super::spirv::Options) -> super::spirv::Options {
        use super::spirv::{Reconvergence, Version};
        let is_android = self.may_run_on(Platform::Android);
        // https://crbug.com/tint/2101 and https://crbug.com/479242793
        options.native_workgroup_zeroing &=
            !matches!(self.vendor, Vendor::Arm | Vendor::Imagination);
        // https://crbug.com/498659375
        if self.vendor == Vendor::Arm && is_android && options.version == Version::V1_4 {
            options.version = Version::V1_3;
        }
        // https://crbug.com/379673383
        if self.vendor == Vendor::Imagination && is_android {
            options.reconvergence = Reconvergence::Default;
        }
        options
    }

    /// Whether shader model 6.6 may give wrong results (<https://crbug.com/dawn/2470>).
    #[cfg(feature = "hlsl")]
    pub(crate) fn may_fail_shader_model_6_6(&self) -> bool {
        self.vendor == Vendor::Intel && self.may_be_one_of(&["gen9", "gen11", "gen12"])
    }

    fn may_run_on(&self, platform: Platform) -> bool {
        self.platform.is_none_or(|known| known == platform)
    }

    fn may_be_mesa(&self, is_mesa: bool) -> bool {
        let version = self.driver_version.trim().to_ascii_lowercase();
        version.is_empty() || version.starts_with("mesa") == is_mesa
    }

    /// `families` are starts of names, in lower case and without punctuation.
    fn may_be_one_of(&self, families: &[&str]) -> bool {
        let name = self.architecture.to_ascii_lowercase().replace(['-', '_', ' '], "");
        name.is_empty() || families.iter().any(|family| name.starts_with(family))
    }

    fn may_be_older_than(&self, fixed_in: &[u32]) -> bool {
        let numbers = self.driver_version.split(|character: char| !character.is_ascii_digit());
        numbers.filter_map(|number| number.parse::<u32>().ok()).lt(fixed_in.iter().copied())
    }
}
