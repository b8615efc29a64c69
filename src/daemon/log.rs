//! The daemon's log, in JSON lines. When it is full it replaces the one before it, so the two stay small.

use std::fs::{self, File, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Home, protocol};
use crate::stamp::Stamp;
use crate::watch::Update;

const FULL_BYTES: u64 = 1 << 20;
const FOLLOW: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub time: SystemTime,
    pub event: Event,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Started { pid: u32, version: String },
    Update(Update),
    Stopped { pid: u32 },
}

fn older(home: &Home) -> PathBuf {
    home.log().with_extension("old")
}

/// A log that cannot be written is no reason to stop building.
pub fn append(home: &Home, event: Event) {
    if Stamp::at(&home.log()).is_some_and(|stamp| stamp.size >= FULL_BYTES) {
        let _ = fs::rename(home.log(), older(home));
    }
    if let Ok(mut file) = OpenOptions::new().append(true).create(true).open(home.log())
        && protocol::send(&file, &Entry { time: SystemTime::now(), event }).is_err()
    {
        let _ = file.write_all(b"\n");
    }
}

/// Shows each line, oldest first. One that is no entry, such as the last words of a daemon, comes as text.
pub fn read(home: &Home, follows: bool, mut show: impl FnMut(Result<Entry, &str>)) {
    let open = |path| File::open(path).ok().map(BufReader::new);
    let mut line = Vec::new();
    let mut drain = |reader: &mut Option<BufReader<File>>| {
        let Some(reader) = reader else { return };
        // A line that is still being written stays in `line` for the next call.
        while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            let text = String::from_utf8_lossy(&line);
            show(serde_json::from_str(&text).map_err(|_| text.trim_end()));
            line.clear();
        }
    };
    let (mut before, mut current) = (open(older(home)), open(home.log()));
    drain(&mut before);
    drain(&mut current);
    if !follows {
        return;
    }
    loop {
        std::thread::sleep(FOLLOW);
        let opened = current.as_ref().and_then(|reader| reader.get_ref().metadata().ok()).as_ref().map(Stamp::of);
        let is_same = opened.zip(Stamp::at(&home.log())).is_some_and(|(opened, now)| opened.is_same_file(now));
        drain(&mut current);
        if !is_same {
            current = open(home.log());
        }
    }
}
