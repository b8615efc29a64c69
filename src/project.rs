//! A project is a configuration together with what the command line adds to it.
//!
//! [`request`] makes a project from a command line. Each other public module is one use of a project: it does the work
//! and returns plain data, which `cli` prints.

pub mod chart_options;
pub mod check;
pub mod clean;
mod config_file;
pub mod crd2pulumi;
pub mod diff;
pub mod explain;
pub mod init;
pub mod request;
pub mod run;
mod stacks;
pub mod update;
pub mod used_by;
pub mod validate;
pub mod vendor;
pub mod wire;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{Builder, Options, Report};
use crate::config::{Config, PackageConfig};
use crate::paths::canonical;
use crate::progress::Progress;
use crate::source::{Policy, ProjectSources, Resolver};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub config: Config,
    /// The folder of the cache, which is absent with `--no-cache`.
    pub cache_root: Option<PathBuf>,
    pub policy: Policy,
}

impl Project {
    /// Builds each package once, as the iterator reaches it. This is for a process that ends afterwards.
    pub fn build(&self, options: Options, progress: &Arc<Progress>) -> impl Iterator<Item = Report> + use<> {
        self.builders(progress).into_iter().map(move |mut builder| {
            let report = builder.reconcile(options);
            // Freeing a large database piece by piece would only delay the end of the process.
            std::mem::forget(builder);
            report
        })
    }

    /// A builder for each package, in the order of the configuration.
    pub fn builders(&self, progress: &Arc<Progress>) -> Vec<Builder> {
        let sources = self.sources();
        self.config.packages.iter().map(|package| self.builder(package, &sources, progress)).collect()
    }

    /// The builder of one package. `sources` are those of [`Self::sources`], which all packages share.
    pub fn builder(&self, package: &PackageConfig, sources: &ProjectSources, progress: &Arc<Progress>) -> Builder {
        Builder::new(package, sources.of_package(package), self.cache_root.as_deref(), progress.clone())
    }

    pub fn sources(&self) -> ProjectSources {
        ProjectSources::new(&self.config, self.cache_root.as_deref(), self.policy)
    }

    /// A builder for each package, for commands that write nothing into the project.
    pub fn readers(&self, progress: &Arc<Progress>) -> Vec<Builder> {
        let sources = ProjectSources::new(&self.config, self.cache_root.as_deref(), self.reading_policy());
        let reader = |package| Builder::new(package, sources.of_package(package), None, progress.clone());
        self.config.packages.iter().map(reader).collect()
    }

    /// The policy of a command that writes nothing into the project, not even into a cache that lies there.
    fn reading_policy(&self) -> Policy {
        let is_inside = |root: &PathBuf| canonical(root).starts_with(canonical(self.folder()));
        Policy { read_only_cache: self.policy.read_only_cache || self.cache_root.iter().any(is_inside), ..self.policy }
    }

    /// Fetches and pins the remote sources of every package.
    fn resolver(&self) -> Resolver {
        Resolver::new(&self.config, self.cache_root.as_deref(), self.policy)
    }

    /// The folder of the configuration file, or else the working folder.
    pub fn folder(&self) -> &Path {
        let parent = self.config.file.as_deref().and_then(Path::parent);
        parent.filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}
