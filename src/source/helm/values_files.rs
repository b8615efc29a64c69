//! Chooses the files of a chart that say something of its values.
//!
//! The digests of pins follow from this choice, so it must not change for a chart that it has been made for.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::{self, StoredFile};
use crate::diagnostic::{Code, Diagnostic};
use crate::schema;
use crate::schema::chart::{
    ChartTexts, METADATA_FILE, REQUIREMENTS_FILE, SCHEMA_FILE, SUBCHARTS_FOLDER, TEMPLATES_FOLDER, VALUES_FILE,
};
use crate::source::walk::slashed;

/// Reads them from a folder or an archive. An error in one names it as if the chart were a folder.
pub fn read(path: &Path) -> Result<ChartTexts, Diagnostic> {
    let files = files::index(path)?;
    let files: BTreeMap<String, &StoredFile> = files.iter().map(|(name, file)| (slashed(name), file)).collect();
    if !files.contains_key(METADATA_FILE) {
        let error = Diagnostic::error(Code::MissingSource, format!("it has no {METADATA_FILE}"));
        return Err(error.help("name the folder or the archive of a chart"));
    }
    let mut texts = ChartTexts::new();
    let mut others = Vec::new();
    for (name, file) in &files {
        match within_own_chart(name) {
            METADATA_FILE | REQUIREMENTS_FILE | VALUES_FILE | SCHEMA_FILE => {
                let text = decode(&file.bytes()?).map_err(|error| error.in_file(path.join(name).display()))?;
                texts.insert(name.clone(), text);
            }
            own if own.starts_with(TEMPLATES_FOLDER) => {
                _ = texts.insert(name.clone(), decode_leniently(&file.bytes()?))
            }
            own if !own.starts_with("crds/") => others.push((name, own, *file)),
            _ => {}
        }
    }
    add_rendered_files(&mut texts, &others)?;
    add_schemas(&mut texts, &others)?;
    Ok(texts)
}

/// A file with its path from the top, and with that from its own chart or subchart.
type OtherFile<'a> = (&'a String, &'a str, &'a StoredFile);

/// Adds the files that a template may hand to `tpl`, as in `tpl (.Files.Get "files/app.conf") .`.
fn add_rendered_files(texts: &mut ChartTexts, others: &[OtherFile]) -> Result<(), Diagnostic> {
    let readers = texts.values().filter(|text| text.contains(".Files"));
    let quoted = readers.flat_map(|text| text.split('"')).filter_map(|text| text.split('/').next());
    let tops: rustc_hash::FxHashSet<String> = quoted.filter(|top| !top.contains(' ')).map(str::to_owned).collect();
    for (name, _, file) in
        others.iter().filter(|(_, own, _)| own.split('/').next().is_some_and(|top| tops.contains(top)))
    {
        let text = decode_leniently(&file.bytes()?);
        if text.contains(".Values") {
            texts.insert(name.to_string(), text);
        }
    }
    Ok(())
}

/// Adds the files that a schema refers to, at any remove. They are known by their last name alone.
fn add_schemas(texts: &mut ChartTexts, others: &[OtherFile]) -> Result<(), Diagnostic> {
    let mut by_last_name: BTreeMap<&str, Vec<&OtherFile>> = BTreeMap::new();
    for other in others {
        by_last_name.entry(other.1.rsplit('/').next().unwrap_or_default()).or_default().push(other);
    }
    let mut pending: Vec<String> = texts.keys().filter(|name| within_own_chart(name) == SCHEMA_FILE).cloned().collect();
    while let Some(schema) = pending.pop() {
        let references = texts[&schema].split("$ref").skip(1).filter_map(|rest| {
            let target = rest.trim_start_matches(['"', '\'', ':', ' ', '\t', '\n']);
            target.split(['"', '\'', '#', '\n']).next()?.rsplit('/').next()
        });
        let referred: Vec<&OtherFile> = references.filter_map(|name| by_last_name.remove(name)).flatten().collect();
        for (name, _, file) in referred {
            texts.insert(name.to_string(), decode_leniently(&file.bytes()?));
            pending.push(name.to_string());
        }
    }
    Ok(())
}

/// The path of a file from the chart or the subchart that it belongs to.
fn within_own_chart(mut name: &str) -> &str {
    while let Some((_, rest)) = name.strip_prefix(SUBCHARTS_FOLDER).and_then(|rest| rest.split_once('/')) {
        name = rest;
    }
    name
}

fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    if schema::is_gzipped(bytes) {
        return Err(
            Diagnostic::error(Code::Encoding, "this file is gzipped, and Helm reads only text").help("unpack it")
        );
    }
    Ok(schema::normalize(&schema::decode(bytes)?).into_owned())
}

/// Helm takes a template in any encoding, and only its actions matter here.
fn decode_leniently(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_else(|_| schema::normalize(&String::from_utf8_lossy(bytes)).into_owned())
}
