//! The files with the input and output types of a module, or of one section of a large one.

use std::sync::Arc;

use super::classes::{ClassKind, PythonObject};
use super::hints::{Defines, FileScope};
use super::imports::Depth;
use super::settings::PythonSdk;
use super::{aliases, enums};
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::model::{Field, Module, ObjectType, Text};

/// The stem of the file that programs import.
pub fn public_stem(side: Side) -> &'static str {
    match side {
        Side::Input => "_inputs",
        Side::Output => "outputs",
    }
}

/// The statement by which a module offers the types of the upstream SDK's `meta.v1`.
pub fn upstream_import(side: Side) -> String {
    format!("from pulumi_kubernetes.meta.v1.{} import *", public_stem(side))
}

/// The files of one side of a module that has no sections.
pub fn files(sdk: &PythonSdk, module: &Module, side: Side) -> Vec<File> {
    let classes = TypeClasses::new(sdk, &module.types, side);
    let resources = module.resources.iter().map(|resource| &resource.identity.name);
    let file = FileScope::new(sdk, Defines::Module(&module.id), Depth::Module, classes.names_with(resources));
    let mut body = classes.empty_body();
    for each in &module.enums {
        match side {
            Side::Input => enums::print_class(&mut body, &file.imports, &module.id, each),
            Side::Output => file.imports.add(format!("from ._inputs import {0} as {0}", each.name)),
        }
    }
    if sdk.reexports_meta(&module.id) {
        file.imports.add(upstream_import(side));
    }
    classes.files(&file, public_stem(side), &format!("The {} types of {}.", side.name(), module.id), body)
}

/// The classes of one file.
pub struct TypeClasses<'a> {
    /// The types, sorted by name.
    types: &'a [Arc<ObjectType>],
    /// The same types, with their fields named.
    objects: Vec<PythonObject<'a>>,
    side: Side,
}

impl<'a> TypeClasses<'a> {
    pub fn new(sdk: &PythonSdk, types: &'a [Arc<ObjectType>], side: Side) -> Self {
        Self { types, objects: types.iter().map(|ty| PythonObject::new(sdk, ty)).collect(), side }
    }

    /// The names of the types and of their fields, and then `others`.
    pub fn names_with<'s>(&'s self, others: impl Iterator<Item = &'s Text>) -> impl Iterator<Item = &'s str> {
        let types = self.types.iter().flat_map(|ty| ty.names());
        let fields = self.objects.iter().flat_map(|object| &object.fields).map(|field| &*field.name);
        types.chain(others).map(Text::as_str).chain(fields)
    }

    /// A string with room for the classes. They run to megabytes, and growing it in steps costs as much as printing.
    pub fn empty_body(&self) -> String {
        let field_size = |field: &Field| 200 + field.description.as_ref().map_or(0, |text| text.len() * 5 / 4);
        let type_size = |ty: &Arc<ObjectType>| {
            let aliases: usize = ty.aliases.iter().map(|alias| alias.len() + ty.name.len() + 16).sum();
            400 + aliases + ty.fields.iter().map(field_size).sum::<usize>()
        };
        let classes = if self.side == Side::Input { 2 } else { 1 };
        String::with_capacity(classes * self.types.iter().map(type_size).sum::<usize>())
    }

    /// The file `stem`, with the classes after `body`, and the files of any aliases that do not fit in it.
    pub fn files(&self, file: &FileScope, stem: &str, summary: &str, mut body: String) -> Vec<File> {
        let suffixes = ClassKind::suffixes(file.sdk, self.side);
        let aliases_fit = aliases::fit_beside_classes(self.types, &suffixes);
        for position in children_first(self.types) {
            for class in ClassKind::all(file.sdk, self.side) {
                class.print(&mut body, file, &self.objects[position]);
                if aliases_fit {
                    aliases::print(&mut body, &self.types[position], class.suffix());
                }
            }
        }
        let mut files = if aliases_fit { Vec::new() } else { aliases::files(self.types, stem, &suffixes, &mut body) };
        files.push(File::new(format!("{stem}.py"), file.imports.file_text(summary, body)));
        files
    }
}

/// The positions of the types, each after those that it holds. Mypy goes over a file again for each TypedDict that
/// names a later class. References can run in circles, and deeper than the call stack, so this does not recurse.
fn children_first(types: &[Arc<ObjectType>]) -> Vec<usize> {
    enum TypeVisit {
        Enter(usize),
        Leave(usize),
    }
    let mut order = Vec::with_capacity(types.len());
    let mut is_entered = vec![false; types.len()];
    let mut pending: Vec<TypeVisit> = (0..types.len()).rev().map(TypeVisit::Enter).collect();
    while let Some(visit) = pending.pop() {
        match visit {
            TypeVisit::Leave(position) => order.push(position),
            TypeVisit::Enter(position) if is_entered[position] => {}
            TypeVisit::Enter(position) => {
                is_entered[position] = true;
                pending.push(TypeVisit::Leave(position));
                for field in types[position].fields.iter().rev() {
                    field.ty.objects(|child| {
                        pending.extend(ObjectType::position(types, &child.name).map(TypeVisit::Enter))
                    });
                }
            }
        }
    }
    order
}
