//! Records that outlive the process. The cache is only a shortcut: whatever cannot be read is a miss.
//!
//! This is the only module that knows bincode. `cache/README.md` gives the format.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use etcetera::BaseStrategy;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::paths::canonical;

/// The start of every record. It ensures that one build of k8sgen never reads another's.
const HEADER: &[u8] = concat!("k8sgen ", env!("K8SGEN_FINGERPRINT"), "\n").as_bytes();
const CHECKSUM_BYTES: usize = 16;
const LARGEST_RECORD: usize = 1 << 30;

/// A file of this name tells backup tools, and our own scan for inputs, to pass its folder over.
pub const TAG_FILE: &str = "CACHEDIR.TAG";
pub const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# The cache of k8sgen. It is safe to delete.\n";

/// What the cache holds for a package. Each is one file.
#[derive(Clone, Copy)]
pub enum Record {
    State,
    History,
    Outlines,
    RecentOutlines,
    /// The schemas of the document with this digest.
    Schemas(Digest),
    /// The kinds of each input, for validation.
    Kinds,
    /// The exact schemas of the document with this digest.
    ExactSchemas(Digest),
}

impl Record {
    fn file_name(self) -> String {
        match self {
            Self::State => "state".into(),
            Self::History => "history".into(),
            Self::Outlines => "outlines".into(),
            Self::RecentOutlines => "outlines-recent".into(),
            Self::Schemas(document) => document.to_string(),
            Self::Kinds => "kinds".into(),
            Self::ExactSchemas(document) => format!("exact-{document}"),
        }
    }
}

/// The records of one package. Without a folder it holds nothing.
pub struct Cache {
    folder: Option<PathBuf>,
    failure: Mutex<Option<Diagnostic>>,
}

/// The platform's cache folder.
pub fn default_root() -> Option<PathBuf> {
    Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("k8sgen"))
}

impl Cache {
    /// The cache of the package that is written to `out`.
    pub fn new(root: Option<&Path>, out: &Path) -> Self {
        let name = Digest::of_bytes(canonical(out).as_os_str().as_encoded_bytes()).to_string();
        Self { folder: root.map(|root| root.join("packages").join(name)), failure: Mutex::default() }
    }

    pub fn is_on_disk(&self) -> bool {
        self.folder.is_some()
    }

    pub fn load<T: DeserializeOwned>(&self, record: Record) -> Option<T> {
        let bytes = fs::read(self.folder.as_ref()?.join(record.file_name())).ok()?;
        let (payload, checksum) = bytes.strip_prefix(HEADER)?.split_last_chunk::<CHECKSUM_BYTES>()?;
        if Digest::of_bytes(payload).to_bytes() != *checksum {
            return None;
        }
        let config = bincode::config::standard().with_limit::<LARGEST_RECORD>();
        bincode::serde::decode_from_slice(payload, config).ok().map(|(value, _)| value)
    }

    /// A torn write fails its checksum, so there is no need for a temporary file.
    pub fn store(&self, record: Record, value: &impl Serialize) {
        let Some(folder) = &self.folder else { return };
        let mut bytes = HEADER.to_vec();
        if bincode::serde::encode_into_std_write(value, &mut bytes, bincode::config::standard()).is_err() {
            return;
        }
        bytes.extend(Digest::of_bytes(&bytes[HEADER.len()..]).to_bytes());

        let path = folder.join(record.file_name());
        // Truncating a file makes ext4 flush it, which takes far longer than making a new one.
        self.remove(record);
        let written = fs::write(&path, &bytes).or_else(|_| {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir_all(folder)?;
            // Only this folder is surely ours: with `cache-dir = "."`, its parent may be the user's own `packages`.
            fs::write(folder.join(TAG_FILE), TAG)?;
            fs::write(&path, &bytes)
        });
        if let Err(error) = written {
            let warning =
                Diagnostic::warning(Code::Cache, format!("cannot write the cache in {}: {error}", folder.display()));
            let warning = warning.help("the SDK is not affected; choose another folder with `--cache-dir`");
            *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(warning);
        }
    }

    pub fn remove(&self, record: Record) {
        if let Some(folder) = &self.folder {
            let _ = fs::remove_file(folder.join(record.file_name()));
        }
    }

    /// Removes the schemas of all documents but the `live` ones.
    pub fn retain_schemas(&self, live: &FxHashSet<Digest>) {
        for entry in self.folder.iter().flat_map(fs::read_dir).flatten().flatten() {
            let document = entry.file_name().to_str().and_then(|name| name.parse().ok());
            if document.is_some_and(|document| !live.contains(&document)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn clear(&self) {
        if let Some(folder) = &self.folder {
            let _ = fs::remove_dir_all(folder);
        }
    }

    /// A warning, if a record could not be written since the last call.
    pub fn take_failure(&self) -> Option<Diagnostic> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
