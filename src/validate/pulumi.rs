//! The Kubernetes resources in the JSON of `pulumi preview` and of `pulumi stack export`.

use std::mem;

use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::object::{Contents, Object};
use crate::model::{Gvk, Text};
use crate::schema::data::{Data, Value};

/// What Pulumi writes for an unknown string, boolean, number, array, object, asset and archive.
const UNKNOWN: [&str; 7] = [
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
    "030794c1-ac77-496b-92df-f27374a8bd58",
    "e48ece36-62e2-4504-bad9-02848725956a",
];

/// The key of a map that stands for a secret, an asset or a resource.
const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";

/// The steps that send no inputs of the program to the cluster.
const OTHER_STEPS: [&str; 8] = [
    "delete",
    "delete-replaced",
    "discard",
    "discard-replaced",
    "read",
    "read-replacement",
    "refresh",
    "remove-pending-replace",
];

/// The folders in which package managers install libraries.
const LIBRARY_FOLDERS: [&str; 5] =
    ["/site-packages/", "/dist-packages/", "/lib/python3", "/node_modules/", "/pkg/mod/"];

/// How a program declares an object.
#[derive(Clone)]
pub struct Declaration {
    pub urn: Text,
    pub is_patch: bool,
    /// The file, from the folder of the Pulumi project, and the line.
    pub position: Option<(String, u32)>,
}

/// Why a preview lacks some of the program's resources.
pub enum Gap {
    Failed,
    /// So many resources are unchanged, and left out.
    Unchanged(usize),
}

impl Declaration {
    /// The name that the program gives the resource.
    pub fn name(&self) -> &str {
        self.urn.splitn(4, "::").last().unwrap_or_default()
    }
}

pub fn is_report(document: &Data) -> bool {
    let has = |key| document.get(key).is_some();
    let has_urns =
        |key| document.get(key).is_some_and(|list| list.items().iter().any(|item| item.get("urn").is_some()));
    let has_messages =
        document.get("diagnostics").is_some_and(|all| all.children().any(|one| one.get("severity").is_some()));
    let is_export = has("version")
        && document
            .get("deployment")
            .is_some_and(|stack| stack.get("manifest").is_some() || stack.get("resources").is_some());
    !has("kind") && (has("changeSummary") || has_urns("steps") || has_messages || is_export)
}

pub fn read(mut report: Data, is_generated: &dyn Fn(&str) -> bool, contents: &mut Contents) {
    contents.is_from_pulumi = true;
    contents.gaps.extend(gaps(&report));
    let steps = report.remove("steps").map(Data::into_items).unwrap_or_default().into_iter();
    let kept = steps.filter(|step| !OTHER_STEPS.contains(&step.text_of("op").unwrap_or_default()));
    let exported = report.get_mut("deployment").and_then(|stack| stack.remove("resources")).map(Data::into_items);
    let states = kept.filter_map(|mut step| step.remove("newState")).chain(exported.unwrap_or_default());

    let first = contents.objects.len();
    let mut seen = FxHashSet::default();
    let mut positions = FxHashMap::default();
    for mut state in states.filter(|state| !state.is_true("delete") && !state.is_true("external")) {
        let Some(urn) = state.get("urn").and_then(Data::text).cloned() else { continue };
        let token = state.text_of("type").unwrap_or_default().to_owned();
        // The objects of a chart have no line of their own. A parent always comes before its children.
        let of_parent = || positions.get(state.get("parent")?.text()?).cloned();
        let position = own_position(&state, &token, is_generated).or_else(of_parent);
        if let Some(position) = position.clone().filter(|_| token != "pulumi:pulumi:Stack") {
            positions.insert(urn.clone(), position);
        }

        let is_new = state.is_true("custom") && seen.insert(urn.clone());
        let Some((gvk, mut inputs)) = gvk_of(&token).filter(|_| is_new).zip(state.remove("inputs")) else { continue };
        hide(&mut inputs);
        let is_patch = gvk.kind.ends_with("Patch") && inputs.text_of("kind") != Some(&gvk.kind);
        let declaration = Declaration { urn, is_patch, position };
        add_header(&mut inputs, &gvk, is_patch);
        if inputs.text_of("kind") == Some("CustomResourceDefinition") {
            restore_hyphens(&mut inputs);
        }
        if gvk.kind.ends_with("List") {
            contents.add(inputs, Some(&declaration));
        } else {
            contents.objects.push(Object { data: inputs, declaration: Some(declaration) });
        }
    }
    // Pulumi lists resources as they become ready, which differs from run to run.
    let place = |object: &Object| object.declaration.as_ref().map(|own| (own.position.clone(), own.urn.clone()));
    contents.objects[first..].sort_by_cached_key(place);
}

fn gaps(preview: &Data) -> impl Iterator<Item = Gap> {
    let list = |key| preview.get(key).map(Data::items).unwrap_or_default().iter();
    let has_failed = list("diagnostics").any(|diagnostic| diagnostic.text_of("severity") == Some("error"));
    let shown = list("steps").filter(|step| step.text_of("op") == Some("same"));
    let is_of_stack = |step: &&Data| step.text_of("urn").is_some_and(|urn| urn.contains("::pulumi:pulumi:Stack::"));
    let counted = match preview.get("changeSummary").and_then(|summary| summary.get("same")) {
        Some(Data { value: Value::Number(count), .. }) => count.as_f64() as usize,
        _ => 0,
    };
    // The stack itself is always shown, and the summary leaves out default providers.
    let shows_others = shown.clone().any(|step| !is_of_stack(&step));
    let missing = if shows_others { 0 } else { counted.saturating_sub(shown.count()) };
    has_failed.then_some(Gap::Failed).into_iter().chain((missing > 0).then_some(Gap::Unchanged(missing)))
}

/// Reads a token such as `kubernetes:apps/v1:Deployment`.
fn gvk_of(token: &str) -> Option<Gvk> {
    let (api_version, kind) = token.strip_prefix("kubernetes:")?.split_once(':')?;
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    Some(Gvk::new(group, version, kind))
}

fn add_header(inputs: &mut Data, gvk: &Gvk, is_patch: bool) {
    let kind = gvk.kind.strip_suffix("Patch").filter(|_| is_patch).unwrap_or(&gvk.kind);
    for (key, text) in [("apiVersion", &*gvk.api_version()), ("kind", kind)] {
        if inputs.text_of(key).is_none() {
            inputs.set(key, Data { line: inputs.line, value: Value::String(text.into()) });
        }
    }
}

/// Replaces what stands for unknown and secret values. A secret of `--show-secrets` is dropped too.
fn hide(data: &mut Data) {
    match data.text() {
        Some(text) if UNKNOWN.contains(&text.as_str()) => data.value = Value::Unknown,
        Some(text) if text == "[secret]" => data.value = Value::Secret,
        _ if data.entry(SIGNATURE).is_some() => data.value = Value::Secret,
        _ => {
            data.items_mut().iter_mut().for_each(hide);
            data.entries_mut().iter_mut().for_each(|(_, value)| hide(value));
        }
    }
}

/// SDKs send `x_kubernetes_*` in a CRD, and the provider turns the underscores into hyphens.
fn restore_hyphens(data: &mut Data) {
    data.items_mut().iter_mut().for_each(restore_hyphens);
    let Value::Map(entries) = &mut data.value else { return };
    for (key, value) in entries.iter_mut() {
        if key.starts_with("x_kubernetes_") {
            *key = key.replace('_', "-").into();
        }
        restore_hyphens(value);
    }
    data.value = Value::map(mem::take(entries));
}

/// The innermost frame of a resource's stack trace that is neither in a library nor in an SDK.
fn own_position(state: &Data, token: &str, is_generated: &dyn Fn(&str) -> bool) -> Option<(String, u32)> {
    let frames = state.get("stackTrace").map(Data::items).unwrap_or_default().iter().chain([state]);
    let mut positions = frames.filter_map(|frame| parse_position(frame.text_of("sourcePosition")?));
    positions.find(|(file, _)| !is_library(file) && !is_file_of_kind(file, token) && !is_generated(file))
}

/// Reads a position such as `project:///index.ts#5,12`.
fn parse_position(position: &str) -> Option<(String, u32)> {
    let (file, place) = position.strip_prefix("project:///")?.rsplit_once('#')?;
    let line = place.split(',').next()?.parse().ok()?;
    Some((percent_decode_str(file).decode_utf8_lossy().into_owned(), line))
}

fn is_library(file: &str) -> bool {
    let file = format!("/{file}");
    LIBRARY_FOLDERS.iter().any(|folder| file.contains(folder)) || file.contains("/node:") || file.contains("/<")
}

/// Whether a file is where any SDK has a kind, such as `v1/Cluster.py`, or is the runtime of k8sgen's.
fn is_file_of_kind(file: &str, token: &str) -> bool {
    let mut names = file.rsplit('/');
    let stem = names.next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let is_kinds =
        |gvk: Gvk| stem.eq_ignore_ascii_case(&gvk.kind) && names.next() == Some(&gvk.version.replace('-', "_"));
    ["_runtime", "_charts", "CustomResource", "CustomResourcePatch"].contains(&stem)
        || gvk_of(token).is_some_and(is_kinds)
}
