//! Prints a diff for a terminal, for a pull request, or as JSON.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use crate::cli::printer::{BAD, DIM, GOOD, Printer};
use crate::diagnostic::{counted, listed};
use crate::diff::{Change, Diff, Place, Severity, code, plain};
use crate::model::Gvk;

const WARN: Style = AnsiColor::Yellow.on_default().bold();
const BOLD: Style = Style::new().bold();

const SECTIONS: [(Severity, &str, Style); 3] = [
    (Severity::Breaking, "Breaking", BAD),
    (Severity::Warning, "Warnings", WARN),
    (Severity::Compatible, "Compatible", GOOD),
];

/// How many changes are shown under one heading, unless they break something.
const MOST_CHANGES: usize = 8;
/// How many characters the other kinds of a heading may take.
const ROOM_FOR_KINDS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Markdown,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Layout {
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Show every change, with every kind and path that it reaches
    #[arg(long)]
    all: bool,
}

/// The kind that a change is shown under, and the others that it reaches.
type Heading<'a> = (&'a Gvk, BTreeSet<&'a Gvk>);

impl Layout {
    pub fn print(self, diff: &Diff, package: Option<&str>, printer: &Printer) {
        if printer.is_json() {
            return events(diff, package).for_each(|event| printer.json(&event));
        }
        let mut lines = vec![self.title(diff, package)];
        for (severity, title, style) in SECTIONS {
            let changes: Vec<&Change> = diff.of_severity(severity).collect();
            if changes.is_empty() {
                continue;
            }
            let body = self.section(&changes, style);
            lines.push(match (self.format, severity) {
                (Format::Text, _) => format!("\n{style}{title}{style:#}\n{body}"),
                (Format::Markdown, Severity::Breaking) => format!("\n### {title}\n\n{body}"),
                (Format::Markdown, _) => {
                    format!("\n<details><summary>{title} ({})</summary>\n\n{body}\n\n</details>", changes.len())
                }
            });
        }
        printer.line(lines.join("\n"));
    }

    fn title(self, diff: &Diff, package: Option<&str>) -> String {
        let mut parts = Vec::new();
        for (severity, _, style) in SECTIONS {
            let count = diff.of_severity(severity).count();
            let noun = match severity {
                Severity::Breaking => "breaking change",
                Severity::Warning => "warning",
                Severity::Compatible => "compatible change",
            };
            parts.extend((count > 0).then(|| self.styled(style, &counted(count, noun))));
        }
        parts.extend((diff.descriptions > 0).then(|| format!("{} changed", counted(diff.descriptions, "description"))));
        let summary = match parts.join(", ") {
            parts if parts.is_empty() => "no changes to the SDK".into(),
            parts if diff.breaks() => parts,
            parts => format!("nothing breaks: {parts}"),
        };
        let lead = package.map(|name| format!("{}: ", self.name(BOLD, name))).unwrap_or_default();
        format!("{}{lead}{summary}", if self.format == Format::Markdown { "## " } else { "" })
    }

    /// What is said of whole kinds comes first, one to a line.
    fn section(self, changes: &[&Change], style: Style) -> String {
        let mut lines = Vec::new();
        let mut groups: BTreeMap<Heading, Vec<&Change>> = BTreeMap::new();
        for &change in changes {
            match change.places.split_first() {
                None => lines.push(self.item(0, change, style, None)),
                Some((home, [])) if home.path.is_empty() => {
                    lines.push(self.item(0, change, style, Some(self.name(BOLD, &kind(&home.gvk, None)))));
                }
                Some((home, rest)) => {
                    let others = rest.iter().map(|place| &place.gvk).filter(|&gvk| *gvk != home.gvk);
                    groups.entry((&home.gvk, others.collect())).or_default().push(change);
                }
            }
        }
        for (heading, changes) in groups {
            let is_whole = self.all || changes[0].severity == Severity::Breaking || changes.len() == MOST_CHANGES + 1;
            let (shown, hidden) =
                changes.split_at(if is_whole { changes.len() } else { changes.len().min(MOST_CHANGES) });
            lines.push(self.line(0, &self.heading(&heading)));
            for change in shown {
                let path = Some(&change.places[0].path).filter(|path| !path.is_empty());
                lines.push(
                    self.item(1, change, style, path.map(|path| self.name(Style::new(), path)))
                        + &self.elsewhere(change),
                );
            }
            if !hidden.is_empty() {
                lines.push(self.line(1, &self.styled(DIM, &format!("and {} more; `--all` shows them", hidden.len()))));
            }
        }
        lines.join("\n")
    }

    fn heading(self, (home, others): &Heading) -> String {
        let own = self.name(BOLD, &kind(home, None));
        if others.is_empty() {
            return own;
        }
        let mut others: Vec<&Gvk> = others.iter().copied().collect();
        others.sort_by_key(|other| (other.group != home.group, other.version != home.version));
        let names: Vec<String> = others.iter().map(|other| kind(other, Some(home))).collect();
        let mut width = 0;
        let fits = |name: &&String| {
            width += name.len() + ", ".len();
            self.all || width <= ROOM_FOR_KINDS
        };
        let most = names.iter().take_while(fits).count().max(1);
        let names: Vec<String> = names.iter().map(|name| self.name(Style::new(), name)).collect();
        format!("{own}, also {}", listed(&names, most))
    }

    fn item(self, depth: usize, change: &Change, style: Style, subject: Option<String>) -> String {
        let subject = subject.map(|subject| subject + ": ").unwrap_or_default();
        let sign = if self.format == Format::Text {
            format!("{style}{}{style:#} ", change.rule.sign())
        } else {
            String::new()
        };
        self.line(depth, &format!("{sign}{subject}{}", change.message))
    }

    /// The other places of a change: those in its own kind, or with `--all` each one.
    fn elsewhere(self, change: &Change) -> String {
        let (home, others) = (&change.places[0], &change.places[1..]);
        if self.all {
            let place = |Place { gvk, path }: &Place| {
                let kind = if *gvk == home.gvk { String::new() } else { kind(gvk, Some(&home.gvk)) + " " };
                format!("also {}", self.name(Style::new(), format!("{kind}{path}").trim_end()))
            };
            let lines = others.iter().map(place).chain(change.is_cut.then(|| "and perhaps more".into()));
            return lines.map(|text| format!("\n{}", self.line(2, &self.styled(DIM, &text)))).collect();
        }
        let remark = match &others.iter().filter(|place| place.gvk == home.gvk).collect::<Vec<_>>()[..] {
            [] => return String::new(),
            [other] => format!("also in {}", self.name(Style::new(), where_it_parts(&other.path, &home.path))),
            others => format!("and {}{} more places", others.len(), if change.is_cut { "+" } else { "" }),
        };
        format!(" {}", self.styled(DIM, &format!("({remark})")))
    }

    fn line(self, depth: usize, text: &str) -> String {
        let indent = "  ".repeat(depth);
        if self.format == Format::Text { format!("  {indent}{text}") } else { format!("{indent}- {text}") }
    }

    /// Text from a schema.
    fn name(self, style: Style, text: &str) -> String {
        if self.format == Format::Text { self.styled(style, &plain(text)) } else { code(text) }
    }

    fn styled(self, style: Style, text: &str) -> String {
        if self.format == Format::Text { format!("{style}{text}{style:#}") } else { text.into() }
    }
}

/// The `path` without the steps at its end that `other` has too.
fn where_it_parts<'a>(path: &'a str, other: &str) -> &'a str {
    let is_outside_quotes = |end: usize| path[..end].rfind("[\"") <= path[..end].rfind("\"]");
    let mut ends = path.match_indices('.').map(|(end, _)| end);
    ends.find(|&end| other.ends_with(&path[end..]) && is_outside_quotes(end)).map_or(path, |end| &path[..end])
}

/// As in `apps/v1 Deployment`, without what it has in common with the kind that it is listed `beside`.
fn kind(gvk: &Gvk, beside: Option<&Gvk>) -> String {
    match beside.filter(|home| home.group == gvk.group) {
        Some(home) if home.version == gvk.version => gvk.kind.to_string(),
        Some(_) => format!("{} {}", gvk.version, gvk.kind),
        None => format!("{}/{} {}", gvk.group, gvk.version, gvk.kind),
    }
}

fn events(diff: &Diff, package: Option<&str>) -> impl Iterator<Item = Value> {
    let [breaking, warnings, compatible] = SECTIONS.map(|(severity, ..)| diff.of_severity(severity).count());
    let summary = json!({
        "event": "compared",
        "package": package,
        "breaking": breaking,
        "warnings": warnings,
        "compatible": compatible,
        "descriptions": diff.descriptions,
    });
    let place = |Place { gvk, path }: &Place| json!({"group": gvk.group, "version": gvk.version, "kind": gvk.kind, "path": path});
    let change = move |change: &Change| {
        json!({
            "event": "change",
            "package": package,
            "severity": change.severity,
            "rule": change.rule,
            "message": change.message,
            "places": change.places.iter().map(place).collect::<Vec<_>>(),
            "more_places": change.is_cut,
        })
    };
    std::iter::once(summary).chain(diff.changes.iter().map(change))
}
