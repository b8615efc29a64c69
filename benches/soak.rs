//! Runs a daemon through 10,000 edits of 815 CRDs, and prints what became of its memory and what it costs when idle.
//!
//! `cargo bench --bench soak`, on Linux. `K8SGEN_SOAK_EDITS`, `K8SGEN_SOAK_CRDS` and `K8SGEN_SOAK_IDLE` (seconds) set
//! other sizes.

#[path = "support/made_up.rs"]
mod made_up;
#[allow(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
#[path = "../tests/it"]
mod it {
    pub mod support;
}

use std::fs;
use std::time::{Duration, Instant};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use self::it::support;
use self::support::Space;
use self::support::corpus::corpus;
use self::support::crd::with_fields;

/// So that the input stays about as large as it began, and growth in memory means a leak.
const MOST_EXTRA_KINDS: usize = 10;
const SPEC: &str = "\n          spec:\n";

fn main() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse::<usize>().unwrap());
    let (edits, idle) = (setting("K8SGEN_SOAK_EDITS", 10_000), setting("K8SGEN_SOAK_IDLE", 180));
    let space = Space::empty();
    let mut names = fill(&space, setting("K8SGEN_SOAK_CRDS", 815));
    let input_bytes: u64 = names.iter().map(|name| space.path(name).metadata().unwrap().len()).sum();
    let count = names.len();
    names.retain(|name| space.read(name).contains(SPEC));

    let daemon = space.daemon(&[]);
    assert_eq!(daemon.start.code, Some(0), "{:?}", daemon.start);
    let memory = || daemon.status()["memory_bytes"].as_u64().unwrap() as f64;
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let (started, mut early) = (Instant::now(), 0.0);
    for step in 1..=edits {
        edit(&space, &names, step, random.next_u32() as usize);
        daemon.sync().succeeds();
        if step % edits.div_ceil(10) == 0 {
            let now = memory();
            early = if early == 0.0 { now } else { early };
            eprintln!("{step} edits, {:.0} s: {:.1} MB", started.elapsed().as_secs_f64(), now / 1e6);
        }
    }
    let (last, pid) = (memory(), daemon.pid());
    let before = processor_time(pid);
    std::thread::sleep(Duration::from_secs(idle as u64));
    let idle_share = (processor_time(pid) - before).as_secs_f64() / idle as f64;
    let most = peak_memory(pid);
    drop(daemon);
    space.assert_equals_clean_build();

    let input = input_bytes as f64;
    println!("{edits} edits of {count} CRDs ({:.1} MB) end equal to a clean build", input / 1e6);
    println!("memory at the end, against after a tenth of the edits: {:.2} (at most 1.10)", last / early);
    println!(
        "peak memory, the first build included ({:.1} MB), against the input: {:.2} (under 3)",
        most / 1e6,
        most / input
    );
    println!("idle for {idle} s, share of a core: {:.3}% (under 0.1%)", idle_share * 100.0);
}

/// Puts `count` CRDs in the space, real ones if the corpus is there, and returns their paths.
fn fill(space: &Space, count: usize) -> Vec<String> {
    if std::env::var_os("K8SGEN_SHARED").is_some() || support::repository().join("../shared/corpus").is_dir() {
        corpus().unpack_large(&space.path("crds"));
    } else {
        (0..count).for_each(|index| space.write(&format!("crds/{index}.yaml"), made_up::crd(index)));
    }
    let entries = fs::read_dir(space.path("crds")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| format!("crds/{}", entry.unwrap().file_name().display())).collect();
    names.retain(|name| name.ends_with(".yaml"));
    names.sort();
    names.drain(count.min(names.len())..).for_each(|name| space.remove(&name));
    names
}

/// Most steps rename a field. One in ten removes a kind, or adds one under a name and in a group never seen before.
fn edit(space: &Space, names: &[String], step: usize, random: usize) {
    if step.is_multiple_of(10) {
        let path = format!("crds/extra{}.json", random % MOST_EXTRA_KINDS);
        if space.exists(&path) {
            return space.remove(&path);
        }
        return space.save(&path, with_fields(&format!("extra{step}.example.com"), &format!("Extra{step}"), &["size"]));
    }
    space.save_edit(&names[random % names.len()], |text| {
        let spec = text.find(SPEC).unwrap();
        let opening = "\n            properties:\n";
        let (before, after) = text.split_at(spec + text[spec..].find(opening).unwrap() + opening.len());
        let earlier = after.strip_prefix("              soak").and_then(|rest| rest.split_once('\n'));
        format!("{before}              soak{step}: {{type: string}}\n{}", earlier.map_or(after, |(_, rest)| rest))
    });
}

/// In bytes, over the whole life of the process.
fn peak_memory(pid: u64) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<f64>().unwrap() * 1024.0
}

/// Linux counts it in hundredths of a second.
fn processor_time(pid: u64) -> Duration {
    let statistics = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let user_and_system = statistics.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    user_and_system.map(|ticks| Duration::from_millis(10 * ticks.parse::<u64>().unwrap())).sum()
}
