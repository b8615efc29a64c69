//! Pulumi's Go types come in forms: `X`, `XPtr`, `XArray`, `XMap`, `XArrayMap` and so on.

use crate::model::Type;

/// A form, as its position in [`SPELLINGS`]. Past [`Form::BASE`], each bit of that number after the leading one stands
/// for an array (0) or a map (1), the innermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(u8);

/// The end of each form's name, and the start of its plain type.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 16] = [
    ("Ptr", "*"), ("", ""), ("Array", "[]"), ("Map", "map[string]"),
    ("ArrayArray", "[][]"), ("ArrayMap", "map[string][]"), ("MapArray", "[]map[string]"), ("MapMap", "map[string]map[string]"),
    ("ArrayArrayArray", "[][][]"), ("ArrayArrayMap", "map[string][][]"),
    ("ArrayMapArray", "[]map[string][]"), ("ArrayMapMap", "map[string]map[string][]"),
    ("MapArrayArray", "[][]map[string]"), ("MapArrayMap", "map[string][]map[string]"),
    ("MapMapArray", "[]map[string]map[string]"), ("MapMapMap", "map[string]map[string]map[string]"),
];

impl Form {
    pub const PTR: Self = Self(0);
    pub const BASE: Self = Self(1);
    pub const ARRAY: Self = Self(2);
    pub const MAP: Self = Self(3);
    const ARRAY_ARRAY: Self = Self(4);
    /// The one form of three collections that Pulumi lacks.
    const MAP_ARRAY_ARRAY: Self = Self(12);

    /// The form that a type's collections make, and what they hold. Where Pulumi has no form so deep, the two outer
    /// collections hold values of any type.
    pub fn split(ty: &Type) -> (Self, &Type) {
        let (mut depth, mut bits, mut leaf) = (0, 0, ty);
        while let Type::List(inner) | Type::Map(inner) = leaf {
            if depth == 3 {
                let outer_two = bits & 0b11;
                return (Self(1 << 2 | outer_two), &Type::Any);
            }
            bits |= u8::from(matches!(leaf, Type::Map(_))) << depth;
            (depth, leaf) = (depth + 1, inner);
        }
        match Self(1 << depth | bits) {
            Self::MAP_ARRAY_ARRAY => (Self::ARRAY_ARRAY, &Type::Any),
            form => (form, leaf),
        }
    }

    pub fn suffix(self) -> &'static str {
        SPELLINGS[usize::from(self.0)].0
    }

    pub fn plain_prefix(self) -> &'static str {
        SPELLINGS[usize::from(self.0)].1
    }

    /// The form of the items, if this is a collection.
    pub fn inner(self) -> Option<Self> {
        (self.0 > 1).then_some(Self(self.0 / 2))
    }

    pub fn is_map(self) -> bool {
        self.0 > 1 && self.0 % 2 == 1
    }
}

/// A set of forms, without [`Form::BASE`], which every type has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FormSet(u16);

impl FormSet {
    /// Adds the forms that a field of this form needs. A field that holds an object directly needs [`Form::PTR`],
    /// since it or its parent may be absent.
    pub fn with(mut self, mut form: Form) -> Self {
        if matches!(form, Form::BASE | Form::PTR) {
            self.0 |= 1 << Form::PTR.0;
        }
        while let Some(inner) = form.inner() {
            (self.0, form) = (self.0 | 1 << form.0, inner);
        }
        self
    }

    pub fn has(self, form: Form) -> bool {
        self.0 >> form.0 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Form> + Clone {
        (0..16).map(Form).filter(move |&form| self.has(form))
    }
}
