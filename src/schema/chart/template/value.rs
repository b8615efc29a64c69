//! What an expression of a template may stand for, whatever values the user gives.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::model::Text;
use crate::schema::chart::kinds::Kinds;
use crate::schema::chart::usage::{Usage, Use, UseId};

/// An expression with more meanings than this is given up on.
const MOST_MEANINGS: usize = 256;

/// Keys are followed to this depth. What lies deeper counts as passed on.
const DEEPEST_KEY: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Meaning {
    /// One of the chart's values.
    Value(UseId),
    /// The same as YAML or JSON, which has not been printed yet and may be parsed again.
    Encoded(UseId),
    /// A dictionary or a list that a template has made, by its position in the [`Heap`].
    Made(usize),
    Literal(Text),
    /// Something that holds none of the values.
    Other,
}

/// All that an expression may stand for, sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meanings(Vec<Meaning>);

/// A dictionary, or a list whose keys are its positions.
#[derive(Clone, Default)]
pub struct Made {
    pub entries: BTreeMap<Text, Meanings>,
    /// The entries whose keys are not known.
    pub unnamed: Meanings,
    /// The values whose entries were merged into it.
    pub merged: Meanings,
}

/// The values and all that the templates have made of them.
pub struct Heap {
    pub usage: Usage,
    pub made: Vec<Made>,
    /// How much work has been done, in no exact unit.
    pub steps: usize,
}

impl Meanings {
    pub fn other() -> Self {
        Meaning::Other.into()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Meaning> {
        self.0.iter()
    }

    /// The texts that it may be, if it can be nothing else.
    pub fn literals(&self) -> Option<Vec<&Text>> {
        let texts = self.iter().map(|meaning| if let Meaning::Literal(text) = meaning { Some(text) } else { None });
        texts.collect::<Option<Vec<_>>>().filter(|texts| !texts.is_empty())
    }
}

impl From<Meaning> for Meanings {
    fn from(meaning: Meaning) -> Self {
        Self(vec![meaning])
    }
}

impl Heap {
    pub fn make(&mut self, made: Made) -> Meanings {
        self.steps += made.entries.len();
        self.made.push(made);
        Meaning::Made(self.made.len() - 1).into()
    }

    pub fn list_of(&mut self, items: Meanings) -> Meanings {
        self.make(Made { unnamed: items, ..Made::default() })
    }

    pub fn collect(&mut self, mut all: Vec<Meaning>) -> Meanings {
        self.steps += all.len();
        all.sort_unstable();
        all.dedup();
        let all = Meanings(all);
        if all.0.len() <= MOST_MEANINGS {
            return all;
        }
        self.lose(&all);
        Meanings::other()
    }

    pub fn union<'a>(&mut self, all: impl IntoIterator<Item = &'a Meanings>) -> Meanings {
        self.collect(all.into_iter().flat_map(Meanings::iter).cloned().collect())
    }

    pub fn field(&mut self, of: &Meanings, name: &str) -> Meanings {
        self.inside(of, Some(name))
    }

    /// Any item or entry.
    pub fn element(&mut self, of: &Meanings) -> Meanings {
        self.inside(of, None)
    }

    /// The entry whose key is the result of an expression.
    pub fn index(&mut self, of: &Meanings, key: &Meanings) -> Meanings {
        let Some(names) = key.literals() else { return self.element(of) };
        let found: Vec<Meanings> = names.into_iter().map(|name| self.field(of, name)).collect();
        self.union(&found)
    }

    fn inside(&mut self, of: &Meanings, name: Option<&str>) -> Meanings {
        let mut found = Vec::new();
        for meaning in of.iter() {
            let Meaning::Made(position) = *meaning else {
                found.push(self.inside_value(meaning, name));
                continue;
            };
            let made = &self.made[position];
            match name {
                Some(name) => found.extend(made.entries.get(name).into_iter().flat_map(Meanings::iter).cloned()),
                None => found.extend(made.entries.values().flat_map(Meanings::iter).cloned()),
            }
            found.extend(made.unnamed.iter().cloned());
            // A dictionary that shares its level with the context has Helm's own names, which are no keys of values.
            let is_of_context =
                name.is_some_and(|name| name.starts_with(char::is_uppercase) && made.entries.contains_key(name));
            for merged in made.merged.clone().iter().filter(|_| !is_of_context) {
                found.push(self.inside_value(merged, name));
            }
        }
        self.collect(found)
    }

    fn inside_value(&mut self, meaning: &Meaning, name: Option<&str>) -> Meaning {
        let Meaning::Value(id) = *meaning else { return Meaning::Other };
        if self.usage[id].depth >= DEEPEST_KEY {
            self.usage[id].is_passed_on = true;
            return Meaning::Other;
        }
        Meaning::Value(match name {
            // This is a method of Helm's, which gives the values themselves.
            Some("AsMap") if self.usage[id].is_root => id,
            Some(name) if name.parse::<usize>().is_err() => self.usage.key(id, name),
            _ => self.usage.each(id),
        })
    }

    /// The keys that `range` or `keys` gives.
    pub fn keys(&mut self, of: &Meanings) -> Meanings {
        let mut keys = Vec::new();
        for meaning in of.iter() {
            match meaning {
                &Meaning::Made(position) => {
                    let Made { entries, unnamed, merged } = &self.made[position];
                    keys.extend(entries.keys().cloned().map(Meaning::Literal));
                    keys.extend((!unnamed.0.is_empty() || !merged.0.is_empty()).then_some(Meaning::Other));
                }
                _ => keys.push(Meaning::Other),
            }
        }
        self.collect(keys)
    }

    /// Notes something of the values that an expression is itself.
    pub fn note(&mut self, meanings: &Meanings, note: impl Fn(&mut Use)) {
        for meaning in meanings.iter() {
            if let Meaning::Value(id) = *meaning {
                note(&mut self.usage[id]);
            }
        }
    }

    pub fn expect(&mut self, meanings: &Meanings, kinds: Kinds) {
        self.note(meanings, |value| value.kinds |= kinds);
    }

    /// Notes that an expression goes into the output, with all that it holds.
    pub fn print(&mut self, meanings: &Meanings) {
        for meaning in meanings.iter() {
            match *meaning {
                Meaning::Value(id) => self.usage[id].is_printed = true,
                Meaning::Encoded(id) => self.usage[id].is_passed_on = true,
                Meaning::Made(_) => {
                    self.note_within(&meaning.clone().into(), |value| value.is_passed_on |= !value.is_root)
                }
                Meaning::Literal(_) | Meaning::Other => {}
            }
        }
    }

    /// Notes that an expression goes where it cannot be followed. Nearly every call gets the whole values as its
    /// context, so that says nothing.
    pub fn lose(&mut self, meanings: &Meanings) {
        self.note_within(meanings, |value| {
            value.is_passed_on |= !value.is_root;
            value.is_of_any_kind |= !value.is_root;
        });
    }

    /// Notes something of each value that an expression is or holds.
    pub fn note_within(&mut self, meanings: &Meanings, note: impl Fn(&mut Use)) {
        let (mut pending, mut seen) = (meanings.0.clone(), FxHashSet::default());
        while let Some(meaning) = pending.pop() {
            self.steps += 1;
            match meaning {
                Meaning::Value(id) | Meaning::Encoded(id) => note(&mut self.usage[id]),
                Meaning::Made(position) if seen.insert(position) => {
                    let Made { entries, unnamed, merged } = &self.made[position];
                    pending.extend(entries.values().chain([unnamed, merged]).flat_map(Meanings::iter).cloned());
                }
                _ => {}
            }
        }
    }
}
