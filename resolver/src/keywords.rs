//! Enums whose variants WGSL spells as single words.

/// What [`keywords`] declares, for code that reads any such word.
pub(crate) trait Keyword: Sized {
    const NAMES: &[&str];

    fn parse(name: &str) -> Option<Self>;
}

/// Declares an enum with `ALL`, `name`, `from_name` and `Display`, serialised by name.
macro_rules! keywords {
    ($(#[$attribute:meta])* $visibility:vis enum $enum:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        $visibility enum $enum {
            $(
                #[doc = concat!("`", $name, "`")]
                #[cfg_attr(feature = "serde", serde(rename = $name))]
                $variant,
            )*
        }

        impl $enum {
            /// Every value, in order of declaration.
            #[allow(dead_code, reason = "a private enum may not need it")]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word that WGSL uses.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The value that WGSL spells as `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl $crate::keywords::Keyword for $enum {
            const NAMES: &[&str] = &[$($name),*];

            fn parse(name: &str) -> Option<Self> {
                Self::from_name(name)
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

pub(crate) use keywords;
