//! Reads one file within the limit on its size, and replaces one in a single step.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::schema::bundle::Pieces;
use crate::schema::{self, limits};

/// The bytes of an input file.
pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = read_file_within_limit(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    bytes.ok_or_else(|| schema::too_large().in_file(path.display()))
}

/// An input file, to be read piece by piece.
pub fn open_pieces(path: &Path) -> io::Result<Pieces<File>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Pieces::new(file, size)
}

/// Gives `None` for a file that is too large.
pub fn read_file_within_limit(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_within_limit(file, size)
}

/// Gives `None` if the reader holds too much. `size` is what it is known to hold at least.
pub fn read_within_limit(reader: impl Read, size: u64) -> io::Result<Option<Vec<u8>>> {
    if size > limits::FILE_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limits::FILE_BYTES).then_some(bytes))
}

/// Writes a file beside `path` and renames it, so that no reader sees half of it. A failure leaves nothing behind.
///
/// The temporary file is called `prefix`, followed by `random_characters` letters and digits.
pub fn replace(path: &Path, bytes: &[u8], prefix: &str, random_characters: usize) -> io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    // The file is created here, since `tempfile` would give it permissions that keep other users from reading it.
    let mut file = tempfile::Builder::new()
        .prefix(prefix)
        .rand_bytes(random_characters)
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
