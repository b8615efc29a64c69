//! The verdicts on all objects, with their places.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Lookup;
use super::charts::Charts;
use super::manifests::{Manifests, Mention};
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::model::{Gvk, Text};
use crate::validate::{Finding, Release, Unchecked, Verdict};

#[derive(Default)]
pub struct Report {
    pub objects: usize,
    pub invalid_objects: usize,
    pub findings: Vec<Invalid>,
    pub unchecked: Unchecked,
    /// The errors among these are about files that could not be read.
    pub diagnostics: Vec<Diagnostic>,
}

/// A finding in an object.
pub struct Invalid {
    pub resource: Resource,
    pub excerpt: Option<String>,
    pub finding: Finding,
}

/// An object, and a line that concerns it.
pub struct Resource {
    pub file: String,
    pub line: u32,
    /// Such as "Cluster `db`".
    pub title: String,
    pub kind: String,
    pub name: Option<String>,
    pub urn: Option<Text>,
}

impl Resource {
    pub fn at(mention: Mention, line: u32) -> Self {
        let ((file, line, _), object) = (mention.place(line), mention.object);
        Self {
            file: file.into(),
            line,
            title: mention.title(),
            kind: object.kind().into(),
            name: object.name().map(str::to_owned),
            urn: object.declaration.as_ref().map(|declaration| declaration.urn.clone()),
        }
    }
}

impl Report {
    pub(super) fn new<'a>(
        verdicts: impl Iterator<Item = (Mention<'a>, Verdict)>,
        lookups: &BTreeMap<Gvk, Lookup>,
        charts: &Charts,
    ) -> Self {
        let mut report = Self::default();
        let mut without_schema: BTreeMap<Gvk, (Mention, usize)> = BTreeMap::new();
        let mut unevaluable = BTreeSet::new();
        for (mention, verdict) in verdicts {
            report.objects += 1;
            report.invalid_objects += usize::from(!verdict.findings.is_empty());
            report.unchecked += verdict.unchecked;
            if let Some(release) = Release::of(mention.object) {
                report.diagnostics.extend(charts.of(&release).err().map(|cause| {
                    let warning = warning_about(mention, cause.code, format!("{}: {}", mention.title(), cause.message));
                    cause.help.iter().fold(warning, Diagnostic::help)
                }));
            } else if verdict.unchecked.no_schema > 0
                && let Ok(gvk) = mention.object.gvk()
            {
                without_schema.entry(gvk).or_insert((mention, 0)).1 += 1;
            }
            for (source, reason) in
                verdict.unevaluable.into_iter().filter(|(source, _)| unevaluable.insert(source.clone()))
            {
                let source = source.split_whitespace().collect::<Vec<_>>().join(" ");
                let source = &source[..source.floor_char_boundary(200)];
                let message = format!("{}: `{source}` cannot be evaluated, since {reason}", mention.title());
                report.diagnostics.push(warning_about(mention, Code::Unchecked, message));
            }
            report.findings.extend(verdict.findings.into_iter().map(|finding| Invalid {
                resource: Resource::at(mention, finding.line),
                excerpt: mention.place(finding.line).2.map(str::to_owned),
                finding,
            }));
        }
        for (gvk, (first, count)) in without_schema {
            report.diagnostics.push(no_schema(&gvk, first, count, &lookups[&gvk]));
        }
        report
    }

    pub(super) fn add_problems_of(&mut self, manifests: &Manifests) {
        self.diagnostics.extend(manifests.diagnostics.iter().cloned());
        // An invalid object may well be why a preview has failed, and the exit code should then say so.
        let failures = manifests.failed_previews.iter().cloned();
        self.diagnostics.extend(failures.map(|error| if self.findings.is_empty() { error } else { error.tolerated() }));
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

fn warning_about(mention: Mention, code: Code, message: String) -> Diagnostic {
    let (file, line, _) = mention.place(mention.object.data.entry("kind").unwrap_or(&mention.object.data).line);
    Diagnostic::warning(code, message).in_file(file).on_line(line)
}

fn no_schema(gvk: &Gvk, first: Mention, count: usize, lookup: &Lookup) -> Diagnostic {
    let objects = counted(count, "object");
    let message = format!("there is no schema for {} of {}: {objects} not checked", gvk.kind, gvk.api_version());
    let help = match lookup {
        Lookup::Missing { similar: Some(other) } => format!("did you mean {} of {}?", other.kind, other.api_version()),
        _ if gvk.group == "kustomize.config.k8s.io" => {
            "check what it renders: `kustomize build FOLDER | k8sgen validate -`".into()
        }
        _ => "add its CRD to the sources of k8sgen.toml, or name it with `--source`".into(),
    };
    warning_about(first, Code::UnknownKind, message).help(help)
}
