//! The other names of shared shapes. Each is an alias of each Go type of its shape.

use super::file_groups::{FileGroups, GroupFile};
use super::forms::GoObject;
use super::names::Form;
use super::package::GoPackage;
use crate::lang::text::put;
use crate::model::{Module, Text};

/// A type, and those of its aliases that are in one file.
#[derive(Debug, PartialEq)]
pub struct AliasedType {
    pub name: Text,
    pub aliases: Vec<Text>,
}

pub fn divide(module: &Module, groups: &FileGroups) -> Vec<GroupFile<AliasedType>> {
    let mut items = Vec::new();
    for ty in &module.types {
        let owned: Vec<_> = ty.aliases.iter().map(|alias| (groups.owner(alias), alias)).collect();
        for run in owned.chunk_by(|(left, _), (right, _)| left.map(|kind| &kind.name) == right.map(|kind| &kind.name)) {
            let aliases = run.iter().map(|&(_, alias)| alias.clone()).collect();
            items.push((run[0].0, AliasedType { name: ty.name.clone(), aliases }));
        }
    }
    GroupFile::all("aliases", "pulumiTypes.aliases.go", items.into_iter())
}

pub fn text(package: &GoPackage, types: &[AliasedType]) -> String {
    let mut out = package.package_clause();
    for AliasedType { name, aliases } in types {
        declare(&mut out, &GoObject::of_type(package, name, &[]), aliases);
    }
    out
}

fn declare(out: &mut String, object: &GoObject, aliases: &[Text]) {
    let mut targets = Vec::new();
    for form in object.forms() {
        let endings: &[&str] = match form {
            Form::BASE => &["", "Args", "Input", "Output"],
            Form::PTR => &["Input", "Output"],
            _ => &["", "Input", "Output"],
        };
        targets.extend(endings.iter().map(|&ending| (form, ending, object.form_name(form, ending))));
    }
    for alias in aliases {
        put!(out);
        // A module can have a million of these lines, so they are not formatted.
        for &(form, ending, target) in &targets {
            out.push_str("type ");
            out.extend(object.alias_name(alias, form, ending).0);
            out.push_str(" = ");
            out.extend(target.0);
            out.push('\n');
        }
        if object.has_pointer_form() {
            put!(out, "\nvar {} = {}", object.alias_name(alias, Form::PTR, ""), object.form_name(Form::PTR, ""));
        }
    }
}
