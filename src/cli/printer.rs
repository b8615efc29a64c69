//! What the commands print: results on standard output, and for people diagnostics on standard error.

use std::fmt::Display;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::bar::Bar;
use crate::build::{Outcome, Queries, Report};
use crate::diagnostic::{Diagnostic, Severity, counted, listed};
use crate::progress::Progress;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DIM: Style = Style::new().dimmed();

/// More than this many would scroll the first ones away. `--json` has them all.
const MOST_DIAGNOSTICS: usize = 50;

#[derive(Clone)]
pub struct Printer {
    json: bool,
    bar: Bar,
    /// When it happened, if what is printed comes from a log.
    time: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event<'a> {
    Built {
        package: &'a str,
        written: usize,
        removed: usize,
        unchanged: usize,
        elapsed_ms: f64,
        queries: Queries,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        changes: &'a [String],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        diagnostics: &'a [Diagnostic],
    },
    Failed {
        package: Option<&'a str>,
        diagnostics: &'a [Diagnostic],
    },
}

#[derive(Serialize)]
struct Timed<'a, T> {
    #[serde(flatten)]
    value: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<&'a str>,
}

impl Printer {
    pub fn new(json: bool) -> Self {
        Self { json, bar: Bar::new(), time: None }
    }

    /// A printer for an entry of a log: all goes to standard output, with its time.
    pub fn at(&self, time: SystemTime) -> Self {
        Self { time: Some(timestamp(time)), ..self.clone() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn progress(&self) -> &Arc<Progress> {
        &self.bar.progress
    }

    /// Colours are dropped unless this is a terminal without `NO_COLOR`. A closed pipe is no reason to stop a build.
    pub fn line(&self, text: impl Display) {
        let time = self.time.as_ref().map_or_else(String::new, |time| format!("{DIM}{time}{DIM:#} "));
        self.bar.hidden(|| _ = anstream::stdout().write_all(format!("{time}{text}\n").as_bytes()));
    }

    /// A line for people, on standard error.
    pub fn aside(&self, text: impl Display) {
        if self.time.is_some() {
            return self.line(text);
        }
        self.bar.hidden(|| _ = anstream::stderr().write_all(format!("{text}\n").as_bytes()));
    }

    pub fn json(&self, value: &impl Serialize) {
        let line = serde_json::to_string(&Timed { value, time: self.time.as_deref() }).unwrap_or_default() + "\n";
        self.bar.hidden(|| _ = std::io::stdout().write_all(line.as_bytes()));
    }

    /// Errors that belong to no package.
    pub fn failure(&self, diagnostics: &[Diagnostic]) {
        if self.json { self.json(&Event::Failed { package: None, diagnostics }) } else { self.diagnostics(diagnostics) }
    }

    pub fn report(&self, report: &Report) {
        let Report { package, diagnostics, .. } = report;
        match (&report.outcome, self.json) {
            (Some(outcome), true) => self.json(&Event::Built {
                package,
                written: outcome.written.len(),
                removed: outcome.removed.len(),
                unchanged: outcome.unchanged,
                elapsed_ms: report.elapsed.as_micros() as f64 / 1000.0,
                queries: report.queries,
                changes: &report.notes,
                diagnostics,
            }),
            (None, true) => self.json(&Event::Failed { package: Some(package), diagnostics }),
            (Some(outcome), false) => {
                self.diagnostics(diagnostics);
                self.line(summary(report, outcome));
            }
            (None, false) => {
                self.diagnostics(diagnostics);
                let errors = counted(diagnostics.iter().filter(|each| each.is_error()).count(), "error");
                self.aside(format_args!("{BAD}{package}{BAD:#}: {errors}, so the SDK is left as it was"));
            }
        }
    }

    /// For people, whether or not results are JSON.
    pub fn diagnostics(&self, diagnostics: &[Diagnostic]) {
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|each| each.is_error());
        for diagnostic in errors.iter().chain(&warnings).take(MOST_DIAGNOSTICS) {
            self.aside(render(diagnostic) + "\n");
        }
        if diagnostics.len() > MOST_DIAGNOSTICS {
            self.aside(format_args!("and {} more; `--json` lists them all", diagnostics.len() - MOST_DIAGNOSTICS));
        }
    }
}

pub fn summary(report: &Report, Outcome { written, removed, unchanged }: &Outcome) -> String {
    let mut parts = Vec::new();
    parts.extend((!written.is_empty()).then(|| format!("wrote {}", counted(written.len(), "file"))));
    parts.extend((!removed.is_empty()).then(|| format!("removed {}", counted(removed.len(), "file"))));
    let work =
        if parts.is_empty() { format!("{} up to date", counted(*unchanged, "file")) } else { parts.join(" and ") };
    let has_cause = !report.changed_inputs.is_empty();
    let cause = if has_cause { format!("{} changed; ", listed(&report.changed_inputs, 2)) } else { String::new() };
    let style = if report.has_errors() { BAD } else { GOOD };
    let (package, out, elapsed) = (&report.package, report.out.display(), duration(report.elapsed));
    let notes = if report.notes.is_empty() { String::new() } else { format!("  {}", listed(&report.notes, 3)) };
    format!("{style}{package}{style:#}: {cause}{work} in {out} {DIM}({elapsed}){DIM:#}{notes}")
}

pub fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

pub fn duration(elapsed: Duration) -> String {
    match elapsed.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.1} s"),
        seconds => format!("{:.0} ms", (seconds * 1000.0).max(1.0)),
    }
}

fn render(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
    match (&diagnostic.file, diagnostic.line, &diagnostic.excerpt) {
        (Some(file), Some(line), Some(excerpt)) => {
            let span = excerpt.len() - excerpt.trim_start().len()..excerpt.len();
            let snippet = Snippet::source(excerpt).path(file).line_start(line as usize);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        (Some(file), Some(line), None) => group = group.element(Origin::path(file).line(line as usize)),
        (Some(file), None, _) if !diagnostic.message.contains(file.as_str()) => {
            group = group.element(Origin::path(file))
        }
        _ => {}
    }
    // These two are printed as they are, and may quote a schema.
    let plain = |text: &str| text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}");
    group = group.elements(diagnostic.path.iter().map(|path| Level::NOTE.with_name("at").message(plain(path))));
    group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(plain(help))));
    Renderer::styled().render(&[group])
}
