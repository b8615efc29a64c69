//! What changes in the values of charts. A chart stands in a report as the kind `Values` of `charts/<module>`.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Diff;
use super::change::{Change, Location};
use super::finding::FieldPath;
use super::rule::{Rule, Severity};
use super::text::{code, excerpt};
use crate::diagnostic::listed;
use crate::model::{Chart, Gvk, Json, ValueForm, ValueType, ValuesKey};

const NOW_CLOSED: &str = "now takes only the keys that it lists";

impl Diff {
    /// Adds what changes in the charts, which are paired by their modules.
    pub fn with_charts(mut self, old: &[Arc<Chart>], new: &[Arc<Chart>]) -> Self {
        let position = |all: &[Arc<Chart>], like: &Chart| {
            all.iter().position(|chart| chart.identity.module == like.identity.module)
        };
        for chart in old {
            match position(new, chart) {
                Some(position) => self = self.with_chart(chart, &new[position]),
                None => self.changes.push(Change::of_kind(&kind(chart), Rule::KindRemoved, "chart removed".into())),
            }
        }
        for chart in new.iter().filter(|chart| position(old, chart).is_none()) {
            self.changes.push(Change::of_kind(&kind(chart), Rule::KindAdded, "new chart".into()));
        }
        self.sort();
        self
    }

    /// Adds what changes from one chart to another, whatever their names.
    pub fn with_chart(mut self, old: &Chart, new: &Chart) -> Self {
        let mut comparison = Comparison { old, new, diff: &mut self, seen: FxHashSet::default() };
        comparison.objects([old.objects.len() - 1, new.objects.len() - 1], &FieldPath::empty());
        self.sort();
        self
    }
}

fn kind(chart: &Chart) -> Gvk {
    Gvk::new(Chart::LABEL, &chart.identity.module.version, Chart::VALUES)
}

struct Comparison<'a> {
    old: &'a Chart,
    new: &'a Chart,
    diff: &'a mut Diff,
    /// The pairs of objects that have been compared. One that many keys share is reported at the first.
    seen: FxHashSet<[usize; 2]>,
}

impl Comparison<'_> {
    fn report(&mut self, path: &FieldPath, rule: Rule, message: String) -> &mut Change {
        let place = Location { gvk: kind(self.new), path: path.text.trim_start_matches('.').into() };
        self.diff.changes.push_mut(Change { places: vec![place], ..Change::of_package(rule, message) })
    }

    fn objects(&mut self, pair: [usize; 2], path: &FieldPath) {
        if !self.seen.insert(pair) {
            return;
        }
        let (old, new) = (&self.old.objects[pair[0]], &self.new.objects[pair[1]]);
        if old.is_open && !new.is_open {
            self.report(path, Rule::TypeNarrowed, NOW_CLOSED.into());
        } else if new.is_open && !old.is_open {
            self.report(path, Rule::TypeWidened, "now takes any key".into());
        }
        self.keys(&old.keys, &new.keys, new.is_open, path);
    }

    fn keys(&mut self, old: &[ValuesKey], new: &[ValuesKey], is_open: bool, path: &FieldPath) {
        let path_of = |key: &ValuesKey| path.join(&FieldPath::of_field(&key.name, true).text);
        let mut added: FxHashMap<&str, &ValuesKey> = new.iter().map(|key| (&*key.name, key)).collect();
        for before in old {
            match added.remove(&*before.name) {
                Some(after) => self.key([before, after], &path_of(before)),
                None if is_open => {
                    let message = "removed, from an object that still takes any key".into();
                    self.report(&path_of(before), Rule::FieldRemoved, message).severity = Severity::Warning;
                }
                None => _ = self.report(&path_of(before), Rule::FieldRemoved, "removed".into()),
            }
        }
        for key in new.iter().filter(|key| added.contains_key(&*key.name)) {
            self.report(&path_of(key), Rule::FieldAdded, format!("added, as {}", code(&describe(&without_guess(key)))));
        }
    }

    fn key(&mut self, [old, new]: [&ValuesKey; 2], path: &FieldPath) {
        self.diff.descriptions += usize::from(old.description != new.description);
        self.types([&without_guess(old), &without_guess(new)], path);
        self.defaults([&old.default, &new.default], path);
    }

    fn defaults(&mut self, defaults: [&Option<Json>; 2], path: &FieldPath) {
        // Templates can hardly tell an empty value from a missing one, and an object's keys have their own defaults.
        let says_something = |value: &&Json| match value {
            Json::Null => false,
            Json::String(text) => !text.is_empty(),
            Json::List(items) => !items.is_empty(),
            Json::Object(entries) => !entries.is_empty(),
            Json::Bool(_) | Json::Number(_) => true,
        };
        let quoted = |value: &Json| excerpt(&value.to_string());
        let message = match defaults.map(|default| default.as_ref().filter(says_something)) {
            [old, new] if old == new => return,
            [Some(old), Some(new)] => format!("the default was {}, and is now {}", quoted(old), quoted(new)),
            [Some(old), None] => format!("no longer defaults to {}", quoted(old)),
            [_, new] => format!("now defaults to {}", new.map(quoted).unwrap_or_default()),
        };
        self.report(path, Rule::DefaultChanged, message);
    }

    fn types(&mut self, [old, new]: [&ValueType; 2], path: &FieldPath) {
        let rule = match (covers(new, old), covers(old, new)) {
            (true, true) => None,
            (true, false) => Some(Rule::TypeWidened),
            (false, true) => Some(Rule::TypeNarrowed),
            (false, false) => Some(Rule::TypeChanged),
        };
        if let Some(rule) = rule {
            self.report(path, rule, format!("was {}, and is now {}", code(&describe(old)), code(&describe(new))));
        }
        for pair in old.0.iter().flat_map(|old| new.0.iter().map(move |new| (old, new))) {
            match pair {
                (ValueForm::List(old), ValueForm::List(new)) => self.types([old, new], &path.join("[]")),
                (ValueForm::Map(old), ValueForm::Map(new)) => self.types([old, new], &path.join(".*")),
                (&ValueForm::Object(old), &ValueForm::Object(new)) => self.objects([old, new], path),
                (&ValueForm::Object(old), ValueForm::Map(_)) => self.keys(&self.old.objects[old].keys, &[], true, path),
                (ValueForm::Map(_), &ValueForm::Object(new)) => {
                    let new = &self.new.objects[new];
                    if !new.is_open {
                        self.report(path, Rule::TypeNarrowed, NOW_CLOSED.into());
                    }
                    self.keys(&[], &new.keys, new.is_open, path);
                }
                _ => {}
            }
        }
    }
}

/// A key whose default is `{}` also takes a list while nothing speaks against that, and the other way round. Such a
/// guess comes and goes with the templates, and is no change of the chart's values.
fn without_guess(key: &ValuesKey) -> ValueType {
    let guess = match &key.default {
        Some(Json::Object(entries)) if entries.is_empty() => ValueForm::List(ValueType::ANY),
        Some(Json::List(items)) if items.is_empty() => ValueForm::Map(ValueType::ANY),
        _ => return key.ty.clone(),
    };
    ValueType(key.ty.0.iter().filter(|form| **form != guess).cloned().collect())
}

/// Whether `wide` has a form for each of `narrow`. What lies inside lists and objects is compared apart.
fn covers(wide: &ValueType, narrow: &ValueType) -> bool {
    use ValueForm::{Choice, Integer, List, Map, Number, Object, String};
    let covers_form = |wide: &ValueForm, narrow: &ValueForm| match (wide, narrow) {
        (Choice(wide), Choice(narrow)) => FxHashSet::from_iter(wide).is_superset(&FxHashSet::from_iter(narrow)),
        (Number, Integer) | (String, Choice(_)) | (List(_), List(_)) | (Map(_) | Object(_), Map(_) | Object(_)) => true,
        _ => wide == narrow,
    };
    wide.is_any() || !narrow.is_any() && narrow.0.iter().all(|form| wide.0.iter().any(|own| covers_form(own, form)))
}

fn describe(ty: &ValueType) -> String {
    let word = |form: &ValueForm| match form {
        ValueForm::Boolean => "boolean".into(),
        ValueForm::Integer => "integer".into(),
        ValueForm::Number => "number".into(),
        ValueForm::String => "string".into(),
        ValueForm::Choice(choices) => format!("one of {}", listed(choices, 8)),
        ValueForm::List(_) => "list".into(),
        ValueForm::Map(_) | ValueForm::Object(_) => "object".into(),
    };
    if ty.is_any() { "any value".into() } else { ty.0.iter().map(word).collect::<Vec<String>>().join(" or ") }
}
