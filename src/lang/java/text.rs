//! Strings and comments in Java. Both are ASCII, so that the compiler's encoding does not matter.

use std::fmt::Write;

use crate::lang::text::put;

#[rustfmt::skip]
pub const KEYWORDS: [&str; 54] = [
    "abstract", "assert", "boolean", "break", "byte", "case", "catch", "char", "class", "const", "continue", "default",
    "do", "double", "else", "enum", "extends", "false", "final", "finally", "float", "for", "goto", "if", "implements",
    "import", "instanceof", "int", "interface", "long", "native", "new", "null", "package", "private", "protected",
    "public", "return", "short", "static", "strictfp", "super", "switch", "synchronized", "this", "throw", "throws",
    "transient", "true", "try", "void", "volatile", "while", "yield",
];

pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for unit in text.encode_utf16() {
        let _ = match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => write!(out, "\\{}", char::from(byte)),
            Ok(byte @ b' '..=b'~') => write!(out, "{}", char::from(byte)),
            // The compiler reads `\u000a` as the end of the line, even in a string.
            Ok(byte @ ..b' ') => write!(out, "\\{byte:03o}"),
            _ => write!(out, "\\u{unit:04x}"),
        };
    }
    out + "\""
}

/// A Javadoc comment, unless there is no text.
pub fn javadoc(out: &mut String, indent: &str, text: &str) {
    let text = text.trim();
    if text.is_empty() {
        return;
    }
    if !text.contains('\n') {
        return put!(out, "{indent}/** {} */", as_html(text));
    }
    put!(out, "{indent}/**");
    for line in text.lines().map(str::trim_end) {
        put!(out, "{indent} * {}", if line.is_empty() { "<p>".into() } else { as_html(line) });
    }
    put!(out, "{indent} */");
}

/// Also hides what would end the comment, start a tag, or be read as a Unicode escape.
fn as_html(line: &str) -> String {
    let (mut out, mut previous) = (String::with_capacity(line.len()), ' ');
    for character in line.chars() {
        match character {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '/' if previous == '*' => out += "&#47;",
            _ if character.is_control() => out.push(' '),
            '@' | '\\' | '\u{7f}'.. => _ = write!(out, "&#{};", u32::from(character)),
            _ => out.push(character),
        }
        previous = character;
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(as_html(r"*/ C:\users @param <é>"), "*&#47; C:&#92;users &#64;param &lt;&#233;&gt;");
        assert_eq!(quoted("\\u000a\n\"😀"), r#""\\u000a\012\"\ud83d\ude00""#);
    }
}
