//! Reads values from a tree. The reader notes each fault with its position and goes on, so that none hides another.

use std::cell::OnceCell;
use std::fmt;

use rustc_hash::FxHashSet;

use super::document::DiagnosticScope;
use super::limits;
use super::sharing::{self, SchemaSet};
use super::tree::{Mark, Node};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Gvk, Number, Text};

/// A node with its path from the root of its object. It is displayed as that path.
#[derive(Clone, Copy)]
pub struct Located<'p, 'a> {
    pub node: &'p Node<'a>,
    segment: PathSegment<'p>,
    parent: Option<&'p Located<'p, 'a>>,
}

#[derive(Clone, Copy)]
enum PathSegment<'p> {
    Key(&'p str),
    Index(usize),
}

impl<'p, 'a> Located<'p, 'a> {
    pub fn root(node: &'p Node<'a>) -> Self {
        Self { node, segment: PathSegment::Key(""), parent: None }
    }

    pub fn get(&'p self, key: &'p str) -> Option<Self> {
        self.node.get(key).map(|node| Self { node, segment: PathSegment::Key(key), parent: Some(self) })
    }

    /// Of entries with equal keys only the last is given, as in Kubernetes.
    pub fn entries(&'p self) -> impl Iterator<Item = (&'p str, Self)> {
        let entries = self.node.distinct_entries();
        entries.map(|(key, node)| (&**key, Self { node, segment: PathSegment::Key(key), parent: Some(self) }))
    }

    pub fn items(&'p self) -> impl Iterator<Item = Self> {
        let items = self.node.items().unwrap_or_default().iter().enumerate();
        items.map(|(index, node)| Self { node, segment: PathSegment::Index(index), parent: Some(self) })
    }

    /// Another node in the place of this one.
    pub fn replaced_by(self, node: &'p Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn key(&self) -> String {
        match (self.segment, self.parent) {
            (PathSegment::Key(key), _) => format!("`{key}`"),
            (PathSegment::Index(_), parent) => format!("an item of {}", parent.map(Self::key).unwrap_or_default()),
        }
    }
}

impl fmt::Display for Located<'_, '_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.parent, self.segment) {
            (None, _) => Ok(()),
            (Some(Located { parent: None, .. }), PathSegment::Key(key)) => formatter.write_str(key),
            (Some(parent), PathSegment::Key(key)) => write!(formatter, "{parent}.{key}"),
            (Some(parent), PathSegment::Index(index)) => write!(formatter, "{parent}[{index}]"),
        }
    }
}

pub struct Reader<'a> {
    text: &'a str,
    line_starts: OnceCell<Vec<usize>>,
    /// The names so far. Operators repeat them many times over, and finding one here takes no lock.
    strings: FxHashSet<Text>,
    pub schemas: SchemaSet,
    pub diagnostics: Vec<Diagnostic>,
    /// The scalars that a note has been given for, since one note for each is enough in a file.
    pub noted: Vec<String>,
    /// The number of errors, with those past [`limits::ERRORS`] that are not among the diagnostics.
    pub errors: usize,
    pub scopes: Vec<DiagnosticScope>,
    /// How many of the errors are in a scope.
    scoped_errors: usize,
    /// Whether `$ref` is allowed: it is in a spec, and not in a CRD.
    pub allows_references: bool,
}

/// How much a reader had found at some moment.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    diagnostics: usize,
    errors: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let strings = FxHashSet::default();
        Self {
            text,
            line_starts: OnceCell::new(),
            strings,
            schemas: SchemaSet::default(),
            diagnostics: Vec::new(),
            noted: Vec::new(),
            errors: 0,
            scopes: Vec::new(),
            scoped_errors: 0,
            allows_references: false,
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { diagnostics: self.diagnostics.len(), errors: self.errors }
    }

    pub fn has_errors_since(&self, start: Checkpoint) -> bool {
        self.errors > start.errors
    }

    /// Records that all that was found since `start` concerns only these kinds, of which there is at least one.
    pub fn close_scope(&mut self, start: Checkpoint, kinds: impl Iterator<Item = Gvk>) {
        let diagnostics = start.diagnostics..self.diagnostics.len();
        if !diagnostics.is_empty() || self.has_errors_since(start) {
            self.scoped_errors += self.errors - start.errors;
            self.scopes.push(DiagnosticScope { diagnostics, kinds: kinds.collect() });
        }
    }

    /// Adds an error that stands for the errors so far, and so has a scope only if each of them has one.
    pub fn sum_up(&mut self, error: Diagnostic, replaces_all: bool) {
        let errors = |found: &[Diagnostic]| found.iter().filter(|each| each.is_error()).count();
        let in_scopes: usize =
            self.scopes.iter().map(|scope| errors(&self.diagnostics[scope.diagnostics.clone()])).sum();
        let is_scoped = self.scoped_errors == self.errors && in_scopes == errors(&self.diagnostics);
        let kinds: Vec<Gvk> = self.scopes.iter().flat_map(|scope| scope.kinds.iter().cloned()).collect();
        if replaces_all {
            self.diagnostics.clear();
            self.scopes.clear();
        }
        let position = self.diagnostics.len();
        self.scopes.extend(is_scoped.then(|| DiagnosticScope { diagnostics: position..position + 1, kinds }));
        self.diagnostics.push(error);
    }

    pub fn intern(&mut self, text: &str) -> Text {
        if let Some(known) = self.strings.get(text) {
            return known.clone();
        }
        let text = sharing::text(text);
        self.strings.insert(text.clone());
        text
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|offset| offset + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    pub fn line(&self, mark: Mark) -> u32 {
        match mark {
            Mark::Line(line) | Mark::BareKey(line) => line,
            Mark::Offset(offset) => self.line_starts().partition_point(|&start| start <= offset as usize) as u32,
        }
    }

    pub fn locate(&self, diagnostic: Diagnostic, mark: Mark) -> Diagnostic {
        let offset = match mark {
            Mark::Offset(offset) => offset as usize,
            Mark::Line(line) | Mark::BareKey(line) => {
                *self.line_starts().get(line.saturating_sub(1) as usize).unwrap_or(&self.text.len())
            }
        };
        diagnostic.on_line(self.line(mark)).quoting(self.text, offset)
    }

    pub fn error(&mut self, at: &Located, message: impl Into<String>, help: impl Into<String>) {
        self.report(at, Diagnostic::error(Code::InvalidSchema, message).help(help));
    }

    pub fn report(&mut self, at: &Located, error: Diagnostic) {
        self.errors += 1;
        if self.errors <= limits::ERRORS {
            self.diagnostics.push(self.locate(error.at_path(at.to_string()), at.node.mark));
        }
    }

    /// Warns of a word that is nearly a known one. Unknown keys are no error, so it would lose types in silence.
    pub fn warn_if_misspelt(&mut self, at: &Located, word: &str, known: &[&str]) {
        let is_near = |meant: &&&str| {
            let most = if meant.len() < 8 { 1 } else { 2 };
            meant.len().abs_diff(word.len()) <= most && (1..=most).contains(&strsim::osa_distance(word, meant))
        };
        if let Some(meant) = known.iter().find(is_near).filter(|_| self.diagnostics.len() < limits::ERRORS) {
            let warning =
                Diagnostic::warning(Code::UnknownKey, format!("`{word}` means nothing here, and is passed over"));
            let warning = warning.at_path(at.to_string()).help(format!("did you mean `{meant}`?"));
            self.diagnostics.push(self.locate(warning, at.node.mark));
        }
    }

    pub fn warn_if_misspelt_kind(&mut self, object: &Located) {
        if let Some(kind) = object.get("kind") {
            self.warn_if_misspelt(&kind, kind.node.text().unwrap_or_default(), &["CustomResourceDefinition"]);
        }
    }

    fn expect<T>(&mut self, at: &Located, value: Option<T>, expected: &str) -> Option<T> {
        if value.is_none() {
            let message = format!("{} must be {expected}, and is {}", at.key(), at.node.describe());
            self.error(at, message, format!("write {expected} here, and check the indentation"));
        }
        value
    }

    pub fn text<'p>(&mut self, at: &Located<'p, '_>) -> Option<&'p str> {
        self.note_unquoted_text(at);
        self.expect(at, at.node.text(), "text")
    }

    pub fn boolean(&mut self, at: &Located) -> Option<bool> {
        self.expect(at, at.node.boolean(), "true or false")
    }

    pub fn number(&mut self, at: &Located) -> Option<Number> {
        self.expect(at, at.node.number(), "a number")
    }

    pub fn is_map(&mut self, at: &Located) -> bool {
        self.expect(at, at.node.entries(), "a map").is_some()
    }

    pub fn is_list(&mut self, at: &Located) -> bool {
        self.expect(at, at.node.items(), "a list").is_some()
    }

    /// The value of a key that the map must have.
    pub fn require<'p, 'n>(
        &mut self,
        map: &'p Located<'p, 'n>,
        key: &'p str,
        example: &str,
    ) -> Option<Located<'p, 'n>> {
        let found = map.get(key);
        if self.is_map(map) && found.is_none() {
            self.error(map, format!("`{key}` is missing"), format!("add it, as in `{key}: {example}`"));
        }
        found
    }

    /// Reads a group, a version or a kind. These become folders and files, so only what Kubernetes accepts passes.
    pub fn name<'p>(&mut self, at: &Located<'p, '_>, kind: NameKind) -> Option<&'p str> {
        let name = self.text(at)?;
        if !kind.accepts(name) {
            let (what, rule) = kind.rule();
            self.error(at, format!("{} is not a valid {what}", at.node.describe()), rule);
            return None;
        }
        Some(name)
    }
}

#[derive(Clone, Copy)]
pub enum NameKind {
    Group,
    Version,
    Kind,
}

impl NameKind {
    pub fn accepts(self, name: &str) -> bool {
        let is_label = |label: &str| {
            let allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
            !label.is_empty() && label.bytes().all(allowed) && !label.starts_with('-') && !label.ends_with('-')
        };
        let starts_with_letter = name.starts_with(|first: char| first.is_ascii_alphabetic());
        match self {
            Self::Group => name.len() <= 253 && name.split('.').all(is_label),
            Self::Version => name.len() <= 63 && starts_with_letter && is_label(name),
            Self::Kind => name.len() <= 63 && starts_with_letter && is_label(&name.to_ascii_lowercase()),
        }
    }

    fn rule(self) -> (&'static str, &'static str) {
        match self {
            Self::Group => ("API group", "use a domain name in lower case, like `example.com`"),
            Self::Version => ("version", "use up to 63 lower-case letters, digits and `-`, like `v1beta1`"),
            Self::Kind => ("kind", "use up to 63 letters, digits and `-`, starting with a letter, like `Widget`"),
        }
    }
}
