//! Saves files under a watcher, as an editor does, and times each save until the SDK has it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::measure::{self, Figure};
use crate::workloads::{Bench, Workload};

const EDITS: usize = 200;

/// The pause between two saves. Even a quick hand leaves more.
const PAUSE: Duration = Duration::from_millis(60);

/// Gives a text one more field, of this name.
type Edit = fn(&str, &str) -> String;

pub struct Editor<'a> {
    bench: &'a Bench,
    files: Vec<PathBuf>,
    originals: Vec<String>,
    edit: Edit,
    /// The files that are joined after each edit, and where the result is saved.
    joined: Option<(Vec<PathBuf>, &'a Path)>,
}

pub struct Watched {
    /// Sorted.
    milliseconds: Vec<f64>,
    /// The most memory that the watcher took, from its cold build on.
    pub peak_bytes: Option<u64>,
}

impl Watched {
    pub fn time(&self) -> Figure {
        Figure::of("ms", self.milliseconds.iter().copied())
    }

    pub fn percentile(&self, share: f64) -> f64 {
        self.milliseconds[(self.milliseconds.len() as f64 * share) as usize - 1]
    }
}

impl<'a> Editor<'a> {
    pub fn new(bench: &'a Bench, files: Vec<PathBuf>, edit: Edit) -> Self {
        let originals = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        Self { bench, files, originals, edit, joined: None }
    }

    /// Makes each save one of all the `parts` in one file.
    pub fn joining(self, parts: Vec<PathBuf>, path: &'a Path) -> Self {
        Self { joined: Some((parts, path)), ..self }
    }

    /// Starts a watcher without a cache or an SDK, and saves the files in turn, each time with another field.
    pub fn watch(&self, workload: &Workload, language: &str) -> Watched {
        for file in 0..self.files.len() {
            let path = self.stage(file, 0);
            fs::rename(self.bench.path("saving"), path).unwrap();
        }
        let [sdk, _] = ["sdk", "cache"].map(|name| self.bench.vacant(name));
        let mut command = self.bench.k8sgen("watch", workload, language);
        let mut watcher = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines();
        let mut await_line = || assert!(lines.next().unwrap().unwrap().contains("\"built\""));
        await_line();
        let targets = last_files_with(&sdk, &(0..self.files.len()).map(|file| field(file, 0)).collect::<Vec<_>>());
        measure::run(&mut Command::new("sync"), 0);
        std::thread::sleep(Duration::from_secs(1));

        let time_one = |round: usize| {
            let file = round % self.files.len();
            let milliseconds = self.time_save(self.stage(file, round), &targets[file]);
            await_line();
            assert!(fs::read_to_string(&targets[file]).unwrap().contains(&field(file, round)));
            milliseconds
        };
        let mut milliseconds: Vec<f64> = (1..=EDITS).map(time_one).collect();
        milliseconds.sort_by(f64::total_cmp);
        let peak_bytes = peak_memory(watcher.id());
        watcher.kill().unwrap();
        watcher.wait().unwrap();
        self.files.iter().zip(&self.originals).for_each(|(file, original)| fs::write(file, original).unwrap());
        Watched { milliseconds, peak_bytes }
    }

    /// Writes the next text to the file `saving`, and returns the path that it is for.
    fn stage(&self, file: usize, round: usize) -> &Path {
        let text = (self.edit)(&self.originals[file], &field(file, round));
        let mut staged = File::create(self.bench.path("saving")).unwrap();
        let Some((parts, path)) = &self.joined else {
            staged.write_all(text.as_bytes()).unwrap();
            return &self.files[file];
        };
        fs::write(&self.files[file], text).unwrap();
        for part in parts {
            staged.write_all(b"---\n").unwrap();
            std::io::copy(&mut File::open(part).unwrap(), &mut staged).unwrap();
        }
        // The rename would otherwise write the large file out, which is the editor's time and not the watcher's.
        staged.sync_all().unwrap();
        path
    }

    fn time_save(&self, path: &Path, target: &Path) -> f64 {
        let inode = || target.metadata().unwrap().ino();
        // While the old file is open, the rename need not free it.
        let _old = File::open(path).unwrap();
        std::thread::sleep(PAUSE);
        let (before, started) = (inode(), Instant::now());
        fs::rename(self.bench.path("saving"), path).unwrap();
        while inode() == before {
            assert!(started.elapsed() < Duration::from_secs(60), "the SDK stays stale");
            std::thread::sleep(Duration::from_micros(200));
        }
        started.elapsed().as_secs_f64() * 1000.0
    }
}

fn field(file: usize, round: usize) -> String {
    format!("file{file}round{round}end")
}

/// For each text, the file that has it and that a build puts in place last.
fn last_files_with(sdk: &Path, texts: &[String]) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new(); texts.len()];
    for entry in walkdir::WalkDir::new(sdk).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let content = fs::read_to_string(entry.path()).unwrap();
        for (last, text) in found.iter_mut().zip(texts) {
            if content.contains(text) && entry.path().as_os_str() > last.as_os_str() {
                *last = entry.path().into();
            }
        }
    }
    found
}

fn peak_memory(pid: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
