//! An error, a warning or a note, with all that a person needs to act on it.

use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// The gravest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// Worth knowing, but no fault in the SDK, so `--deny-warnings` lets it pass.
    Note,
}

/// The cause of a diagnostic, for programs to match on. Messages are for people, and may be reworded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    // The command line and the configuration
    Usage,
    InvalidConfig,
    RequiredVersion,
    UnusedSetting,
    VersionTooLow,
    // Sources and their pins
    MissingSource,
    FetchFailed,
    MissingProgram,
    ProgramFailed,
    TimedOut,
    Locked,
    Offline,
    PinMismatch,
    DamagedLock,
    Revision,
    // Schemas
    Encoding,
    Syntax,
    NotASchema,
    InvalidSchema,
    UnknownKey,
    Unquoted,
    Limit,
    NoSchema,
    NoKind,
    UndefinedReference,
    DuplicateKind,
    ModuleClash,
    // The output
    Omitted,
    ModuleRenamed,
    InTheWay,
    SharedOutput,
    DamagedManifest,
    NewerFormat,
    /// A build failed, and some of the files that it had changed could not be put back.
    RollbackFailed,
    // The programs that use the SDK
    CannotWire,
    // The objects that are validated
    InvalidObject,
    NoObject,
    UnknownKind,
    Unchecked,
    // The machine
    Io,
    Interrupted,
    Cache,
    Polling,
    Daemon,
}

/// Boxed, so that a `Result` that may hold one stays small.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    pub severity: Severity,
    pub code: Code,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    /// Where in the document, as in `spec.versions[0].name`.
    pub path: Option<String>,
    /// The text of `line`.
    pub excerpt: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message.into())
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message.into())
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message.into())
    }

    fn new(severity: Severity, code: Code, message: String) -> Self {
        Self(Box::new(Details {
            severity,
            code,
            file: None,
            line: None,
            message,
            path: None,
            excerpt: None,
            help: None,
        }))
    }

    /// A failure of the file system, as in "cannot `verb` `path`".
    pub fn io(verb: &str, path: &Path, error: &io::Error) -> Self {
        let diagnostic =
            Self::error(Code::Io, format!("cannot {verb} {}: {error}", path.display())).in_file(path.display());
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => diagnostic.help("free some disk space"),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                diagnostic.help("check the permissions of the file and of its folder")
            }
            _ => diagnostic,
        }
    }

    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file = Some(file.to_string());
        self
    }

    pub fn on_line(mut self, line: u32) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Points at the byte `offset` of `text`.
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1;
        self.on_line(line as u32).quoting(text, offset)
    }

    /// Takes the line around `offset` as the excerpt, or a part of it if it is long, as minified JSON is.
    pub fn quoting(mut self, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(80))..];
        let after = &after[..after.floor_char_boundary(120)];
        let start = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let end = after.split(['\n', '\r']).next().unwrap_or_default();
        self.0.excerpt = Some(format!("{start}{end}"));
        self
    }

    pub fn at_path(mut self, path: impl Into<String>) -> Self {
        self.0.path = Some(path.into()).filter(|path| !path.is_empty());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Renames a file or a folder wherever it is mentioned.
    pub fn replace(&mut self, from: &str, to: &str) {
        let Details { file, message, help, .. } = &mut *self.0;
        file.iter_mut().chain([message]).chain(help).for_each(|text| *text = text.replace(from, to));
    }

    /// The same finding, made fatal unless it is a note.
    pub fn denied(mut self) -> Self {
        if !self.is_note() {
            self.0.severity = Severity::Error;
        }
        self
    }

    /// The same finding, as no more than a warning.
    pub fn tolerated(mut self) -> Self {
        self.0.severity = self.severity.max(Severity::Warning);
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_note(&self) -> bool {
        self.severity == Severity::Note
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

/// The candidate that `word` most likely meant, if any is close.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate))
        .filter(|(similarity, _)| *similarity > 0.75)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, candidate)| candidate)
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b and 3 more".
pub fn listed(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(most) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}
