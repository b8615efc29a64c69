//! The object types of a module.

use std::sync::Arc;

use super::file_groups::{FileGroups, GroupFile};
use super::forms::GoObject;
use super::package::{Flavor, GoPackage};
use super::settings::GoSdk;
use super::structs::StructFields;
use super::text::doc_comment;
use crate::lang::text::put;
use crate::model::{Module, ObjectType, Text};

#[derive(Debug)]
pub struct DeclaredType {
    pub ty: Arc<ObjectType>,
    converts_to_aliases: bool,
}

impl DeclaredType {
    /// The aliases that have `To...Output` methods of their own.
    pub fn converts_to(&self) -> &[Text] {
        if self.converts_to_aliases { &self.ty.aliases } else { &[] }
    }

    fn object<'a>(&'a self, package: &'a GoPackage) -> GoObject<'a> {
        GoObject::of_type(package, &self.ty.name, self.converts_to())
    }
}

/// The declaration stays as it is when another kind gives the shape one more alias.
impl PartialEq for DeclaredType {
    fn eq(&self, other: &Self) -> bool {
        let ObjectType { name, aliases: _, group: _, description, fields, open, is_resource: _ } = &*self.ty;
        (name, description, fields, open, self.converts_to())
            == (&other.ty.name, &other.ty.description, &other.ty.fields, &other.ty.open, other.converts_to())
    }
}

pub fn divide(sdk: &GoSdk, module: &Module, groups: &FileGroups) -> Vec<GroupFile<DeclaredType>> {
    let declared = |ty: &Arc<ObjectType>| DeclaredType { ty: ty.clone(), converts_to_aliases: sdk.converts_to_aliases };
    GroupFile::all("types", "pulumiTypes.go", module.types.iter().map(|ty| (groups.owner(&ty.name), declared(ty))))
}

pub fn text(package: &GoPackage, types: &[DeclaredType]) -> String {
    let mut out = package.header(&["context", "reflect"], types.iter().flat_map(|declared| &declared.ty.fields));
    for declared in types {
        declare(&mut out, package, declared);
    }
    put!(out, "\nfunc init() {{");
    for declared in types {
        declared.object(package).register(&mut out);
    }
    put!(out, "}}");
    out
}

fn declare(out: &mut String, package: &GoPackage, declared: &DeclaredType) {
    let (ty, object) = (&declared.ty, declared.object(package));
    let name = object.base_name();
    let struct_names: Vec<&str> = [&ty.name].into_iter().chain(object.converts_to).map(|name| &**name).collect();
    let fields = StructFields::new(package, &ty.fields, ty.open, &struct_names);

    put!(out, "\n// {name} is the resolved value of [{name}Args].");
    put!(out, "type {name} struct {{");
    fields.declare(out, Flavor::Plain);
    put!(out, "}}\n");
    doc_comment(out, ty.description.as_deref().unwrap_or_default());
    put!(out, "type {name}Args struct {{");
    fields.declare(out, Flavor::Input);
    put!(out, "}}");
    object.print_forms(out, &fields);
}
