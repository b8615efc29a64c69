//! A project's daemon, which ends with the test.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::watch::PATIENCE;
use super::{Run, Space};

pub struct Daemon<'a> {
    space: &'a Space,
    /// What `daemon start --json` printed.
    pub start: Run,
}

impl Space {
    /// `daemon start`, with the space's arguments and then `extra`.
    pub fn daemon(&self, extra: &[&str]) -> Daemon<'_> {
        let start = self.command(&["daemon", "start", "--json"]).args(&self.args).args(extra).output().unwrap();
        Daemon { space: self, start: start.into() }
    }
}

impl Daemon<'_> {
    pub fn sync(&self) -> Run {
        self.space.run(&["daemon", "sync", "--json"])
    }

    /// Once it is not building.
    #[track_caller]
    pub fn status(&self) -> Value {
        let mut status = Value::Null;
        eventually(|| {
            status = self.space.run(&["daemon", "status", "--json"]).succeeds().event();
            status["state"] != "building"
        });
        status
    }

    #[track_caller]
    pub fn pid(&self) -> u64 {
        self.status()["pid"].as_u64().unwrap()
    }

    /// A file of its private folder.
    pub fn file(&self, name: &str) -> PathBuf {
        let mut folders = std::fs::read_dir(self.space.home().join(".local/state/k8sgen")).unwrap();
        folders.next().unwrap().unwrap().path().join(name)
    }
}

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        let _ = self.space.command(&["daemon", "stop"]).output();
    }
}

/// For what no event tells of.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}
