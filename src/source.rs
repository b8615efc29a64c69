//! From the sources of a package to its input files.

mod chart;
mod cluster;
mod file;
mod filter;
mod folder;
mod former;
mod git;
pub mod helm;
mod http;
mod input;
pub mod kustomize;
mod lockfile;
mod mutex;
mod pins;
mod program;
mod remote;
mod resolver;
mod snapshot;
mod store;
mod tree;
pub mod vendor;
mod walk;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use self::chart::ChartInput;
pub use self::file::{open_pieces, read};
pub use self::filter::{Filter, is_marker};
use self::folder::OutputFolders;
pub use self::git::{Revision, WorkTree};
pub use self::input::{Content, Input, Scan};
use self::kustomize::UsedFile;
pub use self::lockfile::{LOCK_FILE, Pin};
use self::pins::ProjectLock;
pub use self::remote::{Resolved, can_pin};
pub use self::resolver::{Policy, Resolver};
use self::snapshot::Blob;
pub use self::store::{Pruned, Store};
pub use self::walk::Walk;
use crate::config::source::{Remote, SourceLocation};
use crate::config::{Config, PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::paths::canonical;
use crate::progress::Progress;
use crate::schema;

/// What the sources of all packages have in common. One is made for a project, so that a package costs the same
/// however many others there are.
pub struct ProjectSources {
    config_file: Option<PathBuf>,
    is_overridden: bool,
    output_folders: Arc<OutputFolders>,
    lock_file: Arc<ProjectLock>,
    cache_root: Option<PathBuf>,
    policy: Policy,
}

impl ProjectSources {
    /// Without `cache_root`, downloads stay in memory.
    pub fn new(config: &Config, cache_root: Option<&Path>, policy: Policy) -> Self {
        let outs = config.packages.iter().map(|package| package.out.clone());
        Self {
            config_file: config.file.clone(),
            is_overridden: config.is_overridden,
            output_folders: Arc::new(OutputFolders::new(outs.collect())),
            lock_file: Arc::new(ProjectLock::new(config.file.clone())),
            cache_root: cache_root.map(Path::to_owned),
            policy,
        }
    }

    pub fn of_package(&self, package: &PackageConfig) -> Sources {
        Sources {
            config_file: self.config_file.clone(),
            is_overridden: self.is_overridden,
            sources: package.sources.clone(),
            charts: package.charts.iter().filter_map(Source::remote).cloned().collect(),
            out: package.out.clone(),
            output_folders: self.output_folders.clone(),
            resolver: Resolver::sharing(self.lock_file.clone(), self.cache_root.as_deref(), self.policy),
        }
    }
}

/// The sources of one package.
pub struct Sources {
    config_file: Option<PathBuf>,
    is_overridden: bool,
    sources: Vec<Source>,
    charts: Vec<Remote>,
    out: PathBuf,
    output_folders: Arc<OutputFolders>,
    resolver: Resolver,
}

/// The package's clusters are followed for as long as this value lives.
pub struct Follower {
    _clusters: Vec<cluster::Reflector>,
}

/// Something on this machine whose changes can change a package's inputs. It need not exist.
pub enum LocalPath {
    /// A file, or a folder with all that the filter reads of it.
    Tree(PathBuf, Filter),
    File(PathBuf),
    /// A file that names other files, so that an edit of it can change the local paths.
    Index(PathBuf),
}

impl Sources {
    /// Lists the inputs as they are now. It writes nothing into the project.
    pub fn scan(&self, progress: &Progress) -> Scan {
        let mut scan = Scan::default();
        let resolved = self.resolver.resolve(&self.remotes(), progress, &mut scan.diagnostics);
        scan.lacks_a_source = resolved.iter().any(Option::is_none);
        let mut resolved = resolved.into_iter();
        let out = canonical(&self.out);
        let is_output = |_: &OsStr, real: &Path| real == out || self.output_folders.contains(real);
        for (position, source) in self.sources.iter().enumerate() {
            let input = |name, content| Input { name, source: position, content, is_in_folder: false, real_path: None };
            match source {
                Source::Path(path) => folder::scan(path, position, &is_output, &mut scan),
                Source::Builtin => scan.inputs.push(input(source.to_string(), Content::Builtin)),
                Source::Stdin => match standard_input() {
                    Ok(blob) => scan.inputs.push(input(source.to_string(), Content::Memory(blob.clone()))),
                    Err(error) => scan.fail(error.clone().in_file(source)),
                },
                Source::Remote(remote) => {
                    let Some(Resolved { pin, files }) = resolved.next().flatten() else { continue };
                    scan.pins.extend(can_pin(remote).then_some(pin.digest));
                    for (file, content) in files {
                        let is_in_folder = remote::is_in_folder(remote, &file);
                        scan.inputs.push(Input { is_in_folder, ..input(remote::input_name(remote, &file), content) });
                    }
                }
            }
        }
        self.scan_charts(resolved, &mut scan);
        scan
    }

    /// `resolved` has an entry for each chart that is not local.
    fn scan_charts(&self, mut resolved: impl Iterator<Item = Option<Resolved>>, scan: &mut Scan) {
        for (remote, chart) in self.charts.iter().filter_map(|remote| Some((remote, remote.chart()?))) {
            match helm::local_path(chart).map(|path| ChartInput::local(remote, chart, &path)) {
                Some(Ok(input)) => scan.charts.push(input),
                Some(Err(error)) if error.line.is_some() => scan.fail(error),
                Some(Err(error)) => scan.fail(remote::cannot_read(remote, &error)),
                None => {
                    let Some(resolved) = resolved.next().flatten() else { continue };
                    scan.pins.push(resolved.pin.digest.clone());
                    scan.charts.push(ChartInput::pinned(remote, chart, resolved));
                }
            }
        }
    }

    /// The file that names these sources, unless the command line does.
    pub fn config_file(&self) -> Option<&Path> {
        self.config_file.as_deref()
    }

    /// Whether options make the package another than that file describes.
    pub fn is_overridden(&self) -> bool {
        self.is_overridden
    }

    /// Makes the next scans use these, whatever the lock file says.
    pub fn adopt(&self, resolved: &[Resolved]) {
        self.resolver.adopt(resolved);
    }

    /// Makes the next scan fetch again each remote source that has no pin.
    pub fn expire_fetches(&self) {
        self.resolver.expire_fetches();
    }

    /// Writes the pins of the last scan to the lock file. If this fails, the lock file is as it was.
    pub fn commit(&self) -> Result<(), Diagnostic> {
        self.resolver.commit()
    }

    /// Whether helm or Kustomize may read a file with one of these real paths.
    pub fn renders_any_of(&self, files: &[&Path]) -> bool {
        self.local_paths().iter().any(|local| match local {
            LocalPath::Tree(_, Filter::Schemas) => false,
            LocalPath::Tree(root, filter) => {
                let walk = Walk::on_disk(root, *filter, &|_, _| false);
                let reached: Vec<PathBuf> = walk.links().map(canonical).chain([canonical(root)]).collect();
                files.iter().any(|file| reached.iter().any(|path| file.starts_with(path)))
            }
            LocalPath::File(path) | LocalPath::Index(path) => files.contains(&&*canonical(path)),
        })
    }

    pub fn local_paths(&self) -> Vec<LocalPath> {
        let mut paths = Vec::new();
        for source in &self.sources {
            match (source, source.remote().map(|remote| &remote.location)) {
                (Source::Path(path), _) => paths.push(LocalPath::Tree(path.clone(), Filter::Schemas)),
                (_, Some(SourceLocation::Helm(chart))) => {
                    paths.extend(helm::local_path(chart).map(|path| LocalPath::Tree(path, Filter::Chart)));
                    paths.extend(chart.values_files.iter().cloned().map(LocalPath::File));
                }
                (_, Some(SourceLocation::Kustomize(kustomization))) => {
                    for UsedFile { path, names_others } in kustomize::Usage::of(&kustomization.folder).files {
                        paths.push(if names_others { LocalPath::Index(path) } else { LocalPath::File(path) });
                    }
                }
                _ => {}
            }
        }
        let charts = self.charts.iter().filter_map(Remote::chart).filter_map(helm::local_path);
        paths.extend(charts.map(|path| LocalPath::Tree(path, Filter::Chart)));
        paths
    }

    /// Calls `wake` whenever the CRDs of one of the package's clusters change.
    pub fn follow(&self, wake: Arc<dyn Fn() + Send + Sync>) -> Follower {
        Follower { _clusters: self.remotes().iter().filter_map(|remote| self.resolver.follow(remote, &wake)).collect() }
    }

    /// What the resolver is asked for. A local chart needs no rendering to be typed, so it is read as it is.
    fn remotes(&self) -> Vec<&Remote> {
        let charts = self.charts.iter().filter(|chart| can_pin(chart));
        self.sources.iter().filter_map(Source::remote).chain(charts).collect()
    }
}

/// Standard input can be read only once, so it is kept for later scans.
fn standard_input() -> &'static Result<Blob, Diagnostic> {
    static CONTENT: OnceLock<Result<Blob, Diagnostic>> = OnceLock::new();
    CONTENT.get_or_init(|| match file::read_within_limit(io::stdin(), 0) {
        Ok(bytes) => bytes.map(Blob::new).ok_or_else(schema::too_large),
        Err(error) => Err(Diagnostic::error(Code::Io, format!("cannot read standard input: {error}"))),
    })
}
