//! Keeps equal texts and equal schemas once. They are most of an input, and most of them are repeats.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Schema;
use crate::model::{Limit, Text};

/// The descriptions and the names of all inputs, in several sets so that threads seldom wait for each other.
static TEXTS: [Mutex<FxHashSet<Text>>; 64] = [const { Mutex::new(FxHashSet::with_hasher(FxBuildHasher)) }; 64];

/// The one copy of a text in this process.
pub fn text(text: &str) -> Text {
    // A set uses the lowest and the highest bits of the hash.
    let set = (FxBuildHasher.hash_one(text) >> 32) as usize % TEXTS.len();
    let mut known = TEXTS[set].lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(text) = known.get(text) {
        return text.clone();
    }
    // Before the set grows, it frees what nobody else has. The room that it then makes keeps that from happening often.
    if known.len() == known.capacity() {
        known.retain(|text| Text::strong_count(text) != Some(1));
        let live = known.len();
        known.reserve(live / 2);
    }
    let text = Text::from(text);
    known.insert(text.clone());
    text
}

/// The distinct schemas of one file.
#[derive(Default)]
pub struct SchemaSet(FxHashMap<Member, ()>);

impl SchemaSet {
    pub fn share(&mut self, schema: Arc<Schema>) -> Arc<Schema> {
        // Rules count as equal whatever their messages, and alternatives may hold rules.
        let mut limits = schema.constraints.iter().flat_map(|constraints| &constraints.limits);
        if limits.any(|limit| matches!(limit, Limit::Rule(_))) || !schema.alternatives.is_empty() {
            return schema;
        }
        match self.0.entry(Member(schema)) {
            Entry::Occupied(known) => known.key().0.clone(),
            Entry::Vacant(place) => place.insert_entry(()).key().0.clone(),
        }
    }
}

/// A schema whose description and inner schemas are shared already, so that their addresses can stand for them.
struct Member(Arc<Schema>);

impl Member {
    fn inner_schemas(&self) -> impl Iterator<Item = *const Schema> {
        self.0.properties.iter().map(|(_, schema)| schema).chain(&self.0.element).map(Arc::as_ptr)
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.inner_schemas().eq(other.inner_schemas()) && self.0 == other.0
    }
}

impl Eq for Member {}

impl Hash for Member {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Schema { json_type, description, reference, properties, required, values, constraints, .. } = &*self.0;
        (json_type, description.as_ref().map(|text| text.as_ptr()), reference, required, values, constraints)
            .hash(hasher);
        properties.iter().for_each(|(name, _)| name.hash(hasher));
        self.inner_schemas().for_each(|schema| schema.hash(hasher));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::model::Text;
    use crate::schema::Document;
    use crate::testing::crd;

    fn spec(yaml: &str) -> Arc<super::Schema> {
        Document::parse(crd("example.com", "Widget", yaml).as_bytes()).schemas[0].property("spec").unwrap().clone()
    }

    #[test]
    fn equal_schemas_of_a_file_and_equal_texts_of_all_files_are_kept_once() {
        let twice = spec("{properties: {a: {items: {description: Same.}}, b: {items: {description: Same.}}}}");
        assert!(Arc::ptr_eq(twice.property("a").unwrap(), twice.property("b").unwrap()));
        let [left, right] = [(); 2].map(|()| spec("{description: Same.}").description.clone().unwrap());
        assert!(Text::ptr_eq(&left, &right));
        assert!(Text::ptr_eq(&twice.properties[0].0, &spec("{properties: {a: {}}}").properties[0].0));
    }

    #[test]
    fn rules_that_differ_only_in_their_messages_stay_apart() {
        let field = |message| format!("{{x-kubernetes-validations: [{{rule: self > 0, message: {message}}}]}}");
        let both = spec(&format!("{{properties: {{a: {}, b: {}}}}}", field("one"), field("two")));
        assert!(!Arc::ptr_eq(both.property("a").unwrap(), both.property("b").unwrap()));
    }
}
