//! Text from a schema, as Python string literals that it cannot end.

use std::fmt::{self, Write};

use crate::emit::NOTICE;

/// A string literal.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_char('"')?;
        escape(formatter, self.0, true)?;
        formatter.write_char('"')
    }
}

/// A list of string literals on one line.
pub fn quoted_list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| Quoted(item.as_ref()).to_string()).collect();
    format!("[{}]", items.join(", "))
}

/// The notice and the module's docstring.
pub fn header(summary: &str) -> String {
    let mut text = format!("# {NOTICE}\n");
    docstring(&mut text, "", summary);
    text
}

/// Prints nothing for an empty text.
pub fn docstring(out: &mut String, indent: &str, text: &str) {
    if text.is_empty() {
        return;
    }
    out.push_str(indent);
    out.push_str("\"\"\"");
    let mut lines = 0;
    for line in text.lines().map(str::trim_end) {
        if lines > 0 {
            out.push('\n');
            out.push_str(if line.is_empty() { "" } else { indent });
        }
        lines += 1;
        // A lone quote is harmless, except beside two more or beside the closing ones.
        let quotes_too =
            line.ends_with('"') || memchr::memchr(b'"', line.as_bytes()).is_some() && line.contains("\"\"\"");
        let _ = escape(out, line, quotes_too);
    }
    if lines > 1 {
        out.push('\n');
        out.push_str(indent);
    }
    out.push_str("\"\"\"\n");
}

fn escape(out: &mut impl Write, text: &str, quotes_too: bool) -> fmt::Result {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'\\') & (!quotes_too | (byte != b'"'));
    // Without an early exit, so that it is vectorised.
    if text.bytes().fold(true, |plain, byte| plain & is_plain(byte)) {
        return out.write_str(text);
    }
    for character in text.chars() {
        match character {
            '\\' => out.write_str("\\\\")?,
            '"' if quotes_too => out.write_str("\\\"")?,
            '\n' => out.write_str("\\n")?,
            '\t' => out.write_str("\\t")?,
            _ if crate::emit::is_invisible(character) => write!(out, "\\u{:04x}", u32::from(character))?,
            _ => out.write_char(character)?,
        }
    }
    Ok(())
}
