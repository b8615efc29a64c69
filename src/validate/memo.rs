//! What is compiled from a text, kept for all threads until the process ends.

use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// A rule can make patterns from values, so their number has no other bound.
const MOST_ENTRIES: usize = 10_000;

type Entry<T> = Arc<OnceLock<T>>;

pub struct Memo<T> {
    entries: LazyLock<RwLock<FxHashMap<Box<str>, Entry<T>>>>,
    compile: fn(&str) -> T,
}

impl<T> Memo<T> {
    pub const fn new(compile: fn(&str) -> T) -> Self {
        Self { entries: LazyLock::new(RwLock::default), compile }
    }

    /// Calls `read` with what is compiled from `text`. No lock is held meanwhile.
    pub fn with<R>(&self, text: &str, read: impl FnOnce(&T) -> R) -> R {
        let known = self.entries.read().unwrap_or_else(PoisonError::into_inner).get(text).cloned();
        let entry = known.unwrap_or_else(|| {
            let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
            if entries.len() == MOST_ENTRIES {
                entries.clear();
            }
            entries.entry(text.into()).or_default().clone()
        });
        read(entry.get_or_init(|| (self.compile)(text)))
    }
}
