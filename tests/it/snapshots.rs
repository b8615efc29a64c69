//! Whole generated files for the CRDs of `schemas/`, in every language, with and without crd2pulumi's mode.
//!
//! `tests/snapshots/common` has the files that are the same in both modes, and the folder of each mode has the rest.
//! `INSTA_UPDATE=always cargo test --test it snapshots` rewrites them.

use std::fs;
use std::path::PathBuf;

use crate::support::{Space, Tree, repository, tree};

fn folder(name: &str) -> PathBuf {
    repository().join("tests/snapshots").join(name)
}

fn generated(more_settings: &str) -> Tree {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]).with_args(&[]);
    let package =
        "[[package]]\nsources = ['crds']\nlanguages = ['python', 'nodejs', 'go', 'java', 'dotnet', 'schema']\n";
    space.write("k8sgen.toml", [package, more_settings].concat());
    space.build();
    let mut files = space.tree("sdk");
    files.retain(|path, _| !path.starts_with(".k8sgen-"));
    files
}

fn rewrite(name: &str, files: &Tree) {
    if folder(name).exists() {
        fs::remove_dir_all(folder(name)).unwrap();
    }
    for (path, content) in files {
        let path = folder(name).join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

#[track_caller]
fn assert_matches(name: &str, files: &Tree) {
    let snapshots = tree(&folder(name));
    assert_eq!(Vec::from_iter(files.keys()), Vec::from_iter(snapshots.keys()), "{name} has other files");
    for (path, content) in files {
        // Git may have checked the snapshots out with CRLF. Generated files never have it.
        let expected = str::from_utf8(&snapshots[path]).unwrap().replace('\r', "");
        let actual = str::from_utf8(content).unwrap();
        let diff = similar::TextDiff::from_lines(expected.as_str(), actual);
        assert!(expected == actual, "{name}/{path} has changed:\n{}", diff.unified_diff());
    }
}

#[test]
fn the_examples_give_the_same_files_as_before() {
    let mut default = generated("");
    let mut crd2pulumi = generated("compat = 'crd2pulumi'");
    let common: Tree = default.extract_if(.., |path, content| crd2pulumi.get(path) == Some(content)).collect();
    crd2pulumi.retain(|path, _| !common.contains_key(path));
    for (name, files) in [("common", common), ("default", default), ("crd2pulumi", crd2pulumi)] {
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            rewrite(name, &files);
        }
        assert_matches(name, &files);
    }
}
