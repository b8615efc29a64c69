//! Copies the remote sources of a project to a folder that can be committed.

use std::path::PathBuf;

use super::Project;
use crate::build::Outcome;
use crate::config::source::Remote;
use crate::config::{Config, PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic};
use crate::progress::Progress;
use crate::source::{Resolved, Resolver, can_pin, vendor};

pub struct Vendored {
    pub out: PathBuf,
    /// How many sources were copied.
    pub sources: usize,
    pub files: Outcome,
    pub warnings: Vec<Diagnostic>,
}

/// Without `out`, the copies go to the folder where builds look for them.
pub fn vendor(
    project: &Project,
    out: Option<PathBuf>,
    force: bool,
    progress: &Progress,
) -> Result<Vendored, Vec<Diagnostic>> {
    if copied_sources(&project.config).is_empty() {
        let error = Diagnostic::error(Code::Usage, "there is nothing to vendor: every source is on this machine");
        let help = "vendoring is for URLs, releases, git, charts from a repository, and clusters\n\
                    `k8sgen vendor SOURCE --out DIR` also copies the CRDs of a local chart or kustomization";
        return Err(error.help(help).into());
    }
    let resolver = project.resolver();
    let out = out.unwrap_or_else(|| resolver.vendor_folder());
    write_copies(&project.config, &resolver, out, force, progress)
}

/// Writes the copies and the lock file, or after an error neither of them.
pub(super) fn write_copies(
    config: &Config,
    resolver: &Resolver,
    out: PathBuf,
    force: bool,
    progress: &Progress,
) -> Result<Vendored, Vec<Diagnostic>> {
    let (remotes, mut diagnostics) = (copied_sources(config), Vec::new());
    let resolved = resolver.resolve(&remotes, progress, &mut diagnostics);
    progress.finish();
    let Some(resolved) = resolved.into_iter().collect::<Option<Vec<Resolved>>>() else { return Err(diagnostics) };

    let copies: Vec<_> = remotes.into_iter().zip(resolved).collect();
    let committed = vendor::write_copies(&out, &copies, force, progress, || resolver.commit())?;
    diagnostics.extend(committed.warnings);
    Ok(Vendored { out, sources: copies.len(), files: Outcome::of(committed.changes), warnings: diagnostics })
}

/// A command line may also name a local chart or kustomization, whose copy is then read without its tool.
fn copied_sources(config: &Config) -> Vec<&Remote> {
    if config.file.is_some() { pinnable_sources(config) } else { remote_sources(config) }
}

/// The sources of all packages that `k8sgen.lock` can pin, each once.
pub(super) fn pinnable_sources(config: &Config) -> Vec<&Remote> {
    remote_sources(config).into_iter().filter(|remote| can_pin(remote)).collect()
}

fn remote_sources(config: &Config) -> Vec<&Remote> {
    let mut remotes = Vec::new();
    for remote in config.packages.iter().flat_map(PackageConfig::all_sources).filter_map(Source::remote) {
        if !remotes.contains(&remote) {
            remotes.push(remote);
        }
    }
    remotes
}
