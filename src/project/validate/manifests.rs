//! Reads the objects of files, folders and standard input.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::index::bytes_of;
use super::layouts;
use crate::config::Source;
use crate::diagnostic::{Code, Diagnostic, counted};
use crate::output::MANIFEST;
use crate::progress::Progress;
use crate::project::request::{config_of, default_package};
use crate::schema::data::{self, Data};
use crate::source::{Content, Input, Policy, ProjectSources};
use crate::validate::{Contents, Gap, Object};

/// The most bytes of a line that an excerpt has.
const LONGEST_EXCERPT: usize = 160;

pub struct Manifests {
    files: Vec<ManifestFile>,
    /// What could not be read, and what the files lack.
    pub diagnostics: Vec<Diagnostic>,
    /// The error for each preview that says that it failed.
    pub failed_previews: Vec<Diagnostic>,
}

#[derive(Default)]
struct ManifestFile {
    name: String,
    text: String,
    contents: Contents,
    problems: Vec<Diagnostic>,
    /// The files that it names as patches, if it is a kustomization.
    patches: Vec<PathBuf>,
    /// The offset of each line that may be shown.
    quotable_lines: OnceLock<Vec<Option<usize>>>,
}

/// An object, and the file that has it.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub object: &'a Object,
    file: &'a ManifestFile,
}

impl Manifests {
    pub fn read(paths: &[PathBuf]) -> Self {
        let (inputs, mut diagnostics) = scan(paths);
        let mut files: Vec<_> = inputs.par_iter().map(ManifestFile::read).collect();
        pass_over_patches(&inputs, &mut files);

        let mut failed_previews = Vec::new();
        for file in &files {
            diagnostics.extend(file.problems.iter().map(|problem| problem.clone().in_file(&file.name)));
            for gap in &file.contents.gaps {
                match gap {
                    Gap::Failed => failed_previews.push(failed_preview().in_file(&file.name)),
                    &Gap::Unchanged(count) => diagnostics.push(lacks_unchanged(count).in_file(&file.name)),
                }
            }
        }
        if diagnostics.is_empty() && files.iter().all(|file| file.contents.objects.is_empty()) {
            diagnostics.push(Diagnostic::warning(Code::NoObject, "there is no Kubernetes object to check"));
        }
        Self { files, diagnostics, failed_previews }
    }

    pub fn objects(&self) -> impl Iterator<Item = Mention<'_>> {
        self.files.iter().flat_map(|file| file.contents.objects.iter().map(move |object| Mention { object, file }))
    }
}

/// Whether a file of a stack trace lies in an SDK of k8sgen, if the working folder is that of the Pulumi project.
fn is_generated(file: &str) -> bool {
    Path::new(file).ancestors().any(|folder| folder.file_name().is_some() && folder.join(MANIFEST).exists())
}

fn failed_preview() -> Diagnostic {
    let error =
        Diagnostic::error(Code::Unchecked, "the preview failed, so it may lack some of the program's resources");
    error.help("run `pulumi preview` to see why")
}

fn lacks_unchanged(count: usize) -> Diagnostic {
    let message = format!("the preview leaves out {}", counted(count, "unchanged resource"));
    Diagnostic::warning(Code::Unchecked, message).help("run `pulumi preview --json --show-sames`")
}

/// Finds the files as it does those of a source. Each is named as it was reached from its argument.
fn scan(paths: &[PathBuf]) -> (Vec<Input>, Vec<Diagnostic>) {
    let source = |path: &PathBuf| if path.as_os_str() == "-" { Source::Stdin } else { Source::Path(path.clone()) };
    let mut package = default_package(paths.iter().map(source).collect());
    // A scan passes over its package's output. There is none, and a hidden folder is passed over anyway.
    package.out = ".k8sgen-no-output".into();
    let sources = ProjectSources::new(&config_of(package.clone()), None, Policy::default()).of_package(&package);
    let mut scan = sources.scan(&Progress::default());

    let mut seen = FxHashSet::default();
    scan.inputs.retain(|input| seen.insert(input.name.clone()));
    for input in &mut scan.inputs {
        match &input.content {
            Content::File { path, .. } if paths[input.source] != Path::new(".") => {
                input.name = path.display().to_string()
            }
            Content::Memory(_) => input.name = "-".into(),
            _ => {}
        }
    }
    let reworded = scan.diagnostics.into_iter().map(|error| match (error.code, &error.file) {
        (Code::MissingSource, Some(file)) => {
            Diagnostic::error(error.code, format!("{file} does not exist")).in_file(file)
        }
        _ => error,
    });
    (scan.inputs, reworded.collect())
}

impl ManifestFile {
    fn read(input: &Input) -> Self {
        let mut file = Self { name: input.name.clone(), ..Self::default() };
        let bytes = match bytes_of(&input.content) {
            Ok(bytes) => bytes.unwrap_or_default(),
            Err(error) => return Self { problems: vec![error], ..file },
        };
        let (documents, end) = match data::decode_lines(&bytes) {
            Ok(text) => {
                file.text = text;
                data::parse_noting_stray_text(&file.text)
            }
            Err(error) => (Vec::new(), Err(error)),
        };
        let path = path_in_folder(input);
        if path.is_some_and(layouts::is_chart_values) {
            return file;
        }
        file.patches = path.zip(documents.first()).map(|(path, data)| layouts::patches(path, data)).unwrap_or_default();
        file.contents = Contents::of(documents, &is_generated);
        // A template is valid YAML if its actions stand in quotes.
        if (end.is_err() || file.text.contains("{{")) && path.is_some_and(layouts::is_chart_template) {
            file.pass_over("this template of a chart", "helm template CHART");
            return file;
        }
        let has_objects = file.contents.is_from_pulumi || !file.contents.objects.is_empty();
        file.problems = match end {
            Err(_) if input.is_in_folder && !may_hold_objects(&file.text, &bytes) => Vec::new(),
            Err(error) => vec![without_excerpt(&error)],
            Ok(stray_lines) if has_objects => stray_lines.into_iter().map(stray_text).collect(),
            Ok(_) if input.is_in_folder => Vec::new(),
            Ok(_) => vec![no_object(input)],
        };
        file
    }

    /// For a file that is no whole object until `command` has rendered it.
    fn pass_over(&mut self, what: &str, command: &str) {
        let warning = Diagnostic::warning(Code::Unchecked, format!("{what} is passed over"));
        self.problems = vec![warning.help(format!("check what it renders: `{command} | k8sgen validate -`"))];
        self.contents = Contents::default();
    }

    /// No line of a Secret is shown, since in JSON it may share one with the object next to it.
    fn excerpt(&self, line: u32) -> Option<&str> {
        let starts = self.quotable_lines.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|offset| offset + 1);
            let mut starts: Vec<_> = [None, Some(0)].into_iter().chain(after_breaks.map(Some)).collect();
            let mut secret_lines = Vec::new();
            for object in &self.contents.objects {
                find_secrets(&object.data, object.may_be_secret(), &mut secret_lines);
            }
            // The text that was not read may hold a Secret too.
            let unread = self.problems.iter().filter_map(|problem| problem.line);
            secret_lines.extend(unread.map(|line| line as usize..=line as usize));
            for lines in secret_lines {
                starts.get_mut(lines).unwrap_or_default().fill(None);
            }
            starts
        });
        let rest = &self.text[(*starts.get(line as usize)?)?..];
        rest[..rest.floor_char_boundary(LONGEST_EXCERPT)].lines().next()
    }
}

/// An empty pipe means that the command before it has failed. A hook, though, is given every YAML file.
fn no_object(input: &Input) -> Diagnostic {
    let help = "give manifests, or the output of `pulumi preview --json --show-sames` or `pulumi stack export`";
    match input.content {
        Content::Memory(_) => Diagnostic::error(Code::NoObject, "standard input has no Kubernetes object").help(help),
        _ => Diagnostic::warning(Code::NoObject, "this file has no Kubernetes object").help(help),
    }
}

fn stray_text(line: u32) -> Diagnostic {
    let warning = Diagnostic::warning(Code::Unchecked, "this text follows the end of an object, and is passed over");
    warning.on_line(line).help("check its indentation, or put `---` before it")
}

fn may_hold_objects(text: &str, bytes: &[u8]) -> bool {
    text.contains("apiVersion") || memchr::memmem::find(bytes, b"apiVersion").is_some()
}

/// A file that is named itself has none, since it is checked wherever it lies.
fn path_in_folder(input: &Input) -> Option<&Path> {
    match &input.content {
        Content::File { path, .. } if input.is_in_folder => Some(path),
        _ => None,
    }
}

fn pass_over_patches(inputs: &[Input], files: &mut [ManifestFile]) {
    let patches: FxHashSet<PathBuf> = files.iter().flat_map(|file| &file.patches).cloned().collect();
    if patches.is_empty() {
        return;
    }
    for (input, file) in inputs.iter().zip(files) {
        if path_in_folder(input).and_then(|path| path.canonicalize().ok()).is_some_and(|path| patches.contains(&path)) {
            file.pass_over("this patch of a kustomization", "kustomize build FOLDER");
        }
    }
}

/// In a file that cannot be read, any line may be a secret.
fn without_excerpt(error: &Diagnostic) -> Diagnostic {
    let plain = Diagnostic::error(error.code, &error.message);
    let plain = error.line.into_iter().fold(plain, Diagnostic::on_line);
    match error.code {
        Code::NotASchema => plain.help("give manifests in YAML or JSON, such as the output of `helm template`"),
        Code::Limit if error.message.contains("nested") => plain.help("nest the object less deeply"),
        _ => error.help.iter().fold(plain, Diagnostic::help),
    }
}

fn find_secrets(data: &Data, is_secret: bool, lines: &mut Vec<RangeInclusive<usize>>) {
    fn span(data: &Data) -> (u32, u32) {
        data.children().map(span).fold((data.line, data.line), |all, one| (all.0.min(one.0), all.1.max(one.1)))
    }
    if is_secret {
        let (first, last) = span(data);
        lines.push(first as usize..=last as usize);
    } else {
        data.children().for_each(|child| find_secrets(child, is_embedded_secret(child), lines));
    }
}

/// A reference to a Secret has its kind too, but it has a `name` and no content.
fn is_embedded_secret(data: &Data) -> bool {
    let has = |key| data.get(key).is_some();
    data.text_of("kind") == Some("Secret") && (has("data") || has("stringData") || has("apiVersion") && !has("name"))
}

impl<'a> Mention<'a> {
    /// The file, the line and maybe its text, for a line of the object. For Pulumi it is the line of the program.
    pub fn place(self, line: u32) -> (&'a str, u32, Option<&'a str>) {
        match self.object.declaration.as_ref().map(|declaration| &declaration.position) {
            Some(Some((file, line))) => (file, *line, None),
            Some(None) => (&self.file.name, line, None),
            None => (&self.file.name, line, self.file.excerpt(line)),
        }
    }

    /// Such as "Cluster `db`".
    pub fn title(self) -> String {
        let kind = Some(self.object.kind()).filter(|kind| !kind.is_empty()).unwrap_or("object");
        self.object.name().map_or_else(|| kind.into(), |name| format!("{kind} `{name}`"))
    }
}
