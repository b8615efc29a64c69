//! Compares the fields of two objects, down to the objects that they hold.

use super::enums::{self, EnumChanges};
use super::finding::{FieldPath, Finding};
use super::limits;
use super::rule::Rule;
use super::text::excerpt;
use crate::model::{Constraints, Field, Json, ObjectType, Resource, Type, TypeRef, says_deprecated};

/// The fields of a resource or of a type.
#[derive(Clone, Copy)]
pub struct ObjectFields<'a> {
    /// The fields as a program reads them.
    pub outputs: &'a [Field],
    /// The fields that a program can give.
    inputs: &'a [Field],
    pub open: bool,
}

/// How a program gives a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    OutputOnly,
    Optional,
    Required,
}

impl<'a> ObjectFields<'a> {
    pub fn of_resource(resource: &'a Resource) -> Self {
        Self { outputs: &resource.outputs, inputs: &resource.inputs, open: resource.open }
    }

    pub fn of_type(ty: &'a ObjectType) -> Self {
        Self { outputs: &ty.fields, inputs: &ty.fields, open: ty.open }
    }

    fn presence(self, field: &Field) -> Presence {
        match find(self.inputs, field) {
            None => Presence::OutputOnly,
            Some(input) if input.required => Presence::Required,
            Some(_) => Presence::Optional,
        }
    }

    pub fn wires(self) -> impl Iterator<Item = &'a str> {
        self.outputs.iter().map(|field| &*field.wire)
    }

    pub fn path_to(self, field: &Field) -> FieldPath {
        FieldPath::of_field(&field.wire, self.presence(field) != Presence::OutputOnly)
    }
}

fn find<'a>(fields: &'a [Field], like: &Field) -> Option<&'a Field> {
    fields.binary_search_by(|field| field.wire.cmp(&like.wire)).ok().map(|position| &fields[position])
}

#[derive(Default)]
pub struct FieldChanges<'a> {
    pub findings: Vec<Finding>,
    /// How often only the documentation differs.
    pub descriptions: usize,
    /// The objects that are still to be compared.
    pub nested: Vec<NestedPair<'a>>,
}

/// Two object types that stand at the same path.
pub struct NestedPair<'a> {
    pub path: FieldPath,
    pub references: [&'a TypeRef; 2],
    /// Whether the description of the field that holds them has changed.
    pub has_new_description: bool,
}

pub fn compare<'a>(old: ObjectFields<'a>, new: ObjectFields<'a>, enums: &mut EnumChanges) -> FieldChanges<'a> {
    let mut comparer = Comparer { changes: FieldChanges::default(), enums };
    match (old.open, new.open) {
        (true, false) => {
            comparer.report(&FieldPath::empty(), Rule::TypeChanged, "no longer takes fields that it does not list")
        }
        (false, true) => {
            comparer.report(&FieldPath::empty(), Rule::TypeWidened, "now takes fields that it does not list")
        }
        _ => {}
    }
    for field in old.outputs.iter().filter(|field| find(new.outputs, field).is_none()) {
        comparer.report(&old.path_to(field), Rule::FieldRemoved, "removed");
    }
    for after in new.outputs {
        let Some(before) = find(old.outputs, after) else {
            match new.presence(after) {
                Presence::Required => {
                    comparer.report(&new.path_to(after), Rule::RequiredFieldAdded, "added, and required")
                }
                _ => comparer.report(&new.path_to(after), Rule::FieldAdded, "added"),
            }
            continue;
        };
        let presence = [old.presence(before), new.presence(after)];
        if before != after || presence[0] != presence[1] || after.ty.has_objects() {
            let path = new.path_to(after);
            comparer.presence(&path, presence, before.required && !after.required);
            comparer.field(&path, before, after);
        }
    }
    comparer.changes
}

struct Comparer<'a, 'e> {
    changes: FieldChanges<'a>,
    enums: &'e mut EnumChanges,
}

impl<'a> Comparer<'a, '_> {
    fn report(&mut self, path: &FieldPath, rule: Rule, message: impl Into<String>) {
        self.changes.findings.push(Finding { path: path.clone(), rule, message: message.into() });
    }

    fn presence(&mut self, path: &FieldPath, presence: [Presence; 2], may_now_be_missing: bool) {
        use Presence::*;
        match presence {
            [Optional | Required, OutputOnly] => self.report(path, Rule::FieldRemoved, "no longer an argument"),
            [OutputOnly, Optional | Required] => self.report(path, Rule::FieldAdded, "now an argument"),
            [Optional, Required] => self.report(path, Rule::NowRequired, "now required"),
            _ if may_now_be_missing => {
                self.report(path, Rule::NoLongerGuaranteed, "now optional, so an output may lack it")
            }
            [Required, Optional] => self.report(path, Rule::NoLongerRequired, "no longer required"),
            _ => {}
        }
    }

    fn field(&mut self, path: &FieldPath, old: &'a Field, new: &'a Field) {
        // The SDK describes `apiVersion` and `kind` in words of its own.
        let has_new_description = old.description != new.description && new.constant.is_none();
        self.changes.descriptions += usize::from(has_new_description);
        self.types(path, &old.ty, &new.ty, has_new_description);

        let none = Constraints::default();
        let [before, after] = [old, new].map(|field| field.constraints.as_deref().unwrap_or(&none));
        let now_says_deprecated = has_new_description
            && says_deprecated(new.description.as_ref())
            && !says_deprecated(old.description.as_ref());
        if !before.deprecated && (after.deprecated || now_says_deprecated) {
            self.report(path, Rule::Deprecated, "deprecated");
        } else if before.deprecated && !after.deprecated {
            self.report(path, Rule::NoLongerDeprecated, "no longer deprecated");
        }
        if let Some(message) = default_change(before.default.as_ref(), after.default.as_ref()) {
            self.report(path, Rule::DefaultChanged, message);
        }
        for (rule, message) in limits::compare(before, after) {
            self.report(path, rule, message);
        }
    }

    fn types(&mut self, path: &FieldPath, old: &'a Type, new: &'a Type, has_new_description: bool) {
        match (old, new) {
            (Type::Object(old), Type::Object(new)) => {
                self.changes.nested.push(NestedPair {
                    path: path.clone(),
                    references: [old, new],
                    has_new_description,
                });
            }
            (Type::List(old), Type::List(new)) => self.types(&path.join("[]"), old, new, has_new_description),
            (Type::Map(old), Type::Map(new)) => self.types(&path.join(".*"), old, new, has_new_description),
            (Type::Union(before), Type::Union(after)) if name(old) == name(new) => {
                let is_reordered = before.iter().map(name).ne(after.iter().map(name));
                self.changes.descriptions += usize::from(is_reordered);
                for (old, new) in sorted_by_name(before).into_iter().zip(sorted_by_name(after)) {
                    self.types(path, old, new, has_new_description);
                }
            }
            _ if old == new => {}
            _ if name(old) != name(new) => {
                self.report(path, Rule::TypeChanged, format!("type changed from {} to {}", name(old), name(new)));
            }
            (Type::Literals(old), Type::Literals(new)) => {
                let changes = self.enums.between(old, new).to_vec();
                // Sets with the same values differ only in the order that the documentation shows.
                self.changes.descriptions += usize::from(changes.is_empty());
                for (rule, message) in changes {
                    self.report(path, rule, message);
                }
            }
            (_, Type::Literals(new)) => {
                self.report(path, Rule::TypeNarrowed, format!("now takes only {}", enums::first_values(new)));
            }
            _ => self.report(path, Rule::TypeWidened, format!("now takes any {}", name(new))),
        }
    }
}

fn default_change(old: Option<&Json>, new: Option<&Json>) -> Option<String> {
    let show = |default: &Json| excerpt(&default.to_string());
    match (old, new) {
        (Some(old), Some(new)) if old != new => Some(format!("now defaults to {}, not {}", show(new), show(old))),
        (None, Some(new)) => Some(format!("now defaults to {}", show(new))),
        (Some(old), None) => Some(format!("no longer defaults to {}", show(old))),
        _ => None,
    }
}

fn sorted_by_name(members: &[Type]) -> Vec<&Type> {
    let mut members: Vec<&Type> = members.iter().collect();
    members.sort_by_cached_key(|member| name(member));
    members
}

/// A type as a message names it. An enum has the name of the type of its values.
fn name(ty: &Type) -> String {
    match ty {
        Type::Any => "any".into(),
        Type::Asset => "asset".into(),
        Type::Bool => "boolean".into(),
        Type::Literals(values) if values.holds_integers() => "integer".into(),
        Type::Int => "integer".into(),
        Type::Number => "number".into(),
        Type::String | Type::Literals(_) => "string".into(),
        Type::Enum(name) => name.to_string(),
        Type::List(item) => format!("list of {}", name(item)),
        Type::Map(value) => format!("map of {}", name(value)),
        Type::Union(members) => {
            let mut names: Vec<String> = members.iter().map(name).collect();
            names.sort_unstable();
            names.join(" or ")
        }
        Type::Object(_) => "object".into(),
    }
}
