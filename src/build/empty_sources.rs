//! Reports the sources that give no schema, and says what their files are instead.

use std::collections::BTreeSet;

use super::diagnostics::Diagnostics;
use crate::config::source::SourceLocation;
use crate::config::{PackageConfig, Source};
use crate::diagnostic::{Code, Diagnostic, counted, listed};
use crate::plan::Origin;
use crate::schema::Outline;

const HELP: &str =
    "k8sgen reads CRDs, XRDs, ResourceGraphDefinitions and OpenAPI specs, from .yaml, .yml and .json files";

/// How many files of an empty source are described.
const MOST_FILES: usize = 3;

/// An input, and whether the build reports an error in it.
pub struct OpenedInput<'a> {
    pub origin: Origin<'a>,
    pub is_broken: bool,
}

pub fn report(config: &PackageConfig, inputs: &[OpenedInput], diagnostics: &mut Diagnostics) {
    let sources = &config.sources;
    let sources_with = |fits: fn(&OpenedInput) -> bool| -> BTreeSet<usize> {
        let of_sources = inputs.chunk_by(|left, right| left.origin.source == right.origin.source);
        of_sources.filter(|inputs| inputs.iter().any(fits)).map(|inputs| inputs[0].origin.source).collect()
    };
    // A CRD whose errors do not count, since its kind is left out, is a schema all the same.
    let filled = sources_with(|OpenedInput { origin: Origin { outline, .. }, is_broken }| {
        !outline.entries.is_empty() || !is_broken && !outline.scopes.is_empty()
    });
    let readable = sources_with(|input| !input.is_broken);
    // An error may be the reason why a source is empty, and then says more.
    let has_errors = diagnostics.has_errors();

    if filled.is_empty() && config.charts.is_empty() && !has_errors {
        let names: Vec<String> = sources.iter().map(Source::to_string).collect();
        return diagnostics.push_fatal(no_schema(&names, inputs.iter()).denied());
    }
    for (position, source) in sources.iter().enumerate().filter(|(position, _)| !filled.contains(position)) {
        let warning = no_schema(&[source.to_string()], inputs.iter().filter(|input| input.origin.source == position));
        if may_be_empty(source) {
            diagnostics.extend((!has_errors).then_some(warning));
        } else if !has_errors || readable.contains(&position) {
            diagnostics.push_fatal(warning.denied());
        } else {
            diagnostics.make_errors_fatal();
        }
    }
    note_unused_specs(inputs, diagnostics);
}

/// The warning for these sources, whose files are `inputs`.
fn no_schema<'a>(sources: &[String], inputs: impl Iterator<Item = &'a OpenedInput<'a>>) -> Diagnostic {
    let described: Vec<(String, &str)> =
        inputs.filter(|input| !input.is_broken).filter_map(|input| describe(&input.origin)).collect();
    let mut message = format!("there is no schema in {}", listed(sources, 5));
    for (description, _) in described.iter().take(MOST_FILES) {
        message += &format!("\n{description}");
    }
    if described.len() > MOST_FILES {
        message += &format!("\nand {}", counted(described.len() - MOST_FILES, "more such file"));
    }
    let warning = Diagnostic::warning(Code::NoSchema, message).help(described.first().map_or(HELP, |(_, help)| help));
    sources.iter().take(1).fold(warning, Diagnostic::in_file)
}

/// What a file is that the user may have taken for a schema, and what to do about it.
fn describe<'a>(Origin { file, outline, .. }: &Origin<'a>) -> Option<(String, &'a str)> {
    if let Some(error) = outline.diagnostics.iter().find(|found| outline.is_unrelated && found.is_error()) {
        let line = error.line.map(|line| format!(":{line}")).unwrap_or_default();
        let description = format!("{file}{line} shows no sign of one, and cannot be parsed: {}", error.message);
        return Some((description, error.help.as_deref().unwrap_or(HELP)));
    }
    outline.lookalike.map(|lookalike| (lookalike.describe(file), lookalike.help()))
}

/// A spec without kinds can add to another spec. If a source has nothing else, beside CRDs alone, it is of no use.
fn note_unused_specs(inputs: &[OpenedInput], diagnostics: &mut Diagnostics) {
    let has_kinds = |outline: &Outline| outline.entries.iter().any(|entry| entry.gvk.is_some());
    let origins = || inputs.iter().map(|input| &input.origin);
    let mut specs =
        origins().filter(|origin| origin.outline.lookalike.is_some() && !origin.outline.entries.is_empty()).peekable();
    if specs.peek().is_none() {
        return;
    }
    let mut kinds = origins().flat_map(|origin| &origin.outline.entries).filter(|entry| entry.gvk.is_some()).peekable();
    if kinds.peek().is_none() || kinds.any(|entry| entry.crd.is_none()) {
        return;
    }
    let mut covered: BTreeSet<usize> =
        origins().filter(|origin| has_kinds(origin.outline)).map(|origin| origin.source).collect();
    for origin in specs.filter(|origin| covered.insert(origin.source)) {
        let note = describe(origin).map(|(message, help)| Diagnostic::note(Code::NoKind, message).help(help));
        diagnostics.extend(note.map(|note| note.in_file(origin.file)));
    }
}

/// From a server or a pipe, an answer without a schema is a failure in disguise.
fn may_be_empty(source: &Source) -> bool {
    match source {
        Source::Path(_) | Source::Builtin => true,
        Source::Stdin => false,
        Source::Remote(remote) => matches!(remote.location, SourceLocation::Cluster(_)),
    }
}
