//! Picks the CRDs out of what helm prints. The rest may hold secrets, and may differ on every run.

use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::schema::Document;
use crate::source::snapshot::Snapshot;

/// Parts of a CRD that say nothing of its types, and where charts put times and certificates that they make up.
const VOLATILE: [(&str, &str); 3] = [("metadata:", "annotations:"), ("metadata:", "labels:"), ("spec:", "conversion:")];

/// One file for each file of the chart that gave a CRD.
pub fn crds(manifests: &str) -> Result<Snapshot, Diagnostic> {
    let lines: Vec<&str> = manifests.lines().collect();
    let is_separator =
        |line: &&str| line.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    let mut files: BTreeMap<&str, String> = BTreeMap::new();
    let mut origin = "";
    for document in lines.split(is_separator) {
        origin = document.first().and_then(|line| line.strip_prefix("# Source: ")).unwrap_or(origin);
        if document.iter().any(|line| line.contains("CustomResourceDefinition")) {
            let text = steady_part(document);
            if is_crd(&text) {
                *files.entry(origin).or_default() += &format!("---\n{text}\n");
            }
        }
    }
    let mut snapshot = Snapshot::default();
    for (origin, text) in files {
        // The path starts with the name of the chart.
        snapshot.add(origin.split_once('/').map_or(origin, |(_, path)| path), text.as_bytes())?;
    }
    Ok(snapshot)
}

/// A broken one counts, so that the build reports it.
fn is_crd(text: &str) -> bool {
    let outline = Document::parse(text.as_bytes()).outline;
    !outline.entries.is_empty() || !outline.diagnostics.is_empty()
}

/// Without what is volatile, and without the blank lines and comments around it, in which releases of helm differ.
fn steady_part(document: &[&str]) -> String {
    let (mut kept, mut section, mut depth, mut is_dropped) = (Vec::new(), "", None, false);
    for &line in document {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if content.is_empty() || content.starts_with('#') {
            if kept.is_empty() || indent == 0 && !content.is_empty() {
                continue;
            }
        } else if indent == 0 {
            (section, depth, is_dropped) = (content.trim_end(), None, false);
        } else if indent == *depth.get_or_insert(indent) {
            is_dropped = VOLATILE.iter().any(|&(parent, key)| parent == section && content.starts_with(key));
        }
        kept.extend((!is_dropped).then_some(line));
    }
    kept.join("\n").trim_end().into()
}
