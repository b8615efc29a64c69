//! Prints a diff that `--used-by` has narrowed: each change with the objects that it touches.

use super::{DiffFormat, MOST_CHANGES, Markup, SECTIONS};
use crate::cli::exit::Exit;
use crate::cli::line::{DIM, Line};
use crate::cli::printer::Printer;
use crate::cli::validation_report::{exit_of, print_validation, summary_lines};
use crate::diff::{Change, Diff, Severity};
use crate::event::{ChangeCounts, UsingObject};
use crate::project::used_by::{Usage, Use};
use crate::project::validate::{Invalid, Report, Resource};

impl DiffFormat {
    pub(super) fn usage_lines(self, diff: &Diff, usage: &Usage, package: Option<&str>) -> Vec<Line> {
        let summary = match self.counts(diff) {
            counts if counts.is_empty() => Line::from("no change touches these objects"),
            counts => Line::from("touching these objects: ") + Line::join(counts, ", "),
        };
        let mut lines = vec![self.title(package) + summary];
        for section in SECTIONS.iter().filter(|section| diff.of_severity(section.severity).next().is_some()) {
            lines.push(Line::empty());
            match self.markup {
                Markup::Text => lines.push(Line::styled(section.style, section.title)),
                Markup::Markdown => lines.extend([format!("### {}", section.title).into(), Line::empty()]),
            }
            for (change, uses) in
                diff.changes.iter().zip(&usage.uses).filter(|(change, _)| change.severity == section.severity)
            {
                lines.push(self.item(0, self.change(change, section.style, self.subject(change, uses))));
                lines.extend(self.use_lines(change, uses));
            }
        }
        let unused = self.counts(&usage.unused);
        if !unused.is_empty() {
            lines.extend([Line::empty(), Line::from("not touching them: ") + Line::join(unused, ", ")]);
        }
        lines
    }

    /// The first place of a change that is in use.
    fn subject(self, change: &Change, uses: &[Use]) -> Option<Line> {
        let place = uses.iter().map(|each| &change.places[each.place]).next()?;
        let path = if place.path.is_empty() { String::new() } else { format!(" {}", self.quoted(&place.path)) };
        Some(self.kind_in_bold(&place.gvk) + path)
    }

    fn use_lines(self, change: &Change, uses: &[Use]) -> Vec<Line> {
        let shows_all = self.all || change.severity == Severity::Breaking || uses.len() <= MOST_CHANGES + 1;
        let (shown, hidden) = uses.split_at(if shows_all { uses.len() } else { MOST_CHANGES });
        let line = |each: &Use| {
            let remark = match (each.is_certain, each.path == change.places[uses[0].place].path) {
                (false, _) => format!(" (perhaps: {} is unknown or secret)", self.quoted(&each.path)),
                (true, false) => format!(" (at {})", self.quoted(&each.path)),
                (true, true) => String::new(),
            };
            self.item(1, Line::from(self.resource(&each.resource)) + self.styled(DIM, &remark))
        };
        let more = format!("and {} more; `--all` shows them", hidden.len());
        shown.iter().map(line).chain((!hidden.is_empty()).then(|| self.item(1, self.styled(DIM, &more)))).collect()
    }

    /// Such as "main.py:5: Cluster `db`".
    fn resource(self, resource: &Resource) -> String {
        let title = if self.markup == Markup::Text {
            resource.title.clone()
        } else {
            self.quoted(&resource.title.replace('`', ""))
        };
        format!("{}: {title}", self.quoted(&format!("{}:{}", resource.file, resource.line)))
    }

    /// Prints what the new schemas say of the objects, and returns the exit code that this calls for.
    pub fn print_validation(self, report: &Report, printer: &Printer) -> Exit {
        if !printer.is_json() {
            printer.line("");
        }
        if self.markup == Markup::Text || printer.is_json() {
            return print_validation(report, printer);
        }
        printer.diagnostics(&report.diagnostics);
        let finding = |Invalid { resource, finding, .. }: &Invalid| {
            self.item(0, format!("{}: {}", self.resource(resource), self.quoted(&finding.message)).into())
        };
        printer.lines(["## Validation", ""]);
        printer.lines(summary_lines(report).flat_map(|line| [line, Line::empty()]));
        printer.lines(report.findings.iter().map(finding));
        exit_of(report)
    }
}

pub(super) fn unused_counts(unused: &Diff) -> ChangeCounts {
    let [breaking, warnings, compatible] = SECTIONS.map(|section| unused.of_severity(section.severity).count());
    ChangeCounts { breaking, warnings, compatible, descriptions: unused.descriptions }
}

pub(super) fn using_object(Use { resource, path, is_certain, .. }: &Use) -> UsingObject<'_> {
    let Resource { file, line, kind, name, urn, .. } = resource;
    UsingObject { file, line: *line, kind, name: name.as_deref(), path, certain: *is_certain, urn: urn.as_deref() }
}
