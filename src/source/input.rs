//! What a scan of a package's sources finds.

use std::path::PathBuf;

use super::chart::ChartInput;
use super::snapshot::Blob;
use crate::diagnostic::Diagnostic;
use crate::stamp::Stamp;

/// One file that may hold schemas.
pub struct Input {
    /// The name by which messages call the file, and by which the next build knows it again.
    pub name: String,
    /// The position of its source among those of the package.
    pub source: usize,
    pub content: Content,
    /// Whether the file was found in a folder, and so may have nothing to do with schemas.
    pub is_in_folder: bool,
    /// For a file of a source that is a path, the path without links, by which events name it.
    pub real_path: Option<PathBuf>,
}

#[derive(Clone)]
pub enum Content {
    File { path: PathBuf, stamp: Stamp },
    Memory(Blob),
    Builtin,
}

#[derive(Default)]
pub struct Scan {
    /// The inputs, in the order in which they are merged.
    pub inputs: Vec<Input>,
    /// The charts whose values get types.
    pub charts: Vec<ChartInput>,
    /// The digest of each pinned source, as the lock file has it.
    pub pins: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether a whole source could not be read. A build of the rest would take that source for an empty one.
    pub lacks_a_source: bool,
}

impl Scan {
    /// Records that a whole source could not be read.
    pub(super) fn fail(&mut self, error: Diagnostic) {
        self.diagnostics.push(error);
        self.lacks_a_source = true;
    }
}
