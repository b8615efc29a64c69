//! Gives the fields of one class distinct names. A field's name depends only on the fields that want the same one.
//!
//! No name is the wire name of another field, since Pulumi lets a dictionary have keys of either kind.

use std::borrow::Cow;
use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{is_keyword, snake};
use crate::model::{Field, Resource};

/// The parameters and attributes that every resource has.
#[rustfmt::skip]
const RESOURCE_MEMBERS: [&str; 12] = [
    "id", "urn", "get", "opts", "args", "self", "resource_name", "get_provider", "pulumi_resource_name",
    "pulumi_resource_type", "translate_input_property", "translate_output_property",
];

/// A field with its name in Python.
pub struct PythonField<'a> {
    field: &'a Field,
    pub name: Cow<'a, str>,
}

impl Deref for PythonField<'_> {
    type Target = Field;

    fn deref(&self) -> &Field {
        self.field
    }
}

/// Names the fields of a type. A field `self` keeps that name if `allows_self` is set.
pub fn of_type(fields: &[Field], allows_self: bool) -> Vec<PythonField<'_>> {
    let is_reserved = |name: &str| name == "self" || name.starts_with("_pulumi_") || name == "_translate_property";
    let mut fields = named(fields, is_reserved);
    if allows_self && let Some(field) = fields.iter_mut().find(|field| field.wire == "self") {
        field.name = "self".into();
    }
    fields
}

/// Names the outputs of a resource.
pub fn of_resource(resource: &Resource) -> Vec<PythonField<'_>> {
    named(&resource.outputs, |name| name.starts_with('_') || RESOURCE_MEMBERS.contains(&name))
}

/// Gives each argument of a resource the name that its output has, if it has one. Both lists are sorted by wire name.
pub fn of_arguments<'a>(inputs: &'a [Field], outputs: &'a [PythonField]) -> Vec<PythonField<'a>> {
    let named = |field: &'a Field| {
        let output = outputs.binary_search_by_key(&&field.wire, |output| &output.field.wire);
        let name = output.map_or_else(|_| snake(&field.wire).into(), |output| Cow::Borrowed(&*outputs[output].name));
        PythonField { field, name }
    };
    inputs.iter().map(named).collect()
}

fn named(fields: &[Field], is_reserved: impl Fn(&str) -> bool) -> Vec<PythonField<'_>> {
    let mut named = Vec::with_capacity(fields.len());
    for field in fields {
        let is_one_word = !field.wire.is_empty() && field.wire.bytes().all(|byte| byte.is_ascii_lowercase());
        let mut name = if is_one_word { Cow::Borrowed(&*field.wire) } else { Cow::Owned(snake(&field.wire)) };
        if is_keyword(&name) || is_reserved(&name) {
            name.to_mut().push('_');
        }
        named.push(PythonField { field, name });
    }
    if may_clash(&named) {
        resolve_clashes(&mut named);
    }
    named
}

/// A quick test that nearly all classes pass. Without underscores on the wire, a name can be another field's wire name
/// only if both fields want it.
fn may_clash(fields: &[PythonField]) -> bool {
    let mut names: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
    names.sort_unstable();
    names.windows(2).any(|pair| pair[0] == pair[1]) || fields.iter().any(|field| field.wire.contains('_'))
}

/// Each field comes with the name that it wants. One that does not get it keeps its spelling, or else gets a number.
fn resolve_clashes(fields: &mut [PythonField]) {
    let wires: FxHashSet<&str> = fields.iter().map(|named| &*named.field.wire).collect();
    let winners = winners(fields, &wires);
    let mut numbers: FxHashMap<String, usize> = FxHashMap::default();
    for (position, named) in fields.iter_mut().enumerate() {
        if winners.get(&*named.name) == Some(&position) {
            continue;
        }
        if can_keep_spelling(&named.wire) {
            named.name = Cow::Borrowed(&named.field.wire);
            continue;
        }
        let number = numbers.entry(named.name.to_string()).or_insert(1);
        named.name = loop {
            *number += 1;
            let numbered = format!("{}_{number}", named.name);
            if !winners.contains_key(&numbered) && !wires.contains(&*numbered) {
                break numbered.into();
            }
        };
    }
}

/// For each wanted name, the position of the field that gets it: the one that has it on the wire, else the first
/// that has no spelling to fall back on, else the first.
fn winners(fields: &[PythonField], wires: &FxHashSet<&str>) -> FxHashMap<String, usize> {
    let rank = |field: &PythonField| (*field.wire != *field.name, can_keep_spelling(&field.wire));
    let mut winners = FxHashMap::default();
    for (position, field) in fields.iter().enumerate() {
        if *field.wire == *field.name || !wires.contains(&*field.name) {
            let winner = winners.entry(field.name.to_string()).or_insert(position);
            if rank(field) < rank(&fields[*winner]) {
                *winner = position;
            }
        }
    }
    winners
}

/// Whether a wire name is like `proxyUrl`, which is no other field's name in snake case, and hides no class.
fn can_keep_spelling(wire: &str) -> bool {
    wire.starts_with(|first: char| first.is_ascii_lowercase())
        && wire.bytes().any(|byte| byte.is_ascii_uppercase())
        && wire.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Type;

    fn names(wires: &[&str], allows_self: bool) -> Vec<String> {
        let fields: Vec<Field> = wires.iter().map(|&wire| Field::new(wire.into(), Type::Any)).collect();
        of_type(&fields, allows_self).iter().map(|field| field.name.to_string()).collect()
    }

    #[test]
    fn words_split_as_in_the_upstream_sdk() {
        let wires = ["clusterIPs", "nonResourceURLs", "openAPIV3Schema", "HTTPServer", "$ref", "-XX", "3d", "exec"];
        let expected =
            ["cluster_ips", "non_resource_urls", "open_apiv3_schema", "http_server", "_ref", "_xx", "_3d", "exec_"];
        assert_eq!(names(&wires, false), expected);
    }

    #[test]
    fn a_field_that_loses_its_name_keeps_its_spelling_or_gets_a_number() {
        assert_eq!(names(&["proxyURL", "proxyUrl"], false), ["proxy_url", "proxyUrl"]);
        assert_eq!(names(&["mirrorPercent", "mirror_percent"], false), ["mirrorPercent", "mirror_percent"]);
        assert_eq!(names(&["a-b", "a.b", "a_b_2"], false), ["a_b", "a_b_3", "a_b_2"]);
        assert_eq!(names(&["a.b", "a.b.", "a_b", "a_b_"], false), ["a_b_2", "a_b__2", "a_b", "a_b_"]);
    }

    #[test]
    fn a_type_reserves_only_self_and_may_allow_even_that() {
        assert_eq!(names(&["id", "resourceName", "self"], false), ["id", "resource_name", "self_"]);
        assert_eq!(names(&["id", "resourceName", "self"], true), ["id", "resource_name", "self"]);
    }
}
