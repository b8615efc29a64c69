//! The arguments that several subcommands take. The comments on their fields are the text of `--help`.

use std::path::PathBuf;
use std::sync::Arc;

use crate::build::Options;
use crate::config::{Language, version_in_tag};
use crate::diagnostic::Diagnostic;
use crate::progress::Progress;
use crate::project::chart_options::ChartOptions;
use crate::project::request::{PackageOverrides, ProjectPaths, ProjectRequest};
use crate::source::Policy;
use crate::source::helm::KUBE_VERSION;
use crate::watch::{WatchSetup, Watcher};

#[derive(clap::Args)]
pub struct ProjectArgs {
    /// Where the schemas are [default: the packages of k8sgen.toml]
    ///
    /// A file (JSON or YAML, maybe gzipped), a folder, `-`, a URL, `kubernetes:builtin`, `kubernetes:1.33`,
    /// `git+URL@REF#PATH`, `helm:CHART[@VERSION]`, `kustomize:PATH` or `cluster:[CONTEXT]`. Where two disagree, the
    /// later one wins.
    #[arg(value_name = "SOURCE")]
    pub sources: Vec<String>,

    /// A `helm:` source whose values get types, in the module charts.<name>; repeatable
    #[arg(long = "chart", value_name = "SOURCE")]
    pub typed_charts: Vec<String>,

    #[command(flatten)]
    pub package: PackageArgs,

    #[command(flatten)]
    pub paths: PathArgs,

    /// Fail if k8sgen.lock would have to change
    #[arg(long)]
    pub locked: bool,

    /// Use no network
    #[arg(long)]
    pub offline: bool,

    #[command(flatten)]
    pub charts: ChartArgs,
}

const CHART_HEADING: &str = "Options for each helm: SOURCE";

#[derive(clap::Args)]
pub struct ChartArgs {
    /// The repository of a chart that is given by its bare name
    #[arg(long, value_name = "URL", help_heading = CHART_HEADING)]
    repo: Option<String>,

    /// A file of values; repeatable
    #[arg(short = 'f', long, value_name = "FILE", help_heading = CHART_HEADING)]
    values: Vec<PathBuf>,

    /// Values as helm takes them, such as crds.enabled=true; repeatable
    #[arg(long, value_name = "KEY=VALUE", help_heading = CHART_HEADING)]
    set: Vec<String>,

    /// The same, but each value is a string
    #[arg(long, value_name = "KEY=VALUE", help_heading = CHART_HEADING)]
    set_string: Vec<String>,

    #[arg(help = format!("The version of Kubernetes to render for [default: {KUBE_VERSION}]"))]
    #[arg(long, value_name = "VERSION", help_heading = CHART_HEADING)]
    kube_version: Option<String>,

    /// Reach an OCI registry without TLS
    #[arg(long, help_heading = CHART_HEADING)]
    plain_http: bool,
}

#[derive(clap::Args)]
pub struct PackageArgs {
    /// Each language goes to DIR/<lang>/ [default: sdk]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    #[arg(help = format!("A language to generate; repeatable [default: {}]", crate::lang::default().name()))]
    #[arg(long = "lang", value_name = "L", value_delimiter = ',')]
    pub languages: Vec<Language>,

    /// The package is pulumi_<NAME>, @pulumi/<NAME>, ... [default: kubernetes for the built-in API, else crds]
    ///
    /// With a k8sgen.toml of several packages, it chooses one of them.
    #[arg(long)]
    pub name: Option<String>,

    /// The version of the SDK, or a tag that has it, such as v2.2.0 [default: `version` of k8sgen.toml]
    #[arg(long, value_name = "V", value_parser = parse_sdk_version)]
    pub sdk_version: Option<semver::Version>,

    /// Generate only the kinds that match this glob over group/version/Kind; repeatable
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,

    /// Leave out the kinds that match this glob; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
}

#[derive(clap::Args)]
pub struct PathArgs {
    /// The configuration file [default: the nearest k8sgen.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Where state is kept between runs [default: the platform's cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,

    /// Keep no state between runs
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(clap::Args)]
pub struct UsedByArgs {
    /// Report only the changes that touch these objects, and validate them against the new schemas; repeatable
    ///
    /// A file or a folder of manifests, the JSON of `pulumi preview` or `pulumi stack export`, or `-`.
    #[arg(long, value_name = "PATH")]
    pub used_by: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct BuildFlags {
    /// Overwrite files that k8sgen did not write, or that were edited by hand
    #[arg(long)]
    pub force: bool,

    /// Build what is valid despite errors, and delete nothing
    #[arg(long)]
    pub keep_going: bool,

    /// Fail on any warning
    #[arg(long)]
    pub deny_warnings: bool,
}

#[derive(clap::Args)]
pub struct WatchArgs {
    #[command(flatten)]
    pub project: ProjectArgs,

    #[command(flatten)]
    pub flags: BuildFlags,

    /// Look for changes twice a second, for file systems that give no events
    #[arg(long)]
    pub poll: bool,
}

fn parse_sdk_version(text: &str) -> Result<semver::Version, &'static str> {
    version_in_tag(text).ok_or("write three numbers, as in `2.2.0`, `v2.2.0` or `v2.2.0-rc.1`")
}

impl ProjectArgs {
    pub fn request(&self) -> ProjectRequest {
        ProjectRequest {
            sources: self.sources.clone(),
            charts: self.typed_charts.clone(),
            chart_options: self.charts.options(),
            overrides: self.package.overrides(),
            paths: self.paths.paths(),
            policy: Policy { locked: self.locked, offline: self.offline, ..Policy::default() },
        }
    }
}

impl ChartArgs {
    pub fn options(&self) -> ChartOptions {
        ChartOptions {
            repository: self.repo.clone(),
            values_files: self.values.clone(),
            set: self.set.clone(),
            set_string: self.set_string.clone(),
            kube_version: self.kube_version.clone(),
            plain_http: self.plain_http,
        }
    }
}

impl PackageArgs {
    pub fn overrides(&self) -> PackageOverrides {
        PackageOverrides {
            out: self.out.clone(),
            languages: self.languages.clone(),
            name: self.name.clone(),
            version: self.sdk_version.clone(),
            include: self.include.clone(),
            exclude: self.exclude.clone(),
        }
    }
}

impl PathArgs {
    pub fn paths(&self) -> ProjectPaths {
        ProjectPaths { config: self.config.clone(), cache_dir: self.cache_dir.clone(), no_cache: self.no_cache }
    }
}

impl BuildFlags {
    pub fn options(&self) -> Options {
        Options { force: self.force, keep_going: self.keep_going, deny_warnings: self.deny_warnings }
    }
}

impl WatchArgs {
    pub fn watcher(&self, progress: &Arc<Progress>) -> Result<Watcher, Vec<Diagnostic>> {
        let reloader = self.project.request().reloader()?;
        Ok(Watcher::new(WatchSetup {
            config_file: reloader.config_file.clone(),
            load: Box::new(move || reloader.load()),
            options: self.flags.options(),
            poll: self.poll,
            progress: progress.clone(),
        }))
    }
}
