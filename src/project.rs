//! A configuration, with what the command line adds to it: all that is needed to make its builders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::Builder;
use crate::config::{Config, FILE_NAME};
use crate::diagnostic::Diagnostic;
use crate::progress::Progress;
use crate::schema;
use crate::source::{self, Policy};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub config: Config,
    /// Absent with `--no-cache`.
    pub cache_root: Option<PathBuf>,
    pub policy: Policy,
}

impl Project {
    /// One for each package, in order.
    pub fn builders(&self, progress: &Arc<Progress>) -> Vec<Builder> {
        let builder =
            |package| Builder::new(&self.config, package, self.cache_root.as_deref(), self.policy, progress.clone());
        self.config.packages.iter().map(builder).collect()
    }
}

/// As a relative path, which keeps the paths in messages short.
pub fn nearest_config() -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().position(|folder| folder.join(FILE_NAME).is_file())?;
    Some(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
}

pub fn read_config(path: &Path) -> Result<Config, Vec<Diagnostic>> {
    let bytes = source::read(path)?;
    Config::parse(&schema::decode(&bytes).map_err(|error| error.in_file(path.display()))?, path)
}
