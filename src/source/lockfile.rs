//! Reads and writes `k8sgen.lock`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::file;
use crate::diagnostic::{Code, Diagnostic};
use crate::schema;

pub const LOCK_FILE: &str = "k8sgen.lock";

const FORMAT: u32 = 1;
const PREAMBLE: &str = "# Written by k8sgen, to be committed. `k8sgen update` moves these pins.\n";

/// The file to which a new lock file is written before it is renamed. Its name is fixed, so that it can be found
/// and removed after a kill.
const TEMPORARY_FILE: &str = ".k8sgen-pins.tmp";

pub type Pins = BTreeMap<PinKey, Pin>;

/// What tells one remote source from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PinKey {
    pub source: String,
    /// What else decides the source's content. For a chart this is a digest, since values may be secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<String>,
}

impl PinKey {
    /// The options of a chart whose values get types. Its pin covers the files that those are read from.
    pub const TYPED_CHART: &str = "chart";

    pub fn is_of_typed_chart(&self) -> bool {
        self.options.as_deref() == Some(Self::TYPED_CHART)
    }

    /// The key that sorts first among those of this source.
    pub fn without_options(&self) -> Self {
        Self { source: self.source.clone(), options: None }
    }
}

/// The one state of a remote source that builds use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    #[serde(flatten)]
    pub key: PinKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub digest: String,
    /// What in a chart demands a value, if templates were left out for that. Each build warns of it.
    #[serde(rename = "missing-value", skip_serializing_if = "Option::is_none")]
    pub missing_value: Option<String>,
}

impl Pin {
    pub fn new(key: PinKey, digest: String) -> Self {
        Self { key, commit: None, version: None, digest, missing_value: None }
    }

    /// The version, or else the start of the commit or of the digest.
    pub fn summary(&self) -> String {
        match (&self.version, &self.commit) {
            (Some(version), _) => version.clone(),
            (None, Some(commit)) => format!("{commit:.12}"),
            (None, None) => format!("{:.19}", self.digest),
        }
    }
}

/// The format is read first and alone, so that a file from a newer release is not taken for a damaged one.
#[derive(Deserialize)]
struct LockHeader {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct LockFile {
    format: u32,
    #[serde(default)]
    pin: Vec<WrittenPin>,
}

/// The pin of a typed chart is written into that of a source of the same chart, so that their version stands once.
#[derive(Serialize, Deserialize)]
struct WrittenPin {
    #[serde(flatten)]
    pin: Pin,
    #[serde(rename = "chart-digest", skip_serializing_if = "Option::is_none")]
    chart_digest: Option<String>,
}

impl WrittenPin {
    fn of_each(pins: Pins) -> Vec<Self> {
        let (charts, others): (Vec<Pin>, Vec<Pin>) = pins.into_values().partition(|pin| pin.key.is_of_typed_chart());
        let mut written: Vec<Self> = others.into_iter().map(|pin| Self { pin, chart_digest: None }).collect();
        for chart in charts {
            let is_host =
                |host: &&mut Self| host.pin.key.source == chart.key.source && host.pin.version == chart.version;
            match written.iter_mut().find(is_host) {
                Some(host) => host.chart_digest = Some(chart.digest),
                None => written.push(Self { pin: chart, chart_digest: None }),
            }
        }
        written.sort_by(|left, right| left.pin.key.cmp(&right.pin.key));
        written
    }

    fn into_pins(self) -> impl Iterator<Item = Pin> {
        let Self { pin, chart_digest } = self;
        let key = PinKey { source: pin.key.source.clone(), options: Some(PinKey::TYPED_CHART.into()) };
        let chart = chart_digest.map(|digest| Pin { version: pin.version.clone(), ..Pin::new(key, digest) });
        [pin].into_iter().chain(chart)
    }
}

/// A file that does not exist has no pins.
pub fn read(path: &Path) -> Result<Pins, Diagnostic> {
    let mut pins = Pins::new();
    if !path.exists() {
        return Ok(pins);
    }
    let bytes = file::read(path)?;
    for pin in schema::decode(&bytes).and_then(|text| parse(&text)).map_err(|error| error.in_file(path.display()))? {
        pins.entry(pin.key.clone()).or_insert(pin);
    }
    Ok(pins)
}

fn parse(text: &str) -> Result<Vec<Pin>, Diagnostic> {
    let damaged = |cause: &str, offset| {
        Diagnostic::error(Code::DamagedLock, format!("{LOCK_FILE} is damaged: {cause}"))
            .at_offset(text, offset)
            .help("restore it from version control, or delete it to pin every source anew")
    };
    let unreadable = |error: toml::de::Error| match text.find("\n<<<<<<< ") {
        Some(offset) => damaged("it has a merge conflict", offset + 1)
            .help("keep either side of the conflict, and run `k8sgen build` to add what is missing"),
        None => damaged(error.message(), error.span().map_or(0, |span| span.start)),
    };
    let LockHeader { format } = toml::from_str(text).map_err(unreadable)?;
    if format > FORMAT {
        let message = format!("{LOCK_FILE} has format {format}, and this k8sgen reads up to format {FORMAT}");
        return Err(Diagnostic::error(Code::NewerFormat, message).help("a newer release wrote it: upgrade k8sgen"));
    }
    let LockFile { pin: written, .. } = toml::from_str(text).map_err(unreadable)?;
    let pins: Vec<Pin> = written.into_iter().flat_map(WrittenPin::into_pins).collect();
    // A commit becomes an argument of git, so it must not be any other text.
    let is_commit = |id: &&String| [40, 64].contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    match pins.iter().filter_map(|pin| pin.commit.as_ref()).find(|id| !is_commit(id)) {
        Some(id) => Err(damaged("this is not the full name of a commit", text.find(id).unwrap_or(0))),
        None => Ok(pins),
    }
}

/// Lets `change` edit the pins, and writes them in one step if it did. A file without pins is removed.
pub fn edit(path: &Path, change: impl FnOnce(&mut Pins)) -> Result<(), Diagnostic> {
    let folder_lock = lock_folder(path);
    let before = read(path)?;
    let mut pins = before.clone();
    change(&mut pins);
    if pins == before {
        return Ok(());
    }
    let written = if pins.is_empty() { fs::remove_file(path) } else { write(path, pins, folder_lock.is_some()) };
    written.map_err(|error| Diagnostic::io("write", path, &error))
}

fn write(path: &Path, pins: Pins, is_only_writer: bool) -> io::Result<()> {
    let lock_file = LockFile { format: FORMAT, pin: WrittenPin::of_each(pins) };
    let text = format!("{PREAMBLE}{}", toml::to_string(&lock_file).map_err(io::Error::other)?);
    let _ = fs::remove_file(path.with_file_name(TEMPORARY_FILE));
    // Writers that cannot take turns must not share a temporary file.
    let random_characters = if is_only_writer { 0 } else { 6 };
    file::replace(path, text.as_bytes(), TEMPORARY_FILE, random_characters)
}

/// Removes the temporary file that a killed process may have left beside the lock file.
pub fn remove_leftover(path: &Path) {
    let temporary = path.with_file_name(TEMPORARY_FILE);
    if temporary.exists() {
        // Another process may be writing it, and is done once it gives up the folder.
        let _folder_lock = lock_folder(path);
        let _ = fs::remove_file(temporary);
    }
}

/// Processes take turns on the folder, since the file itself is replaced. Not every system can lock a folder.
fn lock_folder(path: &Path) -> Option<fs::File> {
    let folder = fs::File::open(path.with_file_name(".")).ok()?;
    folder.lock().ok()?;
    Some(folder)
}
