//! The invariant: after any history, a build that succeeds leaves what a clean one would, and one that fails changes
//! nothing. Every step runs in every language, against a running watcher or in a new process.

use std::collections::BTreeMap;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::watch::Watch;
use crate::support::{Space, assert_same_tree, awkward, crd};

const LANGUAGES: [&str; 2] = ["--lang", "python,nodejs,go,schema"];
const KINDS: [(&str, &str); 5] = [
    ("a.example.com", "Left"),
    ("a.example.com", "Right"),
    ("a.other.com", "LeftSpec"),
    ("b.example.com", "Left"),
    ("", "Role"),
];

#[derive(Clone, Debug)]
enum Step {
    /// Adds the file of a kind, or edits it. The bits of the number say what it holds.
    Write(usize, u8),
    Remove(usize),
    Rename(usize),
    Break(usize),
    Repair,
    DeleteOutput(usize),
    CorruptCache(usize),
    /// Stops the watcher if one runs, and else starts one.
    Restart,
}

fn step() -> impl Strategy<Value = Step> {
    let kind = || 0..KINDS.len();
    prop_oneof![
        6 => (kind(), any::<u8>()).prop_map(|(kind, bits)| Step::Write(kind, bits)),
        2 => kind().prop_map(Step::Remove),
        1 => kind().prop_map(Step::Rename),
        1 => kind().prop_map(Step::Break),
        3 => Just(Step::Repair),
        1 => (0..1000usize).prop_map(Step::DeleteOutput),
        2 => (0..1000usize).prop_map(Step::CorruptCache),
        2 => Just(Step::Restart),
    ]
}

/// Kinds share a module and shapes, so that an edit of one moves what another's files say.
fn content(kind: usize, bits: u8) -> String {
    let has = |bit: u8| bits >> bit & 1 == 1;
    let secret = json!({"type": "object", "required": if has(0) { vec!["name"] } else { vec![] }, "properties": {"name": {"type": "string"}}});
    let optional = [
        ("secret", secret.clone()),
        ("patch", secret),
        ("size", json!({"type": "integer"})),
        ("spec", json!({"type": "object", "properties": {"a": {}}})),
    ];
    let properties: Value = (1..).zip(optional).filter(|&(bit, _)| has(bit)).map(|(_, field)| field).collect();
    let spec = json!({"type": "object", "description": if has(5) { "New." } else { "Old." }, "properties": properties});
    let (group, name) = KINDS[kind];
    if group.is_empty() {
        return spec_with(name, spec, has(6));
    }
    let root = json!({"type": "object", "properties": {"spec": spec}});
    crd::with_versions(group, name, &[("v1", root.clone()), ("v2", root)][..1 + usize::from(has(6))])
}

/// An OpenAPI spec, whose coming and going makes the package a built-in one and back.
fn spec_with(kind: &str, rule: Value, reaches_rule: bool) -> String {
    let reference = |name: &str| json!({"$ref": format!("#/definitions/io.k8s.{name}")});
    let named = json!({"properties": {"name": {"type": "string"}}});
    let mut properties = json!({"metadata": reference("apimachinery.pkg.apis.meta.v1.ObjectMeta")});
    properties["rule"] = if reaches_rule { reference("api.rbac.v1.Rule") } else { json!({"type": "string"}) };
    let gvk = json!([{"group": "rbac.authorization.k8s.io", "version": "v1", "kind": kind}]);
    let definitions = json!({
        "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": named,
        "io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta": named,
        "io.k8s.api.rbac.v1.Rule": rule,
        format!("io.k8s.api.rbac.v1.{kind}"): {"properties": properties, "x-kubernetes-group-version-kind": gvk},
    });
    json!({"swagger": "2.0", "definitions": definitions}).to_string()
}

struct World {
    space: Space,
    watch: Option<Watch>,
    /// The path and the good content of each kind's file.
    files: BTreeMap<usize, (String, String)>,
    broken: Vec<usize>,
    renames: usize,
}

impl World {
    /// Returns whether a watcher has something to answer.
    fn take(&mut self, step: &Step) -> bool {
        match *step {
            Step::Write(kind, bits) => {
                let path = self.files.get(&kind).map_or_else(|| format!("crds/{kind}.json"), |(path, _)| path.clone());
                let text = content(kind, bits);
                let is_new = fs::read_to_string(self.space.path(&path)).ok().as_ref() != Some(&text);
                self.space.save(&path, &text);
                self.files.insert(kind, (path, text));
                self.broken.retain(|&each| each != kind);
                return is_new;
            }
            Step::Remove(kind) => {
                let Some((path, _)) = self.files.remove(&kind) else { return false };
                self.space.remove(&path);
                self.broken.retain(|&each| each != kind);
            }
            Step::Rename(kind) => {
                let Some((path, _)) = self.files.get_mut(&kind) else { return false };
                self.renames += 1;
                let old = std::mem::replace(path, format!("crds/renamed-{}.yaml", self.renames));
                fs::rename(self.space.path(&old), self.space.path(path)).unwrap();
            }
            Step::Break(kind) => {
                let Some((path, text)) = self.files.get(&kind).filter(|_| !self.broken.contains(&kind)) else {
                    return false;
                };
                self.space.save(path, &text[..text.len() / 2]);
                self.broken.push(kind);
            }
            Step::Repair => {
                let Some(kind) = self.broken.pop() else { return false };
                self.space.save(&self.files[&kind].0, &self.files[&kind].1);
            }
            Step::DeleteOutput(index) => {
                let files: Vec<String> =
                    self.space.tree("sdk/python").into_keys().filter(|path| !path.ends_with('/')).collect();
                if !self.is_valid() || files.is_empty() {
                    return false;
                }
                self.space.remove(&format!("sdk/python/{}", files[index % files.len()]));
            }
            Step::CorruptCache(index) => {
                self.corrupt_cache(index);
                return false;
            }
            Step::Restart => self.watch = self.watch.take().is_none().then(|| self.space.watch(&[])),
        }
        true
    }

    fn corrupt_cache(&self, index: usize) {
        let records = walkdir::WalkDir::new(self.space.home()).sort_by_file_name().into_iter().flatten();
        for (offset, record) in records.filter(|entry| entry.file_type().is_file()).enumerate() {
            let Ok(mut bytes) = fs::read(record.path()) else { continue };
            match ((index + offset) % 4, bytes.len()) {
                (0, length) => bytes.truncate(length / 2),
                (1, length @ 1..) => bytes[index * 7919 % length] ^= 1,
                _ => {}
            }
            let _ = fs::write(record.path(), bytes);
        }
    }

    fn is_valid(&self) -> bool {
        self.broken.is_empty() && !self.files.is_empty()
    }
}

#[test]
fn every_history_ends_as_a_clean_build_would() {
    let run = |steps: Vec<Step>| {
        let space = Space::empty().with_args(&[&["crds", "--name", "crds"][..], &LANGUAGES].concat());
        let mut world = World { space, watch: None, files: BTreeMap::new(), broken: Vec::new(), renames: 0 };
        for step in [Step::Write(0, 0)].iter().chain(&steps) {
            let before = world.space.tree("sdk");
            let has_changed = world.take(step);
            let event = match &mut world.watch {
                Some(watch) if has_changed => watch.next(),
                Some(_) => continue,
                None => world.space.try_build(&["--json"]).event(),
            };
            assert_eq!(event["event"], if world.is_valid() { "built" } else { "failed" }, "{event} after {step:?}");
            let expected = if world.is_valid() { world.space.clean_build() } else { before };
            // Written once, and the user's from then on.
            let without_go_mod = |mut tree: crate::support::Tree| (tree.remove("go/go.mod"), tree).1;
            assert_same_tree(&without_go_mod(world.space.tree("sdk")), &without_go_mod(expected));
        }
        Ok(())
    };
    awkward::runner(if std::env::var_os("CI").is_some() { 24 } else { 4 }).run(&vec(step(), 25), run).unwrap();
}
