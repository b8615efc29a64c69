//! Many CRDs in one large file, of which a build parses only those that have changed.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::crd::{BROKEN, with_spec};
use crate::support::{Space, assert_same_tree};

const KINDS: usize = 6;

/// A CRD of 60 kB in a group of its own, with one field.
fn crd(index: usize, field: &str) -> String {
    let spec = json!({"type": "object", "properties": {field: {"type": "string"}}});
    format!("# {}\n{}", "padding ".repeat(7500), with_spec(&format!("group{index}.example.com"), "Thing", spec))
}

fn bundle() -> String {
    (0..KINDS).map(|index| format!("---\n{}", crd(index, &format!("field{index}")))).collect()
}

fn built() -> Space {
    let space = Space::empty().with_args(&["crds", "--cache-dir", "cache"]);
    space.write("crds/install.yaml", bundle());
    space.build();
    space
}

/// The records of schemas, which are written for each document that is parsed.
fn schema_records(space: &Space) -> BTreeSet<String> {
    space.tree("cache").into_keys().filter(|path| path.rsplit('/').next().unwrap().len() == 32).collect()
}

#[test]
fn a_bundle_gives_the_sdk_of_its_crds_in_files_of_their_own() {
    let apart = Space::empty();
    (0..KINDS).for_each(|index| apart.write(&format!("crds/{index}.yaml"), crd(index, &format!("field{index}"))));
    assert_same_tree(&built().clean_build(), &apart.clean_build());
}

#[test]
fn an_edit_parses_only_its_own_document_even_after_a_mistake() {
    let space = built();
    let before = schema_records(&space);
    space.write("crds/install.yaml", format!("{}---\n{BROKEN}", bundle()));
    space.try_build(&[]).exits(2).says(&format!("install.yaml:{}", bundle().lines().count() + 3));

    space.write("crds/install.yaml", bundle().replace("field3", "colour"));
    let built = space.build();
    assert_eq!((built.modules_written(), &built.queries()[..2]), (vec!["group3/v1".into()], &[1, 2][..]));
    let after = schema_records(&space);
    assert_eq!((after.len(), after.difference(&before).count()), (KINDS, 1));
    space.assert_equals_clean_build();
}

#[test]
fn a_lost_record_is_made_again_from_the_bundle() {
    let space = built();
    schema_records(&space).iter().for_each(|path| space.remove(&format!("cache/{path}")));
    space.remove("sdk");
    space.build();
    assert_eq!(schema_records(&space).len(), KINDS);
    space.assert_equals_clean_build();
}

#[test]
fn explain_follows_a_crd_that_an_edit_above_it_has_moved() {
    let space = built();
    space.edit("crds/install.yaml", |text| format!("# One\n# Two\n{text}"));
    space.build();
    let text = space.read("crds/install.yaml");
    let last_crd = &text[..text.rfind("---").unwrap()];
    let path = format!("sdk/python/pulumi_crds/group{}/v1/Thing.py", KINDS - 1);
    let line = last_crd.lines().count() + 3;
    space.run(&["explain", &path, "--cache-dir", "cache"]).succeeds().says(&format!("install.yaml:{line}"));
}

#[test]
fn a_watcher_keeps_up_with_a_bundle_that_gains_and_loses_an_anchor() {
    let space = built();
    let watch = space.watch(&[]);
    watch.built();
    for (field, rest) in [("first", ""), ("second", "---\na: &one 1\nb: *one\n"), ("third", "")] {
        space.save("crds/install.yaml", bundle().replace("field2", field) + rest);
        assert_eq!(watch.built()["queries"]["lower"], 1);
        space.assert_equals_clean_build();
    }
}
