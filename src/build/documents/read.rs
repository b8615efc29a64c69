//! From an input to its document: in one go, or for a bundle piece by piece.

use std::io::Read;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::DocumentStore;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::schema::bundle::{self, Pieces};
use crate::schema::{Document, Outline, builtin};
use crate::source::{self, Content};

type ShouldParse<'a> = &'a (dyn Fn(Digest) -> bool + Sync);

impl DocumentStore {
    /// Returns the digest of the input.
    pub(super) fn read(&self, content: &Content, should_parse: ShouldParse) -> Result<Digest, Diagnostic> {
        if let Some(digest) = self.read_as_bundle(content, should_parse) {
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
    fn read_as_bundle(&self, content: &Content, should_parse: ShouldParse) -> Option<Digest> {
        let (digest, pieces) = match content {
            Content::File { path, stamp } if stamp.size >= bundle::SMALLEST_BYTES => {
                let pieces = self.read_pieces(source::open_pieces(path).ok()?, should_parse)?;
                (bundle::digest_of_pieces(&pieces), pieces)
            }
            Content::Memory(blob) if blob.bytes.len() as u64 >= bundle::SMALLEST_BYTES => {
                if !should_parse(blob.digest()) && !self.has_piece(blob.digest(), should_parse) {
                    return Some(blob.digest());
                }
                let pieces = Pieces::new(&blob.bytes[..], blob.bytes.len() as u64).ok()?;
                (blob.digest(), self.read_pieces(pieces, should_parse)?)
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

    fn has_piece(&self, bundle: Digest, is_wanted: ShouldParse) -> bool {
        let pieces = self.memory().outlines.holders_of_schemas(bundle);
        pieces.into_iter().any(is_wanted)
    }

    /// Parses the pieces that are new, and returns the digest of each.
    fn read_pieces(&self, mut pieces: Pieces<impl Read + Send>, should_parse: ShouldParse) -> Option<Vec<Digest>> {
        if !pieces.is_bundle() {
            return None;
        }
        self.memory().outlines.load(&self.cache);
        let read = |(position, piece): (usize, std::io::Result<Vec<u8>>)| {
            let piece = piece.ok()?;
            let digest = bundle::digest_of_piece(&piece);
            if should_parse(digest) || !self.has_outline(digest) {
                self.insert(digest, Document::parse_piece(&piece)?);
            }
            Some((position, digest))
        };
        let mut digests: Vec<_> = pieces.by_ref().enumerate().par_bridge().map(read).collect::<Option<_>>()?;
        digests.sort_unstable();
        pieces.is_complete().then(|| digests.into_iter().map(|(_, digest)| digest).collect())
    }
}
