//! Makes types of the nested objects of a module, and defines equal shapes once.

use rustc_hash::FxHashMap;

use super::lowered::Lowered;
use super::shape::Shape;
use crate::digest::Digest;
use crate::model::{ByVariant, ModuleId, ObjectType, Text, TypeRef, TypeVariant};
use crate::plan::Declaration;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Equal shapes are one type with aliases.
    Shared,
    /// Each nested object has a type of its own, for formats without aliases.
    Separate,
}

pub struct NestedTypes<'a> {
    module: &'a ModuleId,
    sharing: Sharing,
    pub all: Vec<NestedType<'a>>,
    /// The position of the type for each shape's digest.
    positions: FxHashMap<Digest, usize>,
}

/// A distinct shape of the module, as it first occurs.
pub struct NestedType<'a> {
    pub declaration: &'a Declaration,
    pub variant: TypeVariant,
    shape: &'a Shape,
    /// The name of each occurrence. After [`NestedTypes::choose_names`] the first one is the type's own.
    names: Vec<Text>,
    /// The positions of the types that its fields hold.
    children: Vec<usize>,
    /// The description, if every occurrence has the same one. Each field that holds the type has its own anyway.
    description: Option<&'a Text>,
}

impl<'a> NestedTypes<'a> {
    pub fn new(module: &'a ModuleId, sharing: Sharing) -> Self {
        Self { module, sharing, all: Vec::new(), positions: FxHashMap::default() }
    }

    /// Adds the nested objects of one variant of a definition. Returns the positions of those that its root holds.
    pub fn add(&mut self, definition: &'a Lowered, variant: TypeVariant, names: &[ByVariant<Text>]) -> Vec<usize> {
        // Children come before their parent, so they are the last ones on this stack when the parent comes.
        let mut stack: Vec<usize> = Vec::new();
        for (occurrence, name) in definition.occurrences.iter().zip(names) {
            let shape = &definition.shapes[occurrence.shape];
            let description = occurrence.description.as_ref();
            let first_child = stack.len() - shape.nested_count();
            let position = self.position_of(definition.shape_digests[occurrence.shape][variant]);
            if position == self.all.len() {
                let declaration = &*definition.declaration;
                let children = stack[first_child..].to_vec();
                self.all.push(NestedType { declaration, variant, shape, names: Vec::new(), children, description });
            }
            let nested = &mut self.all[position];
            nested.names.push(name[variant].clone());
            if nested.description != description {
                nested.description = None;
            }
            stack.truncate(first_child);
            stack.push(position);
        }
        stack
    }

    /// The position of the type for a shape, which for a new type is the next free one.
    fn position_of(&mut self, shape: Digest) -> usize {
        match self.sharing {
            Sharing::Shared => *self.positions.entry(shape).or_insert(self.all.len()),
            Sharing::Separate => self.all.len(),
        }
    }

    /// Makes the shortest name of each type its own, and sorts the others.
    pub fn choose_names(&mut self) {
        for NestedType { names, .. } in &mut self.all {
            names.sort_unstable();
            let shortest = (0..names.len()).min_by_key(|&index| names[index].len()).unwrap_or(0);
            names[..=shortest].rotate_right(1);
        }
    }

    pub fn references(&self, positions: &[usize]) -> impl Iterator<Item = TypeRef> {
        positions.iter().map(|&position| {
            let NestedType { names, shape, .. } = &self.all[position];
            TypeRef {
                open: shape.open,
                reads_as_map: shape.reads_as_map,
                ..TypeRef::closed(self.module.clone(), names[0].clone())
            }
        })
    }

    pub fn object_type(&self, nested: &NestedType) -> ObjectType {
        ObjectType {
            name: nested.names[0].clone(),
            aliases: nested.names[1..].to_vec(),
            group: nested.declaration.group.clone(),
            description: nested.description.cloned(),
            fields: nested.shape.named_fields(nested.variant, self.references(&nested.children)),
            open: nested.shape.open,
            is_resource: false,
        }
    }
}
