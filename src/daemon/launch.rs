//! How a daemon is started, kept so that another version of k8sgen or a service manager can start it the same way.

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::state_folder::{StateFolder, wait_until};
use crate::config::source::without_credentials;
use crate::diagnostic::Diagnostic;
use crate::paths::canonical;

/// The variables that decide what a daemon reads, and where it is found. None holds a secret.
const RECORDED_VARIABLES: [&str; 4] = ["PATH", "KUBECONFIG", "XDG_CACHE_HOME", "XDG_STATE_HOME"];
/// Makes mimalloc, in a binary that has it, return freed memory at once. A daemon would else hold twice as much.
const RETURN_FREED_MEMORY: (&str, &str) = ("MIMALLOC_PURGE_DELAY", "0");
const LONGEST_START: Duration = Duration::from_secs(60);

#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    /// The daemon's working folder.
    pub folder: OsString,
    /// The arguments that follow `k8sgen daemon run`.
    pub args: Vec<OsString>,
    /// Each variable with its value, or with none if it must be unset.
    pub environment: Vec<(String, Option<OsString>)>,
}

impl Launch {
    pub fn new(folder: &Path, args: Vec<OsString>) -> Self {
        let inherited = RECORDED_VARIABLES.iter().map(|&name| (name.into(), std::env::var_os(name)));
        let (name, value) = RETURN_FREED_MEMORY;
        let environment = inherited.chain([(name.into(), Some(value.into()))]).collect();
        Self { folder: folder.into(), args, environment }
    }

    pub fn shown_args(&self) -> Vec<String> {
        self.args.iter().map(|arg| without_credentials(&arg.to_string_lossy())).collect()
    }

    pub fn command_line(&self) -> Result<Vec<OsString>, Diagnostic> {
        Ok([program()?.into(), "daemon".into(), "run".into()].into_iter().chain(self.args.clone()).collect())
    }

    /// Returns the id of the new process once some daemon has the lock, which may be another that started faster.
    pub fn spawn(&self, state_folder: &StateFolder) -> Result<u32, Diagnostic> {
        state_folder.create()?;
        let log = OpenOptions::new().append(true).create(true).open(state_folder.log());
        let words = self.command_line()?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log.map_or_else(|_| Stdio::null(), Stdio::from));
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let mut child = command.spawn().map_err(|error| Diagnostic::io("run", Path::new(&words[0]), &error))?;
        wait_until(LONGEST_START, || state_folder.pid().is_some() || !matches!(child.try_wait(), Ok(None)));
        Ok(child.id())
    }
}

/// This program, by its name on the PATH if it has one, since that name outlasts an upgrade.
fn program() -> Result<PathBuf, Diagnostic> {
    let own = std::env::current_exe().map_err(|error| Diagnostic::io("find", Path::new("k8sgen"), &error))?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates = std::env::split_paths(&path).map(|folder| folder.join("k8sgen"));
    Ok(candidates.find(|each| each.is_absolute() && canonical(each) == canonical(&own)).unwrap_or(own))
}
