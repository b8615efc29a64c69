//! The names of classes and of their members.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ClassName;
use crate::diff::{ObjectPair, PairedObjects};
use crate::digest::Digest;
use crate::lang::readme::example_kind;
use crate::model::{Field, KindSummary, Module, Text};
use crate::names::{self, FileStems, is_identifier, pascal};

/// With `Args$Builder.class` and a number after it, a name of this length still fits a file system.
const LONGEST_CLASS_NAME: usize = 220;

/// The classes of one folder.
#[derive(Default)]
pub struct ClassNames(FileStems);

impl ClassNames {
    pub fn allocate(&mut self, wanted: &str) -> Text {
        if wanted.len() > LONGEST_CLASS_NAME {
            let digest = Digest::of_bytes(wanted.as_bytes()).to_string();
            return self.0.allocate(&format!("{}_{digest:.12}", &wanted[..LONGEST_CLASS_NAME - 20])).into();
        }
        // `FileStems` keeps `Outputs` free, and C# has a namespace `Inputs` beside that.
        self.0.allocate(if wanted == "Inputs" { "Inputs_" } else { wanted }).into()
    }

    /// The class of each resource, and that of its arguments. Resources choose first, so that none loses its name to the
    /// arguments of another.
    pub fn allocate_resources<'a>(&mut self, resources: impl Iterator<Item = &'a str>) -> Vec<[Text; 2]> {
        let classes: Vec<Text> = resources.map(|name| self.allocate(name)).collect();
        classes.into_iter().map(|class| [class.clone(), self.allocate(&format!("{class}Args"))]).collect()
    }
}

/// The class of each object type of a module that cannot keep its name, by that name.
#[derive(Default, PartialEq, Eq)]
pub struct RenamedTypes(FxHashMap<Text, Text>);

impl RenamedTypes {
    /// An alias counts as a type, so the result is the same whether or not the module shares its shapes.
    pub fn of(module: &Module) -> Self {
        let mut types: Vec<&Text> = module.types.iter().flat_map(|ty| ty.names()).collect();
        types.sort_unstable();
        let mut names = ClassNames::default();
        let classes = types.into_iter().map(|name| (name.clone(), names.allocate(name)));
        Self(classes.filter(|(name, class)| name != class).collect())
    }

    pub fn class(&self, name: &Text) -> Option<&Text> {
        self.0.get(name)
    }
}

/// The Patch resource that the README's example shows, and the class of its arguments.
pub fn patch_class(kinds: &[KindSummary]) -> Option<(ClassName, Text)> {
    let (example, patch) = example_kind(kinds)?;
    // Lists and the provider's resources have other endings than a patch, so they cannot take its name.
    let mut resources = BTreeSet::new();
    for kind in kinds.iter().filter(|kind| kind.module == example.module) {
        resources.insert(Text::from(names::class(&kind.gvk.kind)));
        resources.extend(kind.patch.clone());
    }
    let classes = ClassNames::default().allocate_resources(resources.iter().map(Text::as_str));
    let (_, [name, args]) = resources.iter().zip(classes).find(|(resource, _)| *resource == patch)?;
    Some((ClassName { module: Some(example.module.clone()), name, is_upstream: false }, args))
}

/// How a language names members.
pub struct MemberStyle {
    pub is_capitalised: bool,
    /// Its keywords, and the members that every generated class has.
    pub reserved: &'static [&'static str],
    /// The members that every resource has beside those.
    pub reserved_in_resources: &'static [&'static str],
}

/// A name for each wire name. One that is reserved or taken gets `_` at its end, and after that a number.
pub fn member_names(style: &MemberStyle, wires: &[&str], is_resource: bool, also_reserved: &[&str]) -> Vec<String> {
    let of_resources = if is_resource { style.reserved_in_resources } else { &[] };
    let is_reserved = |name: &str| [style.reserved, of_resources, also_reserved].iter().any(|all| all.contains(&name));
    let mut names: Vec<String> = wires.iter().map(|wire| wanted_name(style, wire)).collect();
    // The usual spelling chooses first, so that `name` keeps its name beside `Name` and `-name`.
    let mut order: Vec<usize> = (0..wires.len()).collect();
    order.sort_by_key(|&index| (!is_identifier(wires[index]), wires[index].starts_with(char::is_uppercase)));

    let mut taken = FxHashSet::default();
    order.retain(|&index| is_reserved(&names[index]) || !taken.insert(names[index].clone()));
    // Each name goes on from its last number, so that thousands of equal names take linear time.
    let mut numbers = FxHashMap::default();
    for index in order {
        let unused = numbers.entry(names[index].clone()).or_insert(2_usize..);
        let numbered = unused.map(|number| format!("{}_{number}", names[index]));
        let mut candidates = std::iter::once(format!("{}_", names[index])).chain(numbered);
        names[index] = candidates.find(|name| !is_reserved(name) && taken.insert(name.clone())).unwrap_or_default();
    }
    names
}

/// The names of the fields of an old and a new object, for `diff`.
pub fn renamed_members(style: &MemberStyle, pair: &ObjectPair) -> [Vec<String>; 2] {
    let names = |fields: &[Field], is_resource| {
        member_names(style, &Vec::from_iter(fields.iter().map(|field| &*field.wire)), is_resource, &[])
    };
    match pair.objects {
        PairedObjects::Resources(resources) => resources.map(|resource| names(&resource.outputs, true)),
        PairedObjects::Types(types) => types.map(|ty| names(&ty.fields, false)),
    }
}

fn wanted_name(style: &MemberStyle, wire: &str) -> String {
    let mut name = if is_identifier(wire) { wire.to_owned() } else { pascal(wire) };
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert_str(0, "Field");
    }
    if style.is_capitalised {
        name[..1].make_ascii_uppercase();
    } else if !wire.trim_start_matches(|first: char| !first.is_ascii_alphanumeric()).starts_with(char::is_uppercase) {
        name[..1].make_ascii_lowercase();
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spelling_keeps_its_name() {
        let wires = ["-Xms", "-name", "3d", "Name", "class", "class_", "error-retry", "name", "红"];
        let camel = MemberStyle { is_capitalised: false, reserved: &["class"], reserved_in_resources: &[] };
        let expected = ["Xms", "name_", "field3d", "Name", "class_2", "class_", "errorRetry", "name", "field"];
        assert_eq!(member_names(&camel, &wires, false, &[]), expected);
        let pascal = MemberStyle { is_capitalised: true, ..camel };
        let expected = ["Xms", "Name_2", "Field3d", "Name_", "Class", "Class_", "ErrorRetry", "Name", "Field"];
        assert_eq!(member_names(&pascal, &wires, false, &[]), expected);
    }
}
