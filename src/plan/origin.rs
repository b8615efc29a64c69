//! The input files of a plan.

use crate::digest::Digest;
use crate::schema::{Entry, Outline};

/// An input file. Later ones win over earlier ones.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: &'a str,
    /// The position of its source among those of the package.
    pub source: usize,
    pub outline: &'a Outline,
    /// Whether this is the last good state of a file that is broken now. It supplies only what no other origin has.
    pub fallback: bool,
}

impl Origin<'_> {
    /// What the declarations of a plan depend on. The file and the source only show in diagnostics.
    pub(super) fn structure(&self) -> (Digest, bool) {
        let Self { file: _, source: _, outline, fallback } = self;
        (outline.structure, *fallback)
    }
}

/// The positions of the origins, with those that win last.
pub fn in_order_of_precedence(origins: &[Origin]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..origins.len()).collect();
    order.sort_by_key(|&position| !origins[position].fallback);
    order
}

/// One entry of one origin, by their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryRef {
    pub origin: usize,
    pub entry: usize,
}

impl EntryRef {
    pub fn get<'a>(self, origins: &[Origin<'a>]) -> &'a Entry {
        &origins[self.origin].outline.entries[self.entry]
    }
}
