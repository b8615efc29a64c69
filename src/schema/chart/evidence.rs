//! All that a chart says of one value, and what follows from it for the value's kinds and keys.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::kinds::Kinds;
use super::listing::Listed;
use super::naming;
use super::rules::{OtherKeys, Rule};
use super::tree::{ChartTree, GLOBAL};
use super::usage::Use;
use crate::model::{Json, Text};

#[derive(Clone, Default)]
pub struct Evidence<'a> {
    /// The name of its key, which is empty for an item of a list.
    pub key: Text,
    /// Its entries in `values.yaml`: that of the outermost chart, and then those of subcharts.
    pub listed: Vec<&'a Listed>,
    /// What templates do with it by name.
    pub uses: Vec<&'a Use>,
    /// What templates do with every key of its parent, which may not be meant for this one.
    pub shared_uses: Vec<&'a Use>,
    pub schema: Rc<Rule>,
    /// The Kubernetes type that it probably has.
    pub likely: Option<Rc<Rule>>,
    /// Whether it lies in something that is passed on whole.
    pub is_inside_open: bool,
    /// The chart whose whole values it is.
    pub chart: Option<&'a ChartTree<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn all_uses(&self) -> impl Iterator<Item = &'a Use> + Clone + use<'a, '_> {
        self.uses.iter().chain(&self.shared_uses).copied()
    }

    /// Whether only a schema speaks of the value.
    pub fn is_only_in_schema(&self) -> bool {
        self.listed.is_empty() && self.all_uses().next().is_none() && self.chart.is_none()
    }

    pub fn default_value(&self) -> Option<Json> {
        let listed = self.listed.iter().find(|listed| listed.line.is_some());
        listed.map_or(self.schema.default.as_ref(), |listed| listed.default.as_ref()).cloned()
    }

    pub fn description(&self) -> Option<Text> {
        let of_comment = || self.listed.iter().find_map(|listed| listed.description.clone());
        of_comment().or_else(|| self.schema.description.clone()).or_else(|| self.likely.as_ref()?.description.clone())
    }

    /// The kinds that `values.yaml` shows or names.
    pub fn listed_kinds(&self) -> Kinds {
        let kinds = |listed: &&Listed| listed.shown | listed.declared | Kinds::OBJECT.when(!listed.keys.is_empty());
        self.listed.iter().map(kinds).collect()
    }

    /// The kinds that the value takes. Helm enforces a schema, so that has the last word.
    pub fn kinds(&self) -> Kinds {
        if self.chart.is_some() {
            return Kinds::OBJECT;
        }
        if let Some(kinds) = self.schema.kinds.filter(|kinds| !kinds.is_empty()) {
            let defaults = self.listed.iter().filter_map(|listed| listed.default.as_ref());
            return kinds | defaults.map(Kinds::of).collect();
        }
        let listed = self.listed_kinds();
        let likely = self.likely.as_ref().and_then(|likely| likely.kinds).unwrap_or_default();
        let has_empty_string = self.listed.iter().any(|listed| listed.has_empty_string);
        let is_of_any_kind = self.all_uses().any(|used| used.is_of_any_kind);
        let expected: Kinds = self.uses.iter().map(|used| used.kinds | self.kinds_of_reading(used)).collect();
        let known = listed | likely;
        if known.is_empty() {
            return self.kinds_without_example(has_empty_string, expected);
        }
        if is_of_any_kind && !known.meets(Kinds::COLLECTION) {
            // Such a template often takes a text, or else writes a structure as YAML.
            return if known.meets(Kinds::STRING) { Kinds::ALL } else { known | Kinds::SCALAR };
        }
        // An empty `{}` often stands where a list belongs, and the other way round.
        let is_vague = listed.meets(Kinds::COLLECTION) && likely.is_empty() && self.is_empty_collection();
        let says_little = has_empty_string && self.listed.iter().all(|listed| listed.declared.is_empty());
        known
            | expected
            | naming::also_takes(&self.key, listed).when(likely.is_empty())
            | Kinds::STRING.when(is_of_any_kind || has_empty_string)
            | Kinds::SCALAR.when(says_little)
            | Kinds::NUMBER.when(self.is_inside_open && likely.is_empty() && listed.meets(Kinds::STRING))
            | Kinds::COLLECTION.when(is_vague && (is_of_any_kind || self.takes_either_collection()))
    }

    /// The kinds of a value whose default is null or an empty string, or that has none.
    fn kinds_without_example(&self, has_empty_string: bool, expected: Kinds) -> Kinds {
        let is_opaque = self.is_inside_open || self.all_uses().any(|used| used.is_passed_on || used.is_of_any_kind);
        let is_printed = self.all_uses().any(|used| used.is_printed);
        let is_picked_from =
            self.all_uses().any(|used| !used.keys.is_empty()) || !self.schema.object.properties.is_empty();
        let is_ranged = self.all_uses().any(|used| used.each.is_some());
        let collections =
            Kinds::OBJECT.when(is_picked_from) | Kinds::COLLECTION.when(is_ranged) | expected & Kinds::COLLECTION;
        if is_opaque && !(is_picked_from && self.all_uses().all(|used| !used.is_of_any_kind)) {
            Kinds::ALL
        } else if has_empty_string || is_printed && !collections.is_empty() {
            Kinds::SCALAR | collections
        } else if !collections.is_empty() {
            collections | expected
        } else if expected == Kinds::BOOLEAN {
            expected
        } else {
            Kinds::ALL
        }
    }

    /// What reading keys or items of the value says of its kinds.
    fn kinds_of_reading(&self, used: &Use) -> Kinds {
        let is_collection = self.listed_kinds().meets(Kinds::COLLECTION);
        Kinds::OBJECT.when(!used.keys.is_empty()) | Kinds::COLLECTION.when(used.each.is_some() && !is_collection)
    }

    fn is_empty_collection(&self) -> bool {
        self.listed.iter().all(|listed| listed.keys.is_empty() && listed.items.is_none() && listed.declared.is_empty())
    }

    /// Whether nothing but the empty default speaks for a map or for a list.
    fn takes_either_collection(&self) -> bool {
        let is_read = self.all_uses().any(|used| !used.keys.is_empty() || used.kinds.meets(Kinds::COLLECTION));
        !is_read && !naming::is_map_of_texts(&self.key)
    }

    /// Whether all that is in the value is passed on, as far as anybody can tell.
    pub fn is_passed_on(&self) -> bool {
        let is_unread = self.chart.is_none() && self.all_uses().all(|used| used.keys.is_empty() && used.each.is_none());
        self.is_inside_open
            || self.all_uses().any(|used| used.is_passed_on || used.is_printed && !used.is_root && used.keys.is_empty())
            || is_unread && naming::is_free_form(&self.key)
    }

    /// Whether an object takes keys beside [`Self::keys`].
    pub fn is_open(&self) -> bool {
        let is_ranged = self.chart.is_none() && self.all_uses().any(|used| used.each.is_some());
        match (self.schema.object.others, self.likely.as_ref().map(|likely| likely.object.others)) {
            (OtherKeys::Refused | OtherKeys::Unknown, _) => false,
            (OtherKeys::Of(_), _) if self.chart.is_none() => true,
            (_, Some(OtherKeys::Unknown)) => false,
            (_, Some(_)) => true,
            _ if is_ranged || self.is_passed_on() => true,
            _ if self.chart.is_some() || self.all_uses().any(|used| !used.keys.is_empty()) => false,
            // No template reads a key of it, so only its looks can tell.
            (others, None) => {
                let has_keys = self.listed.iter().any(|listed| listed.has_default_keys());
                let is_field = |key: &Text| key.chars().all(|each| each.is_alphanumeric() || each == '_');
                others == OtherKeys::Allowed || !has_keys || !self.keys().iter().all(is_field)
            }
        }
    }

    /// The keys of an object, those of `values.yaml` first.
    pub fn keys(&self) -> IndexSet<Text, FxBuildHasher> {
        let schema = &self.schema.object;
        let is_refused = |key: &Text| schema.others == OtherKeys::Refused && !schema.properties.contains_key(key);
        let listed = self.listed.iter().flat_map(|listed| &listed.keys);
        let listed = listed.filter(|(key, listed)| listed.line.is_some() || !is_refused(key)).map(|(key, _)| key);
        let likely = self.likely.iter().flat_map(|likely| likely.object.properties.keys());
        let read = self.all_uses().flat_map(|used| used.keys.keys());
        let subcharts = self.chart.iter().flat_map(|chart| chart.subcharts.keys());
        let global = self.chart.map(|_| &GLOBAL);
        let others = likely.chain(read).chain(global).filter(|key| !is_refused(key));
        listed.chain(schema.properties.keys()).chain(others).chain(subcharts).cloned().collect()
    }

    /// Whether a well-known type fits all else that is known of the value.
    pub fn fits(&self, known: &Rule, element: &Rule) -> bool {
        let kinds = known.kinds.unwrap_or_default();
        let shown = self.listed_kinds() | self.schema.kinds.unwrap_or_default();
        let is_list = kinds == Kinds::LIST;
        let inner: Vec<&Listed> = match is_list {
            true => self.listed.iter().filter_map(|listed| listed.items.as_deref()).collect(),
            false => self.listed.clone(),
        };
        let mut keys =
            inner.iter().flat_map(|listed| listed.keys.keys()).chain(self.schema.object.properties.keys()).peekable();
        let has_keys = keys.peek().is_some();
        let (own, foreign): (Vec<_>, Vec<_>) = keys.partition(|key| element.object.properties.contains_key(*key));
        let shows_other_form = inner.iter().any(|listed| is_list && listed.shown.meets(Kinds::SCALAR))
            || has_keys && own.len() < foreign.len().max(1);
        // Without an example, only a template that passes the value on by name speaks for the type.
        let is_passed_on = self.all_uses().any(|used| used.is_passed_on);
        let is_unread = self.all_uses().all(|used| used.keys.is_empty() && used.each.is_none() && !used.is_printed);
        let has_form = shown.meets(kinds) || shown.is_empty() && !self.listed.is_empty() && is_passed_on;
        has_form && !shows_other_form && (is_passed_on || is_unread && (has_keys || !self.is_inside_open || is_list))
    }
}
