//! The programs that `scripts/test` installs. Tests that need them are `#[ignore]`d, and that script runs them too.

use std::path::PathBuf;
use std::process::Command;

use super::{Run, Space, repository};

/// A path below the folder of installed tools, such as `python/bin/python`.
pub fn tool(path: &str) -> PathBuf {
    let tools = std::env::var_os("K8SGEN_TOOLS").map_or_else(|| repository().join("target/tools"), PathBuf::from);
    assert!(tools.join(path).exists(), "{path} is not installed: run scripts/test");
    tools.join(path)
}

/// A program of the Python environment, which has Pulumi and the official Kubernetes SDK.
pub fn python_tool(name: &str) -> Command {
    let mut command = Command::new(tool(&format!("python/bin/{name}")));
    command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1").env_remove("KUBECONFIG");
    command
}

impl Space {
    /// Checks these files or folders, which can import the SDK in `sdk/python`.
    pub fn pyright(&self, paths: &[&str]) -> Run {
        self.write("pyrightconfig.json", r#"{"extraPaths": ["sdk/python"], "typeCheckingMode": "standard"}"#);
        let mut pyright = python_tool("pyright");
        pyright.arg("--pythonpath").arg(tool("python/bin/python")).args(paths).current_dir(self.path(""));
        pyright.env("NODE_OPTIONS", "--max-old-space-size=8192").output().unwrap().into()
    }

    #[track_caller]
    pub fn assert_checkers_report_only_the_wrong_lines(&self, program: &str) {
        self.write("program.py", program);
        let mut mypy = python_tool("mypy");
        mypy.args(["program.py", "--cache-dir=/dev/null"]).env("MYPYPATH", "sdk/python").current_dir(self.path(""));
        for run in [self.pyright(&["program.py"]), mypy.output().unwrap().into()] {
            let (wrong, reported) = wrong_and_reported(program, &run);
            assert_eq!(wrong, reported, "{}\n{}", run.stdout, run.stderr);
        }
    }

    /// Runs a Python program that can import the SDK in `sdk/python`, and the helpers in `tests/python`.
    pub fn python(&self, program: &str) -> Run {
        self.write("program.py", program);
        self.python_with(&[self.path("sdk/python")], &["program.py"])
    }

    /// Runs Python, which finds packages in `folders` first, and can import the helpers in `tests/python`.
    pub fn python_with(&self, folders: &[PathBuf], args: &[&str]) -> Run {
        let path = std::env::join_paths(folders.iter().chain([&repository().join("tests/python")])).unwrap();
        python_tool("python").args(args).env("PYTHONPATH", path).current_dir(self.path("")).output().unwrap().into()
    }
}

/// The lines of `program` that end in `# wrong`, and those of which the checker complains, counted from 1.
fn wrong_and_reported(program: &str, run: &Run) -> (Vec<usize>, Vec<usize>) {
    let wrong = (1..).zip(program.lines()).filter(|(_, line)| line.ends_with("# wrong")).map(|(number, _)| number);
    let errors = run.stdout.lines().filter(|line| line.contains("error:"));
    let number = |line: &str| {
        line.split_once("program.py:").unwrap_or_else(|| panic!("{line}")).1.split(':').next().unwrap().parse().unwrap()
    };
    let mut reported: Vec<usize> = errors.map(number).collect();
    reported.dedup();
    (wrong.collect(), reported)
}
