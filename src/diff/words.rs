//! How text from a schema is quoted, and how its descriptions speak of deprecation.

use crate::model::Text;

/// A CEL rule or a default can fill pages.
const MOST_CHARACTERS: usize = 80;

/// The text with whatever could move the cursor or reorder the line spelt out.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\'' | '\\' => plain.push(character),
            _ => plain.extend(character.escape_debug()),
        }
    }
    plain
}

/// A code span of Markdown that the text cannot end, and that reads well in a terminal too.
pub fn code(text: &str) -> String {
    let text = plain(text);
    let fence = "`".repeat(1 + text.split(|character| character != '`').map(str::len).max().unwrap_or(0));
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// The same, of the start of a text that may be long.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => code(&format!("{}…", &text[..end])),
        None => code(text),
    }
}

/// Prose or an expression, whose line breaks mean nothing.
pub fn on_one_line(text: &str) -> String {
    excerpt(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The step to a field: `.name`, or `["odd.name"]`.
pub fn step(wire: &str) -> String {
    if wire.chars().all(|character| character.is_alphanumeric() || "_-$".contains(character)) {
        format!(".{wire}")
    } else {
        format!("[{}]", serde_json::Value::from(wire))
    }
}

/// Go has no other way to deprecate a field, so neither have the built-in API and most CRDs.
pub fn says_deprecated(description: Option<&Text>) -> bool {
    const PHRASES: [&str; 6] = [
        "deprecated:",
        "(deprecated)",
        "field is deprecated",
        "field has been deprecated",
        "this api is deprecated",
        "this is deprecated",
    ];
    description.is_some_and(|text| {
        let lower_case = text.to_lowercase();
        text.split(|character: char| !character.is_alphanumeric())
            .any(|word| matches!(word, "Deprecated" | "DEPRECATED"))
            || PHRASES.iter().any(|phrase| lower_case.contains(phrase))
    })
}
