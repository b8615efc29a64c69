//! A Go module with the dependencies and the harness of `tests/go`, which takes in SDKs as a user's would.

use std::path::Path;
use std::process::Command;

use crate::support::tools::tool;
use crate::support::{Run, Space, repository};

/// Optimising the SDKs and the program would take longer than all the rest.
const QUICKLY: [&str; 2] = ["-gcflags=example.com/...=-N -l -dwarf=false", "-gcflags=tests/...=-N -l -dwarf=false"];

pub const OFFICIAL: &str = "github.com/pulumi/pulumi-kubernetes/sdk/v4";

pub struct Program {
    pub space: Space,
    modules: Vec<String>,
}

/// `scripts/install/go` has fetched all that is needed.
fn offline(mut command: Command, folder: &Path) -> Run {
    command.current_dir(folder).env("GOPROXY", "off").env("GOWORK", "off").output().unwrap().into()
}

pub fn go(folder: &Path, args: &[&str]) -> Run {
    let mut command = Command::new("go");
    command.args(args);
    offline(command, folder)
}

fn module(name: &str) -> String {
    format!("example.com/pulumi-{name}")
}

impl Program {
    pub fn new() -> Self {
        let space = Space::empty();
        for path in ["go.mod", "go.sum", "harness/harness.go"] {
            space.write(path, std::fs::read(repository().join("tests/go").join(path)).unwrap());
        }
        Self { space, modules: Vec::new() }
    }

    fn go(&self, args: &[&str]) -> Run {
        go(&self.space.path(""), args).succeeds()
    }

    /// Builds a package from these arguments, and requires it.
    pub fn add(&mut self, name: &str, args: &[&str]) {
        let (module, out) = (module(name), format!("sdk/{name}"));
        self.space
            .run(&[&["build", "--lang", "go", "--no-cache", "--name", name, "--out", &out], args].concat())
            .succeeds();
        self.go(&["mod", "edit", &format!("-require={module}@v0.0.0"), &format!("-replace={module}=./{out}/go")]);
        self.modules.push(module);
    }

    /// Builds these kinds of the built-in API under the official import paths, and puts them in the official SDK's place.
    pub fn replace_official(&mut self, kinds: &str) {
        let package = format!("sources = ['kubernetes:builtin']\ninclude = ['{kinds}']\nlanguages = ['go']");
        self.space.write(
            "official.toml",
            format!("[[package]]\n{package}\nout = 'sdk/official'\ngo.module = '{OFFICIAL}'\n"),
        );
        self.space.run(&["build", "--config", "official.toml", "--no-cache"]).succeeds();
        self.go(&["mod", "edit", &format!("-replace={OFFICIAL}=./sdk/official/go")]);
        self.modules.push(OFFICIAL.into());
    }

    /// Each SDK is as gofmt would leave it, and passes `go vet`.
    pub fn check(&self) {
        let patterns: Vec<String> = self.modules.iter().map(|module| format!("{module}/...")).collect();
        self.check_packages("sdk", &patterns);
    }

    /// The same, for an SDK that is a folder of this module.
    pub fn check_folder(&self, folder: &str) {
        self.check_packages(folder, &[format!("./{folder}/...")]);
    }

    fn check_packages(&self, folder: &str, patterns: &[String]) {
        let gofmt = Command::new("gofmt").arg("-d").arg(self.space.path(folder)).output().unwrap();
        assert_eq!(Run::from(gofmt).succeeds().stdout, "");
        let args: Vec<&str> = ["vet"].into_iter().chain(QUICKLY).chain(patterns.iter().map(String::as_str)).collect();
        // A pattern that matches nothing is only a warning.
        assert_eq!(self.go(&args).stderr, "");
    }

    pub fn run(&self, source: &str) -> Run {
        self.space.write("program/main.go", source);
        self.go(&["run", QUICKLY[0], QUICKLY[1], "./program"])
    }

    /// Checks the SDKs, and sends each named one the manifests below a path. Returns where each manifest came from.
    pub fn replay(&self, cases: &[(String, String)]) -> Vec<String> {
        self.check();
        let mut literals = Command::new(tool("go/literals"));
        literals.args(cases.iter().flat_map(|(name, manifests)| [module(name), manifests.clone()]));
        let source = offline(literals, &self.space.path("")).succeeds().stdout;
        self.run(&source).stdout.lines().filter_map(|line| Some(line.strip_prefix("replayed ")?.to_owned())).collect()
    }
}
