//! A project in a temporary folder, driven through the real binary.

pub mod awkward;
pub mod cluster;
pub mod corpus;
pub mod crd;
pub mod daemon;
pub mod dry_run;
pub mod proxy;
pub mod server;
pub mod system;
pub mod tools;
pub mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::SystemTime;

use serde_json::Value;
use tempfile::TempDir;

/// The binary under test. `K8SGEN_BINARY` names another, to see whether a test fails on an earlier release.
pub fn binary() -> String {
    std::env::var("K8SGEN_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_k8sgen").into())
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Sources go in `crds/`, and the SDK to `sdk/`. The cache and the home folder lie beside the project.
pub struct Space {
    root: TempDir,
    /// What follows the command in [`Self::build`].
    pub args: Vec<String>,
    /// Set for every command.
    pub variables: BTreeMap<&'static str, String>,
}

/// The content of each file below a folder, by its path from there.
pub type Tree = BTreeMap<String, Vec<u8>>;

impl Space {
    pub fn empty() -> Self {
        let space = Self { root: TempDir::new().unwrap(), args: vec!["crds".into()], variables: BTreeMap::new() };
        fs::create_dir_all(space.path("crds")).unwrap();
        space
    }

    /// With these examples from the repository's `schemas/`.
    pub fn with(examples: &[&str]) -> Self {
        let space = Self::empty();
        for name in examples {
            space.write(&format!("crds/{name}"), fs::read(repository().join("schemas").join(name)).unwrap());
        }
        space
    }

    pub fn with_args(mut self, args: &[&str]) -> Self {
        self.args = args.iter().map(|&arg| arg.into()).collect();
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join("project").join(path)
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    /// Copies a folder's files. `from` may also be an absolute path.
    pub fn copy(&self, from: &str, to: &str) {
        for (path, content) in self.tree(from) {
            self.write(&format!("{to}/{path}"), content);
        }
    }

    pub fn edit(&self, path: &str, change: impl FnOnce(&str) -> String) {
        let before = self.read(path);
        let after = change(&before);
        assert_ne!(before, after, "the edit of {path} changes nothing");
        self.write(path, after);
    }

    /// The binary, in the project's folder, with nothing of the user's in reach.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command
            .args(args)
            .current_dir(self.path(""))
            .env("HOME", self.home())
            .env("KUBECONFIG", self.home().join("kubeconfig"));
        for variable in
            ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "CLICOLOR_FORCE", "NO_COLOR"]
        {
            command.env_remove(variable);
        }
        for variable in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(variable).env_remove(variable.to_lowercase());
        }
        // So that no test downloads a release unless it serves one, and no slip in a source has git run ssh.
        command.env("K8SGEN_KUBERNETES_URL", "nowhere").env("GIT_ALLOW_PROTOCOL", "file:http").envs(&self.variables);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// `build`, with the space's arguments and then `extra`.
    pub fn try_build(&self, extra: &[&str]) -> Run {
        let own = self.args.iter().map(String::as_str);
        self.run(&["build"].into_iter().chain(own).chain(extra.iter().copied()).collect::<Vec<_>>())
    }

    /// Builds one package, which must succeed.
    pub fn build(&self) -> Built {
        let before = self.times();
        let event = self.try_build(&["--json"]).succeeds().event();
        let written =
            self.times().into_iter().filter(|(path, time)| before.get(path) != Some(time)).map(|(path, _)| path);
        Built { event, written: written.filter(|path| !path.starts_with(".k8sgen-")).collect() }
    }

    fn times(&self) -> BTreeMap<String, SystemTime> {
        files(&self.path("sdk")).map(|(name, path)| (name, path.metadata().unwrap().modified().unwrap())).collect()
    }

    pub fn tree(&self, folder: &str) -> Tree {
        tree(&self.path(folder))
    }

    /// What the space's arguments give in a new folder without a cache.
    pub fn clean_build(&self) -> Tree {
        let out = TempDir::new().unwrap();
        self.try_build(&["--no-cache", "--out", out.path().to_str().unwrap()]).succeeds();
        tree(out.path())
    }

    #[track_caller]
    pub fn assert_equals_clean_build(&self) {
        assert_same_tree(&self.tree("sdk"), &self.clean_build());
    }
}

fn files(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    entries
        .map(move |entry| (entry.path().strip_prefix(folder).unwrap().to_str().unwrap().to_owned(), entry.into_path()))
}

/// An empty folder counts too, as its path and a `/`.
pub fn tree(folder: &Path) -> Tree {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).into_iter().flatten();
    let empty = entries.filter(|entry| fs::read_dir(entry.path()).is_ok_and(|mut inside| inside.next().is_none()));
    let empty = empty.map(|entry| (format!("{}/", entry.path().strip_prefix(folder).unwrap().display()), Vec::new()));
    files(folder).map(|(name, path)| (name, fs::read(path).unwrap())).chain(empty).collect()
}

#[track_caller]
pub fn assert_same_tree(left: &Tree, right: &Tree) {
    let differing: BTreeSet<_> =
        left.keys().chain(right.keys()).filter(|path| left.get(*path) != right.get(*path)).collect();
    assert!(differing.is_empty(), "the trees differ in {differing:#?}");
}

/// A finished process.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Either stream has the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn event(&self) -> Value {
        let [event] = <[Value; 1]>::try_from(self.events()).unwrap();
        event
    }
}

pub struct Built {
    pub event: Value,
    /// The files whose time of modification moved, from `sdk/`.
    pub written: Vec<String>,
}

impl Built {
    /// Such as `widgets/v1`, for files in `python/pulumi_crds/widgets/v1`. A file of no module stands for itself.
    pub fn modules_written(&self) -> Vec<String> {
        let module = |path: &String| match path.split('/').collect::<Vec<_>>()[..] {
            ["python", _, label, version, _, ..] => format!("{label}/{version}"),
            _ => path.clone(),
        };
        self.written.iter().map(module).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Files parsed, definitions lowered, files rendered.
    pub fn queries(&self) -> [u64; 3] {
        ["parse", "lower", "render"].map(|stage| self.event["queries"][stage].as_u64().unwrap())
    }
}
