//! A small project, and the random edits that a history makes to it.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use crate::support::{Space, crd};

/// The group and the name of each kind. The one without a group is built in.
const KINDS: [(&str, &str); 5] = [
    ("a.example.com", "Left"),
    ("a.example.com", "Right"),
    ("a.other.com", "LeftSpec"),
    ("b.example.com", "Left"),
    ("", "Role"),
];

const LANGUAGES: [&str; 6] = ["python", "nodejs", "go", "java", "dotnet", "schema"];
/// Each pattern is a group's first letter and a `*`, or a `*` alone.
const INCLUDES: [&str; 3] = ["*", "a*", "b*"];

/// A number that stands first is an index into [`KINDS`].
#[derive(Clone, Debug)]
pub enum Edit {
    /// Adds the file of a kind, or edits it. The bits of the second number say what it holds.
    Write(usize, u8),
    Remove(usize),
    Rename(usize),
    Break(usize),
    Repair,
    Languages(Vec<&'static str>),
    Include(&'static str),
    Name(&'static str),
    ToggleCompat,
    /// Sets the module of `b.example.com`.
    Module(&'static str),
    /// Saves the configuration with one more comment.
    Comment,
    DeleteOutput {
        choice: usize,
    },
    CorruptCache {
        choice: usize,
    },
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let kind = || 0..KINDS.len();
    let of_schemas = prop_oneof![
        9 => (kind(), any::<u8>()).prop_map(|(kind, bits)| Edit::Write(kind, bits)),
        2 => kind().prop_map(Edit::Remove),
        1 => kind().prop_map(Edit::Rename),
        1 => kind().prop_map(Edit::Break),
        2 => Just(Edit::Repair),
    ];
    let of_config = prop_oneof![
        subsequence(&LANGUAGES[..], 1..=LANGUAGES.len()).prop_map(Edit::Languages),
        select(&INCLUDES[..]).prop_map(Edit::Include),
        select(&["crds", "acme"][..]).prop_map(Edit::Name),
        Just(Edit::ToggleCompat),
        select(&["b", "bee"][..]).prop_map(Edit::Module),
        Just(Edit::Comment),
    ];
    prop_oneof![
        12 => of_schemas,
        6 => of_config,
        1 => (0..1000usize).prop_map(|choice| Edit::DeleteOutput { choice }),
        1 => (0..1000usize).prop_map(|choice| Edit::CorruptCache { choice }),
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

#[derive(Clone, PartialEq)]
struct Settings {
    languages: Vec<&'static str>,
    include: &'static str,
    name: &'static str,
    is_compatible: bool,
    module: &'static str,
}

struct SchemaFile {
    path: String,
    /// What the file holds unless it is broken.
    text: String,
    is_broken: bool,
}

pub struct Project<'a> {
    space: &'a Space,
    settings: Settings,
    files: BTreeMap<usize, SchemaFile>,
    /// Counts renames and comments, to make each differ from the last.
    serial: usize,
}

impl<'a> Project<'a> {
    pub fn new(space: &'a Space) -> Self {
        let settings =
            Settings { languages: LANGUAGES.into(), include: "*", name: "crds", is_compatible: false, module: "b" };
        let mut project = Self { space, settings, files: BTreeMap::new(), serial: 0 };
        project.save_config();
        project.write(0, 0);
        project.write(3, 0);
        project
    }

    /// Returns whether a watcher must report a build.
    pub fn apply(&mut self, edit: &Edit) -> bool {
        match edit {
            Edit::Write(kind, bits) => self.write(*kind, *bits),
            Edit::Remove(kind) => self.files.remove(kind).inspect(|file| self.space.remove(&file.path)).is_some(),
            Edit::Rename(kind) => self.rename(*kind),
            Edit::Break(kind) => self.break_file(*kind),
            Edit::Repair => self.repair(),
            Edit::Languages(languages) => self.configure(|settings| settings.languages.clone_from(languages)),
            Edit::Include(pattern) => self.configure(|settings| settings.include = pattern),
            Edit::Name(name) => self.configure(|settings| settings.name = name),
            Edit::ToggleCompat => self.configure(|settings| settings.is_compatible ^= true),
            Edit::Module(module) => self.configure(|settings| settings.module = module),
            Edit::Comment => self.configure(|_| ()),
            Edit::DeleteOutput { choice } => self.is_valid() && self.delete_output(*choice),
            Edit::CorruptCache { choice } => {
                self.corrupt_cache(*choice);
                false
            }
        }
    }

    /// Whether a build must succeed.
    pub fn is_valid(&self) -> bool {
        self.has_included_kind() && !self.files.values().any(|file| file.is_broken)
    }

    pub fn make_valid(&mut self) {
        while self.repair() {}
        if !self.has_included_kind() {
            self.write(0, 0);
            self.write(3, 0);
        }
    }

    fn has_included_kind(&self) -> bool {
        self.files.keys().any(|&kind| KINDS[kind].0.starts_with(self.settings.include.trim_end_matches('*')))
    }

    fn write(&mut self, kind: usize, bits: u8) -> bool {
        let path = self.files.get(&kind).map_or_else(|| format!("crds/{kind}.json"), |file| file.path.clone());
        let text = content(kind, bits);
        let is_new = fs::read_to_string(self.space.path(&path)).ok().as_ref() != Some(&text);
        self.space.save(&path, &text);
        self.files.insert(kind, SchemaFile { path, text, is_broken: false });
        is_new
    }

    fn rename(&mut self, kind: usize) -> bool {
        let Some(file) = self.files.get_mut(&kind) else { return false };
        self.serial += 1;
        let old = std::mem::replace(&mut file.path, format!("crds/renamed-{}.yaml", self.serial));
        fs::rename(self.space.path(&old), self.space.path(&file.path)).unwrap();
        true
    }

    fn break_file(&mut self, kind: usize) -> bool {
        let Some(file) = self.files.get_mut(&kind).filter(|file| !file.is_broken) else { return false };
        self.space.save(&file.path, &file.text[..file.text.len() / 2]);
        file.is_broken = true;
        true
    }

    fn repair(&mut self) -> bool {
        let Some(file) = self.files.values_mut().find(|file| file.is_broken) else { return false };
        self.space.save(&file.path, &file.text);
        file.is_broken = false;
        true
    }

    fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> bool {
        let before = self.settings.clone();
        change(&mut self.settings);
        self.save_config();
        self.settings != before
    }

    fn save_config(&mut self) {
        self.serial += 1;
        let Settings { languages, include, name, is_compatible, module } = &self.settings;
        let compat = if *is_compatible { "compat = 'crd2pulumi'" } else { "" };
        let text = format!(
            "[[package]]\n\
             sources = ['crds']\n\
             name = '{name}'\n\
             languages = {languages:?}\n\
             include = ['{include}']\n\
             modules.'b.example.com' = '{module}'\n\
             {compat}\n\
             # Save {}.\n",
            self.serial
        );
        self.space.save("k8sgen.toml", text);
    }

    /// A build may be under way, so the chosen file may be gone already.
    fn delete_output(&self, choice: usize) -> bool {
        let entries = walkdir::WalkDir::new(self.space.path("sdk")).sort_by_file_name().into_iter();
        let is_generated = |name: &str| !name.starts_with(".k8sgen-") && name != "go.mod";
        let entries = entries.filter_entry(|entry| is_generated(entry.file_name().to_str().unwrap())).flatten();
        let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).collect();
        !files.is_empty() && fs::remove_file(files[choice % files.len()].path()).is_ok()
    }

    fn corrupt_cache(&self, choice: usize) {
        let records = walkdir::WalkDir::new(self.space.home().join(".cache")).sort_by_file_name().into_iter().flatten();
        for (offset, record) in records.filter(|entry| entry.file_type().is_file()).enumerate() {
            let Ok(mut bytes) = fs::read(record.path()) else { continue };
            match ((choice + offset) % 4, bytes.len()) {
                (0, length) => bytes.truncate(length / 2),
                (1, length @ 1..) => bytes[choice * 7919 % length] ^= 1,
                _ => {}
            }
            let _ = fs::write(record.path(), bytes);
        }
    }
}
