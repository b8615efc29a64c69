//! `k8sgen watch`, through all that people and their tools do to files.

mod shared_output;
mod unfinished_inputs;

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde_json::json;

use crate::support::crd::{BROKEN, add_field, with_fields};
use crate::support::daemon::comes_true_within;
use crate::support::server::{Server, example};
use crate::support::watch::Watch;
use crate::support::{Space, assert_same_tree};

const WIDGET: &str = "sdk/python/pulumi_crds/widgets/v1/Widget.py";

fn watched(extra: &[&str]) -> (Space, Watch) {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    let watch = space.watch(extra);
    watch.built();
    (space, watch)
}

fn thing(fields: &[&str]) -> String {
    with_fields("things.example.com", "Thing", fields)
}

/// Waits for a build that leaves the SDK as a clean build would.
#[track_caller]
fn catches_up(space: &Space, watch: &Watch) {
    let clean = space.clean_build();
    watch.until(|event| event["event"] == "built" && space.locked_sdk() == clean);
}

#[test]
fn an_edit_looks_only_at_the_file_that_it_names_and_sync_looks_at_all() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    // A write through a hard link in a folder that is not watched gives no event.
    fs::hard_link(space.path("crds/gadget.yaml"), space.home().with_file_name("unseen.yaml")).unwrap();
    let daemon = space.daemon(&[]);
    let has = |text: &str| space.locked_sdk().values().any(|file| String::from_utf8_lossy(file).contains(text));
    let save = |field| {
        space.save_edit("crds/widget.yaml", add_field(field));
        assert!(comes_true_within(Duration::from_secs(30), || has(field) && daemon.status()["state"] == "fresh"));
    };
    save("colour");
    space.edit("../unseen.yaml", add_field("texture"));
    save("flavour");
    assert!(!has("texture") || !cfg!(target_os = "linux"));
    daemon.sync().succeeds();
    assert!(has("texture"));
}

#[test]
fn an_edit_reaches_every_name_of_its_file() {
    let space = Space::with(&["widget.yaml"]);
    fs::hard_link(space.path("crds/widget.yaml"), space.path("crds/hard.yaml")).unwrap();
    space.write("crds/thing.json", thing(&["a"]));
    symlink("thing.json", space.path("crds/soft.json")).unwrap();
    let daemon = space.daemon(&[]);
    // Until a watcher has been idle, each build scans everything.
    let settles = || {
        let clean = space.clean_build();
        comes_true_within(Duration::from_secs(30), || {
            space.locked_sdk() == clean && daemon.status()["state"] == "fresh"
        })
    };
    assert!(settles());
    space.save("crds/thing.json", thing(&["b"]));
    assert!(settles());

    let mut file = fs::File::options().write(true).open(space.path("crds/widget.yaml")).unwrap();
    file.write_all(add_field("colour")(&space.read("crds/widget.yaml")).as_bytes()).unwrap();
    drop(file);
    assert!(settles());
    let log = space.run(&["daemon", "logs", "--json"]).succeeds().events();
    assert!(log.iter().all(|event| event["event"] != "failed"), "{log:?}");
}

#[test]
fn an_edit_tries_a_source_that_failed_again() {
    let server = Server::start();
    let space = Space::configured(&format!("'crds', '{}'", server.url("/widget.yaml")));
    space.write("crds/thing.json", thing(&["a"]));
    let watch = space.watch(&[]);
    watch.expect("failed");
    server.serve("/widget.yaml", example("widget.yaml"));
    space.save("crds/thing.json", thing(&["b"]));
    watch.built();
}

#[test]
fn an_edit_needs_no_earlier_state_of_its_file_when_the_cache_is_gone() {
    // Which of two holders of a schema is asked depends on their digests, so several are tried.
    for round in 0..8 {
        let space = Space::empty().with_args(&["one.json", "two.json", "--cache-dir", "cache"]);
        let (field, of_kind) =
            (format!("field{round}"), |kind, field: &str| with_fields("example.com", kind, &[field]));
        space.write("one.json", of_kind("First", &field));
        space.write("two.json", of_kind("First", "other") + &of_kind("Second", &field));
        let watch = space.watch(&[]);
        watch.built();
        // The watcher may still be writing there, so the cache goes in one step.
        fs::rename(space.path("cache"), space.path("gone")).unwrap();
        space.save("two.json", of_kind("Third", "another"));
        watch.built();
    }
}

#[test]
fn an_edit_redoes_little_and_prints_one_line() {
    let (space, watch) = watched(&[]);
    space.save_edit("crds/widget.yaml", add_field("colour"));
    let built = watch.built();
    assert_eq!([&built["queries"]["parse"], &built["queries"]["lower"]], [1, 1]);
    space.assert_equals_clean_build();

    space.save_edit("crds/widget.yaml", |text| format!("# A comment.\n{text}"));
    let built = watch.built();
    assert_eq!((&built["written"], &built["queries"]), (&json!(0), &json!({"parse": 1, "lower": 0, "render": 0})));
    assert_eq!(watch.interrupt(), (Some(0), vec![]));
}

#[test]
fn a_start_from_the_cache_is_ready_for_the_first_edit() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    space.build();
    let watch = space.watch(&[]);
    assert_eq!(watch.built()["queries"], json!({"parse": 0, "lower": 0, "render": 0}));
    space.save_edit("crds/widget.yaml", add_field("colour"));
    assert_eq!(watch.built()["queries"]["lower"], 1);
}

#[test]
fn files_come_move_and_go_with_events_and_with_polling() {
    for extra in [&[][..], &["--poll"]] {
        let (space, watch) = watched(extra);
        space.write("crds/deep/er/thing.json", thing(&["a"]));
        catches_up(&space, &watch);
        fs::rename(space.path("crds/deep"), space.path("crds/moved")).unwrap();
        assert_eq!(watch.built()["written"], 0);
        space.write("crds/moved/er/thing.json", thing(&["b"]));
        catches_up(&space, &watch);
        space.remove("crds/moved/er/thing.json");
        catches_up(&space, &watch);
        space.remove(WIDGET);
        catches_up(&space, &watch);
    }
}

#[test]
fn editor_saves_by_rename() {
    let space = Space::empty().with_args(&["crds/thing.json"]);
    space.write("crds/thing.json", thing(&["a"]));
    let watch = space.watch(&[]);
    watch.built();
    for field in ["b", "c"] {
        space.write("crds/.thing.json.swp", "junk");
        fs::rename(space.path("crds/thing.json"), space.path("crds/thing.json~")).unwrap();
        space.save("crds/thing.json", thing(&[field]));
        space.remove("crds/thing.json~");
        catches_up(&space, &watch);
    }
}

#[test]
fn a_half_written_file_keeps_the_last_good_sdk() {
    let (space, watch) = watched(&[]);
    let (before, text) = (space.tree("sdk"), thing(&["a"]));
    let (start, end) = text.as_bytes().split_at(text.len() / 2);
    space.save("crds/thing.json", start);
    assert_eq!(watch.expect("failed")["diagnostics"][0]["file"], "crds/thing.json");
    assert_same_tree(&space.tree("sdk"), &before);
    fs::File::options().append(true).open(space.path("crds/thing.json")).unwrap().write_all(end).unwrap();
    catches_up(&space, &watch);
}

#[test]
fn a_stream_of_writes_still_builds() {
    let (space, watch) = watched(&[]);
    let is_built = AtomicBool::new(false);
    space.write("crds/thing.json", thing(&["a"]));
    let text = space.read("crds/gadget.yaml");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let deadline = std::time::Instant::now() + crate::support::watch::PATIENCE * 2;
            while !is_built.load(Relaxed) && std::time::Instant::now() < deadline {
                space.save("crds/gadget.yaml", &text);
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        catches_up(&space, &watch);
        is_built.store(true, Relaxed);
    });
}

#[test]
fn a_folder_is_deleted_and_made_again() {
    let space = Space::empty().with_args(&["config/crd"]);
    space.write("config/crd/thing.json", thing(&["a"]));
    let watch = space.watch(&[]);
    watch.built();
    for (folder, field) in [("config/crd", "b"), ("config", "c")] {
        space.remove(folder);
        watch.until(|event| event.to_string().contains("does not exist"));
        space.write("config/crd/thing.json", thing(&[field]));
        catches_up(&space, &watch);
        // This time with no pause between the two.
        space.remove(folder);
        space.write("config/crd/thing.json", thing(&[field, "x"]));
        catches_up(&space, &watch);
        space.write("config/crd/thing.json", thing(&[field, "y"]));
        catches_up(&space, &watch);
    }
}

#[test]
fn a_symlink_is_retargeted() {
    // The source itself, a file in the source, and a link on the way to it, as in a mounted ConfigMap.
    for (source, link, suffix) in [("link", "link", ""), ("crds", "crds/x.json", "/x.json"), ("crds", "link", "")] {
        let space = Space::empty().with_args(&[source]);
        let point = |target: &str| {
            symlink(space.path(&format!("{target}{suffix}")), space.path(".new")).unwrap();
            fs::rename(space.path(".new"), space.path(link)).unwrap();
        };
        space.write("../one/x.json", thing(&["a"]));
        space.write("../two/x.json", thing(&["b"]));
        point("../one");
        if (source, link) == ("crds", "link") {
            symlink("../link/x.json", space.path("crds/x.json")).unwrap();
        }
        let watch = space.watch(&[]);
        watch.built();
        point("../two");
        catches_up(&space, &watch);
        space.write("../two/x.json", thing(&["c"]));
        catches_up(&space, &watch);
    }
}

#[test]
fn the_configuration_is_edited_broken_and_repaired() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]).with_args(&[]);
    let package =
        |name: &str| format!("[[package]]\nname = '{name}'\nsources = ['crds/{name}.yaml']\nout = '{name}'\n");
    space.write("k8sgen.toml", package("widget"));
    let watch = space.watch(&[]);
    watch.built();

    space.save("k8sgen.toml", package("widget") + &package("gadget"));
    assert_eq!(watch.built()["package"], "gadget");
    space.save_edit("crds/gadget.yaml", add_field("colour"));
    assert_eq!(watch.built()["package"], "gadget");

    space.save("k8sgen.toml", package("widget") + "sorces = []\n");
    assert_eq!(watch.expect("failed")["diagnostics"][0]["help"], "did you mean `sources`?");
    space.save_edit("crds/widget.yaml", add_field("colour"));
    space.save("k8sgen.toml", package("widget"));
    assert_eq!(watch.built()["queries"]["lower"], 1, "the builder is the one from the start");
}

#[test]
fn an_edit_is_built_when_a_comment_is_added_to_the_configuration_just_after_it() {
    let space = Space::configured("'crds'");
    space.write("crds/thing.json", thing(&["a"]));
    let watch = space.watch(&[]);
    watch.built();
    for milliseconds in 3..10 {
        // A watcher that is still busy with the last round would see both saves at once.
        std::thread::sleep(Duration::from_millis(150));
        let field = format!("after{milliseconds}");
        space.save("crds/thing.json", thing(&[&field]));
        std::thread::sleep(Duration::from_millis(milliseconds));
        space.save_edit("k8sgen.toml", |text| format!("{text}# A comment.\n"));
        let is_built = || space.read("sdk/python/pulumi_crds/things/v1/_inputs.py").contains(&field);
        // The safety poll would make up for a dropped edit after a minute.
        assert!(comes_true_within(Duration::from_secs(30), is_built), "{field} was dropped");
    }
}

#[test]
fn a_folder_that_was_another_packages_output_is_read_once_it_is_not() {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    let config = |out: &str| {
        format!("[[package]]\nsources = ['crds']\n[[package]]\nname = 'two'\nsources = ['crds']\nout = '{out}'\n")
    };
    space.write("k8sgen.toml", config("crds/gen"));
    let daemon = space.daemon(&[]);
    space.save("k8sgen.toml", config("two"));
    daemon.sync().succeeds();
    space.remove("crds/gen");
    space.write("crds/gen/thing.json", thing(&["a"]));
    daemon.sync().succeeds();
    assert!(space.exists("sdk/python/pulumi_crds/things"));
}

#[test]
fn generated_files_are_restored_but_a_hand_edit_is_kept() {
    let (space, watch) = watched(&[]);
    for path in [WIDGET, "sdk/python/pulumi_crds/widgets", WIDGET, "sdk", WIDGET, "sdk/.k8sgen-manifest"] {
        fs::rename(space.path(path), space.path("trash")).unwrap();
        space.remove("trash");
        catches_up(&space, &watch);
    }
    space.save(WIDGET, "# Mine.\n");
    watch.until(|event| event["event"] == "failed" && event.to_string().contains("edited by hand"));
    assert_eq!(space.read(WIDGET), "# Mine.\n");
    space.remove(WIDGET);
    catches_up(&space, &watch);
}

#[test]
fn force_ends_with_the_first_build_that_succeeds() {
    let space = Space::configured("'crds'");
    space.write("crds/widget.yaml", example("widget.yaml"));
    space.build();
    space.write(WIDGET, "# Old.\n");
    space.write("crds/broken.yaml", BROKEN);
    let watch = space.watch(&["--force"]);
    watch.expect("failed");
    space.remove("crds/broken.yaml");
    catches_up(&space, &watch);

    space.save(WIDGET, "# Mine.\n");
    assert!(watch.expect("failed").to_string().contains("edited by hand"));
    space.save_edit("k8sgen.toml", |text| format!("{text}exclude = ['none/*']\n"));
    watch.expect("failed");
    assert_eq!(space.read(WIDGET), "# Mine.\n");
}

#[test]
fn a_change_of_the_lock_file_alone_is_built() {
    let server = Server::start();
    let space = Space::configured(&format!("'{}'", server.serve("/thing.json", thing(&["a"]))));
    space.build();
    let (old_lock, old_sdk) = (space.read("k8sgen.lock"), space.tree("sdk"));
    server.serve("/thing.json", thing(&["b"]));
    space.run(&["update"]).succeeds();
    space.build();
    assert!(space.tree("sdk") != old_sdk);

    let watch = space.watch(&[]);
    watch.built();
    space.save("k8sgen.lock", old_lock);
    watch.until(|_| space.locked_sdk() == old_sdk);
}

#[test]
#[ignore = "needs scripts/test"]
fn git_checks_out_hundreds_of_files_and_a_committed_sdk() {
    let space = Space::empty();
    space.git(&["init", "--initial-branch", "one"]);
    for (branch, kinds) in [("one", 0..100), ("two", 40..140)] {
        space.git(&["checkout", "-B", branch]);
        space.remove("crds");
        for index in kinds {
            let crd = with_fields(&format!("g{}.example.com", index / 10), &format!("Kind{index}"), &[branch]);
            space.write(&format!("crds/g{}/{index}.json", index / 10), crd);
        }
        space.build();
        space.commit();
    }
    let watch = space.watch(&[]);
    watch.built();
    for branch in ["one", "two", "one"] {
        space.git(&["checkout", branch]);
        catches_up(&space, &watch);
        assert_eq!(space.git(&["status", "--porcelain"]), "");
    }
    space.save("crds/g0/0.json", with_fields("g0.example.com", "Kind0", &["mine"]));
    catches_up(&space, &watch);
}

#[test]
#[cfg(target_os = "linux")]
fn the_queue_of_events_overflows() {
    let (space, watch) = watched(&[]);
    space.save_edit("crds/widget.yaml", add_field("colour"));
    watch.built();
    let room: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    watch.signal("STOP");
    // Two files in turn, since the kernel folds equal events into one.
    let files = ["crds/a.log", "crds/b.log"].map(|name| fs::File::create(space.path(name)).unwrap());
    files.iter().cycle().take(room * 2).for_each(|mut file| file.write_all(b".").unwrap());
    space.write("crds/unseen/thing.json", thing(&["a"]));
    watch.signal("CONT");
    catches_up(&space, &watch);
    space.write("crds/unseen/thing.json", thing(&["b"]));
    catches_up(&space, &watch);
}

#[test]
#[ignore = "needs user namespaces"]
#[cfg(target_os = "linux")]
fn at_the_inotify_limit_it_polls_and_says_so() {
    for limit in ["1 > /proc/sys/user/max_inotify_watches", "0 > /proc/sys/user/max_inotify_instances"] {
        let space = Space::with(&["widget.yaml"]);
        // The limits of a new user namespace bind nothing outside it.
        let script = format!("echo {limit} && exec \"$0\" watch crds --json");
        let mut command = space.shell_in_namespace(&script);
        let watch = Watch::spawn(&mut command);
        assert!(watch.expect("warning").to_string().contains("polling instead"));
        watch.built();
        space.edit("crds/widget.yaml", add_field("colour"));
        catches_up(&space, &watch);
    }
}

#[test]
fn a_file_that_a_build_removed_and_git_brought_back_is_still_restored() {
    let (space, watch) = watched(&[]);
    space.write("crds/other.json", with_fields("widgets.example.com", "Other", &["a"]));
    catches_up(&space, &watch);
    space.git(&["init"]);
    space.commit();
    space.remove("crds/other.json");
    catches_up(&space, &watch);
    space.git(&["checkout", "."]);
    catches_up(&space, &watch);
    space.remove("sdk/python/pulumi_crds/widgets/v1/Other.py");
    catches_up(&space, &watch);
}

#[test]
fn with_keep_going_a_broken_file_keeps_its_kinds_even_if_the_cache_is_gone() {
    let (space, watch) = watched(&["--keep-going", "--cache-dir", "cache"]);
    space.save("crds/other.json", with_fields("widgets.example.com", "Other", &["a"]));
    watch.built();
    let before = space.tree("sdk/python");
    // In one step, since the watcher may still be writing to it.
    fs::rename(space.path("cache"), space.path("lost")).unwrap();
    space.save("crds/other.json", BROKEN);
    watch.until(|event| event["diagnostics"].is_array());
    assert_same_tree(&space.tree("sdk/python"), &before);
}

#[test]
fn with_keep_going_a_file_that_was_never_edited_keeps_its_kinds_without_the_cache_too() {
    let space = Space::with(&["widget.yaml"]);
    space.write("crds/other.json", with_fields("widgets.example.com", "Other", &["a"]));
    let watch = space.watch(&["--keep-going", "--cache-dir", "cache"]);
    watch.built();
    let before = space.tree("sdk/python");
    fs::rename(space.path("cache"), space.path("lost")).unwrap();
    space.save("crds/other.json", BROKEN);
    watch.until(|event| event["diagnostics"].is_array());
    assert_same_tree(&space.tree("sdk/python"), &before);
}

#[test]
fn a_configuration_with_a_name_like_a_temporary_file_is_watched() {
    let space = Space::with(&["widget.yaml"]).with_args(&["--config", ".k8sgen-dev.toml"]);
    space.write(".k8sgen-dev.toml", "[[package]]\nsources = ['crds']\n");
    let watch = space.watch(&[]);
    watch.built();
    // The watcher looks once more after its first build, which would find the edit without any event.
    space.save_edit("crds/widget.yaml", add_field("colour"));
    watch.built();
    space.save_edit(".k8sgen-dev.toml", |text| format!("{text}name = 'acme'\n"));
    assert_eq!(watch.built()["package"], "acme");
}

#[test]
fn more_packages_are_watched_than_a_process_may_have_open_files() {
    let space = Space::with(&["widget.yaml"]);
    let package = |index| format!("[[package]]\nsources = ['crds']\nout = 'sdk/{index}'\n");
    space.write("k8sgen.toml", (0..40).map(package).collect::<String>());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -n 40 && exec \"$0\" watch --json --no-cache", &crate::support::binary()]);
    let watch = Watch::spawn(shell.current_dir(space.path("")).env("HOME", space.home()));
    (0..40).for_each(|_| _ = watch.built());
}
