//! Prints the findings of a validation, and what it could not check.

use super::exit::Exit;
use super::line::{BAD, DIM, GOOD, Line};
use super::printer::Printer;
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::event::{Event, UncheckedCounts};
use crate::project::validate::{Invalid, Report};
use crate::validate::Unchecked;

/// Returns the exit code that the report calls for.
pub fn print_validation(report: &Report, printer: &Printer) -> Exit {
    if printer.is_json() {
        print_events(report, printer);
    } else {
        printer.diagnostics(&report.diagnostics);
        report.findings.iter().for_each(|invalid| printer.diagnostics(&[diagnostic(invalid)]));
        printer.lines(summary_lines(report));
    }
    exit_of(report)
}

pub fn summary_lines(report: &Report) -> impl Iterator<Item = Line> {
    [summary(report)].into_iter().chain(unchecked_line(report.unchecked))
}

pub fn exit_of(report: &Report) -> Exit {
    match (report.has_errors(), report.findings.is_empty()) {
        (true, _) => Exit::Failed,
        (false, false) => Exit::Negative,
        (false, true) => Exit::Done,
    }
}

fn print_events(report: &Report, printer: &Printer) {
    for Invalid { resource, finding, .. } in &report.findings {
        printer.event(&Event::Invalid {
            file: &resource.file,
            line: resource.line,
            kind: &resource.kind,
            name: resource.name.as_deref(),
            path: &finding.path,
            rule: finding.rule,
            message: &finding.message,
            help: finding.help.as_deref(),
            urn: resource.urn.as_deref(),
        });
    }
    let Unchecked { no_schema, unknown_value, unevaluable_rule, old_object } = report.unchecked;
    printer.event(&Event::Validated {
        objects: report.objects,
        invalid: report.invalid_objects,
        findings: report.findings.len(),
        unchecked: UncheckedCounts { no_schema, unknown_value, unevaluable_rule, old_object },
        diagnostics: &report.diagnostics,
    });
}

fn diagnostic(Invalid { resource, excerpt, finding }: &Invalid) -> Diagnostic {
    let error = Diagnostic::error(Code::InvalidObject, format!("{}: {}", resource.title, finding.message));
    let error = error.in_file(&resource.file).on_line(resource.line);
    let error = excerpt.iter().fold(error, |error, excerpt| error.quoting(excerpt, 0));
    finding.help.iter().fold(error, Diagnostic::help)
}

fn summary(report: &Report) -> Line {
    let checked = counted(report.objects - report.unchecked.no_schema, "object");
    match report.invalid_objects {
        0 => Line::styled(GOOD, "no findings") + format!(" in {checked}"),
        invalid => Line::styled(BAD, counted(report.findings.len(), "finding")) + format!(" in {invalid} of {checked}"),
    }
}

fn unchecked_line(unchecked: Unchecked) -> Option<Line> {
    let causes = [
        (unchecked.no_schema, "object", "with no schema"),
        (unchecked.unknown_value, "check", "of an unknown or secret value"),
        (unchecked.unevaluable_rule, "rule", "that cannot be evaluated"),
        (unchecked.old_object, "rule", "about an old object"),
    ];
    let counts = causes.iter().filter(|(count, ..)| *count > 0);
    let counts: Vec<String> = counts.map(|(count, noun, cause)| format!("{} {cause}", counted(*count, noun))).collect();
    (!counts.is_empty()).then(|| Line::styled(DIM, format!("not checked: {}", counts.join(", "))))
}
