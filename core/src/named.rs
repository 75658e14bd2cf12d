//! Enums whose values have a stable name and number, so that every language can be given them.

use alloc::{format, vec::Vec};

use crate::error::{Error, excerpt};

/// An enum as data, for bindings and generated code.
#[derive(Clone, Copy, Debug)]
pub struct EnumTable {
    /// The enum's own name.
    pub name: &'static str,
    /// What it describes.
    pub description: &'static str,
    /// Each value's name and meaning, in order of number.
    pub values: &'static [(&'static str, &'static str)],
}

/// An enum whose values each have a stable number and name.
pub trait Named: Copy + 'static {
    /// The enum as data.
    const TABLE: EnumTable;
    /// Every value, in order of number.
    const ALL: &'static [Self];

    /// The number that C uses.
    fn number(self) -> u32;

    /// The name that every language uses.
    fn name(self) -> &'static str {
        Self::TABLE.values[self.number() as usize - 1].0
    }

    /// Finds a value by name, ignoring case.
    fn from_name(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|value| value.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|value| value.name()).collect();
            let kind = Self::TABLE.name.to_ascii_lowercase();
            Error::BadArgument(format!("unknown {kind} {:?}: use one of {}", excerpt(name), known.join(", ")))
        })
    }

    /// Finds a value by number.
    fn from_number(number: u32) -> Result<Self, Error> {
        let value = Self::ALL.get((number as usize).wrapping_sub(1)).copied();
        value.ok_or_else(|| Error::BadArgument(format!("no {} has the number {number}", Self::TABLE.name)))
    }
}

macro_rules! named_enums {
    ($($(#[$open:meta])? $type:ident: $description:literal { $($value:ident = $number:literal, $name:literal, $meaning:literal;)+ })+) => {$(
        #[doc = $description]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[repr(u8)]
        $(#[$open])?
        pub enum $type {
            $(#[doc = $meaning] #[serde(rename = $name)] $value = $number,)+
        }

        impl $type {
            /// The name that every language uses.
            pub fn name(self) -> &'static str {
                match self { $(Self::$value => $name),+ }
            }

            /// What the value means.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$value => $meaning),+ }
            }
        }

        impl $crate::named::Named for $type {
            const TABLE: $crate::named::EnumTable = $crate::named::EnumTable {
                name: stringify!($type),
                description: $description,
                values: &[$(($name, $meaning)),+],
            };
            const ALL: &'static [Self] = &[$(Self::$value),+];

            fn number(self) -> u32 {
                self as u32
            }
        }

        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl core::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> Result<Self, $crate::Error> {
                $crate::named::Named::from_name(name)
            }
        }
    )+};
}
pub(crate) use named_enums;
