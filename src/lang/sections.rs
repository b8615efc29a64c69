//! What the languages that give each section files of its own have in common.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::part::{PartKey, SectionContext, Side};
use crate::model::{Gvk, Module, SectionKey, Text};

/// The start of the names of a section's files. No kind starts with an underscore.
pub fn name(key: &SectionKey) -> &str {
    match key {
        SectionKey::Common => "_common",
        SectionKey::CommonPatches => "_common_patch",
        SectionKey::BuiltinKind(file) | SectionKey::CustomKind(file) => file,
    }
}

/// Two parts for each section of a module, one for each side.
pub fn parts(module: &Module, clashing_names: &[Text]) -> Vec<PartKey> {
    let kinds: FxHashMap<&str, &Gvk> =
        module.resources.iter().map(|resource| (&*resource.identity.file, &resource.identity.gvk)).collect();
    let mut parts = Vec::new();
    for section in &module.sections {
        let kind = kinds.get(name(&section.key)).map(|&kind| kind.clone());
        let context = Arc::new(SectionContext { kind, clashing_names: clashing_names.to_vec() });
        parts.extend(Side::BOTH.map(|side| PartKey::Section(section.key.clone(), context.clone(), side)));
    }
    parts
}
