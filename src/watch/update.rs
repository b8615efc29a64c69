//! What a watcher tells the world.

use serde::{Deserialize, Serialize};

use super::Watcher;
use crate::build::Report;
use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Update {
    Build(Report),
    /// The configuration cannot be used, so nothing is built.
    Broken(Vec<Diagnostic>),
    Warning(Diagnostic),
}

pub trait Observer {
    /// Something happened that a person would want to read.
    fn update(&mut self, update: &Update);
    /// Something changed, and builds may follow.
    fn busy(&mut self) {}
    /// Each package that was due has been built.
    fn paused(&mut self, _watcher: &Watcher) {}
}

impl Update {
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Build(report) => &report.diagnostics,
            Self::Broken(errors) => errors,
            Self::Warning(warning) => std::slice::from_ref(warning),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics().iter().any(Diagnostic::is_error)
    }
}
