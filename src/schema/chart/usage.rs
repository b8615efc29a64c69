//! What the templates do with each value, as a tree of the keys that they read.

use std::collections::BTreeMap;

use super::kinds::Kinds;
use crate::model::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UseId(usize);

#[derive(Default)]
pub struct Use {
    pub keys: BTreeMap<Text, UseId>,
    /// What is done with each item, or with a key whose name the template does not spell out.
    pub each: Option<UseId>,
    /// Whether the value is passed on with all that is in it, as by `toYaml`.
    pub is_passed_on: bool,
    /// Whether the value goes into the output as it is, or into a function of texts or numbers.
    pub is_printed: bool,
    /// Whether a template asks what kind the value is of, or hands it to code that may.
    pub is_of_any_kind: bool,
    /// The kinds that the functions which get the value are made for.
    pub kinds: Kinds,
    /// Whether this is the whole of a chart's values.
    pub is_root: bool,
    pub depth: usize,
}

pub struct Usage(Vec<Use>);

impl Usage {
    pub const ROOT: UseId = UseId(0);

    pub fn new() -> Self {
        Self(vec![Use { is_root: true, ..Use::default() }])
    }

    /// How many values are known.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn key(&mut self, parent: UseId, name: &str) -> UseId {
        if let Some(&known) = self[parent].keys.get(name) {
            return known;
        }
        let child = self.add_below(parent);
        self[parent].keys.insert(name.into(), child);
        child
    }

    /// The value at a dotted path.
    pub fn path(&mut self, start: UseId, path: &str) -> UseId {
        path.split('.').filter(|name| !name.is_empty()).fold(start, |parent, name| self.key(parent, name))
    }

    pub fn each(&mut self, parent: UseId) -> UseId {
        let each = self[parent].each.unwrap_or_else(|| self.add_below(parent));
        *self[parent].each.insert(each)
    }

    fn add_below(&mut self, parent: UseId) -> UseId {
        self.0.push(Use { depth: self[parent].depth + 1, ..Use::default() });
        UseId(self.0.len() - 1)
    }
}

impl std::ops::Index<UseId> for Usage {
    type Output = Use;

    fn index(&self, id: UseId) -> &Use {
        &self.0[id.0]
    }
}

impl std::ops::IndexMut<UseId> for Usage {
    fn index_mut(&mut self, id: UseId) -> &mut Use {
        &mut self.0[id.0]
    }
}
