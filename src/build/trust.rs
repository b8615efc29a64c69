//! What a watcher's events let a build take for granted.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

/// The default is to trust nothing, and so to look at every input and every output.
#[derive(Default)]
pub struct Trust {
    /// Whether nobody has touched the output since the last build, so that only the files to be replaced need a look.
    pub is_output_untouched: bool,
    /// The real paths of all input files that have changed since the last build began, if they are known.
    pub changed_files: Option<FxHashSet<PathBuf>>,
}
