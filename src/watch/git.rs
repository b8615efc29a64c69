//! Notices git at work, since a checkout may pause for longer than the quiet period.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// An older lock belongs to a crashed git, or to a commit that waits for its message.
const LONGEST_CHECKOUT: Duration = Duration::from_secs(10);

pub struct Git {
    index_lock: Option<PathBuf>,
}

impl Git {
    pub fn around(folder: &Path) -> Self {
        let folder = crate::cache::canonical(folder);
        let repository = folder.ancestors().find(|folder| folder.join(".git").exists()).map(|root| {
            // In a worktree or a submodule, `.git` is a file that names the folder.
            let pointer = fs::read_to_string(root.join(".git")).unwrap_or_default();
            root.join(pointer.trim_end().strip_prefix("gitdir: ").unwrap_or(".git"))
        });
        Self { index_lock: repository.map(|repository| repository.join("index.lock")) }
    }

    pub fn is_busy(&self) -> bool {
        let age = |lock: &PathBuf| lock.metadata().ok()?.modified().ok()?.elapsed().ok();
        self.index_lock.as_ref().and_then(age).is_some_and(|age| age < LONGEST_CHECKOUT)
    }
}
