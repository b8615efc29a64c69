//! A configuration, with what the command line adds to it: all that is needed to make its builders.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::Builder;
use crate::cache;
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

    /// The same, for commands that write nothing into the project.
    pub fn readers(&self, progress: &Arc<Progress>) -> Vec<Builder> {
        let (root, policy) = (self.cache_root.as_deref(), self.reading_policy());
        let reader = |package| Builder::reader(&self.config, package, root, policy, progress.clone());
        self.config.packages.iter().map(reader).collect()
    }

    /// The cache may be a part of the project.
    pub fn reading_policy(&self) -> Policy {
        let is_inside = |root: &PathBuf| cache::canonical(root).starts_with(cache::canonical(self.folder()));
        Policy { read_only_cache: self.policy.read_only_cache || self.cache_root.iter().any(is_inside), ..self.policy }
    }

    /// That of the configuration, or else the working folder.
    pub fn folder(&self) -> &Path {
        let parent = self.config.file.as_deref().and_then(Path::parent);
        parent.filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}

/// As a relative path, which keeps the paths in messages short.
pub fn nearest_config() -> Option<PathBuf> {
    let depth = std::env::current_dir().ok()?.ancestors().position(|folder| folder.join(FILE_NAME).is_file())?;
    Some(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
}

pub fn read_config(path: &Path) -> Result<Config, Vec<Diagnostic>> {
    read_config_as(path, path)
}

/// Reads a copy, with its paths taken from where the `original` lies.
pub fn read_config_as(copy: &Path, original: &Path) -> Result<Config, Vec<Diagnostic>> {
    let parse = |bytes: &[u8]| Config::parse(&schema::decode(bytes)?, original);
    parse(&source::read(copy)?)
        .map_err(|errors| errors.into_iter().map(|error| error.in_file(copy.display())).collect())
}
