//! The files of a chart on this machine, which is a folder or an archive.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::bufread::GzDecoder;

use crate::diagnostic::{Code, Diagnostic};
use crate::schema::limits;
use crate::source::file;
use crate::source::filter::Filter;
use crate::source::walk::Walk;

const IGNORE_FILE: &str = ".helmignore";

/// The content of each file, by its path from the top of the chart.
pub type ChartFiles = BTreeMap<PathBuf, Vec<u8>>;

/// The files that hold the chart. What cannot be found is left for helm to report.
pub fn list(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if path.is_file() {
        return Ok(vec![path.into()]);
    }
    // Only the lines of `.helmignore` that are plain names count. Other patterns cost at most a needless rendering.
    let ignore_file = fs::read_to_string(path.join(IGNORE_FILE)).unwrap_or_default();
    let ignored: Vec<&str> = ignore_file.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!'])).collect();
    let is_ignored_file = |name: &OsStr| name != IGNORE_FILE && ignored.iter().any(|line| name == *line);
    let is_ignored_folder =
        |name: &OsStr, _: &Path| ignored.iter().any(|line| name == line.strip_suffix('/').unwrap_or(line));

    let walk = Walk::on_disk(path, Filter::Chart, &is_ignored_folder);
    let files = walk.findings(path)?.files.into_iter().map(|file| file.path);
    Ok(files.filter(|file| !is_ignored_file(file.file_name().unwrap_or_default())).collect())
}

/// A file of a chart, which is read from the disk only when it is needed.
pub enum StoredFile {
    OnDisk(PathBuf),
    Unpacked(Vec<u8>),
}

impl StoredFile {
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match self {
            Self::OnDisk(path) => file::read(path).map(Cow::Owned),
            Self::Unpacked(bytes) => Ok(bytes.into()),
        }
    }
}

/// Finds the files of a chart, and unpacks it and its subcharts where they are archives.
pub fn index(path: &Path) -> Result<BTreeMap<PathBuf, StoredFile>, Diagnostic> {
    let mut unpacker = Unpacker { files: BTreeMap::new(), bytes_left: limits::CHART_BYTES, entries: 0 };
    for file in list(path)? {
        let unpacked = match file.strip_prefix(path) {
            Ok(name) if file != path => match folder_of_archive(name) {
                Some(folder) => unpacker.unpack(&folder, &file::read(&file)?, 1),
                None => {
                    unpacker.files.insert(name.into(), StoredFile::OnDisk(file));
                    continue;
                }
            },
            _ => unpacker.unpack(Path::new(""), &file::read(&file)?, 0),
        };
        unpacked.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => Diagnostic::error(Code::Limit, format!("{} {error}", file.display())),
            _ => Diagnostic::io("unpack", &file, &error).help("check that it is a whole archive from `helm package`"),
        })?;
    }
    Ok(unpacker.files)
}

pub fn read(path: &Path) -> Result<ChartFiles, Diagnostic> {
    index(path)?.into_iter().map(|(name, file)| Ok((name, file.bytes()?.into_owned()))).collect()
}

pub fn write(files: &ChartFiles, folder: &Path) -> Result<(), Diagnostic> {
    for (name, bytes) in files {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
        written.map_err(|error| Diagnostic::io("write", &path, &error))?;
    }
    Ok(())
}

/// Where a file is unpacked to, if it is the archive of a subchart.
fn folder_of_archive(name: &Path) -> Option<PathBuf> {
    let is_in_charts = name.parent().is_some_and(|folder| folder.ends_with("charts"));
    // Helm takes a subchart from a folder of any name that does not end like an archive's.
    (is_in_charts && name.extension()? == "tgz").then(|| name.with_extension("unpacked"))
}

struct Unpacker {
    files: BTreeMap<PathBuf, StoredFile>,
    /// How much more may come out of archives.
    bytes_left: u64,
    entries: usize,
}

impl Unpacker {
    /// `depth` is the number of archives around this one.
    fn unpack(&mut self, folder: &Path, archive: &[u8], depth: usize) -> io::Result<()> {
        if depth > limits::SUBCHART_DEPTH {
            return Err(past_limit(format!("{} levels of archives", limits::SUBCHART_DEPTH)));
        }
        // The archive is measured before any of it is kept, so that a gzip bomb costs no memory.
        let size = io::copy(&mut GzDecoder::new(archive).take(self.bytes_left + 1), &mut io::sink())?;
        let too_large = || past_limit(format!("{} MiB", limits::CHART_BYTES >> 20));
        self.bytes_left = self.bytes_left.checked_sub(size).ok_or_else(too_large)?;

        for entry in tar::Archive::new(GzDecoder::new(archive)).entries()? {
            let mut entry = entry?;
            self.entries += 1;
            if self.entries > limits::CHART_FILES {
                return Err(past_limit(format!("{} files", limits::CHART_FILES)));
            }
            // All files of an archive lie in one folder, which has the name of the chart.
            let name: PathBuf = entry.path()?.components().skip(1).collect();
            let is_inside = name.components().all(|component| matches!(component, Component::Normal(_)));
            // Helm applies `.helmignore` when it makes an archive, and not when it reads one.
            if !entry.header().entry_type().is_file() || !is_inside || name == Path::new(IGNORE_FILE) {
                continue;
            }
            let (name, mut bytes) = (folder.join(name), Vec::new());
            entry.read_to_end(&mut bytes)?;
            match folder_of_archive(&name) {
                Some(folder) => self.unpack(&folder, &bytes, depth + 1)?,
                None => _ = self.files.insert(name, StoredFile::Unpacked(bytes)),
            }
        }
        Ok(())
    }
}

fn past_limit(limit: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("unpacks to more than the limit of {limit}"))
}
