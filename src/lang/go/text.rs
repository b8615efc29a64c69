//! Strings and comments, exactly as gofmt leaves them.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use crate::lang::file::{File, NOTICE};
use crate::lang::text::{every_byte, is_invisible};

/// A name or a type, in pieces that are joined only in the output, so that it needs no string of its own.
#[derive(Clone, Copy)]
pub struct Joined<'a, const N: usize>(pub [&'a str; N]);

impl<'a, const N: usize> Joined<'a, N> {
    /// The same text in `M` pieces, of which the last are empty.
    pub fn padded<const M: usize>(self) -> Joined<'a, M> {
        const { assert!(N <= M) };
        Joined(std::array::from_fn(|position| self.0.get(position).copied().unwrap_or_default()))
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|piece| piece.len()).sum()
    }
}

impl<const N: usize> Display for Joined<'_, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().filter(|piece| !piece.is_empty()).try_for_each(|piece| formatter.write_str(piece))
    }
}

/// A string literal. It has no backtick, so it can also stand in a struct tag.
pub fn quoted(text: &str) -> impl Display {
    let is_special = |character: char| matches!(character, '"' | '\\' | '`') || is_invisible(character);
    fmt::from_fn(move |formatter| {
        formatter.write_char('"')?;
        let mut rest = text;
        while let Some((at, special)) = rest.char_indices().find(|&(_, character)| is_special(character)) {
            formatter.write_str(&rest[..at])?;
            match special {
                '"' | '\\' => write!(formatter, "\\{special}")?,
                _ => write!(formatter, "\\u{:04x}", u32::from(special))?,
            }
            rest = &rest[at + special.len_utf8()..];
        }
        formatter.write_str(rest)?;
        formatter.write_char('"')
    })
}

/// A file whose text is written by hand. The empty line keeps the notice out of the package's documentation.
pub fn with_notice(path: &str, text: &str) -> File {
    File::new(path, format!("// {NOTICE}\n\n{text}"))
}

/// A comment that has, if its subject is deprecated, the paragraph by which Go's tools know that.
pub fn marked(text: Cow<str>, is_deprecated: bool) -> Cow<str> {
    if !is_deprecated || text.split("\n\n").any(|paragraph| paragraph.starts_with("Deprecated: ")) {
        return text;
    }
    if text.is_empty() {
        "Deprecated: see the field of the Args.".into()
    } else {
        format!("{text}\n\nDeprecated: see above.").into()
    }
}

/// The comment of a field. gofmt leaves such a comment as it is, once it is trimmed.
pub fn field_comment(out: &mut String, text: &str) {
    for line in text.trim().lines() {
        comment_line(out, "\t//", line.trim_end());
    }
}

/// The comment of a declaration. gofmt rewrites what it takes for markup there, so none is left.
pub fn doc_comment(out: &mut String, text: &str) {
    let lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty());
    for (index, paragraph) in paragraphs.enumerate() {
        if index > 0 {
            out.push_str("//\n");
        }
        for line in paragraph {
            let mut line = without_markup(line);
            // A paragraph of one line without a full stop would become a heading.
            if index > 0
                && paragraph.len() == 1
                && line.ends_with(|last: char| last.is_alphanumeric() || is_invisible(last))
            {
                line.push('.');
            }
            comment_line(out, "//", &line);
        }
    }
}

fn without_markup(line: &str) -> String {
    let is_printable = every_byte(line, |byte| matches!(byte, b' '..=b'~'));
    if is_printable && !["  ", "``", "''", "]:"].iter().any(|mark| line.contains(mark)) {
        return line.into();
    }
    let mut plain = String::with_capacity(line.len() + 1);
    for character in line.chars().map(|character| if character.is_whitespace() { ' ' } else { character }) {
        match character {
            // Doubled quotes would become curly ones.
            ' ' | '`' if plain.ends_with(character) => {}
            '\'' if plain.ends_with('\'') => plain.replace_range(plain.len() - 1.., "\""),
            // The definition of a link would move to the end.
            ':' if plain.starts_with('[') && plain.ends_with(']') => plain.push_str(" :"),
            _ => plain.push(character),
        }
    }
    plain
}

/// The space after the mark keeps a line from being a directive. A build constraint also needs a backslash before it.
fn comment_line(out: &mut String, mark: &str, line: &str) {
    out.push_str(mark);
    if !line.is_empty() {
        let is_constraint = ["+build", "go:build"].iter().any(|word| line.trim_start().starts_with(word));
        out.push_str(if is_constraint { " \\" } else { " " });
    }
    if every_byte(line, |byte| matches!(byte, b' '..=b'~')) {
        out.push_str(line);
    } else {
        for character in line.chars() {
            match character {
                '\t' => out.push_str("    "),
                _ if is_invisible(character) => _ = write!(out, "\\u{:04x}", u32::from(character)),
                _ => out.push(character),
            }
        }
    }
    out.push('\n');
}
