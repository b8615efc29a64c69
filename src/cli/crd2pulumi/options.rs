//! The options of crd2pulumi 1.6, spelt as it spells them.

use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction};

use crate::lang;
use crate::project::crd2pulumi::{Crd2pulumiRequest, Generator, SdkRequest};
use crate::project::request::ProjectPaths;

const EXAMPLES: &str = "\
Examples:
  k8sgen crd2pulumi --nodejs crontabs.yaml               Generate @pulumi/crds in crds/nodejs
  k8sgen crd2pulumi -pg certificates.yaml issuers.yaml   Generate Python and Go
  k8sgen crd2pulumi --pythonPath sdk --force crds.yaml   Take over the folder that crd2pulumi wrote

A copy of k8sgen or a link to it that is named crd2pulumi runs this command.";

const DEFAULT_NAME: &str = "crds";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true, mut_args = takes_a_truth_value)]
pub struct Args {
    /// Files of CRDs, URLs, `-`, or any other SOURCE of `k8sgen build`
    #[arg(value_name = "CRD", required = true)]
    inputs: Vec<String>,

    /// Overwrite files that k8sgen did not write, and remove those that crd2pulumi left
    #[arg(short, long)]
    force: bool,

    /// The version of the generated package
    #[arg(short, long, default_value = "0.0.0-dev", value_parser = parse_version)]
    version: semver::Version,

    /// Where state is kept between runs [default: the platform's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,

    /// Keep no state between runs
    #[arg(long)]
    no_cache: bool,

    /// Generate Python
    #[arg(short, long, help_heading = "Python")]
    python: bool,
    /// Generate it in this folder [default: <name>/python]
    #[arg(long = "pythonPath", value_name = "DIR", help_heading = "Python")]
    python_path: Option<String>,
    /// The package is <prefix>_<NAME>
    #[arg(long = "pythonName", value_name = "NAME", default_value = DEFAULT_NAME, help_heading = "Python")]
    python_name: String,
    /// [default: pulumi]
    #[arg(long = "pythonPackagePrefix", value_name = "PREFIX", help_heading = "Python")]
    python_prefix: Option<String>,

    /// Generate TypeScript
    #[arg(short, long, help_heading = "Node.js")]
    nodejs: bool,
    /// Generate it in this folder [default: <name>/nodejs]
    #[arg(long = "nodejsPath", value_name = "DIR", help_heading = "Node.js")]
    nodejs_path: Option<String>,
    /// The package is @<scope>/<NAME>
    #[arg(long = "nodejsName", value_name = "NAME", default_value = DEFAULT_NAME, help_heading = "Node.js")]
    nodejs_name: String,
    /// [default: pulumi]
    #[arg(long = "nodejsNamespace", value_name = "SCOPE", help_heading = "Node.js")]
    nodejs_namespace: Option<String>,

    /// Generate Go
    #[arg(short, long, help_heading = "Go")]
    go: bool,
    /// Generate it in this folder [default: <name>/go]
    #[arg(long = "goPath", value_name = "DIR", help_heading = "Go")]
    go_path: Option<String>,
    /// The name of the package
    #[arg(long = "goName", value_name = "NAME", default_value = DEFAULT_NAME, help_heading = "Go")]
    go_name: String,

    /// Generate C#, with the Pulumi CLI
    #[arg(short, long, help_heading = ".NET")]
    dotnet: bool,
    /// Generate it in this folder [default: <name>/dotnet]
    #[arg(long = "dotnetPath", value_name = "DIR", help_heading = ".NET")]
    dotnet_path: Option<String>,
    /// The assembly is <namespace>.<NAME>
    #[arg(long = "dotnetName", value_name = "NAME", default_value = DEFAULT_NAME, help_heading = ".NET")]
    dotnet_name: String,
    /// [default: Pulumi]
    #[arg(long = "dotnetNamespace", value_name = "NAMESPACE", help_heading = ".NET")]
    dotnet_namespace: Option<String>,

    /// Generate Java, with the Pulumi CLI
    #[arg(short, long, help_heading = "Java")]
    java: bool,
    /// Generate it in this folder [default: <name>/java]
    #[arg(long = "javaPath", value_name = "DIR", help_heading = "Java")]
    java_path: Option<String>,
    /// The package is <base>.<NAME>
    #[arg(long = "javaName", value_name = "NAME", default_value = DEFAULT_NAME, help_heading = "Java")]
    java_name: String,
    /// [default: com.pulumi]
    #[arg(long = "javaBasePackage", value_name = "BASE", help_heading = "Java")]
    java_base_package: Option<String>,
}

/// Scripts write `--force=true` as well as `--force`.
fn takes_a_truth_value(arg: Arg) -> Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) || arg.is_global_set() {
        return arg;
    }
    let arg = arg.action(ArgAction::Set).value_name("BOOL").value_parser(BoolishValueParser::new());
    let arg = arg.num_args(0..=1).require_equals(true).default_missing_value("true").default_value("false");
    arg.hide_default_value(true).hide_possible_values(true)
}

/// crd2pulumi also takes `v1.2.0` and `1.2`.
fn parse_version(text: &str) -> Result<semver::Version, semver::Error> {
    let text = if text.is_empty() { "0.0.0-dev" } else { text.strip_prefix('v').unwrap_or(text) };
    let missing = 3_usize.saturating_sub(text.split('.').count());
    format!("{text}{}", ".0".repeat(missing)).parse()
}

impl Args {
    pub fn request(&self) -> Crd2pulumiRequest {
        Crd2pulumiRequest {
            sources: self.inputs.clone(),
            sdks: self.sdks(),
            version: self.version.clone(),
            paths: ProjectPaths { config: None, cache_dir: self.cache_dir.clone(), no_cache: self.no_cache },
            force: self.force,
        }
    }

    /// The languages that k8sgen prints itself come first, since they need no other program.
    fn sdks(&self) -> Vec<SdkRequest> {
        let own = |name| Generator::K8sgen(lang::named(name).expect("k8sgen has this language of crd2pulumi"));
        let (dotnet, java) = (Generator::Pulumi(lang::GEN_SDK_DOTNET), Generator::Pulumi(lang::GEN_SDK_JAVA));
        let sdks = [
            sdk(own("go"), self.go, &self.go_path, &self.go_name, &None),
            sdk(own("nodejs"), self.nodejs, &self.nodejs_path, &self.nodejs_name, &self.nodejs_namespace),
            sdk(own("python"), self.python, &self.python_path, &self.python_name, &self.python_prefix),
            sdk(dotnet, self.dotnet, &self.dotnet_path, &self.dotnet_name, &self.dotnet_namespace),
            sdk(java, self.java, &self.java_path, &self.java_name, &self.java_base_package),
        ];
        sdks.into_iter().flatten().collect()
    }
}

/// The SDK that the options of one language ask for, if they choose it by its flag or by a path.
fn sdk(
    generator: Generator,
    has_flag: bool,
    path: &Option<String>,
    name: &str,
    namespace: &Option<String>,
) -> Option<SdkRequest> {
    // An empty value, as from a shell variable that is not set, counts as none.
    let [path, namespace] = [path, namespace].map(|value| value.clone().filter(|text| !text.is_empty()));
    let out = match path {
        Some(path) => PathBuf::from(path),
        None if has_flag => Path::new(name).join(generator.name()),
        None => return None,
    };
    Some(SdkRequest { generator, name: name.into(), out, namespace })
}
