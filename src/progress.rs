//! How far a build has come. Workers count, and whoever draws a bar looks when it likes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<Option<(&'static str, usize)>>,
    done: AtomicUsize,
}

impl Progress {
    pub fn start(&self, stage: &'static str, total: usize) {
        self.set(Some((stage, total)));
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    pub fn finish(&self) {
        self.set(None);
    }

    /// The stage that is running, the steps done, and the steps in all.
    pub fn read(&self) -> Option<(&'static str, usize, usize)> {
        let (stage, total) = (*self.stage.lock().unwrap_or_else(PoisonError::into_inner))?;
        Some((stage, self.done.load(Relaxed), total))
    }

    fn set(&self, stage: Option<(&'static str, usize)>) {
        self.done.store(0, Relaxed);
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
    }
}
