//! Divides the types of a large module, so that a program loads, and an edit rewrites, those of one kind.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::{Home, Module, ObjectType, Section, Text};

/// A module with more fields and aliases than this would have over a megabyte of Python in two files.
const MOST_UNDIVIDED: usize = 1_500;

/// No word that generated code imports is longer.
const SHORT_NAME: usize = 11;

/// `homes` has each type of the module. A small module has no sections.
pub fn divide(module: &Module, homes: Vec<(Home, Arc<ObjectType>)>) -> Vec<Arc<Section>> {
    if module.types.iter().map(|each| each.fields.len() + each.aliases.len()).sum::<usize>() <= MOST_UNDIVIDED {
        return Vec::new();
    }
    let names = module.types.iter().flat_map(|each| each.names());
    let short_names: Arc<[Text]> = names.filter(|name| name.len() <= SHORT_NAME).cloned().collect();
    let mut sections: BTreeMap<Home, Vec<Arc<ObjectType>>> = BTreeMap::new();
    homes.into_iter().for_each(|(home, each)| sections.entry(home).or_default().push(each));
    let section =
        |(home, types)| Arc::new(Section { module: module.id.clone(), home, types, short_names: short_names.clone() });
    sections.into_iter().map(section).collect()
}
