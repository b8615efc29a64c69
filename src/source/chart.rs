//! The charts whose values a package types.

use std::path::Path;
use std::sync::Arc;

use super::input::Content;
use super::remote::Resolved;
use super::{file, helm};
use crate::config::source::{Chart, Remote};
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::model::ChartAddress;
use crate::schema::chart::ChartTexts;

/// One chart, as a scan finds it.
#[derive(Clone)]
pub struct ChartInput {
    /// The name by which messages call the chart: its path, or else its source.
    pub name: String,
    /// The `name` that the configuration gives it.
    pub given_name: Option<String>,
    pub address: Option<ChartAddress>,
    /// The name and the digest of each file of a local chart. A pinned chart counts as one file.
    pub digests: Vec<(String, Digest)>,
    files: Files,
}

#[derive(Clone)]
enum Files {
    Read(Arc<ChartTexts>),
    /// These are read only if the chart's module must be printed.
    Pinned(Vec<(String, Content)>),
}

impl ChartInput {
    pub(super) fn local(remote: &Remote, chart: &Chart, path: &Path) -> Result<Self, Diagnostic> {
        helm::refuse_version(chart)?;
        if !path.exists() {
            let error = Diagnostic::error(Code::MissingSource, format!("{} does not exist", path.display()));
            return Err(error.help("name the folder or the archive of a chart"));
        }
        let texts = helm::values_files::read(path)?;
        let name = path.components().collect::<std::path::PathBuf>().display().to_string();
        let name = name.strip_prefix("./").unwrap_or(&name).to_owned();
        let digest = |(file, text): (&String, &String)| (format!("{name}/{file}"), Digest::of_bytes(text.as_bytes()));
        let digests = texts.iter().map(digest).collect();
        Ok(Self { name, given_name: remote.name.clone(), address: None, digests, files: Files::Read(texts.into()) })
    }

    pub(super) fn pinned(remote: &Remote, chart: &Chart, Resolved { pin, files }: Resolved) -> Self {
        Self {
            digests: vec![(pin.key.source.clone(), Digest::of(&pin.digest))],
            name: pin.key.source,
            given_name: remote.name.clone(),
            address: Some(helm::address(chart)),
            files: Files::Pinned(files),
        }
    }

    pub fn texts(&self) -> Result<Arc<ChartTexts>, Diagnostic> {
        match &self.files {
            Files::Read(texts) => Ok(texts.clone()),
            Files::Pinned(files) => {
                let texts = files.iter().map(|(name, content)| Ok((name.clone(), text_of(content)?)));
                texts.collect::<Result<_, _>>().map(Arc::new)
            }
        }
    }

    /// The text of one file, such as `values.schema.json`, if the chart has it.
    pub fn text(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        match &self.files {
            Files::Read(texts) => Ok(texts.get(name).cloned()),
            Files::Pinned(files) => {
                files.iter().find(|(own, _)| own == name).map(|(_, file)| text_of(file)).transpose()
            }
        }
    }

    /// Makes an error that names a file from the top of the chart name the chart too.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        let file = format!("{}/{}", self.name, error.file.as_deref().unwrap_or_default());
        error.in_file(file.trim_end_matches('/'))
    }
}

fn text_of(content: &Content) -> Result<String, Diagnostic> {
    Ok(match content {
        Content::File { path, .. } => String::from_utf8_lossy(&file::read(path)?).into_owned(),
        Content::Memory(blob) => String::from_utf8_lossy(&blob.bytes).into_owned(),
        Content::Builtin => String::new(),
    })
}
