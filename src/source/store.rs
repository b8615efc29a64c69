//! Snapshots in the cache, by content, for all projects. Like the rest of the cache it is only a shortcut.
//!
//! `files/` has each file under its hash, `lists/` the files of each snapshot, and `seen/` what each source last gave.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::snapshot::{Snapshot, digest_of};
use super::{Content, Pin, replace_file};
use crate::cache::{TAG, TAG_FILE};
use crate::digest::Digest;
use crate::stamp::Stamp;

/// Without a folder it holds nothing.
pub struct Store {
    root: Option<PathBuf>,
    is_read_only: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Listed {
    name: String,
    hash: String,
    /// What the file looked like when it was last seen to have that hash.
    stamp: Option<Stamp>,
}

#[derive(Serialize, Deserialize)]
pub struct Seen {
    pub pin: Pin,
    pub etag: Option<String>,
}

impl Store {
    pub fn new(cache_root: Option<&Path>, is_read_only: bool) -> Self {
        Self { root: cache_root.map(|root| root.join("sources")), is_read_only }
    }

    /// The files of the snapshot with this digest, if all are here and sound. Only one that was touched is read.
    pub fn get(&self, digest: &str) -> Option<Vec<(String, Content)>> {
        let before: Vec<Listed> = self.load("lists", digest)?;
        if digest_of(before.iter().map(|file| (&*file.name, &file.hash))) != digest {
            return None;
        }
        let (now, mut list, mut files) = (SystemTime::now(), before.clone(), Vec::new());
        for file in &mut list {
            let path = self.root.as_ref()?.join("files").join(&file.hash);
            let stamp = Stamp::of(&fs::metadata(&path).ok()?);
            if file.stamp != Some(stamp) {
                (*blake3::hash(&super::read(&path).ok()?).to_hex() == *file.hash).then_some(())?;
                file.stamp = stamp.settled_by(now);
            }
            files.push((file.name.clone(), Content::File { path, stamp }));
        }
        if list != before {
            self.save("lists", digest, &list);
        }
        Some(files)
    }

    pub fn put(&self, snapshot: &Snapshot) {
        let Some(root) = &self.root else { return };
        let mut list = Vec::new();
        for (name, blob) in snapshot.files() {
            let hash = blob.hash.to_string();
            let path = root.join("files").join(&hash);
            if !fs::read(&path).is_ok_and(|bytes| bytes == *blob.bytes) {
                self.write(&path, &blob.bytes);
            }
            list.push(Listed { name: name.clone(), hash, stamp: None });
        }
        self.save("lists", &snapshot.digest(), &list);
    }

    pub fn last_seen(&self, key: &str) -> Option<Seen> {
        self.load("seen", key)
    }

    pub fn see(&self, key: &str, seen: &Seen) {
        self.save("seen", key, seen);
    }

    fn record(&self, folder: &str, key: &str) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(folder).join(Digest::of_bytes(key.as_bytes()).to_string()))
    }

    fn load<T: DeserializeOwned>(&self, folder: &str, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.record(folder, key)?).ok()?).ok()
    }

    fn save(&self, folder: &str, key: &str, value: &impl Serialize) {
        if let (Some(path), Ok(json)) = (self.record(folder, key), serde_json::to_vec(value)) {
            self.write(&path, &json);
        }
    }

    /// A failure only costs a download. The package's own cache, which lies beside this one, warns of it.
    fn write(&self, path: &Path, bytes: &[u8]) {
        let Some((root, folder)) = self.root.as_ref().zip(path.parent()).filter(|_| !self.is_read_only) else { return };
        let _ = replace_file(path, bytes).or_else(|_| {
            fs::create_dir_all(folder)?;
            fs::write(root.join(TAG_FILE), TAG)?;
            replace_file(path, bytes)
        });
    }
}
