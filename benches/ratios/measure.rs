//! The time and the peak memory of a process.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::Serialize;

pub struct Run {
    pub milliseconds: f64,
    /// The time on all cores, in the kernel too, including that of the programs that the process ran.
    pub processor_milliseconds: f64,
    pub mebibytes: f64,
    /// The exit code, unless the process was stopped.
    pub code: Option<i32>,
    /// Standard output and standard error together.
    pub output: String,
}

/// Stops the process, and those that it started, after `patience`.
pub fn run_for(patience: Duration, command: &mut Command) -> Run {
    let log = tempfile::NamedTempFile::new().unwrap();
    let file = File::options().append(true).open(log.path()).unwrap();
    command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file).process_group(0);
    let (timer, pids) = mpsc::channel::<libc::pid_t>();
    let watchdog = std::thread::spawn(move || {
        let pid = pids.recv().unwrap();
        if pids.recv_timeout(patience) == Err(mpsc::RecvTimeoutError::Timeout) {
            // SAFETY: a plain system call, for the group that was made for this child.
            unsafe { libc::kill(-pid, libc::SIGKILL) };
        }
    });

    // On Linux a child starts with this process's peak memory as its own, and this sets that peak back.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let started = Instant::now();
    let pid = command.spawn().unwrap().id() as libc::pid_t;
    timer.send(pid).unwrap();
    let mut status = 0;
    // SAFETY: zeroes are a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::wait4(pid, &mut status, 0, &mut usage), pid);
        usage
    };
    let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    drop(timer);
    watchdog.join().unwrap();

    let units_in_a_mebibyte = if cfg!(target_os = "macos") { 1024.0 * 1024.0 } else { 1024.0 };
    let in_milliseconds = |time: libc::timeval| time.tv_sec as f64 * 1000.0 + time.tv_usec as f64 / 1000.0;
    Run {
        milliseconds,
        processor_milliseconds: in_milliseconds(usage.ru_utime) + in_milliseconds(usage.ru_stime),
        mebibytes: usage.ru_maxrss as f64 / units_in_a_mebibyte,
        code: libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)),
        output: String::from_utf8_lossy(&fs::read(log.path()).unwrap()).into_owned(),
    }
}

/// Makes allocations past `bytes` fail, where the system enforces such a limit.
pub fn limit_memory(command: &mut Command, bytes: u64) -> &mut Command {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: `setrlimit` is a plain system call, which may be made between a fork and an exec.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_DATA, &limit);
            Ok(())
        })
    }
}

/// Runs a process that must end with `code`.
pub fn run(command: &mut Command, code: i32) -> Run {
    let run = run_for(Duration::from_secs(600), command);
    assert_eq!(run.code, Some(code), "{command:?}\n{}", run.output);
    run
}

/// Repeated measurements of one thing.
#[derive(Clone, Copy, Serialize)]
pub struct Figure {
    pub median: f64,
    pub least: f64,
    pub most: f64,
    pub runs: usize,
    pub unit: &'static str,
}

impl Figure {
    pub fn of(unit: &'static str, values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        Self {
            median: values[values.len() / 2],
            least: values[0],
            most: values[values.len() - 1],
            runs: values.len(),
            unit,
        }
    }

    pub fn megabytes(bytes: u64) -> Self {
        Self::of("MB", [bytes as f64 / 1e6])
    }

    pub fn time(runs: &[Run]) -> Self {
        Self::of("ms", runs.iter().map(|run| run.milliseconds))
    }

    pub fn processor_time(runs: &[Run]) -> Self {
        Self::of("ms", runs.iter().map(|run| run.processor_milliseconds))
    }

    pub fn memory(runs: &[Run]) -> Self {
        Self::of("MiB", runs.iter().map(|run| run.mebibytes))
    }
}

/// The number of files below a folder, their bytes, and a digest of their paths and contents.
pub fn survey(folder: &Path) -> (usize, u64, blake3::Hash) {
    let (mut files, mut bytes, mut hasher) = (0, 0, blake3::Hasher::new());
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        if entry.file_type().is_file() {
            hasher.update(entry.path().strip_prefix(folder).unwrap().as_os_str().as_encoded_bytes());
            // The file is read piece by piece, since this process's memory is the least that a child can show.
            hasher.update_reader(File::open(entry.path()).unwrap()).unwrap();
            (files, bytes) = (files + 1, bytes + entry.metadata().unwrap().len());
        }
    }
    (files, bytes, hasher.finalize())
}
