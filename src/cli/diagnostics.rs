//! Lays out a diagnostic for people, as a compiler does.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::line::escape;
use crate::diagnostic::{Code, Diagnostic, Severity};

/// The diagnostic as several lines of styled text, with its control characters spelt out.
pub fn render(diagnostic: &Diagnostic) -> String {
    let file = diagnostic.file.as_deref().map(|file| escape(file, &[]));
    let path = diagnostic.path.as_deref().map(|path| escape(path, &[]));
    let excerpt = diagnostic.excerpt.as_deref().map(|excerpt| escape(excerpt, &['\t']));
    // These two may have several lines. The renderer indents them, so none can pass for a line of its own.
    let message = escape(&diagnostic.message, &['\n']);
    let help = diagnostic.help.as_deref().map(|help| escape(help, &['\n']));

    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(&message));
    match (&file, diagnostic.line, &excerpt) {
        (Some(file), Some(line), Some(excerpt)) => {
            let span = excerpt.len() - excerpt.trim_start().len()..excerpt.len();
            let snippet = Snippet::source(excerpt).path(file).line_start(line as usize);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        (Some(file), Some(line), None) => group = group.element(Origin::path(file).line(line as usize)),
        (Some(file), None, _) if !message.contains(file.as_str()) => group = group.element(Origin::path(file)),
        _ => {}
    }
    group = group.elements(path.map(|path| Level::NOTE.with_name("at").message(path)));
    group = group.elements(help.map(|help| Level::HELP.message(help)));
    let text = Renderer::styled().render(&[group]);
    // Findings with and without an excerpt follow each other, so the latter get a margin too.
    if diagnostic.code == Code::InvalidObject && excerpt.is_none() { text.replace('\n', "\n ") } else { text }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::diagnostic::Code;

    /// The words of a text that stand between backticks.
    fn quoted(text: &str) -> impl Iterator<Item = &str> {
        text.split('`').skip(1).step_by(2)
    }

    #[test]
    fn the_manual_lists_every_code_and_no_other() {
        let manual = include_str!("../../docs/reference.md");
        let rows = manual.lines().skip_while(|line| *line != "| code | cause |").take_while(|line| !line.is_empty());
        let documented: BTreeSet<&str> = rows.flat_map(|row| quoted(row.split('|').nth(1).unwrap())).collect();

        // Serde's error for an unknown variant quotes that variant, and then all those that exist.
        let error = serde_json::from_str::<Code>("\"unknown\"").unwrap_err().to_string();
        assert_eq!(documented, quoted(&error).skip(1).collect::<BTreeSet<_>>());
    }
}
