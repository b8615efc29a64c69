//! Prints a diff for a terminal, for a pull request, or as JSON.

mod usage;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anstyle::Style;
use serde::Serialize;

use super::line::{BAD, BOLD, DIM, GOOD, Line, WARN};
use super::printer::Printer;
use crate::diagnostic::{counted, listed};
use crate::diff::{Bump, Change, Diff, Location, Release, Severity, code};
use crate::event::{ChangedPath, Event, NextRelease};
use crate::model::Gvk;
use crate::project::diff::PackageDiff;
use crate::project::used_by::Usage;

/// How many changes are shown under one heading, unless they break something.
const MOST_CHANGES: usize = 8;
/// How many characters the other kinds of a heading may take.
const ROOM_FOR_KINDS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Markup {
    #[default]
    Text,
    Markdown,
}

#[derive(Clone, Copy, Default, clap::Args)]
pub struct DiffFormat {
    /// How to print the report
    #[arg(long = "format", value_name = "FORMAT", value_enum, default_value_t)]
    markup: Markup,

    /// Show every change, with every kind and path that it reaches
    #[arg(long)]
    all: bool,
}

/// How the changes of one severity are presented.
struct ReportSection {
    severity: Severity,
    title: &'static str,
    noun: &'static str,
    style: Style,
}

const SECTIONS: [ReportSection; 3] = [
    ReportSection { severity: Severity::Breaking, title: "Breaking", noun: "breaking change", style: BAD },
    ReportSection { severity: Severity::Warning, title: "Warnings", noun: "warning", style: WARN },
    ReportSection { severity: Severity::Compatible, title: "Compatible", noun: "compatible change", style: GOOD },
];

/// The kind that some changes are listed under, and the other kinds that they reach.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Heading<'a> {
    kind: &'a Gvk,
    others: BTreeSet<&'a Gvk>,
}

impl DiffFormat {
    pub fn print(self, PackageDiff { package, diff, usage, release }: &PackageDiff, printer: &Printer) {
        let package = package.as_deref();
        if printer.is_json() {
            return print_events(diff, usage.as_ref(), release.as_ref(), package, printer);
        }
        match usage {
            Some(usage) => printer.lines(self.usage_lines(diff, usage, package)),
            None => self.print_changes(diff, package, printer),
        }
        if let Some(Release { base, bump, least }) = release.as_ref().filter(|release| release.bump != Bump::None) {
            printer.line("");
            printer.line(format!(
                "These changes call for a {} version bump: from {base} to {least}.",
                variant_name(*bump)
            ));
        }
    }

    fn print_changes(self, diff: &Diff, package: Option<&str>, printer: &Printer) {
        printer.line(self.summary(diff, package));
        for section in &SECTIONS {
            let changes: Vec<&Change> = diff.of_severity(section.severity).collect();
            if !changes.is_empty() {
                printer.lines(self.section_lines(section, &changes));
            }
        }
    }

    fn summary(self, diff: &Diff, package: Option<&str>) -> Line {
        let (mut line, counts) = (self.title(package), self.counts(diff));
        if counts.is_empty() {
            line += "no changes to the SDK";
        } else if !diff.breaks() {
            line += "nothing breaks: ";
        }
        line + Line::join(counts, ", ")
    }

    fn counts(self, diff: &Diff) -> Vec<Line> {
        let mut counts = Vec::new();
        for section in &SECTIONS {
            let count = diff.of_severity(section.severity).count();
            if count > 0 {
                counts.push(self.styled(section.style, &counted(count, section.noun)));
            }
        }
        if diff.descriptions > 0 {
            counts.push(format!("{} changed", counted(diff.descriptions, "description")).into());
        }
        counts
    }

    /// The start of a report's first line.
    fn title(self, package: Option<&str>) -> Line {
        let mut line = Line::from(if self.markup == Markup::Markdown { "## " } else { "" });
        if let Some(package) = package {
            line += self.styled(BOLD, &self.quoted(package)) + ": ";
        }
        line
    }

    /// The changes of one severity under their title. In Markdown, those that break nothing are folded away.
    fn section_lines(self, section: &ReportSection, changes: &[&Change]) -> Vec<Line> {
        let (title, mut lines) = (section.title, vec![Line::empty()]);
        let body = self.changes_by_kind(changes, section.style);
        if self.markup == Markup::Text {
            lines.push(Line::styled(section.style, title));
            lines.extend(body);
        } else if section.severity == Severity::Breaking {
            lines.extend([format!("### {title}").into(), Line::empty()]);
            lines.extend(body);
        } else {
            lines.extend([format!("<details><summary>{title} ({})</summary>", changes.len()).into(), Line::empty()]);
            lines.extend(body);
            lines.extend([Line::empty(), "</details>".into()]);
        }
        lines
    }

    /// Changes of the package and of whole kinds come first, one to a line. The others follow under headings.
    fn changes_by_kind(self, changes: &[&Change], style: Style) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut groups: BTreeMap<Heading, Vec<&Change>> = BTreeMap::new();
        for &change in changes {
            match &change.places[..] {
                [] => lines.push(self.item(0, self.change(change, style, None))),
                [only] if only.path.is_empty() => {
                    lines.push(self.item(0, self.change(change, style, Some(self.kind_in_bold(&only.gvk)))));
                }
                [first, rest @ ..] => {
                    let others = rest.iter().map(|location| &location.gvk).filter(|&gvk| *gvk != first.gvk).collect();
                    groups.entry(Heading { kind: &first.gvk, others }).or_default().push(change);
                }
            }
        }
        for (heading, changes) in groups {
            lines.push(self.item(0, self.heading(&heading)));
            lines.extend(self.group(&changes, style));
        }
        lines
    }

    fn heading(self, Heading { kind, others }: &Heading) -> Line {
        if others.is_empty() {
            return self.kind_in_bold(kind);
        }
        let mut others: Vec<&Gvk> = others.iter().copied().collect();
        others.sort_by_key(|other| (other.group != kind.group, other.version != kind.version));
        let names: Vec<String> = others.iter().map(|other| kind_beside(other, kind)).collect();
        let most = if self.all { names.len() } else { how_many_fit(&names) };
        let names: Vec<String> = names.iter().map(|name| self.quoted(name)).collect();
        self.kind_in_bold(kind) + format!(", also {}", listed(&names, most))
    }

    /// The lines of the changes under one heading.
    fn group(self, changes: &[&Change], style: Style) -> Vec<Line> {
        // One more change takes no more room than the line which says that it is hidden.
        let shows_all = self.all || changes[0].severity == Severity::Breaking || changes.len() <= MOST_CHANGES + 1;
        let (shown, hidden) = changes.split_at(if shows_all { changes.len() } else { MOST_CHANGES });
        let mut lines = Vec::new();
        for change in shown {
            let path = &change.places[0].path;
            let line = self.change(change, style, (!path.is_empty()).then(|| self.quoted(path).into()));
            if self.all {
                lines.push(self.item(1, line));
                lines.extend(self.other_locations(change).iter().map(|text| self.item(2, self.styled(DIM, text))));
            } else {
                lines.push(self.item(1, line + self.remark_on_other_paths(change)));
            }
        }
        if !hidden.is_empty() {
            lines.push(self.item(1, self.styled(DIM, &format!("and {} more; `--all` shows them", hidden.len()))));
        }
        lines
    }

    fn change(self, change: &Change, style: Style, subject: Option<Line>) -> Line {
        let mut line = Line::empty();
        if self.markup == Markup::Text {
            line += Line::styled(style, change.rule.sign()) + " ";
        }
        if let Some(subject) = subject {
            line += subject + ": ";
        }
        line + &*change.message
    }

    /// A text for each location of a change but its first.
    fn other_locations(self, change: &Change) -> Vec<String> {
        let first = &change.places[0];
        let mut texts = Vec::new();
        for Location { gvk, path } in &change.places[1..] {
            let kind = if *gvk == first.gvk { String::new() } else { kind_beside(gvk, &first.gvk) + " " };
            texts.push(format!("also {}", self.quoted(format!("{kind}{path}").trim_end())));
        }
        if change.has_more_places {
            texts.push("and perhaps more".into());
        }
        texts
    }

    /// Says in a few words where else in its first kind a change shows, if anywhere.
    fn remark_on_other_paths(self, change: &Change) -> Line {
        let first = &change.places[0];
        let others: Vec<_> = change.places[1..].iter().filter(|other| other.gvk == first.gvk).collect();
        let remark = match others[..] {
            [] => return Line::empty(),
            [other] => format!("also in {}", self.quoted(without_common_end(&other.path, &first.path))),
            _ => format!("and {}{} more places", others.len(), if change.has_more_places { "+" } else { "" }),
        };
        Line::from(" ") + self.styled(DIM, &format!("({remark})"))
    }

    /// An item of a nested list.
    fn item(self, depth: usize, line: Line) -> Line {
        let bullet = if self.markup == Markup::Text { "  " } else { "- " };
        Line::from("  ".repeat(depth)) + bullet + line
    }

    fn kind_in_bold(self, gvk: &Gvk) -> Line {
        self.styled(BOLD, &self.quoted(&full_kind(gvk)))
    }

    /// Text from a schema, which Markdown must not take for markup.
    fn quoted(self, text: &str) -> String {
        if self.markup == Markup::Text { text.into() } else { code(text) }
    }

    fn styled(self, style: Style, text: &str) -> Line {
        if self.markup == Markup::Text { Line::styled(style, text) } else { text.into() }
    }
}

/// How many of the kinds' names fit into a heading. One always does.
fn how_many_fit(names: &[String]) -> usize {
    let mut width = 0;
    let fitting = names.iter().take_while(|name| {
        width += name.len() + ", ".len();
        width <= ROOM_FOR_KINDS
    });
    fitting.count().max(1)
}

/// The `path` without the fields at its end that `other` ends in too.
fn without_common_end<'a>(path: &'a str, other: &str) -> &'a str {
    let is_outside_quotes = |end: usize| path[..end].rfind("[\"") <= path[..end].rfind("\"]");
    let mut ends = path.match_indices('.').map(|(end, _)| end);
    ends.find(|&end| other.ends_with(&path[end..]) && is_outside_quotes(end)).map_or(path, |end| &path[..end])
}

/// A name such as `apps/v1 Deployment`.
fn full_kind(gvk: &Gvk) -> String {
    format!("{}/{} {}", gvk.group, gvk.version, gvk.kind)
}

/// The name of a kind, without the group and the version if they are those of the kind that it is listed beside.
fn kind_beside(gvk: &Gvk, neighbour: &Gvk) -> String {
    if gvk.group != neighbour.group {
        full_kind(gvk)
    } else if gvk.version != neighbour.version {
        format!("{} {}", gvk.version, gvk.kind)
    } else {
        gvk.kind.to_string()
    }
}

fn print_events(
    diff: &Diff,
    usage: Option<&Usage>,
    release: Option<&Release>,
    package: Option<&str>,
    printer: &Printer,
) {
    printer.event(&Event::Compared {
        package,
        breaking: diff.of_severity(Severity::Breaking).count(),
        warnings: diff.of_severity(Severity::Warning).count(),
        compatible: diff.of_severity(Severity::Compatible).count(),
        descriptions: diff.descriptions,
        unused: usage.map(|usage| usage::unused_counts(&usage.unused)),
        release: release.map(|Release { base, bump, least }| NextRelease {
            bump: variant_name(*bump),
            base: base.to_string(),
            least: least.to_string(),
        }),
    });
    for (position, change) in diff.changes.iter().enumerate() {
        printer.event(&Event::Change {
            package,
            severity: variant_name(change.severity),
            rule: variant_name(change.rule),
            message: &change.message,
            places: change.places.iter().map(changed_path).collect(),
            more_places: change.has_more_places,
            used_by: usage.map(|usage| usage.uses[position].iter().map(usage::using_object).collect()),
        });
    }
}

fn changed_path(Location { gvk, path }: &Location) -> ChangedPath<'_> {
    ChangedPath { group: &gvk.group, version: &gvk.version, kind: &gvk.kind, path }
}

/// The name that serde gives to a variant of an enum without fields.
fn variant_name(variant: impl Serialize) -> String {
    fmt::from_fn(|formatter| variant.serialize(formatter)).to_string()
}
