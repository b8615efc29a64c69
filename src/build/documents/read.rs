//! From an input to its document: in one go, or for a bundle piece by piece.

use std::io::{self, Read};
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::DocumentStore;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::schema::bundle::{self, Pieces};
use crate::schema::{Document, Outline, builtin};
use crate::source::{self, Content};

type ShouldParse<'a> = &'a (dyn Fn(Digest) -> bool + Sync);

/// Who reads the pieces of a bundle.
#[derive(Clone, Copy)]
pub enum Threads {
    All,
    /// Inside a query. A thread that waited for others there would take up another query, which Salsa forbids.
    One,
}

impl DocumentStore {
    /// Returns the digest of the input.
    pub(super) fn read(
        &self,
        content: &Content,
        should_parse: ShouldParse,
        threads: Threads,
    ) -> Result<Digest, Diagnostic> {
        if let Some(digest) = self.read_as_bundle(content, should_parse, threads) {
            return Ok(digest);
        }
        let file;
        let (digest, bytes) = match content {
            Content::File { path, .. } => {
                file = source::read(path)?;
                (bundle::digest_of_file(&file), Some(&file[..]))
            }
            Content::Memory(blob) => (blob.digest(), Some(&blob.bytes[..])),
            Content::Builtin => (Digest::of("kubernetes:builtin"), None),
        };
        if should_parse(digest) {
            self.parse_count.fetch_add(1, Relaxed);
            self.insert(digest, bytes.map_or_else(builtin::document, Document::parse));
        }
        Ok(digest)
    }

    /// Gives `None` if the input must be read in one go, which also reports whatever is wrong with it.
    fn read_as_bundle(&self, content: &Content, should_parse: ShouldParse, threads: Threads) -> Option<Digest> {
        let (digest, pieces) = match content {
            Content::File { path, stamp } if stamp.size >= bundle::SMALLEST_BYTES => {
                let pieces = self.read_pieces(source::open_pieces(path).ok()?, should_parse, threads)?;
                (bundle::digest_of_pieces(&pieces), pieces)
            }
            Content::Memory(blob) if blob.bytes.len() as u64 >= bundle::SMALLEST_BYTES => {
                let known_pieces = self.memory().outlines.holders_of_schemas(blob.digest());
                if !should_parse(blob.digest()) && !known_pieces.into_iter().any(should_parse) {
                    return Some(blob.digest());
                }
                let pieces = Pieces::new(&blob.bytes[..], blob.bytes.len() as u64).ok()?;
                (blob.digest(), self.read_pieces(pieces, should_parse, threads)?)
            }
            _ => return None,
        };
        if should_parse(digest) {
            let outlines = &mut self.memory().outlines;
            let parts: Option<Vec<_>> = pieces.iter().map(|&piece| Some((piece, &**outlines.get(piece)?))).collect();
            outlines.insert(digest, Outline::join(parts?)?);
            self.parse_count.fetch_add(1, Relaxed);
        }
        Some(digest)
    }

    /// Parses the pieces that are new, and returns the digest of each.
    fn read_pieces(
        &self,
        mut pieces: Pieces<impl Read + Send>,
        should_parse: ShouldParse,
        threads: Threads,
    ) -> Option<Vec<Digest>> {
        if !pieces.is_bundle() {
            return None;
        }
        self.memory().outlines.load(&self.cache);
        let read = |(position, piece): (usize, io::Result<Vec<u8>>)| {
            let piece = piece.ok()?;
            let digest = bundle::digest_of_piece(&piece);
            if should_parse(digest) || !self.has_outline(digest) {
                self.insert(digest, Document::parse_piece(&piece)?);
            }
            Some((position, digest))
        };
        let numbered = pieces.by_ref().enumerate();
        let digests: Option<Vec<_>> = match threads {
            Threads::All => numbered.par_bridge().map(read).collect(),
            Threads::One => numbered.map(read).collect(),
        };
        let mut digests = digests.filter(|_| pieces.is_complete())?;
        digests.sort_unstable();
        Some(digests.into_iter().map(|(_, digest)| digest).collect())
    }
}
