//! `.k8sgen-manifest`: the files that k8sgen wrote. It is text, so that it survives a lost cache and a git clone.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::Path;

use super::folder::Folder;
use super::paths::{MANIFEST, could_be_generated};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;

const FORMAT: u32 = 1;
const PREAMBLE: &str = "# The files that k8sgen wrote here. It changes and deletes no others.\n";

/// The limit on a manifest, and on the journal. It has room for about half a million files.
const MOST_MEGABYTES: u64 = 64;

/// A file's line starts with its digest and a space.
const PATH_COLUMN: usize = 33;

/// A merge leaves these lines. The files of both its sides were written by k8sgen.
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

#[derive(Default)]
pub struct Manifest {
    /// The text of the file, followed by the journal of an interrupted build.
    text: String,
    digest: Digest,
    /// Where the path of each file is in the text, sorted by path. After a merge conflict or a crash a path has several
    /// lines, and the digest of each counts as generated.
    files: Vec<Range<usize>>,
    /// The module of each API group, to notice when one would be renamed.
    pub labels: BTreeMap<String, String>,
    /// The error for the first line that cannot be read.
    pub fault: Option<Diagnostic>,
}

impl Manifest {
    /// The manifest of the folder `out`. A folder without one gives an empty manifest.
    pub fn read(out: &Path) -> Result<Self, Diagnostic> {
        Folder::open(out)?.map_or(Ok(Self::default()), |folder| Self::read_in(&folder, None))
    }

    /// A text with the digest `printed` is known to be as [`Self::print`] gave it, and is neither checked nor sorted.
    pub(super) fn read_in(folder: &Folder, printed: Option<Digest>) -> Result<Self, Diagnostic> {
        let bytes = match folder.open_file(MANIFEST).and_then(|file| read_within_limit(&file)) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(folder.error("read", MANIFEST, &error)),
        };
        match printed.filter(|&printed| printed == Digest::of_bytes(&bytes)) {
            Some(digest) => Ok(Self::as_printed(into_text(bytes), digest)),
            None => Self::from_bytes(bytes, &folder.path().join(MANIFEST)),
        }
    }

    fn as_printed(text: String, digest: Digest) -> Self {
        let (mut files, mut labels, mut start) = (Vec::new(), BTreeMap::new(), 0);
        for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
            let line = &text[start..end];
            if let Some((group, label)) = parse_label(line) {
                labels.insert(group.into(), label.into());
            } else if !files.is_empty() || !lists_nothing(line) {
                files.push(start + PATH_COLUMN..end);
            }
            start = end + 1;
        }
        Self { text, digest, files, labels, fault: None }
    }

    /// `path` names the manifest in errors.
    pub fn from_bytes(bytes: Vec<u8>, path: &Path) -> Result<Self, Diagnostic> {
        let mut text = into_text(bytes);
        if memchr::memchr(b'\r', text.as_bytes()).is_some() || text.starts_with('\u{feff}') {
            text.retain(|character| character != '\r' && character != '\u{feff}');
        }
        let mut formats = text.lines().take(16).filter_map(|line| line.strip_prefix("format ")?.parse().ok());
        if let Some(format) = formats.find(|&format: &u32| format > FORMAT) {
            let message = format!("a newer k8sgen wrote this SDK: its manifest has format {format}");
            return Err(Diagnostic::error(Code::NewerFormat, message).in_file(path.display()).help("upgrade k8sgen"));
        }
        let mut manifest = Self { text, ..Self::default() };
        manifest.fault = manifest.index_lines(0).map(|offset| {
            Diagnostic::error(Code::DamagedManifest, "this line of the manifest cannot be read")
                .at_offset(&manifest.text, offset)
                .in_file(path.display())
                .help("restore the file from version control, or pass `--force` to write it anew")
        });
        Ok(manifest)
    }

    /// Counts the files of an interrupted build as generated. Even with none, the manifest is then due to be rewritten.
    pub(super) fn add_interrupted_build<'a>(&mut self, files: impl Iterator<Item = (&'a str, Digest)>) {
        let start = self.text.len();
        self.text.push('\n');
        files.for_each(|(path, digest)| print_line(&mut self.text, path, digest));
        self.index_lines(start);
    }

    /// Reads the text from `start` on. Returns the offset of the first line that it could not read.
    fn index_lines(&mut self, start: usize) -> Option<usize> {
        let (mut offset, mut fault) = (start, None);
        for line in self.text[start..].split('\n') {
            if parse_line(line).is_some() {
                self.files.push(offset + PATH_COLUMN..offset + line.len());
            } else if let Some((group, label)) = parse_label(line) {
                self.labels.insert(group.into(), label.into());
            } else if !lists_nothing(line) {
                fault.get_or_insert(offset);
            }
            offset += line.len() + 1;
        }
        self.files.sort_by_key(|file| &self.text[file.clone()]);
        self.digest = Digest::of_bytes(self.text.as_bytes());
        fault
    }

    pub(super) fn is_exactly(&self, text: &str) -> bool {
        self.text == text
    }

    /// The digest of the whole text.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The listed paths in order, each once.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.chunk_by(|left, right| self.path(left) == self.path(right)).map(|run| self.path(&run[0]))
    }

    pub fn digests(&self, path: &str) -> impl Iterator<Item = Digest> {
        let first = self.files.partition_point(|file| self.path(file) < path);
        let lines = self.files[first..].iter().take_while(move |file| self.path(file) == path);
        lines.filter_map(|file| self.text[file.start - PATH_COLUMN..file.start - 1].parse().ok())
    }

    fn path(&self, file: &Range<usize>) -> &str {
        &self.text[file.clone()]
    }

    /// The text with these lines, each in the place of the one for its path, if there is one. The manifest must be as
    /// [`Self::print`] gave it.
    pub(super) fn amended(&self, mut files: Vec<(&str, Digest)>) -> String {
        files.sort();
        let added: usize = files.iter().map(|(path, _)| PATH_COLUMN + path.len() + 1).sum();
        let (mut text, mut copied) = (String::with_capacity(self.text.len() + added), 0);
        for (path, digest) in files {
            let next = self.files.get(self.files.partition_point(|file| self.path(file) < path));
            let start = next.map_or(self.text.len(), |file| file.start - PATH_COLUMN);
            text += &self.text[copied..start];
            print_line(&mut text, path, digest);
            copied = next.filter(|file| self.path(file) == path).map_or(start, |file| file.end + 1);
        }
        text + &self.text[copied..]
    }

    pub(super) fn print(labels: &BTreeMap<String, String>, mut files: Vec<(&str, Digest)>) -> String {
        let mut text = format!("{PREAMBLE}format {FORMAT}\n");
        for (group, label) in labels {
            let _ = writeln!(text, "module {group} {label}");
        }
        files.sort();
        text.reserve(files.iter().map(|(path, _)| PATH_COLUMN + path.len() + 1).sum());
        files.into_iter().for_each(|(path, digest)| print_line(&mut text, path, digest));
        text
    }
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

fn parse_label(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("module ")?.split_once(' ')
}

fn lists_nothing(line: &str) -> bool {
    line.is_empty() || ["#", "format "].iter().chain(&CONFLICT_MARKERS).any(|start| line.starts_with(start))
}

/// Adds the line for one file. The journal has the same lines.
pub fn print_line(text: &mut String, path: &str, digest: Digest) {
    let _ = writeln!(text, "{digest} {path}");
}

/// Reads the line for one file, unless no generated file could have its path.
pub fn parse_line(line: &str) -> Option<(&str, Digest)> {
    let (digest, path) = line.split_at_checked(PATH_COLUMN)?;
    let digest = digest.strip_suffix(' ')?.parse().ok()?;
    could_be_generated(path).then_some((path, digest))
}

pub fn read_within_limit(file: &File) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writing checks the size too, so that no build leaves a file that the next one would refuse.
pub fn check_size(bytes: u64) -> io::Result<()> {
    if bytes > MOST_MEGABYTES << 20 {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {MOST_MEGABYTES} MiB")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amended_manifest_is_the_one_that_printing_all_gives() {
        let labels = BTreeMap::from([("widgets.example.com".into(), "widgets".into())]);
        let (old, new) = (Digest::of("old"), Digest::of("new"));
        let text = Manifest::print(&labels, vec![("b", old), ("d", old), ("f", old)]);
        let manifest = Manifest::as_printed(text, Digest::default());
        assert_eq!((&manifest.labels, manifest.digests("d").collect::<Vec<_>>()), (&labels, vec![old]));

        let amendments = ["g", "a", "c", "cc", "d"].map(|path| (path, new));
        let all = [&amendments[..], &[("b", old), ("f", old)]].concat();
        assert_eq!(manifest.amended(amendments.into()), Manifest::print(&labels, all));
    }
}
