//! How text from a schema is quoted.

/// How much of a text a message quotes, since a CEL rule or a default can fill pages.
const MOST_CHARACTERS: usize = 80;

/// Escapes the characters that could move the cursor of a terminal or reorder the line.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\'' | '\\' => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    escaped
}

/// A code span of Markdown that the text cannot end, and that reads well in a terminal too.
pub fn code(text: &str) -> String {
    let text = escape_controls(text);
    let fence = "`".repeat(1 + text.split(|character| character != '`').map(str::len).max().unwrap_or(0));
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A code span with the start of a text that may be long.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => code(&format!("{}…", &text[..end])),
        None => code(text),
    }
}

/// An [`excerpt`] of prose or of an expression, whose line breaks mean nothing.
pub fn on_one_line(text: &str) -> String {
    excerpt(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}
