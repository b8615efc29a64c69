//! A constant for each value of an enum, such as `WidgetSpecSizeLarge`. It is a plain `pulumi.String` or `pulumi.Int`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::file_groups::{FileGroups, GroupFile};
use super::names::{Form, stem};
use super::package::{GoPackage, PULUMI};
use super::text::quoted;
use crate::lang::large_enums;
use crate::lang::text::put;
use crate::model::{Field, Literal, LiteralSet, Module, Text, Type, Variant};
use crate::names::{nested, pascal};

/// A field that has an enum, under one name of its type or resource.
struct EnumField<'a> {
    owner: &'a Text,
    wire: &'a Text,
    values: &'a LiteralSet,
}

/// The constants of one field.
#[derive(Debug, PartialEq)]
pub struct EnumConstants {
    owner: Text,
    wire: Text,
    values: LiteralSet,
    /// The name for each value.
    names: Vec<String>,
}

pub fn divide(module: &Module, groups: &FileGroups) -> Vec<GroupFile<EnumConstants>> {
    let fields = enum_fields(module);
    if fields.is_empty() {
        return Vec::new();
    }
    let mut taken = ConstantNames::new(module);
    let named = fields.into_iter().map(|EnumField { owner, wire, values }| {
        let field = nested(wire);
        let names = values.iter().map(|value| taken.take([owner.as_str(), &field, &word(value)].concat())).collect();
        (groups.owner(owner), EnumConstants { owner: owner.clone(), wire: wire.clone(), values: values.clone(), names })
    });
    GroupFile::all("constants", "pulumiTypes.constants.go", named)
}

pub fn text(package: &GoPackage, fields: &[EnumConstants]) -> String {
    let mut out = package.package_clause();
    put!(out, "\nimport \"{PULUMI}\"");
    for EnumConstants { owner, wire, values, names } in fields {
        let width = names.iter().map(String::len).max().unwrap_or_default();
        put!(out, "\n// The values of {} in {owner}.", quoted(wire));
        put!(out, "const (");
        for (name, value) in names.iter().zip(values.iter()) {
            match value {
                Literal::String(text) => put!(out, "\t{name:width$} = pulumi.String({})", quoted(text)),
                Literal::Int(number) => put!(out, "\t{name:width$} = pulumi.Int({number})"),
            }
        }
        put!(out, ")");
    }
    out
}

/// A patch variant has no constants beside those of its plain type, and a large enum has them only for its first field.
fn enum_fields(module: &Module) -> Vec<EnumField<'_>> {
    let mut fields = Vec::new();
    let resources =
        module.resources.iter().filter(|each| each.identity.variant == Variant::Plain && !each.identity.is_type);
    for resource in resources {
        fields.extend(resource.outputs.iter().filter_map(|field| enum_field(&resource.identity.name, field)));
    }
    for ty in &module.types {
        for field in ty.fields.iter().filter_map(|field| enum_field(&ty.name, field)) {
            fields.extend(ty.names().map(|owner| EnumField { owner, ..field }));
        }
    }
    let all: FxHashSet<(&str, &str)> = fields.iter().map(|field| (field.owner.as_str(), field.wire.as_str())).collect();
    fields.retain(|field| {
        !field.owner.strip_suffix("Patch").is_some_and(|plain| all.contains(&(plain, field.wire.as_str())))
    });
    // Shorter names choose first, so that a new nested type does not take the name of a constant.
    fields.sort_by_key(|field| (field.owner.len(), field.owner));
    let mut large = FxHashSet::default();
    fields.retain(|field| !large_enums::is_large(field.values) || large.insert(field.values));
    fields
}

fn enum_field<'a>(owner: &'a Text, field: &'a Field) -> Option<EnumField<'a>> {
    let Type::Literals(values) = Form::split(&field.ty).1 else { return None };
    Some(EnumField { owner, wire: &field.wire, values })
}

/// What a value adds to the name of its constant.
fn word(value: &Literal) -> String {
    const SIGNS: [(char, &str); 8] = [
        ('=', "Equal"),
        ('!', "Not"),
        ('~', "Match"),
        ('<', "Less"),
        ('>', "Greater"),
        ('*', "Star"),
        ('+', "Plus"),
        ('-', "Minus"),
    ];
    let text = match value {
        Literal::Int(number) => return number.to_string().replace('-', "Minus"),
        Literal::String(text) if text.is_empty() => return "Empty".into(),
        Literal::String(text) => text,
    };
    let sign = |character: char| SIGNS.iter().find(|(sign, _)| *sign == character).map_or("Value", |(_, word)| word);
    Some(pascal(text)).filter(|word| !word.is_empty()).unwrap_or_else(|| text.chars().take(4).map(sign).collect())
}

/// Keeps constants apart from each other, and from all that Go derives from the module's types and resources.
struct ConstantNames<'a> {
    stems_of_types: FxHashSet<&'a str>,
    taken: FxHashSet<String>,
    /// The last number that each name was given, so that thousands of equal names take linear time.
    numbers: FxHashMap<String, usize>,
}

impl<'a> ConstantNames<'a> {
    fn new(module: &'a Module) -> Self {
        let of_types = module.types.iter().flat_map(|ty| ty.names());
        let names = of_types.chain(module.resources.iter().map(|resource| &resource.identity.name));
        Self {
            stems_of_types: names.map(|name| stem(name)).collect(),
            taken: Default::default(),
            numbers: Default::default(),
        }
    }

    /// Takes the first that is free of `wanted`, `wanted_2`, `wanted_3` and so on.
    fn take(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while self.stems_of_types.contains(stem(&name)) || !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
