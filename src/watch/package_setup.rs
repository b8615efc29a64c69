//! What a watched package is made from. A package outlives an edit of the configuration that leaves this as it was.

use std::path::PathBuf;

use crate::config::{PackageConfig, Source};
use crate::paths::canonical;
use crate::project::Project;
use crate::source::LOCK_FILE;

#[derive(PartialEq)]
pub struct PackageSetup {
    pub config: PackageConfig,
    /// The project's `k8sgen.lock`, if it can pin one of the sources.
    pub lock_file: Option<PathBuf>,
    cache_root: Option<PathBuf>,
    /// The output folders that lie within this package's sources, where its scan passes over them.
    outputs_in_sources: Vec<PathBuf>,
}

impl PackageSetup {
    /// One for each package of the project, in order.
    pub fn of_each(project: &Project) -> Vec<Self> {
        let packages = &project.config.packages;
        let outputs: Vec<PathBuf> = packages.iter().map(|package| canonical(&package.out)).collect();
        packages.iter().map(|config| Self::new(project, config, &outputs)).collect()
    }

    fn new(project: &Project, config: &PackageConfig, outputs: &[PathBuf]) -> Self {
        let mut outputs_in_sources = Vec::new();
        for source in &config.sources {
            let Source::Path(path) = source else { continue };
            let folder = canonical(path);
            outputs_in_sources.extend(outputs.iter().filter(|out| out.starts_with(&folder)).cloned());
        }
        let has_remotes = config.all_sources().any(|source| source.remote().is_some());
        let lock_file = project.config.file.as_ref().filter(|_| has_remotes).map(|file| file.with_file_name(LOCK_FILE));
        Self { config: config.clone(), lock_file, cache_root: project.cache_root.clone(), outputs_in_sources }
    }
}
