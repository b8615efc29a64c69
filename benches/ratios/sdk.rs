//! What the generated code costs its users, beside the published packages. It takes its tools from `scripts/test`.

mod python;
mod typescript;

use std::path::{Path, PathBuf};

pub use self::python::BARE_PYTHON;
use crate::Options;
use crate::measure::{Figure, Run};
use crate::report::{Report, Target};
use crate::workloads::Bench;

const CHECKS: usize = 5;

pub fn costs(bench: &Bench, options: &Options, report: &mut Report) {
    let Some(tools) = installed_tools("the SDK's own costs", report) else { return };
    python::costs(bench, &tools.join("python/bin"), report);
    typescript::costs(bench, options, &tools.join("node"), report);
}

/// The folder that `scripts/test` has filled. Without it, `measure` is reported as not run.
pub fn installed_tools(measure: &str, report: &mut Report) -> Option<PathBuf> {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools");
    let tools = std::env::var_os("K8SGEN_TOOLS").map_or(default, PathBuf::from);
    if !tools.join("python").exists() || !tools.join("node").exists() {
        report.not_run(measure, "run scripts/test first, which installs the tools");
        return None;
    }
    Some(tools)
}

/// Each round has a run on our SDK, one on theirs, and one on Pulumi alone.
fn add_checker(report: &mut Report, checker: &str, task: &str, against: &str, target: f64, rounds: &[[Run; 3]]) {
    let [ours, theirs, bare] =
        [0, 1, 2].map(|side| Figure::of("ms", rounds.iter().map(|runs| runs[side].milliseconds)));
    report.add(&format!("{checker}: {task}"), ours, against, theirs, Target::BetterBy(target));
    report.add(&format!("{checker}: Pulumi without any SDK"), bare, against, theirs, Target::Ceiling);
}
