//! From the sources of a package to its input files.

mod folder;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::folder::is_input_name;
use crate::config::{Config, PackageConfig, Source};
use crate::diagnostic::Diagnostic;
use crate::progress::Progress;
use crate::schema::{self, limits};
use crate::stamp::Stamp;

/// What may be done to reach a source that is not on this machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub locked: bool,
    pub offline: bool,
}

pub struct Input {
    /// For messages, and to know the file again in the next build.
    pub name: String,
    /// Its position among the package's sources.
    pub source: usize,
    pub content: Content,
}

pub enum Content {
    File { path: PathBuf, stamp: Stamp },
    Builtin,
}

#[derive(Default)]
pub struct Scan {
    /// In the order in which they are merged.
    pub inputs: Vec<Input>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The sources of one package.
pub struct Sources {
    sources: Vec<Source>,
    /// Folders that k8sgen writes to, which hold no inputs even when they lie inside a source.
    own_folders: Vec<PathBuf>,
}

/// Calls back while it lives.
pub struct Follower;

impl Sources {
    pub fn new(config: &Config, package: &PackageConfig, cache_root: Option<&Path>, _policy: Policy) -> Self {
        let outs = config.packages.iter().map(|package| package.out.clone());
        Self { sources: package.sources.clone(), own_folders: outs.chain(cache_root.map(Path::to_owned)).collect() }
    }

    /// Lists the inputs as they are now. It writes nothing into the project.
    pub fn scan(&self, _progress: &Progress) -> Scan {
        let mut scan = Scan::default();
        for (position, source) in self.sources.iter().enumerate() {
            match source {
                Source::Path(path) => folder::scan(path, position, &self.own_folders, &mut scan),
                Source::Builtin => {
                    scan.inputs.push(Input { name: source.to_string(), source: position, content: Content::Builtin });
                }
            }
        }
        scan
    }

    /// Records what the last scan resolved, once a build from it has succeeded.
    pub fn commit(&self) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The files and folders on this machine whose changes can change the inputs. They need not exist.
    pub fn local_paths(&self) -> Vec<PathBuf> {
        let path = |source: &Source| if let Source::Path(path) = source { Some(path.clone()) } else { None };
        self.sources.iter().filter_map(path).collect()
    }

    /// Calls `wake` whenever a source changes that is not on this machine.
    pub fn follow(&self, _wake: Arc<dyn Fn() + Send + Sync>) -> Follower {
        Follower
    }
}

/// The bytes of an input file, within the limit on its size.
pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= limits::FILE_BYTES {
            bytes.reserve_exact(size as usize + 1);
            file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        Ok((size.max(bytes.len() as u64) <= limits::FILE_BYTES).then_some(bytes))
    };
    read()
        .map_err(|error| Diagnostic::io("read", path, &error))?
        .ok_or_else(|| schema::too_large().in_file(path.display()))
}
