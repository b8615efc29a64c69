//! What the printers of all languages need for making text.

/// Appends a formatted line to a `String`, which cannot fail.
macro_rules! put {
    ($text:expr) => {
        $text.push('\n')
    };
    ($text:expr, $($format:tt)+) => {{
        use std::fmt::Write as _;
        let _ = writeln!($text, $($format)+);
    }};
}
pub(super) use put;

/// Whether a character ends a line for some tool, or reorders text on screen. Generated code has these as escapes.
pub fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// The text as the content of an XML element, on one line.
pub fn xml_text(text: &str) -> String {
    let visible =
        text.replace(|character| is_invisible(character) || matches!(character, '\u{fffe}' | '\u{ffff}'), " ");
    visible.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Whether every byte passes the test. The loop has no early exit, so that the compiler vectorises it.
pub fn every_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes().fold(true, |all, byte| all & test(byte))
}

/// The name with its leading capitals in lower case, as Pulumi names files: `HTTPRouteList` is `httprouteList`.
pub fn uncapitalised(name: &str) -> String {
    let (head, tail) = name.split_at(name.find(|letter: char| letter.is_ascii_lowercase()).unwrap_or(name.len()));
    head.to_ascii_lowercase() + tail
}

/// The text as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "-_./:@=".contains(character));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// A folder as one word of a shell command, which no package manager takes for the name of a package.
pub fn shell_path(folder: &str) -> String {
    if folder.starts_with(['/', '.']) { shell_word(folder) } else { shell_word(&format!("./{folder}")) }
}
