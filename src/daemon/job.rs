//! What a command line asks of a daemon, in a form that can be compared with what a running daemon does.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::launch::Launch;
use super::protocol::{Greeting, Overrides};
use super::state_folder::StateFolder;
use crate::build::Options;
use crate::config::FILE_NAME;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::paths::canonical;
use crate::project::request::{PackageOverrides, ProjectRequest};

pub struct Job {
    pub request: ProjectRequest,
    pub options: Options,
    pub state_folder: StateFolder,
    /// A digest that is equal for two command lines that ask for the same work.
    pub(super) work: String,
    pub(super) overrides: Overrides,
    /// The daemon's working folder: that of the project, unless arguments are relative to the present one.
    folder: PathBuf,
}

impl Job {
    pub fn new(request: ProjectRequest, options: Options) -> Result<Self, Diagnostic> {
        let state_folder = StateFolder::of(&request.config_file()?.unwrap_or_else(|| FILE_NAME.into()))?;
        let has_paths =
            request.overrides.out.is_some() || request.paths.config.is_some() || request.paths.cache_dir.is_some();
        let folder = if has_paths { canonical(Path::new(".")) } else { state_folder.project.clone() };

        // `--force` holds for the first build only, so it does not ask for different work.
        let lasting_options = Options { force: false, ..options };
        let work = Digest::of(&format!("{:?}", (&folder, &request, lasting_options, std::env::var_os("KUBECONFIG"))));
        let overrides_config = request.names_a_package() || request.overrides != PackageOverrides::default();
        let overrides = Overrides { variables: digest_of_variables(), overrides_config };
        Ok(Self { request, options, state_folder, work: work.to_string(), overrides, folder })
    }

    /// How to start a daemon for this job. `args` are those that follow `k8sgen daemon run`.
    pub(super) fn launch(&self, args: Vec<OsString>) -> Launch {
        Launch::new(&self.folder, args)
    }

    /// Whether a build by this daemon gives just what a build by this process would.
    pub(super) fn is_done_by(&self, daemon: &Greeting) -> bool {
        daemon.work == self.work && daemon.overrides.variables == self.overrides.variables
    }
}

/// A digest of k8sgen's own environment variables, which include tokens, and of those that choose a proxy.
fn digest_of_variables() -> String {
    let matters = |name: &str| name.starts_with("K8SGEN_") || name.to_ascii_uppercase().ends_with("_PROXY");
    let variables: BTreeMap<_, _> = std::env::vars_os().filter(|(name, _)| matters(&name.to_string_lossy())).collect();
    Digest::of(&variables).to_string()
}
