//! Where schemas come from, as users name it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file or a folder.
    Path(PathBuf),
    Builtin,
}

impl Source {
    /// Reads a SOURCE argument. A relative path is taken from `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self, Diagnostic> {
        Ok(match text {
            "kubernetes:builtin" => Self::Builtin,
            path => Self::Path(base.join(path)),
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(formatter),
            Self::Builtin => formatter.write_str("kubernetes:builtin"),
        }
    }
}
