//! A definition after lowering, before its nested objects have names.

use std::sync::Arc;

use super::shape::Shape;
use crate::digest::Digest;
use crate::model::{ByVariant, Text, TypeVariant};
use crate::plan::Declaration;

#[derive(Debug, PartialEq, Eq)]
pub struct Lowered {
    pub(super) declaration: Arc<Declaration>,
    pub(super) description: Option<Text>,
    pub(super) root: Shape,
    pub(super) root_digests: ByVariant<Digest>,
    /// The shapes of the nested objects. Each distinct shape is here once, after those that it holds.
    pub(super) shapes: Vec<Shape>,
    pub(super) shape_digests: Vec<ByVariant<Digest>>,
    /// The nested objects in the order of their fields, each after those that it holds.
    pub(super) occurrences: Vec<Occurrence>,
}

impl Lowered {
    /// The variants in which the SDK has this definition.
    pub(super) fn variants(&self) -> &'static [TypeVariant] {
        match self.declaration.patch_variant {
            Some(_) => &[TypeVariant::Plain, TypeVariant::Patch],
            None => &[TypeVariant::Plain],
        }
    }
}

/// One nested object of a definition. Several may have the same shape.
#[derive(Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// The name that it gets unless that is taken: its parent's name and then its property's.
    pub preferred_name: Text,
    /// How many bytes of the preferred name are the parent's.
    pub parent_name_length: usize,
    pub depth: usize,
    /// A position in [`Lowered::shapes`].
    pub shape: usize,
    pub description: Option<Text>,
}
