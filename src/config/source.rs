//! Where schemas come from, as users name it.

mod address;
mod entry;

use std::fmt;
use std::path::{Path, PathBuf};

use self::address::Help;
pub use self::address::{Address, without_credentials};
pub use self::entry::SourceEntry;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A file or a folder.
    Path(PathBuf),
    Builtin,
    Stdin,
    Remote(Box<Remote>),
}

/// A source that must be fetched or rendered before it can be read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remote {
    /// The name that `k8sgen update` takes, which is also that of the vendored folder.
    pub name: Option<String>,
    pub location: SourceLocation,
}

/// Where a remote source is. It is displayed without credentials, and the same from any working folder, so that the
/// lock file can name it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SourceLocation {
    Url {
        url: Address,
        token_variable: Option<String>,
    },
    /// The published spec of a release of Kubernetes, such as `1.33` or `1.33.2`.
    Release {
        version: String,
        base_url: Option<Address>,
    },
    Git(Repository),
    Helm(Chart),
    Kustomize(Kustomization),
    Cluster(Cluster),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repository {
    pub url: Address,
    /// A branch, a tag or a commit. Without one, the default branch is read.
    pub reference: Option<String>,
    /// The file or folder to read, which is empty for the whole repository.
    pub path: String,
    /// The folder from which a relative `url` starts.
    pub base: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Chart {
    /// A path, `repository/chart`, a URL, or with `repository` a bare name.
    pub reference: Address,
    /// A version or a range.
    pub version: Option<String>,
    pub repository: Option<Address>,
    /// The values to render with, as JSON. They win over those of `values_files`.
    pub values: Option<String>,
    pub values_files: Vec<PathBuf>,
    /// The arguments of helm's `--set` and `--set-string`, which only a command line gives.
    pub set: Vec<String>,
    pub set_string: Vec<String>,
    pub kube_version: Option<String>,
    pub plain_http: bool,
    /// Whether the chart is read for the types of its values, and not rendered for its CRDs.
    pub is_typed: bool,
    /// The folder from which a relative `reference` starts.
    pub base: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kustomization {
    /// The folder as the source names it.
    pub text: String,
    pub folder: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cluster {
    /// The context of the kubeconfig. Without one, the current context is used.
    pub context: Option<String>,
    /// Whether the server's built-in API is read too.
    pub builtin: bool,
}

impl Source {
    /// Reads a SOURCE argument. A relative path is taken from `base`.
    pub fn parse(text: &str, base: &Path) -> Result<Self, Diagnostic> {
        let location = match (text, text.split_once(':')) {
            ("-", _) => return Ok(Self::Stdin),
            ("kubernetes:builtin", _) => return Ok(Self::Builtin),
            _ if text.starts_with("git+") => parse_repository(&text["git+".len()..], base).map(SourceLocation::Git),
            (_, Some(("kubernetes", version))) => parse_release(version),
            (_, Some(("helm", chart))) => parse_chart(chart, base).map(SourceLocation::Helm),
            (_, Some(("kustomize", path))) => parse_kustomization(path, base).map(SourceLocation::Kustomize),
            (_, Some(("cluster", context))) => {
                let context = Some(context.to_owned()).filter(|context| !context.is_empty());
                Ok(SourceLocation::Cluster(Cluster { context, builtin: false }))
            }
            (_, Some((_, rest))) if rest.starts_with("//") => {
                Address::of_web(text).map(|url| SourceLocation::Url { url, token_variable: None })
            }
            _ => return Ok(Self::Path(base.join(text))),
        };
        let invalid = |help| {
            Diagnostic::error(Code::InvalidConfig, format!("`{}` is not a valid source", without_credentials(text)))
                .help(help)
        };
        location.map(|location| Self::Remote(Box::new(Remote { name: None, location }))).map_err(invalid)
    }

    pub fn remote(&self) -> Option<&Remote> {
        if let Self::Remote(remote) = self { Some(remote) } else { None }
    }

    pub fn chart(&self) -> Option<&Chart> {
        self.remote()?.chart()
    }

    pub fn chart_mut(&mut self) -> Option<&mut Chart> {
        let Self::Remote(remote) = self else { return None };
        if let SourceLocation::Helm(chart) = &mut remote.location { Some(chart) } else { None }
    }

    /// Makes this an entry of `charts`. It loses the options for rendering, so that none can reach the SDK.
    pub fn into_typed_chart(mut self) -> Result<Self, Diagnostic> {
        let Some(chart) = self.chart_mut() else {
            let error = Diagnostic::error(Code::InvalidConfig, format!("`{self}` is not a chart"));
            return Err(error.help("write it like `helm:./chart` or `helm:oci://example.com/chart@1.2.0`"));
        };
        let Chart { reference, version, repository, plain_http, base, .. } = std::mem::take(chart);
        *chart = Chart { reference, version, repository, plain_http, base, is_typed: true, ..Chart::default() };
        Ok(self)
    }

    /// Whether a faulty XRD or ResourceGraphDefinition is only a warning. k8sgen 0.1.0 passed over them, and the pins
    /// that it wrote of git sources must still build.
    pub fn tolerates_derived_faults(&self) -> bool {
        self.remote().is_some_and(|remote| matches!(remote.location, SourceLocation::Git(_)))
    }
}

impl Remote {
    pub fn chart(&self) -> Option<&Chart> {
        if let SourceLocation::Helm(chart) = &self.location { Some(chart) } else { None }
    }

    pub fn is_typed_chart(&self) -> bool {
        self.chart().is_some_and(|chart| chart.is_typed)
    }

    /// Whether one of the two is a typed chart, and the other a source of the same chart. They have one version.
    pub fn shares_pin_with(&self, other: &Self) -> bool {
        self.is_typed_chart() != other.is_typed_chart() && self.location.to_string() == other.location.to_string()
    }
}

impl Chart {
    /// Whether a reference is a chart's bare name, and no path or URL.
    pub fn is_name(reference: &str) -> bool {
        !reference.is_empty() && !reference.starts_with('.') && !reference.contains(['/', '\\', '?'])
    }
}

fn parse_release(version: &str) -> Result<SourceLocation, Help> {
    let version = version.strip_prefix('v').unwrap_or(version);
    if version.parse::<semver::Version>().or_else(|_| format!("{version}.0").parse()).is_err() {
        return Err("name a release, as in `kubernetes:1.33` or `kubernetes:1.33.2`, or use `kubernetes:builtin`");
    }
    Ok(SourceLocation::Release { version: version.into(), base_url: None })
}

fn parse_repository(text: &str, base: &Path) -> Result<Repository, Help> {
    let (text, path) = text.split_once('#').unwrap_or((text, ""));
    // An `@` before the host belongs to the user's name, and a branch may have one of its own.
    let (scheme, host_end) = match text.split_once("://") {
        Some((scheme, rest)) => (scheme, scheme.len() + "://".len() + rest.find('/').unwrap_or(rest.len())),
        // As for git, `HOST:PATH` is ssh unless a `/` comes before the colon.
        None => ("ssh", text.find(':').filter(|&colon| !text[..colon].contains('/')).unwrap_or(0)),
    };
    let (url, reference) = match text[host_end..].split_once('@') {
        Some((start, reference)) => (&text[..host_end + start.len()], Some(reference)),
        None => (text, None),
    };
    // `NAME::ADDRESS` has git run a program of that name.
    let names_program = url[host_end..].starts_with("::");
    if !is_operand(url) || names_program || !["https", "http", "ssh", "git", "file"].contains(&scheme) {
        return Err("write it like `git+https://example.com/team/operator@v1.2.0#config/crd`");
    }
    if scheme.starts_with("http") {
        Address::of_web(url)?;
    }
    let is_reference =
        |name: &str| is_operand(name) && !name.starts_with('+') && !name.contains([' ', ':', '*', '^', '~']);
    if !reference.is_none_or(is_reference) {
        return Err("after the `@`, name a branch, a tag or a commit");
    }
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if parts.contains(&"..") || path.contains(char::is_control) {
        return Err("after the `#`, give a path from the top of the repository");
    }
    Ok(Repository {
        url: Address::new(url),
        reference: reference.map(str::to_owned),
        path: parts.join("/"),
        base: base.into(),
    })
}

fn parse_chart(text: &str, base: &Path) -> Result<Chart, Help> {
    // What follows the `@` in `user@host/chart` or `chart@sha256:...` is no version.
    let versioned = text.rsplit_once('@').filter(|(_, version)| !version.contains(['/', ':']));
    let (reference, version) = versioned.map_or((text, None), |(reference, version)| (reference, Some(version)));
    if !is_operand(reference) || !version.is_none_or(is_operand) {
        return Err(
            "write it like `helm:./chart`, `helm:repository/chart@1.2.0` or `helm:oci://example.com/chart@1.2.0`",
        );
    }
    Ok(Chart {
        reference: Address::new(reference),
        version: version.map(str::to_owned),
        base: base.into(),
        ..Chart::default()
    })
}

fn parse_kustomization(text: &str, base: &Path) -> Result<Kustomization, Help> {
    if text.is_empty() || text.contains("://") {
        return Err("name a folder, as in `kustomize:config/crd`; its kustomization may list a URL under `resources`");
    }
    // A shell completes the name of a folder with a slash.
    let text = Some(text.trim_end_matches('/')).filter(|text| !text.is_empty()).unwrap_or(text);
    Ok(Kustomization { text: text.into(), folder: base.join(text) })
}

/// Whether the text can be passed to git or helm without being taken for an option.
fn is_operand(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('-') && !text.contains(char::is_control)
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(formatter),
            Self::Builtin => formatter.write_str("kubernetes:builtin"),
            Self::Stdin => formatter.write_str("<stdin>"),
            Self::Remote(remote) => remote.location.fmt(formatter),
        }
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let at = |version: &Option<String>| version.as_ref().map(|version| format!("@{version}")).unwrap_or_default();
        match self {
            Self::Url { url, .. } => url.fmt(formatter),
            Self::Release { version, .. } => write!(formatter, "kubernetes:{version}"),
            Self::Git(Repository { url, reference, path, .. }) => {
                write!(formatter, "git+{url}{}{}{path}", at(reference), if path.is_empty() { "" } else { "#" })
            }
            Self::Helm(Chart { reference, version, repository, .. }) => {
                let repository = repository.as_ref().map(|url| format!("{}/", url.to_string().trim_end_matches('/')));
                write!(formatter, "helm:{}{reference}{}", repository.unwrap_or_default(), at(version))
            }
            Self::Kustomize(Kustomization { text, .. }) => write!(formatter, "kustomize:{text}"),
            Self::Cluster(Cluster { context, .. }) => write!(formatter, "cluster:{}", context.as_deref().unwrap_or("")),
        }
    }
}
