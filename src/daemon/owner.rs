//! Which output folders a daemon keeps fresh. It says so in a file, so that one that hangs holds up no other command.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::home::{Home, write_private};
use crate::cache::canonical;
use crate::config::{PackageConfig, Source};
use crate::digest::Digest;

const FILE: &str = "outputs";

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    pub pid: u32,
    pub project: PathBuf,
    outputs: Vec<Output>,
}

/// The same from any working folder.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Output {
    folder: PathBuf,
    settings: String,
}

impl Owner {
    /// This process, as the daemon of these packages.
    pub fn new<'a>(home: &Home, packages: impl Iterator<Item = &'a PackageConfig>) -> Self {
        Self { pid: std::process::id(), project: home.project.clone(), outputs: packages.map(Output::of).collect() }
    }

    /// Only warnings depend on it, so a failure is no reason to stop building.
    pub fn publish(&self, home: &Home) {
        if let Ok(text) = serde_json::to_string(self) {
            let _ = write_private(&home.folder.join(FILE), &text);
        }
    }

    /// Each daemon of this user that runs, whatever its project.
    pub fn running() -> Vec<Self> {
        let read = |(folder, pid): (PathBuf, u32)| {
            let owner: Self = serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()?;
            (owner.pid == pid).then_some(owner)
        };
        Home::occupied().filter_map(read).collect()
    }

    pub fn owns(&self, package: &PackageConfig) -> bool {
        let folder = canonical(&package.out);
        self.outputs.iter().any(|output| output.folder == folder)
    }

    /// Whether it would put another SDK in the package's place.
    pub fn contests(&self, package: &PackageConfig) -> bool {
        self.owns(package) && !self.outputs.contains(&Output::of(package))
    }
}

impl Output {
    fn of(PackageConfig { name, sources, out, selection, settings }: &PackageConfig) -> Self {
        let identify = |source: &Source| match source {
            Source::Path(path) => canonical(path).display().to_string(),
            other => other.to_string(),
        };
        let sources: Vec<String> = sources.iter().map(identify).collect();
        Self { folder: canonical(out), settings: Digest::of(&(name, sources, selection, settings)).to_string() }
    }
}
