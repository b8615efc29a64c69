//! The CRDs of a chart, or the files that describe its values, through the user's helm.

mod api_versions;
mod files;
pub mod missing_value;
mod rendered;
pub mod values_files;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::snapshot::{Blob, Snapshot};
use super::{file, program};
use crate::config::source::{Address, Chart};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::ChartAddress;
use crate::paths::canonical;

/// The version of Kubernetes that a chart is rendered for by default. Helm's own default differs between its builds.
pub const KUBE_VERSION: &str = "1.36.0";

/// Where the chart is, if it is on this machine. As for helm, a path that exists wins over a repository's name.
pub fn local_path(chart: &Chart) -> Option<PathBuf> {
    let reference = chart.reference.secret();
    let path = chart.base.join(reference);
    let is_local = reference.starts_with('.') || Path::new(reference).is_absolute() || path.exists();
    (is_local && chart.repository.is_none()).then_some(path)
}

/// A digest of all that a rendering takes from this machine: the values, and the chart itself if it is local.
///
/// Lock files hold this digest for charts that are not local, so for those it must never change.
pub fn options_digest(chart: &Chart) -> Result<Option<String>, Diagnostic> {
    let mut hashes = Vec::new();
    for mut text in values(chart)? {
        // Git may have changed the ends of lines.
        text.retain(|&byte| byte != b'\r');
        hashes.push(blake3::hash(&text));
    }
    if let Some(version) = &chart.kube_version {
        hashes.push(blake3::hash(format!("kube-version {version}").as_bytes()));
    }
    hashes.extend(set_arguments(chart).map(|argument| blake3::hash(argument.as_bytes())));
    if let Some(path) = local_path(chart) {
        // This keeps the cache from giving what was rendered with other claims.
        hashes.push(blake3::hash(api_versions::of_release(kube_version(chart)).join(",").as_bytes()));
        for file in files::list(&path)? {
            hashes.push(blake3::hash(file.strip_prefix(&path).unwrap_or(&file).as_os_str().as_encoded_bytes()));
            hashes.push(blake3::hash(&file::read(&file)?));
        }
    }
    let joined: Vec<u8> = hashes.iter().flat_map(|hash| *hash.as_bytes()).collect();
    Ok((!hashes.is_empty()).then(|| format!("{:.32}", blake3::hash(&joined).to_string())))
}

/// The texts of the chart's values, in the order in which they are merged.
fn values(chart: &Chart) -> Result<Vec<Vec<u8>>, Diagnostic> {
    let inline = chart.values.iter().map(|json| Ok(json.clone().into_bytes()));
    chart.values_files.iter().map(|path| file::read(path)).chain(inline).collect()
}

/// These were arguments of k8sgen too, so passing them on shows no more to other users.
fn set_arguments(chart: &Chart) -> impl Iterator<Item = String> {
    let set = chart.set.iter().map(|value| format!("--set={value}"));
    set.chain(chart.set_string.iter().map(|value| format!("--set-string={value}")))
}

fn kube_version(chart: &Chart) -> &str {
    chart.kube_version.as_deref().unwrap_or(KUBE_VERSION)
}

pub struct Rendering {
    /// The chart's version, unless it is local.
    pub version: Option<String>,
    pub snapshot: Snapshot,
    /// What demands a value, if templates were left out for that.
    pub missing_value: Option<String>,
}

impl Rendering {
    fn complete(snapshot: Snapshot) -> Self {
        Self { version: None, snapshot, missing_value: None }
    }
}

/// The `version` of a pin wins over that of the source. `digest` is the pin's, if it was made with the same values.
pub fn fetch(chart: &Chart, version: Option<&str>, digest: Option<&str>) -> Result<Rendering, Diagnostic> {
    // Helm runs in an empty folder, where it cannot mistake the name of a chart for a path.
    let temporary = program::temporary_folder()?;
    let folder = temporary.path();
    if let Some(path) = local_path(chart) {
        refuse_version(chart)?;
        return if chart.is_typed {
            typed(&path)
        } else {
            Renderer { chart, path: &canonical(&path), folder }.render()
        };
    }
    let archive = pull(chart, version, folder)?;
    let rendering = match chart.is_typed {
        true => typed(&archive).map_err(|mut error| {
            error.replace(&archive.to_string_lossy(), "the archive");
            error
        }),
        false => Renderer { chart, path: &archive, folder }.render_as_pinned(digest),
    };
    Ok(Rendering { version: version_of(&archive, folder)?, ..rendering? })
}

/// A chart whose values get types is not rendered. Its own files stand for it.
fn typed(path: &Path) -> Result<Rendering, Diagnostic> {
    let mut snapshot = Snapshot::default();
    for (name, text) in values_files::read(path)? {
        snapshot.insert(&name, Blob::new(text.into_bytes()));
    }
    Ok(Rendering::complete(snapshot))
}

/// Fails if a local chart is given a version.
pub fn refuse_version(chart: &Chart) -> Result<(), Diagnostic> {
    match chart.version {
        Some(_) => {
            Err(Diagnostic::error(Code::InvalidConfig, "a local chart has no versions").help("drop the `@VERSION`"))
        }
        None => Ok(()),
    }
}

/// How a program names a chart that is not local.
pub fn address(chart: &Chart) -> ChartAddress {
    let named = in_repository(chart);
    let Chart { reference, repository, .. } = named.as_ref().unwrap_or(chart);
    let repository = repository.as_ref().map(|url| url.public().trim_end_matches('/').to_owned());
    ChartAddress { chart: reference.public(), repository }
}

fn helm(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("helm");
    command.current_dir(folder).args(args);
    command
}

/// Downloads the chart into `folder`, which is empty, and returns the path of its archive.
fn pull(chart: &Chart, pinned: Option<&str>, folder: &Path) -> Result<PathBuf, Diagnostic> {
    let pull_as_written = || pull_reference(chart, pinned, folder);
    match in_repository(chart) {
        // The URL of an archive may have the same form.
        Some(named) => pull_reference(&named, pinned, folder).or_else(|error| pull_as_written().map_err(|_| error)),
        None => pull_as_written(),
    }
}

/// Reads a URL as that of a repository and then a chart's name, which is how messages and the lock file show them.
fn in_repository(chart: &Chart) -> Option<Chart> {
    let (url, name) = chart.reference.secret().rsplit_once('/').filter(|_| chart.repository.is_none())?;
    let is_name = Chart::is_name(name) && !name.contains('.') && !url.contains('?');
    let repository = Address::of_web(url).ok().filter(|_| is_name)?;
    Some(Chart { reference: Address::new(name), repository: Some(repository), ..chart.clone() })
}

fn pull_reference(chart: &Chart, pinned: Option<&str>, folder: &Path) -> Result<PathBuf, Diagnostic> {
    refuse_registry_login(&chart.reference)?;
    let mut pull = helm(folder, &["pull"]);
    pull.args(chart.repository.iter().map(|url| format!("--repo={}", url.secret())));
    pull.args(pinned.or(chart.version.as_deref()).map(|version| format!("--version={version}")));
    pull.args(chart.plain_http.then_some("--plain-http"));
    let help = "check the chart and its version; give its repository with `--repo` or as `repository` in k8sgen.toml, \
                or run `helm repo add` or `helm registry login`";
    program::run(pull.args(["--", chart.reference.secret()]), help)?;
    match fs::read_dir(folder).into_iter().flatten().flatten().next() {
        Some(archive) => Ok(archive.path()),
        None => Err(Diagnostic::error(Code::FetchFailed, "helm pulled no chart").help(help)),
    }
}

/// Helm refuses such a reference too, but its message quotes the password.
fn refuse_registry_login(reference: &Address) -> Result<(), Diagnostic> {
    if reference.secret().starts_with("oci://") && !reference.secret().starts_with(&reference.public()) {
        let error = Diagnostic::error(Code::FetchFailed, "the address of a registry cannot hold a user or a password");
        return Err(error.help("take them out, and run `helm registry login`"));
    }
    Ok(())
}

fn version_of(archive: &Path, folder: &Path) -> Result<Option<String>, Diagnostic> {
    let details = program::run(helm(folder, &["show", "chart", "--"]).arg(archive), "check that this is a chart")?;
    let details = String::from_utf8_lossy(&details);
    let version = details.lines().find_map(|line| line.strip_prefix("version:"));
    Ok(version.map(|version| version.trim().trim_matches(['"', '\'']).to_owned()))
}

/// Renders one folder or archive. Helm runs in `folder`.
struct Renderer<'a> {
    chart: &'a Chart,
    path: &'a Path,
    folder: &'a Path,
}

impl Renderer<'_> {
    /// Renders by the present rule, unless only the rule of k8sgen 0.1.0 gives the pinned digest.
    fn render_as_pinned(&self, digest: Option<&str>) -> Result<Rendering, Diagnostic> {
        let present = self.render();
        let Some(digest) = digest else { return present };
        if present.as_ref().is_ok_and(|rendering| rendering.snapshot.digest() == digest) {
            return present;
        }
        match self.template(&[]).and_then(|manifests| rendered::crds_of_first_release(&manifests)) {
            Ok(snapshot) if snapshot.digest() == digest => Ok(Rendering::complete(snapshot)),
            _ => present,
        }
    }

    fn render(&self) -> Result<Rendering, Diagnostic> {
        let snapshot = match self.template(&self.claims()) {
            Ok(manifests) => rendered::crds(&manifests)?,
            Err(failure) if missing_value::is_cause_of(&failure) => return self.render_without_value(failure),
            Err(error) => return Err(error),
        };
        if snapshot.is_empty() {
            let help = "many charts need a value for that, such as `--set crds.enabled=true`, \
                        or `values = { crds.enabled = true }` in the source's table of k8sgen.toml\n\
                        to type the chart's values, name it with `--chart` or under `charts`";
            return Err(Diagnostic::error(Code::NoSchema, "the chart renders no CRD").help(help));
        }
        Ok(Rendering::complete(snapshot))
    }

    /// The template that demands the value may be one that only a claim turns on. Then the whole chart renders without
    /// the claims, and there is nothing to warn of unless that loses a CRD.
    fn render_without_value(&self, failure: Diagnostic) -> Result<Rendering, Diagnostic> {
        let only_crds = self.render_only_crds(failure);
        let unclaimed = self.template(&[]).and_then(|manifests| rendered::crds(&manifests)).unwrap_or_default();
        let is_larger = |rendering: &Rendering| rendering.snapshot.files().count() > unclaimed.files().count();
        if unclaimed.is_empty() || only_crds.as_ref().is_ok_and(is_larger) {
            return only_crds;
        }
        Ok(Rendering::complete(unclaimed))
    }

    /// Renders a copy without the other templates. `helm show crds` would add those of subcharts that are turned off.
    fn render_only_crds(&self, failure: Diagnostic) -> Result<Rendering, Diagnostic> {
        let mut files = files::read(self.path)?;
        let missing_value = Some(missing_value::describe(&failure, &files));
        missing_value::keep_only_crds(&mut files);
        let copy = self.folder.join("only-crds");
        files::write(&files, &copy)?;

        let renderer = Renderer { path: &copy, ..*self };
        let manifests = renderer.template(&self.claims());
        let snapshot = rendered::crds(&manifests.map_err(|error| error.help(missing_value::HELP))?)?;
        if snapshot.is_empty() {
            return Err(failure.help(missing_value::HELP));
        }
        Ok(Rendering { version: None, snapshot, missing_value })
    }

    fn claims(&self) -> Vec<String> {
        api_versions::of_release(kube_version(self.chart))
    }

    /// What `helm template` prints, for a cluster that has these API versions and kinds beside helm's own.
    fn template(&self, api_versions: &[String]) -> Result<String, Diagnostic> {
        let mut template = helm(self.folder, &["template", "--include-crds", "--namespace=default"]);
        template.arg(format!("--kube-version={}", kube_version(self.chart)));
        template.args(api_versions.iter().map(|version| format!("--api-versions={version}")));
        // The values are copied, since helm would split a path at commas, and other users can see arguments.
        for (index, text) in values(self.chart)?.iter().enumerate() {
            let file = self.folder.join(format!("values-{index}.yaml"));
            fs::write(&file, text).map_err(|error| Diagnostic::io("write", &file, &error))?;
            template.arg(format!("--values=values-{index}.yaml"));
        }
        template.args(set_arguments(self.chart));
        let help =
            "check that `helm template` renders the chart; the source's `values` and `kube-version` are passed to it";
        let manifests = program::run(template.args(["--", "k8sgen"]).arg(self.path), help)?;
        Ok(String::from_utf8_lossy(&manifests).into_owned())
    }
}
