//! One file to write or to remove, and whose file stands in its place.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use super::survey::{Expected, Found, Readme, Survey};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::stamp::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Missing,
    /// The file is as k8sgen wrote it, and should now have another text.
    Stale,
    /// The file is as k8sgen wrote it, and the SDK no longer has it.
    LeftOver,
    /// k8sgen wrote the file, and someone has changed it since.
    Edited,
    /// k8sgen never wrote the file.
    Foreign,
}

pub struct Change {
    pub path: String,
    pub reason: Reason,
    /// What to write. Without it, the file is removed.
    pub content: Option<Content>,
    /// What the survey found at the path. A commit replaces or removes nothing else.
    pub(super) found: Found,
}

pub struct Content {
    pub digest: Digest,
    /// The text, unless it is on the stage.
    pub text: Option<String>,
    /// The stamp of the file on the stage.
    pub(super) stamp: Option<Stamp>,
}

impl Change {
    pub(super) fn write(file: &Expected, content: Content, found: Found, survey: &Survey) -> Self {
        let reason = match found {
            Found::Nothing => Reason::Missing,
            _ if file.once => Reason::Missing,
            _ if survey.readme(&file.path, found) == Some(Readme::Replaceable) => Reason::Stale,
            _ => reason_to_object(&file.path, found, &survey.manifest).unwrap_or(Reason::Stale),
        };
        Self { path: file.path.clone(), reason, content: Some(content), found }
    }

    pub(super) fn removal(path: &str, found: Found, survey: &Survey) -> Self {
        let reason = match survey.readme(path, found) {
            Some(Readme::Replaceable) => Reason::LeftOver,
            _ => reason_to_object(path, found, &survey.manifest).unwrap_or(Reason::LeftOver),
        };
        Self { path: path.into(), reason, content: None, found }
    }

    /// The text to write, if the output was opened for reading.
    pub fn text(&self) -> Option<&str> {
        self.content.as_ref()?.text.as_deref()
    }

    pub fn needs_force(&self) -> bool {
        matches!(self.reason, Reason::Edited | Reason::Foreign)
    }

    /// The error for a file of the user's at this path. `reason` is `Edited` or `Foreign`.
    pub(super) fn objection(&self, reason: Reason, out: &Path) -> Diagnostic {
        let path = out.join(&self.path);
        if let Found::Unreadable(number) = self.found {
            return Diagnostic::io("read", &path, &std::io::Error::from_raw_os_error(number));
        }
        let (state, remedy) = match (reason, &self.content) {
            (Reason::Edited, Some(_)) => ("was edited by hand", "to overwrite it"),
            (Reason::Edited, None) => ("was edited by hand, and is due to be removed", "to remove it"),
            _ => ("is in the way, and k8sgen did not write it", "to overwrite it"),
        };
        Diagnostic::error(Code::InTheWay, format!("{} {state}", path.display()))
            .in_file(path.display())
            .help(format!("move it elsewhere, or pass `--force` {remedy}"))
    }
}

/// Why what was found at `path` is the user's, if it is.
fn reason_to_object(path: &str, found: Found, manifest: &Manifest) -> Option<Reason> {
    if manifest.digests(path).next().is_none() {
        return Some(Reason::Foreign);
    }
    let is_as_written = manifest.digests(path).any(|digest| found == Found::File(digest));
    (!is_as_written && !found.is_empty_file()).then_some(Reason::Edited)
}
