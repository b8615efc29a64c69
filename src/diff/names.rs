//! Finds the generated names that no longer stand for what they did.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use super::graph::{Finding, Name, Node, Step};
use crate::model::{ModuleId, ObjectType, Resource, Text, Variant};

/// The renames that have been reported, so that those which follow from them are not.
#[derive(Default)]
pub struct Renames<'a> {
    /// Of resources, whose names start those of their nested types. An empty name stands for a whole module.
    stems: FxHashSet<[Name<'a>; 2]>,
    types: FxHashSet<[Name<'a>; 2]>,
}

impl<'a> Renames<'a> {
    fn explain(&self, [(old_module, old), (new_module, new)]: [Name<'a>; 2]) -> bool {
        let is_stem = |[before, after]: &[Name; 2]| {
            (before.0, after.0) == (old_module, new_module)
                && old.strip_prefix(before.1).is_some_and(|rest| new.strip_prefix(after.1) == Some(rest))
        };
        let plain = old.strip_suffix("Patch").zip(new.strip_suffix("Patch"));
        plain.is_some_and(|(old, new)| self.types.contains(&[(old_module, old), (new_module, new)]))
            || self.stems.iter().any(is_stem)
    }

    pub fn compare_resources(&mut self, old: &'a Resource, new: &'a Resource) -> Vec<(Rule, String)> {
        let (before, after) = (&old.identity, &new.identity);
        let names = [(&old.module, &*before.name), (&new.module, &*after.name)];
        let message = if names[0] != names[1] {
            let is_news = after.variant == Variant::Plain || !self.explain(names);
            let has_only_moved = before.name == after.name;
            self.stems.insert(if has_only_moved { names.map(|(module, _)| (module, "")) } else { names });
            is_news.then(|| renamed("class", names))
        } else {
            (before.file != after.file).then(|| format!("the file `{}` is now `{}`", before.file, after.file))
        };
        message.map(|message| (Rule::NameChanged, message)).into_iter().collect()
    }
}

/// A shared shape has a name for each of its places, and which of them is its own means nothing to a program.
pub fn compare_types<'a>(nodes: &mut [Node<'a>], renames: &mut Renames<'a>) {
    let is_same = |[(old_module, old), (new_module, new)]: [(&ModuleId, &ObjectType); 2]| {
        (old_module, &old.name, &old.aliases) == (new_module, &new.name, &new.aliases)
    };
    // For each old type, those that have taken its places.
    let mut heirs: FxHashMap<Name, Vec<&ObjectType>> = FxHashMap::default();
    for [(old_module, old), (_, new)] in nodes.iter().filter_map(|node| node.types) {
        heirs.entry((old_module, &old.name)).or_default().push(new);
    }
    for node in nodes {
        let Some([(old_module, old), (new_module, new)]) = node.types.filter(|&types| !is_same(types)) else {
            continue;
        };
        let has_moved = old_module != new_module;
        let mut lost = renamed_places(old, new, &heirs[&(old_module, &*old.name)]);
        if lost.is_empty() && (has_moved || !all_names(new).any(|name| has_name(old, name))) {
            lost.push(likely_names(old, new));
        }
        for [old, new] in lost {
            let names = [(old_module, &**old), (new_module, &**new)];
            if !renames.explain(names) {
                node.findings.push(Finding {
                    step: Step::none(),
                    rule: Rule::NameChanged,
                    message: renamed("type", names),
                });
            }
            renames.types.insert(names);
        }
    }
}

/// A name that went with its field is no news. One that another place has taken lives on with an underscore in it.
fn renamed_places<'a>(old: &'a ObjectType, new: &'a ObjectType, heirs: &[&ObjectType]) -> Vec<[&'a Text; 2]> {
    let lost: Vec<&Text> = all_names(old).filter(|name| !heirs.iter().any(|heir| has_name(heir, name))).collect();
    if lost.is_empty() {
        return Vec::new();
    }
    let by_wish: FxHashMap<String, &Text> = all_names(new).map(|name| (wished_for(name), name)).collect();
    lost.into_iter().filter_map(|name| Some([name, *by_wish.get(&wished_for(name))?])).collect()
}

/// The names of one place, when all have changed: a renamed kind leaves the ends of its nested names as they were.
fn likely_names<'a>(old: &'a ObjectType, new: &'a ObjectType) -> [&'a Text; 2] {
    let likeness = |name: &&Text| {
        let common_end =
            name.bytes().rev().zip(old.name.bytes().rev()).take_while(|(left, right)| left == right).count();
        (common_end, std::cmp::Reverse(name.len()))
    };
    [&old.name, all_names(new).max_by_key(likeness).unwrap_or(&new.name)]
}

/// The name that a place would have had, had no other wanted it too.
fn wished_for(name: &str) -> String {
    let (name, patch) = name.strip_suffix("Patch").map_or((name, ""), |plain| (plain, "Patch"));
    let numbered = name.rsplit_once('_').filter(|(stem, number)| stem.contains('_') && number.parse::<u32>().is_ok());
    numbered.map_or(name, |(stem, _)| stem).replace('_', "") + patch
}

pub fn all_names(each: &ObjectType) -> impl Iterator<Item = &Text> {
    std::iter::once(&each.name).chain(&each.aliases)
}

pub fn has_name(each: &ObjectType, name: &Text) -> bool {
    each.name == *name || each.aliases.binary_search(name).is_ok()
}

fn renamed(noun: &str, names: [Name; 2]) -> String {
    let has_moved = names[0].0 != names[1].0;
    let [old, new] =
        names.map(
            |(module, name)| {
                if has_moved { format!("{}.{}.{name}", module.label, module.version) } else { name.into() }
            },
        );
    format!("the {noun} `{old}` is now `{new}`")
}
