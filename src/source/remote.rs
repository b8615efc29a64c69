//! How a remote source is identified, and what it stands for once it is resolved.

use super::helm;
use super::input::Content;
use super::kustomize::Usage;
use super::lockfile::{Pin, PinKey};
use super::snapshot::Snapshot;
use crate::config::source::{Remote, SourceLocation};
use crate::diagnostic::Diagnostic;

/// A remote source at one version, with its files.
#[derive(Clone)]
pub struct Resolved {
    pub pin: Pin,
    /// Each file's path within the source, and its content.
    pub files: Vec<(String, Content)>,
}

impl Resolved {
    pub(super) fn new(pin: Pin, snapshot: &Snapshot) -> Self {
        let files = snapshot.files().map(|(name, blob)| (name.to_owned(), Content::Memory(blob.clone())));
        Self { pin, files: files.collect() }
    }
}

/// For a chart or a kustomization, this reads all its files that are on this machine.
pub fn pin_key(remote: &Remote) -> Result<PinKey, Diagnostic> {
    let options = match &remote.location {
        SourceLocation::Helm(chart) if chart.is_typed => Some(PinKey::TYPED_CHART.into()),
        SourceLocation::Helm(chart) => helm::options_digest(chart)?,
        SourceLocation::Kustomize(kustomization) => Some(Usage::of(&kustomization.folder).digest()?),
        SourceLocation::Cluster(cluster) => cluster.builtin.then(|| "builtin".into()),
        _ => None,
    };
    Ok(PinKey { source: remote.location.to_string(), options })
}

/// A chart or a kustomization that is wholly on this machine has no pin. It is read as it is now, like a folder.
pub fn can_pin(remote: &Remote) -> bool {
    match &remote.location {
        SourceLocation::Helm(chart) => helm::local_path(chart).is_none(),
        SourceLocation::Kustomize(kustomization) => Usage::of(&kustomization.folder).may_have_remote(),
        _ => true,
    }
}

/// Whether a file of a source was found in a folder of a repository, and is not the file that the source names.
pub fn is_in_folder(remote: &Remote, file: &str) -> bool {
    matches!(&remote.location, SourceLocation::Git(repository) if repository.path.rsplit('/').next() != Some(file))
}

/// The name by which messages call a file of a source.
pub fn input_name(remote: &Remote, file: &str) -> String {
    let source = &remote.location;
    match source {
        SourceLocation::Url { .. } | SourceLocation::Release { .. } => source.to_string(),
        SourceLocation::Git(repository) if repository.path.is_empty() => format!("{source}#{file}"),
        SourceLocation::Git(_) if !is_in_folder(remote, file) => source.to_string(),
        _ => format!("{source}/{file}"),
    }
}

/// The error of a source, which names it in front of the cause.
pub fn cannot_read(remote: &Remote, cause: &Diagnostic) -> Diagnostic {
    let source = &remote.location;
    let error = Diagnostic::error(cause.code, format!("cannot read `{source}`: {}", cause.message)).in_file(source);
    match &cause.help {
        Some(help) => error.help(help),
        None => error,
    }
}
