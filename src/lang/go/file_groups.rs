//! Which file has a type, an alias or a constant. In a large module each custom kind has files for the names that start
//! with its own. So a shape that many kinds share is declared in the files of one, and their aliases stay in their own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::lang::file::File;
use crate::lang::text::uncapitalised;
use crate::model::{Gvk, Identity, Module, Variant};

pub struct FileGroups<'a> {
    /// The kinds that have files of their own, by name.
    kinds: FxHashMap<&'a str, &'a Identity>,
    /// The distinct lengths of those names, the greatest first.
    lengths: Vec<usize>,
}

/// One file of a kind, or of the rest of the module, and what it declares.
#[derive(Debug, PartialEq)]
pub struct GroupFile<T> {
    pub name: String,
    kind: Option<Gvk>,
    pub items: Vec<T>,
}

impl<'a> FileGroups<'a> {
    pub fn of(module: &'a Module) -> Self {
        let is_large = !module.sections.is_empty();
        let identities = module.resources.iter().map(|resource| &resource.identity);
        let kinds = identities.filter(|kind| is_large && !kind.builtin && kind.variant == Variant::Plain);
        let kinds: FxHashMap<&str, &Identity> = kinds.map(|kind| (&*kind.name, kind)).collect();
        let mut lengths: Vec<usize> = kinds.keys().map(|name| name.len()).collect();
        lengths.sort_unstable_by(|left, right| right.cmp(left));
        lengths.dedup();
        Self { kinds, lengths }
    }

    /// The kind with the longest name that `name` starts with.
    pub fn owner(&self, name: &str) -> Option<&'a Identity> {
        self.lengths.iter().find_map(|&length| self.kinds.get(name.get(..length)?).copied())
    }
}

impl<T> GroupFile<T> {
    /// Puts each item into the file `<kind>.<topic>.go` of its owner, or else into the file `common`. The dot keeps
    /// these names from those of the resources' files.
    pub fn all<'a>(topic: &str, common: &str, items: impl Iterator<Item = (Option<&'a Identity>, T)>) -> Vec<Self> {
        let mut files = BTreeMap::new();
        for (owner, item) in items {
            let file = files.entry(owner.map(|kind| &kind.name)).or_insert_with(|| Self {
                name: owner.map_or_else(|| common.into(), |kind| format!("{}.{topic}.go", uncapitalised(&kind.file))),
                kind: owner.map(|kind| kind.gvk.clone()),
                items: Vec::new(),
            });
            file.items.push(item);
        }
        files.into_values().collect()
    }

    pub fn with_text(&self, text: String) -> File {
        File { kind: self.kind.clone(), ..File::new(&self.name, text) }
    }
}
