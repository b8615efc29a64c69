//! Sets of the kinds of JSON value. Null is none of them, since every key takes it.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::model::{Json, Number};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const BOOLEAN: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    /// Any number, so it includes [`Self::INTEGER`].
    pub const NUMBER: Self = Self(2 | 4);
    pub const STRING: Self = Self(8);
    pub const LIST: Self = Self(16);
    pub const OBJECT: Self = Self(32);
    pub const SCALAR: Self = Self(15);
    pub const COLLECTION: Self = Self(48);
    pub const ALL: Self = Self(63);

    pub fn of(value: &Json) -> Self {
        match value {
            Json::Null => Self::NONE,
            Json::Bool(_) => Self::BOOLEAN,
            Json::Number(Number::Int(_)) => Self::INTEGER,
            Json::Number(Number::Float(_)) => Self::NUMBER,
            Json::String(_) => Self::STRING,
            Json::List(_) => Self::LIST,
            Json::Object(_) => Self::OBJECT,
        }
    }

    /// Reads the `type` of a JSON schema.
    pub fn of_schema_type(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::NONE,
            "boolean" => Self::BOOLEAN,
            "integer" => Self::INTEGER,
            "number" => Self::NUMBER,
            "string" => Self::STRING,
            "array" => Self::LIST,
            "object" => Self::OBJECT,
            _ => return None,
        })
    }

    /// Reads the name of a type as comments and Go spell it.
    pub fn of_word(word: &str) -> Option<Self> {
        Some(match &*word.trim().to_ascii_lowercase() {
            "bool" => Self::BOOLEAN,
            "int" | "int32" | "int64" => Self::INTEGER,
            "float" | "float64" => Self::NUMBER,
            "str" | "tpl" | "duration" => Self::STRING,
            "list" | "slice" => Self::LIST,
            "map" | "dict" => Self::OBJECT,
            "nullable" | "nil" => Self::NONE,
            other => return Self::of_schema_type(other),
        })
    }

    pub fn has(self, all: Self) -> bool {
        self & all == all
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// These kinds if the condition holds, and else none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Kinds {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Kinds> for Kinds {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
