//! The inputs, and checked runs of k8sgen on them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::made_up;
use crate::measure::{self, Run};

/// The number of CRDs in the largest set of the corpus.
pub const LARGE: usize = 815;

pub const ALL_LANGUAGES: [&str; 5] = ["python", "nodejs", "go", "java", "dotnet"];

pub struct Bench {
    /// The k8sgen that is measured.
    pub binary: PathBuf,
    scratch: TempDir,
    pub corpus: Option<PathBuf>,
}

pub struct Workload {
    pub name: String,
    pub sources: Vec<PathBuf>,
}

impl Bench {
    pub fn new(binary: &Path) -> Self {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").canonicalize().ok();
        Self { binary: binary.canonicalize().unwrap(), scratch: TempDir::new().unwrap(), corpus }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A path at which nothing is, on a disk that has finished with what was there.
    pub fn vacant(&self, name: &str) -> PathBuf {
        if fs::remove_dir_all(self.path(name)).is_ok() {
            measure::run(&mut Command::new("sync"), 0);
        }
        self.path(name)
    }

    /// The specs of these releases of Kubernetes, unpacked, in the order in which they merge.
    pub fn specs(&self, minors: &[u32]) -> Workload {
        let Some(corpus) = &self.corpus else {
            return Workload { name: "kubernetes:builtin".into(), sources: vec!["kubernetes:builtin".into()] };
        };
        let unpack = |minor| {
            let path = self.path(&format!("swagger-{minor}.json"));
            let packed = File::open(corpus.join(format!("kubernetes/swagger-v1.{minor}.json.gz"))).unwrap();
            std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut File::create(&path).unwrap()).unwrap();
            path
        };
        let name = if let [minor] = minors { format!("spec 1.{minor}") } else { format!("{} specs", minors.len()) };
        Workload { name, sources: minors.iter().map(unpack).collect() }
    }

    pub fn nine_specs(&self) -> Workload {
        self.specs(&[31, 30, 28, 26, 20, 19, 18, 17, 32])
    }

    /// A fresh copy of the largest set of CRDs, which may be edited.
    pub fn large(&self) -> Workload {
        let Some(corpus) = &self.corpus else { return self.made_up(LARGE) };
        let folder = self.vacant("large");
        fs::create_dir(&folder).unwrap();
        let archive = corpus.join("crds-large/provider-upjet-gcp.tar.gz");
        measure::run(Command::new("tar").arg("-xzf").arg(archive).args(["--strip-components=1", "-C"]).arg(&folder), 0);
        Workload { name: format!("{LARGE} CRDs"), sources: vec![folder] }
    }

    pub fn made_up(&self, count: usize) -> Workload {
        let folder = self.vacant(&format!("made-up-{count}"));
        fs::create_dir(&folder).unwrap();
        (0..count).for_each(|index| fs::write(folder.join(format!("{index}.yaml")), made_up::crd(index)).unwrap());
        Workload { name: format!("{count} made-up CRDs"), sources: vec![folder] }
    }

    pub fn operator(&self, name: &str) -> Option<Workload> {
        Some(Workload { name: name.into(), sources: vec![self.corpus.as_ref()?.join("crds").join(name)] })
    }

    pub fn editable_copy(&self, workload: &Workload) -> Workload {
        let folder = self.vacant("crds");
        fs::create_dir(&folder).unwrap();
        for file in workload.files() {
            fs::write(folder.join(file.file_name().unwrap()), fs::read(&file).unwrap()).unwrap();
        }
        Workload { name: workload.name.clone(), sources: vec![folder] }
    }

    /// The command `verb`, with the scratch folder's `sdk` and `cache`.
    pub fn k8sgen(&self, verb: &str, workload: &Workload, language: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg(verb).args(&workload.sources).args([
            "--json",
            "--lang",
            language,
            "--out",
            "sdk",
            "--cache-dir",
            "cache",
        ]);
        command.current_dir(self.path(""));
        command
    }

    /// Gives the run, and its `built` line.
    pub fn build(&self, workload: &Workload, language: &str) -> (Run, Value) {
        let run = measure::run(&mut self.k8sgen("build", workload, language), 0);
        let event = run.output.parse().unwrap();
        (run, event)
    }

    /// A build without a cache or an SDK. Every file that it reports must be there.
    pub fn cold(&self, workload: &Workload, language: &str) -> (Run, blake3::Hash) {
        let _ = fs::remove_dir_all(self.path("cache"));
        let sdk = self.vacant("sdk");
        let (run, event) = self.build(workload, language);
        let (files, _, digest) = measure::survey(&sdk);
        assert!(event["written"] == files - 2 && event["unchanged"] == 0, "{files} files after {event}");
        (run, digest)
    }

    /// Several cold builds, which must all give the same SDK.
    pub fn cold_runs(&self, workload: &Workload, language: &str, count: usize) -> Vec<Run> {
        let (runs, digests): (Vec<_>, Vec<_>) = (0..count).map(|_| self.cold(workload, language)).unzip();
        assert!(digests.iter().all(|digest| *digest == digests[0]));
        runs
    }
}

impl Workload {
    /// The files of the sources, sorted.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries =
            self.sources.iter().flat_map(|source| walkdir::WalkDir::new(source).sort_by_file_name()).flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
    }

    /// `count` files, evenly spaced.
    pub fn sample(&self, count: usize) -> Vec<PathBuf> {
        let files = self.files();
        (0..count).map(|index| files[(2 * index + 1) * files.len() / (2 * count)].clone()).collect()
    }
}

/// The CRD with one more field in its first `spec`.
pub fn with_field(crd: &str, name: &str) -> String {
    let properties = "\n            properties:\n";
    let spec = crd.find("\n          spec:\n").unwrap();
    let at = spec + crd[spec..].find(properties).unwrap() + properties.len();
    format!("{}              {name}:\n                type: string\n{}", &crd[..at], &crd[at..])
}
