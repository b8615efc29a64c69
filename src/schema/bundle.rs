//! A large YAML file is cut into pieces between its objects, so that an edit parses only the piece that it changes.
//!
//! The pieces give what the whole file gives. Where they might not, [`Document::parse_piece`] or [`Outline::join`]
//! gives up, and the file is parsed as a whole.

use std::io::{self, ErrorKind, Read};

use memchr::memmem;

use super::document::{DiagnosticScope, Outline};
use super::{limits, text};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;

/// A smaller file is parsed in a millisecond or two, and is not worth cutting.
pub const SMALLEST_BYTES: u64 = 256 << 10;

/// Each piece has an outline to keep, so small documents share one.
const SMALLEST_PIECE_BYTES: usize = 4 << 10;

const BLOCK_BYTES: u64 = 64 << 10;

/// How `kubectl get --output yaml` starts its list, and the line that follows the last item.
const LIST_START: &[u8] = b"apiVersion: v1\nitems:\n- ";
const LIST_KIND: &[u8] = b"kind: List\n";

/// The pieces of a file, read one at a time, so that the file is never in memory as a whole.
pub struct Pieces<R> {
    reader: io::Take<R>,
    cuts: Cuts,
    buffer: Vec<u8>,
    /// Where in the buffer the next piece starts, and how far it is known not to end.
    start: usize,
    searched: usize,
    is_at_end: bool,
    /// The last line of a list that was not indented.
    list_line: ListLine,
}

/// The lines before which a file is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cuts {
    Documents,
    ListItems,
    /// The file is no bundle.
    None,
}

/// The lines of a list that are not indented, in the order in which kubectl prints them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ListLine {
    Item,
    Kind,
    Metadata,
    /// Any other line, or one of those in another place.
    Other,
}

impl ListLine {
    fn followed_by(self, text: &[u8]) -> Self {
        match self {
            Self::Item if text.starts_with(b"- ") => Self::Item,
            Self::Item if text.starts_with(LIST_KIND) => Self::Kind,
            Self::Kind if text.starts_with(b"metadata:") => Self::Metadata,
            _ => Self::Other,
        }
    }
}

impl<R: Read> Pieces<R> {
    /// `size` is what the reader is known to hold at least.
    pub fn new(reader: R, size: u64) -> io::Result<Self> {
        if size > limits::FILE_BYTES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let buffer = Vec::with_capacity(size.min(4 << 20) as usize + 1);
        let reader = reader.take(limits::FILE_BYTES + 1);
        let mut pieces = Self {
            reader,
            cuts: Cuts::None,
            buffer,
            start: 0,
            searched: 0,
            is_at_end: false,
            list_line: ListLine::Item,
        };
        pieces.read_block()?;
        if pieces.buffer.starts_with(LIST_START) {
            (pieces.cuts, pieces.searched) = (Cuts::ListItems, LIST_START.len() - "\n- ".len());
        } else if text::opens_like_block_yaml(&pieces.buffer) {
            pieces.cuts = Cuts::Documents;
        }
        if size < SMALLEST_BYTES {
            pieces.cuts = Cuts::None;
        }
        Ok(pieces)
    }

    /// Whether the file is large and plain YAML. Any other is one piece.
    pub fn is_bundle(&self) -> bool {
        self.cuts != Cuts::None
    }

    /// Whether the pieces that have been read are all that they seem. Items are objects only inside a list.
    pub fn is_complete(&self) -> bool {
        self.cuts != Cuts::ListItems || matches!(self.list_line, ListLine::Kind | ListLine::Metadata)
    }

    /// The digest of the file, which costs no more than that of each piece. `inspect` sees each.
    pub fn digest(mut self, mut inspect: impl FnMut(&[u8])) -> io::Result<Digest> {
        let mut digests = Vec::new();
        while let Some(piece) = self.next().transpose()? {
            inspect(&piece);
            if !self.is_bundle() {
                return Ok(Digest::of_bytes(&piece));
            }
            digests.push(digest_of_piece(&piece));
        }
        Ok(if self.is_bundle() { digest_of_pieces(&digests) } else { Digest::of_bytes(b"") })
    }

    fn read_block(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.start);
        self.searched -= std::mem::take(&mut self.start);
        self.is_at_end = self.reader.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.buffer)? == 0;
        if self.reader.limit() == 0 { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    /// Where the next piece ends, if the buffer shows that.
    fn find_cut(&mut self) -> Option<usize> {
        while let Some(line) = self.next_unindented_line() {
            let (text, is_large) = (&self.buffer[line..], line - self.start >= SMALLEST_PIECE_BYTES);
            let is_cut = if self.cuts == Cuts::ListItems {
                self.list_line = self.list_line.followed_by(text);
                self.list_line == ListLine::Kind || self.list_line == ListLine::Item && (is_large || self.is_at_head())
            } else {
                is_large && text.get(3).is_some_and(|after| b"\n\r\t ".contains(after))
            };
            if is_cut {
                return Some(line);
            }
        }
        None
    }

    fn is_at_head(&self) -> bool {
        self.buffer[self.start..].starts_with(LIST_START)
    }

    /// The start of the next line that may make a cut, once the buffer has enough of it to tell.
    fn next_unindented_line(&mut self) -> Option<usize> {
        let end = self.buffer.len().saturating_sub(if self.is_at_end { 0 } else { LIST_KIND.len() }).max(self.searched);
        let rest = &self.buffer[self.searched..];
        let is_unindented = |&at: &usize| rest.get(at + 1).is_some_and(|first| !b" \n#".contains(first));
        let line_break = match self.cuts {
            Cuts::Documents => memmem::find(rest, b"\n---"),
            Cuts::ListItems => memchr::memchr_iter(b'\n', rest).find(is_unindented),
            Cuts::None => None,
        };
        let line = line_break.map(|at| self.searched + at + 1).filter(|&line| line <= end);
        self.searched = line.unwrap_or(end);
        line
    }
}

impl<R: Read> Iterator for Pieces<R> {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(cut) = self.find_cut() {
                return Some(Ok(self.buffer[std::mem::replace(&mut self.start, cut)..cut].to_vec()));
            }
            if self.is_at_end {
                self.buffer.drain(..self.start);
                (self.start, self.searched) = (0, 0);
                return Some(std::mem::take(&mut self.buffer)).filter(|last| !last.is_empty()).map(Ok);
            }
            if let Err(error) = self.read_block() {
                (self.is_at_end, self.searched) = (true, 0);
                self.buffer.clear();
                return Some(Err(error));
            }
        }
    }
}

/// The digest of a bundle, from those of its pieces.
pub fn digest_of_pieces(pieces: &[Digest]) -> Digest {
    Digest::of(&("bundle", pieces))
}

/// What [`Pieces::digest`] gives for a file with these bytes.
pub fn digest_of_file(bytes: &[u8]) -> Digest {
    let size = bytes.len() as u64;
    let pieces = (size >= SMALLEST_BYTES).then(|| Pieces::new(bytes, size).ok()).flatten().filter(Pieces::is_bundle);
    pieces.and_then(|pieces| pieces.digest(|_| {}).ok()).unwrap_or_else(|| Digest::of_bytes(bytes))
}

/// The digest of a piece. It is not that of a file with the same bytes, whose outline would lack the lines.
pub fn digest_of_piece(bytes: &[u8]) -> Digest {
    Digest::of_bytes(bytes).followed_by(Digest::default())
}

impl Outline {
    /// The outline of a bundle, from the digest and the outline of each piece.
    pub fn join<'a>(pieces: impl IntoIterator<Item = (Digest, &'a Self)>) -> Option<Self> {
        let mut whole = Self::default();
        for (digest, piece) in pieces {
            whole.append(piece);
            whole.pieces.push(digest);
        }
        if whole.entries.iter().any(|entry| entry.gvk.is_some()) {
            whole.lookalike = None;
        }
        // Whether a file with faults and no definition is an input at all depends on all its text.
        let may_be_unrelated = whole.entries.is_empty() && !whole.diagnostics.iter().all(Diagnostic::is_note);
        (!may_be_unrelated && whole.diagnostics.len() < limits::ERRORS).then_some(whole)
    }

    fn append(&mut self, piece: &Self) {
        let ordinals = self.entries.len() as u32;
        for mut entry in piece.entries.iter().cloned() {
            entry.line += self.lines;
            entry.crd.iter_mut().for_each(|crd| crd.ordinal += ordinals);
            self.entries.push(entry);
        }
        if !piece.entries.is_empty() || !piece.scopes.is_empty() {
            self.structure = self.structure.followed_by(piece.structure);
            self.content = self.content.followed_by(piece.content);
        }
        self.append_diagnostics(piece);
        self.has_derived |= piece.has_derived;
        self.lookalike = piece.lookalike.or(self.lookalike);
        self.lines += piece.lines;
    }

    fn append_diagnostics(&mut self, piece: &Self) {
        if self.diagnostics.len() >= limits::ERRORS {
            return;
        }
        // The position in the whole of each diagnostic of the piece, and of the end.
        let mut positions = vec![self.diagnostics.len()];
        for found in &piece.diagnostics {
            if !self.has_enough_notes_like(found) {
                self.diagnostics
                    .push(found.line.iter().fold(found.clone(), |found, line| found.on_line(line + self.lines)));
            }
            positions.push(self.diagnostics.len());
        }
        for DiagnosticScope { diagnostics, kinds } in &piece.scopes {
            let diagnostics = positions[diagnostics.start]..positions[diagnostics.end];
            self.scopes
                .extend((!diagnostics.is_empty()).then(|| DiagnosticScope { diagnostics, kinds: kinds.clone() }));
        }
    }

    /// A file gets one note for each scalar without quotes, which the note's help names, and only a few in all.
    fn has_enough_notes_like(&self, found: &Diagnostic) -> bool {
        let mut notes = self.diagnostics.iter().filter(|each| each.code == Code::Unquoted);
        found.code == Code::Unquoted
            && (notes.clone().count() >= limits::NOTES || notes.any(|note| note.help == found.help))
    }
}

#[cfg(test)]
mod tests;
