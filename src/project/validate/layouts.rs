//! The files of a chart or a kustomization that look like manifests, but that no API server ever gets.

use std::path::{Path, PathBuf};

use crate::schema::chart::METADATA_FILE;
use crate::schema::data::Data;

pub fn is_chart_template(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with("templates") && is_at_top_of_chart(folder))
}

pub fn is_chart_values(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("values")) && is_at_top_of_chart(path)
}

fn is_at_top_of_chart(path: &Path) -> bool {
    path.with_file_name(METADATA_FILE).is_file()
}

/// The canonical paths of the patches that a document names, if its file is a kustomization.
pub fn patches(path: &Path, document: &Data) -> Vec<PathBuf> {
    if path.file_stem().is_none_or(|stem| stem != "kustomization") {
        return Vec::new();
    }
    let entries = ["patches", "patchesStrategicMerge"].into_iter().filter_map(|key| document.get(key));
    let names = entries.flat_map(Data::items).filter_map(|entry| entry.get("path").unwrap_or(entry).text());
    names.filter_map(|name| path.with_file_name(name.as_str()).canonicalize().ok()).collect()
}
