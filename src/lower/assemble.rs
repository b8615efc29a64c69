//! Joins the definitions of a module: names their nested objects, and defines equal shapes once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::shape::{Patch, Shape};
use super::{Lowered, SERVICE_TYPE, is_service_spec, resource, sections};
use crate::digest::Digest;
use crate::model::{EnumType, Field, Home, Module, ModuleId, ObjectType, Package, Text, TypeRef, Variant};
use crate::names::Claims;
use crate::plan::Role;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Equal shapes are one type with aliases.
    Shared,
    /// Each nested object has a type of its own, for formats without aliases.
    Separate,
}

/// A distinct shape of the module, as it first occurs.
struct Class<'a> {
    names: Vec<Text>,
    role: &'a Role,
    shape: &'a Shape,
    patch: Patch,
    /// The classes of its nested objects.
    children: Vec<usize>,
    /// Kept only while every occurrence has the same one. Each field that holds the shape has its own anyway.
    description: Option<&'a Text>,
}

pub fn assemble(package: &Package, id: &ModuleId, definitions: &[&Lowered], sharing: Sharing) -> Module {
    let names = name_occurrences(package, id, definitions);
    let mut classes = Classes { sharing, all: Vec::new(), positions: FxHashMap::default() };
    let mut roots = Vec::new();
    for (definition, names) in definitions.iter().zip(&names) {
        for patch in 0..1 + usize::from(definition.role.twin.is_some()) {
            roots.push((definition, patch, classes.add(definition, patch, names)));
        }
    }
    let mut classes = classes.all;
    for class in &mut classes {
        class.names.sort_unstable();
        let shortest = (0..class.names.len()).min_by_key(|&index| class.names[index].len()).unwrap_or(0);
        class.names[..=shortest].rotate_right(1);
    }

    let reference = |&position: &usize| {
        let Class { names, shape, .. } = &classes[position];
        TypeRef { module: id.clone(), name: names[0].clone(), open: shape.open, is_resource: false }
    };
    let nested = |class: &Class| {
        let ty = ObjectType {
            name: class.names[0].clone(),
            aliases: class.names[1..].to_vec(),
            group: class.role.group.clone(),
            description: class.description.cloned(),
            fields: class.shape.settle(class.patch, class.children.iter().map(reference)),
            open: class.shape.open,
            is_resource: false,
        };
        (home(class.role, class.patch), Arc::new(ty))
    };
    let mut types: Vec<_> = classes.iter().map(nested).collect();
    let mut module = Module::empty(id.clone());
    for (definition, patch, children) in roots {
        let ty =
            add_root(&mut module, definition, patch, definition.root.settle(patch, children.iter().map(reference)));
        types.extend(ty.map(|ty| (home(&definition.role, patch), Arc::new(ty))));
    }
    types.sort_unstable_by(|(_, left), (_, right)| left.name.cmp(&right.name));
    module.types = types.iter().map(|(_, ty)| ty.clone()).collect();
    module.definitions.sort_unstable();
    module.resources.sort_unstable_by(|left, right| left.identity.name.cmp(&right.identity.name));
    module.sections = sections::divide(&module, types);
    module
}

fn home(role: &Role, patch: Patch) -> Home {
    match role.resources.first() {
        Some(identity) if !role.builtin => Home::Kind(identity.file.clone()),
        _ if patch == 0 => Home::Common,
        _ => Home::CommonPatches,
    }
}

/// Returns its type, if it is one.
fn add_root(module: &mut Module, definition: &Lowered, patch: Patch, fields: Vec<Field>) -> Option<ObjectType> {
    let (role, content, patch) = (&definition.role, definition.digests[definition.shapes.len()][patch], patch == 1);
    let identity = role.resources.iter().find(|identity| (identity.variant == Variant::Patch) == patch);
    module.resources.extend(identity.map(|identity| Arc::new(resource::build(definition, identity, &fields))));
    module.contents.extend(identity.filter(|_| !role.builtin).map(|identity| (identity.name.clone(), content)));
    if is_service_spec(role) && !patch {
        let values = ["ExternalName", "ClusterIP", "NodePort", "LoadBalancer"].map(Text::from).into();
        module.enums.push(EnumType { name: SERVICE_TYPE.into(), values });
    }

    let name =
        if patch { role.twin.as_ref().filter(|_| role.twin_is_type) } else { role.is_type.then_some(&role.name) }?;
    module.definitions.push(name.clone());
    Some(ObjectType {
        name: name.clone(),
        aliases: Vec::new(),
        group: role.group.clone(),
        description: definition.description.clone(),
        fields,
        open: role.kind.is_none() && definition.root.open,
        is_resource: identity.is_some(),
    })
}

/// For each occurrence of each definition, its name and that of its twin. Shallow objects choose first, and every
/// object before any twin, so that a field called `patch` keeps the name that it has in crd2pulumi.
fn name_occurrences(package: &Package, id: &ModuleId, definitions: &[&Lowered]) -> Vec<Vec<[Text; 2]>> {
    let mut claims = Claims::in_module(package, id);
    let roles = || definitions.iter().map(|definition| &definition.role);
    for identity in roles().flat_map(|role| &role.resources) {
        claims.try_resource(&identity.name);
    }
    for name in roles().flat_map(|role| role.twin.iter().chain([&role.name])) {
        claims.try_type(name);
    }

    let mut order = Vec::new();
    for (position, definition) in definitions.iter().enumerate() {
        order.extend(definition.occurrences.iter().enumerate().map(|(index, each)| (position, index, each)));
    }
    order.sort_by_key(|(_, _, occurrence)| occurrence.depth);

    let mut names: Vec<_> =
        definitions.iter().map(|each| vec![<[Text; 2]>::default(); each.occurrences.len()]).collect();
    for &(position, index, occurrence) in &order {
        let (parent, own) = occurrence.name.split_at(occurrence.joint);
        let name = claims.try_type(&occurrence.name);
        names[position][index][0] = name.unwrap_or_else(|| claims.suffixed(parent, own, Claims::try_type));
    }
    for &(position, index, _) in order.iter().filter(|&&(position, ..)| definitions[position].role.twin.is_some()) {
        names[position][index][1] = claims.suffixed(&names[position][index][0], "Patch", Claims::try_type);
    }
    names
}

struct Classes<'a> {
    sharing: Sharing,
    all: Vec<Class<'a>>,
    positions: FxHashMap<Digest, usize>,
}

impl<'a> Classes<'a> {
    /// Adds the nested objects of one variant of a definition, and returns the classes of those in its root.
    fn add(&mut self, definition: &'a Lowered, patch: Patch, names: &[[Text; 2]]) -> Vec<usize> {
        // Occurrences come children first, so those of a parent are the last ones on this stack.
        let mut stack: Vec<usize> = Vec::new();
        for (occurrence, names) in definition.occurrences.iter().zip(names) {
            let (shape, description) = (&definition.shapes[occurrence.shape], occurrence.description.as_ref());
            let first_child = stack.len() - shape.nested_count();
            let position = match self.sharing {
                Sharing::Shared => {
                    *self.positions.entry(definition.digests[occurrence.shape][patch]).or_insert(self.all.len())
                }
                Sharing::Separate => self.all.len(),
            };
            if position == self.all.len() {
                let (role, children) = (&*definition.role, stack[first_child..].to_vec());
                self.all.push(Class { names: Vec::new(), role, shape, patch, children, description });
            }
            let class = &mut self.all[position];
            class.names.push(names[patch].clone());
            class.description = class.description.filter(|&first| Some(first) == description);
            stack.truncate(first_child);
            stack.push(position);
        }
        stack
    }
}
