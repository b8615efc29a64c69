//! What a build remembers of the SDK that it wrote.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::output::{Changes, Expected, Survey};
use crate::stamp::Stamp;

/// The result of generating, without the text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sdk {
    /// Of the configuration and all inputs. Absent if there were errors.
    pub key: Option<Digest>,
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub warnings: Vec<Diagnostic>,
    pub units: Vec<Unit>,
    /// Of the manifest that lists exactly these files.
    pub manifest: Option<Digest>,
}

/// The files of one module, or of the root of the package.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    pub key: Digest,
    pub files: Vec<Expected>,
    /// What its files leave out.
    pub warnings: Vec<Diagnostic>,
}

/// An earlier result, and for each of its files whether it is still in place.
pub struct Confirmed {
    pub sdk: Sdk,
    pub in_place: Vec<Vec<bool>>,
}

impl Sdk {
    pub fn files(&self) -> impl Iterator<Item = &Expected> {
        self.units.iter().flat_map(|unit| &unit.files)
    }

    pub fn is_listed_in(&self, survey: &Survey) -> bool {
        self.manifest == Some(survey.manifest.digest())
    }

    /// Takes each file to be in place.
    pub fn assumed(&self) -> Confirmed {
        Confirmed { sdk: self.clone(), in_place: self.units.iter().map(|unit| vec![true; unit.files.len()]).collect() }
    }

    pub fn confirmed(&self, survey: &Survey) -> Confirmed {
        let mut sdk = self.clone();
        let confirm = |unit: &mut Unit| unit.files.iter_mut().map(|file| survey.confirm(file)).collect();
        let in_place = sdk.units.par_iter_mut().map(confirm).collect();
        Confirmed { sdk, in_place }
    }

    /// Call it right after writing. The last files are too young for their stamps, and are hashed once more.
    pub fn stamp_new_files(&mut self, out: &Path, changes: &Changes) {
        if changes.files.is_empty() {
            return;
        }
        let now = SystemTime::now();
        let is_written = |file: &&mut Expected| {
            file.stamp.is_none() && changes.files.binary_search_by_key(&&file.path, |change| &change.path).is_ok()
        };
        self.units.par_iter_mut().flat_map_iter(|unit| &mut unit.files).filter(is_written).for_each(|file| {
            file.stamp = out.join(&file.path).metadata().ok().and_then(|metadata| Stamp::of(&metadata).settled_by(now));
        });
    }
}
