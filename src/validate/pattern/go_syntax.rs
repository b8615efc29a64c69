//! Rewrites a regular expression of Go in the syntax of Rust.
//!
//! In Go `\d`, `\s`, `\w` and `\b` know only ASCII, a brace may stand for itself, and classes have no operators.

/// What follows a backslash.
enum Escape {
    Character(char),
    /// A class of Unicode, such as `\p{Greek}`.
    Unicode(String),
    /// Another class or an assertion, in Rust's syntax.
    Other(String),
}

/// Gives `None` for some patterns that Go refuses too. A result `for_ascii` holds only for text in ASCII.
pub fn translate(mut rest: &str, for_ascii: bool) -> Option<String> {
    let mut translated = String::new();
    while let Some(next) = take(&mut rest) {
        match next {
            '\\' if let Some(quoted) = rest.strip_prefix('Q') => {
                let (text, after) = quoted.split_once(r"\E").unwrap_or((quoted, ""));
                translated.extend(text.chars().map(literal));
                rest = after;
            }
            '\\' => translated += &escape(&mut rest)?.into_syntax(for_ascii),
            '[' => translated += &class(&mut rest, for_ascii)?,
            '{' if !starts_with_counts(rest) => translated += r"\{",
            // Go allows one name for several groups, and nothing here reads the names.
            '(' if rest.starts_with("?P<") || rest.starts_with("?<") && !rest[2..].starts_with(['=', '!']) => {
                rest = rest.split_once('>')?.1;
                translated.push('(');
            }
            _ => translated.push(next),
        }
    }
    Some(translated)
}

fn take(rest: &mut &str) -> Option<char> {
    let next = rest.chars().next()?;
    *rest = &rest[next.len_utf8()..];
    Some(next)
}

fn literal(character: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(character))
}

/// Whether the text after a `{` is that of a repetition, such as `2,5}`.
fn starts_with_counts(text: &str) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let after = text.trim_start_matches(is_digit);
    let end = after.strip_prefix(',').map_or(after, |most| most.trim_start_matches(is_digit));
    after.len() < text.len() && end.starts_with('}')
}

impl Escape {
    fn into_syntax(self, for_ascii: bool) -> String {
        match self {
            Self::Character(character) => literal(character),
            Self::Unicode(class) if for_ascii => format!("[{class}&&[:ascii:]]"),
            Self::Unicode(syntax) | Self::Other(syntax) => syntax,
        }
    }
}

fn escape(rest: &mut &str) -> Option<Escape> {
    let other = |syntax: &str| Some(Escape::Other(syntax.into()));
    let character = match take(rest)? {
        'd' => return other("[0-9]"),
        'D' => return other("[^0-9]"),
        's' => return other(r"[\t\n\f\r ]"),
        'S' => return other(r"[^\t\n\f\r ]"),
        'w' => return other("[0-9A-Za-z_]"),
        'W' => return other("[^0-9A-Za-z_]"),
        'b' => return other(r"(?-u:\b)"),
        'B' => return other(r"(?-u:\B)"),
        'A' => return other(r"\A"),
        'z' => return other(r"\z"),
        sign @ ('p' | 'P') => {
            let name = argument(rest, 1)?;
            let is_negated = (sign == 'P') != name.starts_with('^');
            let sign = if is_negated { 'P' } else { 'p' };
            return Some(Escape::Unicode(format!(r"\{sign}{{{}}}", name.trim_start_matches('^'))));
        }
        'x' => char::from_u32(u32::from_str_radix(argument(rest, 2)?, 16).ok()?)?,
        first @ '0'..='7' => {
            let more = rest.bytes().take(2).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
            let (digits, after) = rest.split_at(more);
            *rest = after;
            // A single digit would be a backreference.
            let digits = Some(format!("{first}{digits}")).filter(|_| more > 0 || first == '0')?;
            char::from_u32(u32::from_str_radix(&digits, 8).ok()?)?
        }
        'a' => '\x07',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        punctuation if !punctuation.is_alphanumeric() => punctuation,
        _ => return None,
    };
    Some(Escape::Character(character))
}

/// Takes what stands in braces, or else `length` bytes.
fn argument<'a>(rest: &mut &'a str, length: usize) -> Option<&'a str> {
    let (argument, after) = match rest.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => rest.split_at_checked(length)?,
    };
    *rest = after;
    Some(argument)
}

/// Takes a class after its `[`.
fn class(rest: &mut &str, for_ascii: bool) -> Option<String> {
    let mut class = String::from("[");
    if let Some(after) = rest.strip_prefix('^') {
        *rest = after;
        class.push('^');
    }
    // A `]` at the start stands for itself.
    loop {
        let member = class_member(rest)?;
        let is_range = matches!(member, Escape::Character(_)) && rest.starts_with('-') && !rest.starts_with("-]");
        class += &member.into_syntax(for_ascii);
        if is_range {
            take(rest);
            class = class + "-" + &class_member(rest)?.into_syntax(for_ascii);
        }
        if let Some(after) = rest.strip_prefix(']') {
            *rest = after;
            return Some(class + "]");
        }
    }
}

fn class_member(rest: &mut &str) -> Option<Escape> {
    if let Some(named) = rest.strip_prefix("[:") {
        let after = named.trim_start_matches(|letter: char| letter.is_ascii_lowercase() || letter == '^');
        if let Some(end) = after.strip_prefix(":]") {
            *rest = end;
            return Some(Escape::Other(format!("[:{}:]", &named[..named.len() - after.len()])));
        }
    }
    match take(rest)? {
        '\\' => escape(rest),
        character => Some(Escape::Character(character)),
    }
}
