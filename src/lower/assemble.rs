//! Joins the definitions of a module: names their nested objects, and defines equal shapes once.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Lowered, SERVICE_TYPE, Shape, Target, is_service_spec, resource};
use crate::model::{EnumType, Field, Module, ModuleId, ObjectType, Package, Text, Type, TypeRef, Variant};
use crate::names::Claims;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// Equal shapes are one type with aliases.
    Shared,
    /// Each nested object has a type of its own, for formats without aliases.
    Separate,
}

/// Indexes the pairs below: the plain variant, then the Patch variant.
type Patch = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Reference<'a> {
    /// A position among the module's shapes.
    Shape(usize),
    Named(&'a TypeRef),
}

/// A distinct shape of the module.
struct Class<'a> {
    names: Vec<Text>,
    group: &'a Text,
    /// Kept only while every occurrence has the same one. Each field that holds the shape has its own anyway.
    description: Option<&'a Text>,
}

pub fn assemble(package: &Package, id: &ModuleId, definitions: &[&Lowered], sharing: Sharing) -> Module {
    let names = name_occurrences(package, id, definitions);
    let mut shapes = Shapes::default();
    let roots: Vec<_> = definitions.iter().zip(names).map(|(each, names)| shapes.add(each, names, sharing)).collect();

    let Shapes { positions, mut classes } = shapes;
    for class in &mut classes {
        class.names.sort_unstable();
        let shortest = (0..class.names.len()).min_by_key(|&index| class.names[index].len()).unwrap_or(0);
        class.names[..=shortest].rotate_right(1);
    }
    let mut shapes: Vec<_> = positions.into_iter().map(|((shape, _), position)| (position, shape)).collect();
    shapes.sort_unstable_by_key(|&(position, _)| position);
    let settle = |shape: &Shape<Reference>| -> Vec<Field> {
        let mut object = |reference: &Reference| match *reference {
            Reference::Named(named) => Type::Object(named.clone()),
            Reference::Shape(position) => {
                let (name, open) = (classes[position].names[0].clone(), shapes[position].1.open);
                Type::Object(TypeRef { module: id.clone(), name, open, is_resource: false })
            }
        };
        shape.fields.iter().map(|field| field.with_type(field.ty.resolve(&mut object))).collect()
    };

    let mut module =
        Module { id: id.clone(), resources: Vec::new(), types: Vec::new(), enums: Vec::new(), definitions: Vec::new() };
    module.types.extend(classes.iter().zip(&shapes).map(|(class, (_, shape))| ObjectType {
        name: class.names[0].clone(),
        aliases: class.names[1..].to_vec(),
        group: class.group.clone(),
        description: class.description.cloned(),
        fields: settle(shape),
        open: shape.open,
        is_resource: false,
    }));
    for (definition, variants) in definitions.iter().zip(roots) {
        for (patch, root) in variants.iter().enumerate() {
            add_root(&mut module, definition, patch == 1, settle(root));
        }
    }
    module.types.sort_unstable_by(|left, right| left.name.cmp(&right.name));
    module.definitions.sort_unstable();
    module.resources.sort_unstable_by(|left, right| left.identity.name.cmp(&right.identity.name));
    module
}

fn add_root(module: &mut Module, definition: &Lowered, patch: bool, fields: Vec<Field>) {
    let role = &definition.role;
    let identity = role.resources.iter().find(|identity| (identity.variant == Variant::Patch) == patch);
    module.resources.extend(identity.map(|identity| Arc::new(resource::build(definition, identity, &fields))));

    let name =
        if patch { role.twin.as_ref().filter(|_| role.twin_is_type) } else { role.is_type.then_some(&role.name) };
    module.definitions.extend(name.cloned());
    module.types.extend(name.map(|name| ObjectType {
        name: name.clone(),
        aliases: Vec::new(),
        group: role.group.clone(),
        description: definition.description.clone(),
        fields,
        open: role.kind.is_none() && definition.root.open,
        is_resource: identity.is_some(),
    }));
    if is_service_spec(role) && !patch {
        let values = ["ExternalName", "ClusterIP", "NodePort", "LoadBalancer"].map(Text::from).into();
        module.enums.push(EnumType { name: SERVICE_TYPE.into(), values });
    }
}

/// For each occurrence of each definition, its name and that of its twin. Shallow objects choose first, and every
/// object before any twin, so that a field called `patch` keeps the name that it has in crd2pulumi.
fn name_occurrences(package: &Package, id: &ModuleId, definitions: &[&Lowered]) -> Vec<Vec<Vec<Text>>> {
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

    let mut names: Vec<_> = definitions.iter().map(|each| vec![Vec::new(); each.occurrences.len()]).collect();
    for &(position, index, occurrence) in &order {
        let (parent, own) = occurrence.name.split_at(occurrence.joint);
        let name = claims.try_type(&occurrence.name);
        names[position][index].push(name.unwrap_or_else(|| claims.suffixed(parent, own, Claims::try_type)));
    }
    for &(position, index, _) in order.iter().filter(|&&(position, ..)| definitions[position].role.twin.is_some()) {
        let twin = claims.suffixed(&names[position][index][0], "Patch", Claims::try_type);
        names[position][index].push(twin);
    }
    names
}

#[derive(Default)]
struct Shapes<'a> {
    /// The second part of a key keeps separate shapes apart.
    positions: FxHashMap<(Shape<Reference<'a>>, Option<usize>), usize>,
    classes: Vec<Class<'a>>,
}

impl<'a> Shapes<'a> {
    /// Adds the nested objects of a definition, and returns its root in each variant.
    fn add(&mut self, definition: &'a Lowered, names: Vec<Vec<Text>>, sharing: Sharing) -> Vec<Shape<Reference<'a>>> {
        let variants = 1 + usize::from(definition.role.twin.is_some());
        let mut roots = Vec::new();
        for patch in 0..variants {
            let mut known: Vec<Option<usize>> = vec![None; definition.shapes.len()];
            // Occurrences come children first, so those of a parent are the last ones on this stack.
            let mut children: Vec<usize> = Vec::new();
            for (occurrence, names) in definition.occurrences.iter().zip(&names) {
                let shape = &definition.shapes[occurrence.shape];
                let first_child = children.len() - shape.nested_count();
                let description = occurrence.description.as_ref();
                let position = known[occurrence.shape].filter(|_| sharing == Sharing::Shared).unwrap_or_else(|| {
                    let shape = shape.variant(patch, &children[first_child..]);
                    self.position(
                        shape,
                        sharing,
                        Class { names: Vec::new(), group: &definition.role.group, description },
                    )
                });
                let class = &mut self.classes[position];
                class.names.push(names[patch].clone());
                class.description = class.description.filter(|&first| Some(first) == description);
                known[occurrence.shape] = Some(position);
                children.truncate(first_child);
                children.push(position);
            }
            roots.push(definition.root.variant(patch, &children));
        }
        roots
    }

    fn position(&mut self, shape: Shape<Reference<'a>>, sharing: Sharing, class: Class<'a>) -> usize {
        let next = self.classes.len();
        let position = *self.positions.entry((shape, (sharing == Sharing::Separate).then_some(next))).or_insert(next);
        if position == next {
            self.classes.push(class);
        }
        position
    }
}

impl Shape<Target> {
    fn nested_count(&self) -> usize {
        let mut count = 0;
        for field in &self.fields {
            field.ty.objects(|target| count += usize::from(matches!(target, Target::Nested(_))));
        }
        count
    }

    /// `children` are the module's shapes for its nested objects, in the order of its fields.
    fn variant<'a>(&'a self, patch: Patch, children: &[usize]) -> Shape<Reference<'a>> {
        let mut children = children.iter();
        let mut object = |target: &'a Target| match target {
            Target::Named(variants) => Type::Object(Reference::Named(&variants[patch])),
            Target::Nested(_) => children.next().map_or(Type::Any, |&child| Type::Object(Reference::Shape(child))),
        };
        let field = |field: &'a Field<Target>| Field {
            required: field.required && patch == 0,
            ..field.with_type(field.ty.resolve(&mut object))
        };
        Shape { fields: self.fields.iter().map(field).collect(), open: self.open }
    }
}
