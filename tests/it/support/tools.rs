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

    /// Runs a Python program that can import the SDK in `sdk/python`, and the helpers in `tests/python`.
    pub fn python(&self, program: &str) -> Run {
        self.write("program.py", program);
        let path = std::env::join_paths([self.path("sdk/python"), repository().join("tests/python")]).unwrap();
        python_tool("python")
            .arg("program.py")
            .env("PYTHONPATH", path)
            .current_dir(self.path(""))
            .output()
            .unwrap()
            .into()
    }
}
