//! The outputs that the SDK decodes itself, since Pulumi would lose some of their fields.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::package::{Flavor, GoPackage};
use super::structs::{GoField, StructFields, is_untaggable, output_key};
use super::text::quoted;
use crate::lang::text::put;
use crate::model::{Field, Module};

/// The types of a module that hold, at any depth, a field that Pulumi cannot read by its tag.
pub struct LossyTypes<'a> {
    module: &'a Module,
    names: FxHashSet<&'a str>,
}

impl<'a> LossyTypes<'a> {
    pub fn of(module: &'a Module) -> Self {
        let is_lost = |field: &Field| is_untaggable(field) || field.renamed_output().is_some();
        let lossy = module.types.iter().filter(|ty| ty.open || ty.fields.iter().any(is_lost));
        let mut pending: Vec<&str> = lossy.map(|ty| &*ty.name).collect();
        let mut holders: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for ty in module.types.iter().filter(|_| !pending.is_empty()) {
            for field in &ty.fields {
                field.ty.objects(|held| {
                    holders.entry(&held.name).or_default().extend((held.module == module.id).then_some(&*ty.name))
                });
            }
        }
        let mut names = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if names.insert(name) {
                pending.extend(holders.remove(name).unwrap_or_default());
            }
        }
        Self { module, names }
    }

    pub fn are_in(&self, field: &Field) -> bool {
        let mut found = false;
        field.ty.objects(|held| found |= held.module == self.module.id && self.names.contains(&*held.name));
        found
    }
}

/// The name of each decoded output of a resource, and that of the untyped output from which it is made.
fn pairs<'a>(outputs: &'a StructFields) -> Vec<(&'a Field, String, String)> {
    let mut taken: BTreeSet<String> = outputs.fields.iter().map(|named| named.name().to_string()).collect();
    let pair = |named: &'a GoField| {
        let mut untyped = format!("Untyped{}", named.name());
        while !taken.insert(untyped.clone()) {
            untyped.push('_');
        }
        (named.field, named.name().to_string(), untyped)
    };
    outputs.fields.iter().filter(|named| named.is_decoded).map(pair).collect()
}

/// Prints the lines of a resource's struct that Pulumi fills in for the decoded outputs.
pub fn declare_untyped(out: &mut String, outputs: &StructFields) {
    for (field, name, untyped) in pairs(outputs) {
        put!(out, "\t// {name} as the provider returns it.");
        put!(out, "\t{untyped} pulumi.AnyOutput `pulumi:{}`", quoted(&output_key(field)));
    }
}

pub fn method(out: &mut String, package: &GoPackage, resource: &str, outputs: &StructFields) {
    put!(out, "\n// DecodeOutputs fills in the typed outputs that Pulumi cannot. The SDK calls it itself.");
    put!(out, "func (r *{resource}) DecodeOutputs() {{");
    for (field, name, untyped) in pairs(outputs) {
        let ty = package.go_type(&field.ty, Flavor::Output, field.may_be_empty());
        put!(out, "\tr.{name} = typed(r.{untyped}, r.{name}).({ty})");
    }
    put!(out, "}}");
}
