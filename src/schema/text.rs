//! Bytes to text: gzip, byte order marks and UTF-16.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use flate2::bufread::MultiGzDecoder;

use super::limits;
use crate::diagnostic::{Code, Diagnostic};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A gzip file that unpacks to no more than this is read in one pass.
const USUAL_BYTES: u64 = 16 << 20;

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    if !is_gzipped(bytes) {
        return decode_unpacked(bytes);
    }
    let unpacked = gunzip(bytes)?;
    if encoding_rs::Encoding::for_bom(&unpacked).is_some() {
        return Ok(decode_unpacked(&unpacked)?.into_owned().into());
    }
    String::from_utf8(unpacked).map(Cow::Owned).map_err(|error| not_text(error.as_bytes()))
}

pub fn is_gzipped(bytes: &[u8]) -> bool {
    bytes.starts_with(&GZIP_MAGIC)
}

/// Whether the start of a file is UTF-8 text that will not be read as JSON.
pub fn opens_like_block_yaml(start: &[u8]) -> bool {
    let text = start[..start.len().min(1024)]
        .utf8_chunks()
        .next()
        .map_or("", |chunk| chunk.valid())
        .trim_start_matches('\u{feff}');
    !is_gzipped(start) && text.trim_start().starts_with(|first| first != '{' && first != '[')
}

fn gunzip(bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let unpack = |limit: u64, target: &mut dyn Write| {
        io::copy(&mut MultiGzDecoder::new(bytes).take(limit + 1), target).map_err(|error| {
            Diagnostic::error(Code::Encoding, format!("cannot unpack this gzip file: {error}"))
                .help("it may be cut short: get it again")
        })
    };
    let mut unpacked = Vec::new();
    if unpack(USUAL_BYTES, &mut unpacked)? <= USUAL_BYTES {
        return Ok(unpacked);
    }
    // A large file is measured before it is kept, so that a gzip bomb costs no memory.
    let size = unpack(limits::FILE_BYTES, &mut io::sink())?;
    if size > limits::FILE_BYTES {
        return Err(too_large());
    }
    unpacked = Vec::with_capacity(size as usize);
    unpack(size, &mut unpacked)?;
    Ok(unpacked)
}

fn decode_unpacked(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).ok_or_else(|| not_text(bytes))
}

/// Ends each line in `\n` alone, and drops the byte order marks that files keep when `cat` joins them.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let has = |needle: &str| memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    if !has("\r") && !has("\n\u{feff}") {
        return text.into();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace("\n\u{feff}", "\n").into()
}

pub fn too_large() -> Diagnostic {
    Diagnostic::error(Code::Limit, format!("this file holds more than the limit of {} MiB", limits::FILE_BYTES >> 20))
        .help("split it into several files")
}

fn not_text(bytes: &[u8]) -> Diagnostic {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    Diagnostic::error(Code::Encoding, "this is not UTF-8 or UTF-16 text")
        .at_offset(valid, valid.len())
        .help("save it as UTF-8")
}
