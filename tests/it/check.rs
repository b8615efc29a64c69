//! `k8sgen check`.

use std::collections::BTreeSet;

use crate::support::crd::add_field;
use crate::support::server::{Server, example};
use crate::support::{Run, Space, assert_same_tree, repository};

const WIDGET: &str = "sdk/python/pulumi_crds/widgets/v1/Widget.py";

/// Runs `check`, which must leave the project as it was.
fn check(space: &Space, extra: &[&str]) -> Run {
    let before = space.tree("");
    let run = space.run(&[&["check"], extra].concat());
    assert_same_tree(&before, &space.tree(""));
    run
}

fn built() -> Space {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    space.write("k8sgen.toml", "cache-dir = 'cache'\n[[package]]\nsources = ['crds']\n");
    space.run(&["build", "--no-cache"]).succeeds();
    space
}

fn files(run: &Run, reason: &str) -> BTreeSet<String> {
    let event = run.event();
    let files = event["files"].as_array().unwrap().iter().filter(|file| file["reason"] == reason);
    files.map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_fresh_clone_passes_without_a_cache_or_a_lock() {
    let space = built();
    space.remove("sdk/.k8sgen-lock");
    check(&space, &[]).succeeds().says("up to date in sdk");
    assert_eq!(check(&space, &["--json"]).succeeds().event()["fresh"], true);
    assert!(!space.home().exists());
}

#[test]
fn a_cache_in_the_project_lends_its_downloads_and_gets_none() {
    let server = Server::start();
    let space = Space::configured(&format!("'{}'", server.serve("/widget.yaml", example("widget.yaml"))));
    space.edit("k8sgen.toml", |text| format!("cache-dir = 'cache'\n{text}"));
    check(&space, &[]).exits(1);
    check(&space, &["--locked"]).exits(2).says("k8sgen.lock");
    space.build();
    server.take_requests();
    check(&space, &["--locked"]).succeeds();
    assert!(server.take_requests().is_empty());
    space.remove("cache");
    check(&space, &["--locked"]).succeeds();
}

#[test]
fn it_lists_exactly_what_a_build_then_changes() {
    let space = built();
    space.edit("crds/widget.yaml", add_field("colour"));
    space.remove("crds/gadget.yaml");
    space.remove(WIDGET);
    check(&space, &[]).exits(1).says(&format!("missing    {WIDGET}")).says("run `k8sgen build`");
    let (run, before) = (check(&space, &["--json"]).exits(1), space.tree(""));

    space.run(&["build", "--no-cache"]).succeeds();
    let after = space.tree("");
    let paths = |wanted: &dyn Fn(&String) -> bool| -> BTreeSet<String> {
        before.keys().chain(after.keys()).filter(|path| !path.contains(".k8sgen-") && wanted(path)).cloned().collect()
    };
    let (stale, left_over) = (files(&run, "stale"), files(&run, "left-over"));
    assert!(!stale.is_empty() && !left_over.is_empty());
    assert_eq!(stale, paths(&|path| before.get(path).zip(after.get(path)).is_some_and(|(old, new)| old != new)));
    assert_eq!(left_over, paths(&|path| !after.contains_key(path)));
    assert_eq!(files(&run, "missing"), paths(&|path| !before.contains_key(path)));
    check(&space, &[]).succeeds();
}

#[test]
fn an_edit_by_hand_is_named_and_shown() {
    let space = built();
    space.edit(WIDGET, |text| format!("{text}# mine\n"));
    space.write("sdk/notes.txt", "not ours, and not in the way");
    check(&space, &["--diff"]).exits(1).says(&format!("edited     {WIDGET}")).says("\n-# mine\n").says("--force");
    let event = check(&space, &["--json", "--diff"]).event();
    assert_eq!(event["files"].as_array().unwrap().len(), 1);
    assert!(event["files"][0]["diff"].as_str().unwrap().starts_with(&format!("--- {WIDGET}\n+++ {WIDGET}\n@@")));
    assert!(!check(&space, &[]).stdout.contains("# mine"));
}

#[test]
fn a_lost_manifest_is_stale_and_makes_changed_files_foreign() {
    let space = built();
    space.remove("sdk/.k8sgen-manifest");
    check(&space, &[]).exits(1).says("missing    sdk/.k8sgen-manifest");
    space.write(WIDGET, "mine");
    check(&space, &[]).exits(1).says(&format!("foreign    {WIDGET}"));
}

#[test]
#[cfg(unix)]
fn the_target_of_a_link_is_not_shown() {
    let space = built();
    space.write("private.txt", "not for the log");
    space.remove(WIDGET);
    std::os::unix::fs::symlink(space.path("private.txt"), space.path(WIDGET)).unwrap();
    assert!(!check(&space, &["--diff"]).exits(1).stdout.contains("not for the log"));
}

#[test]
fn an_sdk_that_was_never_built_is_not_created() {
    let space = Space::with(&["widget.yaml"]);
    check(&space, &["crds"]).exits(1).says(&format!("missing    {WIDGET}"));
}

#[test]
fn a_broken_source_is_an_error_and_hides_no_other_package() {
    let space = built();
    space.edit("k8sgen.toml", |text| {
        text.replace("[[package]]", "[[package]]\nsources = ['gone']\nout = 'x'\n[[package]]")
    });
    check(&space, &[]).exits(2).says("gone does not exist").says("up to date in sdk");
    let events = check(&space, &["--json"]).exits(2).events();
    assert_eq!([&events[0]["event"], &events[1]["event"]], ["failed", "checked"]);
}

#[test]
fn the_pre_commit_hooks_fail_on_a_stale_sdk() {
    let hooks = std::fs::read_to_string(repository().join(".pre-commit-hooks.yaml")).unwrap();
    let entries = hooks.lines().filter_map(|line| line.strip_prefix("  entry: k8sgen "));
    let entries: Vec<&str> = entries.filter(|entry| entry.starts_with("check")).collect();
    assert_eq!(entries.len(), 2);
    let space = built();
    let run_all =
        |code| entries.iter().for_each(|entry| _ = space.run(&entry.split(' ').collect::<Vec<_>>()).exits(code));
    run_all(0);
    space.edit("crds/widget.yaml", add_field("colour"));
    run_all(1);
}
