//! Regular expressions as Go reads them, within a budget.

mod go_syntax;

use regex_automata::meta::Regex;

use super::memo::Memo;

/// The most bytes of a compiled pattern.
const MOST_BYTES: usize = 32 << 20;

/// The most that the bytes of a compiled pattern times those of a text may be. At worst, time grows with that product.
const MOST_WORK: usize = 10_000_000_000;

static PATTERNS: Memo<Result<Regex, PatternError>> = Memo::new(|pattern| compile(pattern, false));

/// For text in ASCII. A class such as `\pL` takes 40 kB in full, and real patterns repeat one hundreds of times.
static ASCII_PATTERNS: Memo<Result<Regex, PatternError>> = Memo::new(|pattern| compile(pattern, true));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternError {
    Syntax,
    TooCostly,
}

impl std::fmt::Display for PatternError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Syntax => "it is no regular expression of Go",
            Self::TooCostly => "it is over the budget for a pattern",
        })
    }
}

fn compile(pattern: &str, is_for_ascii: bool) -> Result<Regex, PatternError> {
    let config = Regex::config().nfa_size_limit(Some(MOST_BYTES));
    let translated = go_syntax::translate(pattern, is_for_ascii).ok_or(PatternError::Syntax)?;
    let regex = Regex::builder().configure(config).build(&translated);
    regex.map_err(|error| if error.size_limit().is_some() { PatternError::TooCostly } else { PatternError::Syntax })
}

/// Calls `search` with the compiled pattern, unless a search of `text` may take too long.
pub fn with_regex<T>(pattern: &str, text: &str, search: impl FnOnce(&Regex) -> T) -> Result<T, PatternError> {
    let patterns = if text.is_ascii() { &ASCII_PATTERNS } else { &PATTERNS };
    patterns.with(pattern, |regex| match regex {
        Ok(regex) if regex.memory_usage().saturating_mul(text.len()) > MOST_WORK => Err(PatternError::TooCostly),
        Ok(regex) => Ok(search(regex)),
        Err(error) => Err(*error),
    })
}

pub fn is_match(pattern: &str, text: &str) -> Result<bool, PatternError> {
    with_regex(pattern, text, |regex| regex.is_match(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_go() {
        for (pattern, matching, other) in [
            (r"^\d+$", "12", "١٢"),
            (r"^[\w-.]+$", "a-b.c", "é"),
            (r"^[^\s]+$", "a\u{a0}b", "a b"),
            (r"^[^\W_]$", "a", "_"),
            (r"^\{{2}x}}$", "{{x}}", "{x}"),
            (r"^a{,2}{$", "a{,2}{", "aa{"),
            (r"^[a&&b~~[]+$", "&[~", "c"),
            (r"^[]a]$", "]", "b"),
            (r"^[+--]$", ",", "."),
            (r"^\Q.*\E\<\/\>$", ".*</>", "a</>"),
            (r"^[[:alpha:]\x41\101]\p{^Greek}\pL$", "Aaé", "Aαé"),
            (r"(?i)^(?P<a>x)(?P<a>y)\b", "XYé", "XYz"),
            (r"^(\pL{0,250}[^\PL]{0,250}\.){2}$", "a.b.", "a.1."),
            (r"^(\pL{0,63}\.){2}$", "é.b.", "é.1."),
            ("^a$", "a", "a\n"),
        ] {
            assert_eq!(is_match(pattern, matching), Ok(true), "{pattern}");
            assert_eq!(is_match(pattern, other), Ok(false), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_that_is_broken_or_too_costly_gives_no_verdict() {
        assert_eq!(is_match("(?!a)", "a"), Err(PatternError::Syntax));
        assert_eq!(is_match("[a", "a"), Err(PatternError::Syntax));
        assert_eq!(is_match("((a{1000}){1000}){1000}", "a"), Err(PatternError::TooCostly));
        assert_eq!(is_match("(a|b{2}){1000}c", &"a".repeat(1 << 20)), Err(PatternError::TooCostly));
    }
}
