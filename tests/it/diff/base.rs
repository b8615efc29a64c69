//! `k8sgen diff --base`, in real repositories.

use super::findings;
use crate::support::crd::{add_field, with_fields};
use crate::support::server::{Server, example};
use crate::support::{Space, assert_same_tree};

const CONFIG: &str = "cache-dir = 'cache'\n[[package]]\nname = 'acme'\nsources = ['crds']\n";

fn committed() -> Space {
    let space = Space::with(&["widget.yaml"]);
    space.write("k8sgen.toml", CONFIG);
    space.commit_all("");
    space
}

fn against_head(space: &Space, extra: &[&str]) -> Vec<String> {
    findings(space.run(&[&["diff", "--json", "--base", "HEAD"], extra].concat()))
}

#[test]
fn the_work_tree_is_compared_with_a_revision_and_left_alone() {
    let space = committed();
    space.run(&["diff", "--base", "HEAD"]).succeeds().says("acme: no changes to the SDK");
    space.edit("crds/widget.yaml", |text| text.replace(" size:", " scale:"));
    let before = space.tree("");
    let expected = ["breaking field-removed Widget.spec.size", "compatible field-added Widget.spec.scale"];
    assert_eq!(against_head(&space, &[]), expected);
    assert_same_tree(&before, &space.tree(""));

    space.commit_all("");
    let mut from_below = space.command(&["diff", "--json", "--base", "HEAD~1"]);
    assert_eq!(findings(from_below.current_dir(space.path("crds")).output().unwrap().into()), expected);
}

#[test]
fn the_revision_has_its_own_configuration() {
    let space = committed();
    std::fs::rename(space.path("crds"), space.path("schemas")).unwrap();
    space.write("k8sgen.toml", CONFIG.replace("crds", "schemas"));
    assert_eq!(against_head(&space, &[]), [""; 0]);

    space.write("k8sgen.toml", CONFIG.replace("crds", "schemas") + "exclude = ['*/v1beta1/*']");
    assert_eq!(against_head(&space, &[]), ["breaking kind-removed Widget"]);
    space.write("k8sgen.toml", CONFIG.replace("crds", "schemas").replace("acme", "other"));
    space.run(&["diff", "--base", "HEAD"]).exits(1).says("the python package `pulumi_acme` is now `pulumi_other`");
    space.write("k8sgen.toml", CONFIG.replace("crds", "schemas") + "languages = ['nodejs']\n");
    let expected = ["breaking output-removed", "breaking output-removed", "compatible output-added"];
    assert_eq!(against_head(&space, &[]), expected);
}

#[test]
fn packages_come_and_go() {
    let space = committed();
    space.write("more/gadget.json", with_fields("example.com", "Gadget", &["a"]));
    space.write("k8sgen.toml", format!("{CONFIG}[[package]]\nname = 'more'\nsources = ['more']\nout = 'more-sdk'\n"));
    assert_eq!(against_head(&space, &[]), ["compatible kind-added Gadget"]);
    assert_eq!(against_head(&space, &["--name", "more"]), ["compatible kind-added Gadget"]);
    space.commit_all("");
    assert_eq!(against_head(&space, &["--name", "more"]), [""; 0]);
    space.write("k8sgen.toml", CONFIG);
    assert_eq!(against_head(&space, &[]), ["breaking kind-removed Gadget"]);
}

#[test]
fn sources_can_be_named_and_can_be_new() {
    let space = Space::with(&["widget.yaml"]);
    space.commit_all("");
    space.edit("crds/widget.yaml", add_field("colour"));
    for source in ["crds", ".", space.path("crds/widget.yaml").to_str().unwrap()] {
        assert_eq!(against_head(&space, &[source]), ["compatible field-added Widget.spec.colour"]);
    }
    space.write("more/gadget.json", with_fields("example.com", "Gadget", &["a"]));
    assert_eq!(against_head(&space, &["more"]), ["compatible kind-added Gadget"]);
    space.write("k8sgen.toml", CONFIG);
    assert_eq!(against_head(&space, &[]), ["compatible field-added Widget.spec.colour"]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_within_the_revision() {
    let space = Space::empty();
    space.write("k8sgen.toml", CONFIG);
    space.write("lib/a b/gadget.json", with_fields("example.com", "Gadget", &["a", "b"]));
    std::os::unix::fs::symlink("../lib", space.path("crds/linked")).unwrap();
    std::os::unix::fs::symlink(".", space.path("crds/circle")).unwrap();
    space.commit_all("");
    space.write("lib/a b/gadget.json", with_fields("example.com", "Gadget", &["a"]));
    assert_eq!(against_head(&space, &[]), ["breaking field-removed Gadget.spec.b"]);
}

#[test]
fn a_source_that_git_does_not_hold_is_never_passed_over_in_silence() {
    let space = Space::empty();
    space.write("k8sgen.toml", CONFIG);
    space.commit_all("");
    space.write("crds/widget.yaml", example("widget.yaml"));
    space.run(&["diff", "--base", "HEAD"]).exits(2).says("the source crds is not in `HEAD`");
    space.write("../outside.yaml", space.read("crds/widget.yaml"));
    space.run(&["diff", "--base", "HEAD", "../outside.yaml"]).succeeds().says("is outside the repository");
}

#[test]
fn an_error_in_the_revision_names_the_revision() {
    let space = committed();
    let good = space.read("crds/widget.yaml");
    space.write("crds/widget.yaml", good.replace("type: integer", "type: intger"));
    space.commit_all("");
    space.write("crds/widget.yaml", good);
    space.run(&["diff", "--base", "HEAD"]).exits(2).says("HEAD:crds/widget.yaml");
    space.write("k8sgen.toml", "sauces = 1");
    space.commit_all("");
    space.write("k8sgen.toml", CONFIG);
    space.run(&["diff", "--base", "HEAD"]).exits(2).says("HEAD:k8sgen.toml");
}

#[test]
fn a_revision_is_text_and_never_an_option() {
    let space = committed();
    let before = space.tree("");
    for name in ["nowhere", "--all", "--output=written", "HEAD; touch written", "^HEAD", "HEAD:crds", ""] {
        space.run(&["diff", &format!("--base={name}")]).exits(2).says(&format!("git knows no commit `{name}`"));
    }
    assert_same_tree(&before, &space.tree(""));
    space.remove(".git");
    space.run(&["diff", "--base", "HEAD"]).exits(2).says("`--base` needs a git repository");
}

#[test]
fn a_remote_source_is_taken_as_the_revision_pinned_it() {
    let server = Server::start();
    let url = server.serve("/widget.yaml", example("widget.yaml"));
    let space = Space::configured(&format!("'{url}'"));
    space.build();
    space.run(&["vendor"]).succeeds();
    space.commit_all("");
    server.serve("/widget.yaml", add_field("colour")(&example("widget.yaml")));
    space.run(&["update"]).succeeds().says("crds: nothing breaks").says("+ spec.colour: added");

    let expected = ["compatible field-added Widget.spec.colour"];
    assert_eq!(against_head(&space, &[]), expected);
    // The server has only the new text by now, so the old one must come from the revision's vendored files.
    assert_eq!(against_head(&space, &["--no-cache"]), expected);
}

#[test]
fn all_is_added_if_the_folder_held_no_schema_yet() {
    let space = Space::configured("'crds'");
    space.write("crds/.gitkeep", "");
    space.commit_all("");
    space.run(&["diff", "--base", "HEAD"]).exits(2).says("there is no schema in crds");
    space.write("crds/gadget.json", with_fields("example.com", "Gadget", &["a"]));
    assert_eq!(against_head(&space, &[]), ["compatible kind-added Gadget"]);
}
