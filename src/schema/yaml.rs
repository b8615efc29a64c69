//! YAML text to trees, in the dialect that kubectl reads.
//!
//! [`split`] cuts the text into documents. Each goes to the quick path in [`block`], and if that gives up, to
//! [`libyaml`]. A file that kubectl refuses may still be valid YAML 1.2, and then [`saphyr`] reads it.

mod aliases;
mod block;
mod builder;
mod cursor;
mod errors;
mod libyaml;
mod mask;
mod parser;
mod saphyr;
mod split;
mod tags;

use std::borrow::Cow;

use self::aliases::Size;
use self::builder::TreeBuilder;
pub use self::errors::SyntaxError;
use self::libyaml::Libyaml;
use self::mask::Masked;
use self::saphyr::Saphyr;
use self::split::{Piece, Pieces};
use super::tree::{Mark, Node};
use super::{json, limits};
use crate::diagnostic::Code;

type Entries<'a> = Vec<(Cow<'a, str>, Node<'a>)>;

/// The documents of a text, one at a time, so that a large bundle is never in memory as a whole.
pub struct DocumentStream<'a> {
    text: &'a str,
    pieces: Pieces<'a>,
    /// What aliases have added to the documents so far.
    copied: Size,
    /// Whether the last document had a `kind`, so that kubectl takes it and does not look at what follows its end.
    follows_object: bool,
    passed_over: Vec<u32>,
    refused: Option<Refused<'a>>,
}

/// The rest of a text, from the first document that kubectl refuses.
struct Refused<'a> {
    error: SyntaxError,
    lines_before: u32,
    /// It starts at the top of the text, since directives and anchors there may reach into the rest.
    documents: TreeBuilder<Saphyr<'a>>,
}

struct Parsed<'a> {
    root: Option<Node<'a>>,
    /// The error for text that follows the root.
    stray: Option<SyntaxError>,
}

impl<'a> DocumentStream<'a> {
    /// The lines of `text` must end in `\n` alone.
    pub fn new(text: &'a str) -> Self {
        let (pieces, copied) = (Pieces::new(text), Size::default());
        Self { text, pieces, copied, follows_object: false, passed_over: Vec::new(), refused: None }
    }

    /// For a part of a file. The limit on aliases holds for the whole file, so here any alias is past it.
    pub fn without_aliases(text: &'a str) -> Self {
        Self { copied: Size::LIMIT, ..Self::new(text) }
    }

    pub fn is_refused_by_kubectl(&self) -> bool {
        self.refused.is_some()
    }

    pub fn next_document(&mut self) -> Result<Option<Node<'a>>, SyntaxError> {
        while self.refused.is_none()
            && let Some(piece) = self.pieces.next()
        {
            match self.read(piece) {
                Ok(None) => {}
                Err(error) if error.code == Code::Syntax => {
                    let documents = TreeBuilder::new(Saphyr::new(self.text), Size::default());
                    self.refused = Some(Refused { error, lines_before: piece.lines_before, documents });
                }
                root_or_limit => return root_or_limit,
            }
        }
        self.refused.as_mut().map_or(Ok(None), Refused::next_document)
    }

    /// The lines with stray text between the end of an object and the next `---`.
    pub fn passed_over(&self) -> &[u32] {
        &self.passed_over
    }

    fn read(&mut self, piece: Piece<'a>) -> Result<Option<Node<'a>>, SyntaxError> {
        let Parsed { root, stray } = match self.parse(piece) {
            Err(error) if piece.follows_end_marker => Parsed { root: None, stray: Some(error) },
            parsed => parsed?,
        };
        if let Some(root) = &root {
            self.follows_object = root.get("kind").is_some();
        }
        match stray {
            Some(error) if self.may_pass_over(&error, piece) => self.passed_over.push(error.line),
            Some(error) => return Err(error),
            None => {}
        }
        Ok(root)
    }

    fn may_pass_over(&self, error: &SyntaxError, piece: Piece) -> bool {
        // kubectl reads on after an object in JSON, so there it refuses stray text too.
        let is_unseen = self.follows_object && !piece.opens_like_json();
        is_unseen && error.code == Code::Syntax && self.passed_over.len() < limits::ERRORS
    }

    fn parse(&mut self, piece: Piece<'a>) -> Result<Parsed<'a>, SyntaxError> {
        if let Some(root) = block::parse(piece) {
            return Ok(Parsed { root: Some(root), stray: None });
        }
        parse_in_full(piece, &mut self.copied).or_else(|error| {
            // Some JSON is no YAML, such as a character that is escaped as a surrogate pair.
            let root = piece.opens_like_json().then(|| json::parse_part(self.text, piece.text)).flatten();
            Ok(Parsed { root: Some(root.ok_or(error)?), stray: None })
        })
    }
}

impl<'a> Refused<'a> {
    /// If the text is no YAML 1.2 either, the error is the one that kubectl meets.
    fn next_document(&mut self) -> Result<Option<Node<'a>>, SyntaxError> {
        loop {
            match self.documents.next_document() {
                Ok(Some(Node { mark: Mark::Line(line), .. })) if line <= self.lines_before => {}
                Ok(root) => return Ok(root),
                Err(_) => return Err(self.error.clone()),
            }
        }
    }
}

/// Reads one document with libyaml, and adds what its aliases copy to `copied`.
fn parse_in_full(piece: Piece, copied: &mut Size) -> Result<Parsed<'static>, SyntaxError> {
    let masked = Masked::new(piece.text).ok_or_else(|| {
        errors::invalid(piece.lines_before + 1, "this document uses the noncharacters U+FDD0 to U+FDEF", "remove them")
    })?;
    let mut documents = TreeBuilder::new(Libyaml::new(&masked, piece.lines_before), *copied);
    let parsed = documents.next_document().map(|root| Parsed { root, stray: documents.error_for_rest() });
    *copied = documents.copied();
    parsed
}

/// Panics if the quick path reads the text otherwise than the full parser. Returns whether it read all of it.
#[cfg(any(test, fuzzing))]
pub fn assert_paths_agree(text: &str) -> bool {
    use super::tree::Value;

    fn describe(node: &Node) -> String {
        let entry = |(key, value): &(Cow<str>, Node)| format!("{:?} {key:?}: {},", value.mark, describe(value));
        match &node.value {
            _ if node.is_null() => "null".into(),
            Value::List(items) => format!("[{}]", items.iter().map(|item| describe(item) + ",").collect::<String>()),
            Value::Map(entries) => format!("{{{}}}", entries.iter().map(entry).collect::<String>()),
            scalar => format!("{scalar:?}"),
        }
    }
    let mut is_all_quick = true;
    for piece in Pieces::new(text) {
        let full = parse_in_full(piece, &mut Size::default()).ok().filter(|parsed| parsed.stray.is_none());
        match block::parse(piece) {
            Some(quick) => assert_eq!(
                Some(describe(&quick)),
                full.and_then(|parsed| parsed.root).as_ref().map(describe),
                "for {text:?}"
            ),
            None => is_all_quick = false,
        }
    }
    is_all_quick
}

#[cfg(test)]
mod tests;
