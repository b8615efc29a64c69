//! The lists whose items must differ: sets, and maps by some keys.

use std::collections::HashMap;
use std::hash::Hash;

use super::checker::Checker;
use super::path::Path;
use crate::model::Text;
use crate::schema::data::Data;

impl Checker<'_> {
    pub fn check_set(&mut self, items: &[Data], path: Path) {
        for (index, first) in repetitions(items, |item| Some(item).filter(|item| !item.holds_hidden())) {
            let predicate = format!("is {}, the same as item {first}, and must be unique", self.show(&items[index]));
            self.report(items[index].line, path.index(index), "unique", predicate);
        }
    }

    pub fn check_keyed_list(&mut self, items: &[Data], keys: &[Text], path: Path) {
        let identity = |item| {
            let values: Vec<Option<&Data>> = keys.iter().map(|key| Data::entry(item, key)).collect();
            let is_known = (item.is_map() || item.is_null()) && !values.iter().flatten().any(|value| value.is_hidden());
            is_known.then_some(values)
        };
        for (index, first) in repetitions(items, identity) {
            let predicate = format!("has the same `{}` as item {first}, and must be unique", keys.join("` and `"));
            self.report(items[index].line, path.index(index), "unique", predicate);
        }
    }
}

/// The position of each item whose identity an earlier one has, with the position of that one.
fn repetitions<'a, I: Hash + Eq>(items: &'a [Data], identity: impl Fn(&'a Data) -> Option<I>) -> Vec<(usize, usize)> {
    if items.len() < 2 {
        return Vec::new();
    }
    let mut firsts = HashMap::new();
    let pairs = items.iter().enumerate().filter_map(|(index, item)| {
        let first = *firsts.entry(identity(item)?).or_insert(index);
        (first != index).then_some((index, first))
    });
    pairs.collect()
}
