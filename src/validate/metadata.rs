//! The `metadata` of a custom resource, and the header of an embedded one.

use std::mem;
use std::sync::LazyLock;

use super::checker::{Checker, Dialect, shortened};
use super::names::NameForm;
use super::path::Path;
use crate::model::Number;
use crate::schema::data::{Data, Value};
use crate::schema::exact::ExactSchema;

static SCHEMA: LazyLock<ExactSchema> = LazyLock::new(ExactSchema::of_metadata);

const MOST_ANNOTATION_BYTES: usize = 256 << 10;

/// The server adds five characters to at most this many of a `generateName`.
const LONGEST_PREFIX: usize = 58;

impl Checker<'_> {
    /// Leaves the metadata as the schema and its rules get to see it: decoded, and with a name.
    pub fn check_own_metadata(&mut self, object: &mut Data, is_namespaced: bool) {
        let path = Path::ROOT.key("metadata");
        let given = object.remove("metadata").filter(|metadata| !metadata.is_null());
        let mut metadata = given.unwrap_or(Data { line: object.line, value: Value::Map(Vec::new()) });
        if !is_namespaced {
            metadata.remove("namespace");
        }
        self.decode_metadata(&mut metadata, path);
        self.check_metadata(&metadata, NameForm::DnsSubdomain, path);
        if metadata.is_map() && metadata.get("name").is_none() {
            let prefix = metadata.get("generateName");
            let value = match prefix.and_then(Data::text) {
                Some(prefix) => {
                    Value::String(format!("{}bcdfg", &prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)]).into())
                }
                None => Value::Unknown,
            };
            let line = prefix.map_or(metadata.line, |prefix| prefix.line);
            match (prefix, &self.object.declaration) {
                // Pulumi makes up a name, though not yet in a preview without a cluster.
                (Some(_), _) | (_, Some(_)) => metadata.set("name", Data { line, value }),
                (None, None) => _ = self.report_missing(&metadata, path.key("name")),
            }
            // A prefix such as `a.-` passes as a prefix, but gives no valid name.
            let is_first_fault = !self.verdict.findings.iter().any(|finding| finding.path == "metadata.generateName");
            if is_first_fault && let Some(name) = metadata.get("name") {
                self.check_name(name, NameForm::DnsSubdomain, path.key("name"));
            }
        }
        object.set("metadata", metadata);
    }

    pub fn check_embedded_resource(&mut self, resource: &Data, path: Path) {
        for key in ["apiVersion", "kind"] {
            let Some(data) = resource.entry(key) else {
                if !self.is_partial {
                    self.report_missing(resource, path.key(key));
                }
                continue;
            };
            let demand = match data.text() {
                _ if data.is_hidden() => continue,
                Some(kind) if key == "kind" && NameForm::StrictDnsLabel.accepts(&kind.to_lowercase()) => continue,
                Some(_) if key == "kind" => NameForm::StrictDnsLabel.demand(),
                Some(version) if !version.is_empty() && version.matches('/').count() < 2 => continue,
                Some(_) => "a version, maybe after a group and `/`",
                None => "a string",
            };
            self.report_value(data, path.key(key), "embedded-resource", format_args!("be {demand}"));
        }
        let Some(mut metadata) = resource.get("metadata").cloned() else { return };
        let path = path.key("metadata");
        self.decode_metadata(&mut metadata, path);
        self.check_metadata(&metadata, NameForm::PathSegment, path);
        if let Some(generation @ Data { value: Value::Number(Number::Int(..0)), .. }) = metadata.get("generation") {
            self.report_value(generation, path.key("generation"), "minimum", "be at least 0");
        }
    }

    /// The server reads metadata into a Go struct, which drops what is empty.
    fn decode_metadata(&mut self, metadata: &mut Data, path: Path) {
        let dialect = mem::replace(&mut self.dialect, Dialect::Spec);
        self.remove_unknown_fields(metadata, &SCHEMA, path, false);
        self.check(metadata, &SCHEMA, path);
        self.dialect = dialect;
        if let Value::Map(entries) = &mut metadata.value {
            entries.retain(|(_, field)| !field.is_null() && field.text().is_none_or(|text| !text.is_empty()));
        }
    }

    fn check_metadata(&mut self, metadata: &Data, name_form: NameForm, path: Path) {
        for (key, data) in metadata.entries() {
            let path = path.key(key);
            match &**key {
                "name" => self.check_name(data, name_form, path),
                "generateName" if data.text().is_some_and(|prefix| !name_form.accepts_prefix(prefix)) => {
                    self.report_value(data, path, "name", format_args!("be the start of {}", name_form.demand()));
                }
                "namespace" => self.check_name(data, NameForm::DnsLabel, path),
                "labels" => self.check_labels(data, path),
                "annotations" => self.check_annotations(data, path),
                "finalizers" => self.check_finalizers(data, path),
                "ownerReferences" => self.check_owners(data, path),
                _ => {}
            }
        }
    }

    fn check_name(&mut self, name: &Data, form: NameForm, path: Path) {
        if name.text().is_some_and(|text| !form.accepts(text)) {
            self.report_value(name, path, "name", format_args!("be {}", form.demand()));
        }
    }

    fn check_key(&mut self, key: &str, line: u32, path: Path, rule: &'static str) {
        if !NameForm::Qualified.accepts(key) {
            let predicate = format!("has a key that must be {}", NameForm::Qualified.demand());
            self.report(line, path, rule, predicate);
        }
    }

    fn check_labels(&mut self, labels: &Data, path: Path) {
        for (key, value) in labels.entries() {
            self.check_key(key, value.line, path.key(key), "label");
            if value.text().is_some_and(|text| !NameForm::LabelValue.accepts(text)) {
                self.report_value(value, path.key(key), "label", format_args!("be {}", NameForm::LabelValue.demand()));
            }
        }
    }

    fn check_annotations(&mut self, annotations: &Data, path: Path) {
        let mut bytes = 0;
        for (key, value) in annotations.entries() {
            self.check_key(&key.to_lowercase(), value.line, path.key(&shortened(key)), "annotation");
            bytes += key.len() + value.text().map_or(0, |text| text.len());
        }
        if bytes > MOST_ANNOTATION_BYTES {
            let predicate = format!("has {bytes} bytes, and must have at most {MOST_ANNOTATION_BYTES}");
            self.report(annotations.line, path, "annotation", predicate);
        }
    }

    fn check_finalizers(&mut self, finalizers: &Data, path: Path) {
        for (index, finalizer) in finalizers.items().iter().enumerate() {
            if finalizer.is_null() || finalizer.text().is_some_and(|name| !NameForm::Qualified.accepts(name)) {
                let demand = format_args!("be {}", NameForm::Qualified.demand());
                self.report_value(finalizer, path.index(index), "finalizer", demand);
            }
        }
        let has = |name: &str| finalizers.items().iter().any(|item| item.text().is_some_and(|text| text == name));
        if has("orphan") && has("foregroundDeletion") {
            self.report(finalizers.line, path, "finalizer", "must not have both `orphan` and `foregroundDeletion`");
        }
    }

    fn check_owners(&mut self, owners: &Data, path: Path) {
        let mut controller = None;
        for (index, owner) in owners.items().iter().enumerate().filter(|(_, owner)| owner.is_map() || owner.is_null()) {
            let path = path.index(index);
            for key in ["apiVersion", "kind", "name", "uid"] {
                if owner.get(key).is_none() || owner.text_of(key) == Some("") {
                    self.report_missing(owner, path.key(key));
                }
            }
            if owner.text_of("apiVersion").is_some_and(|text| text.ends_with('/') || text.matches('/').count() > 1) {
                self.report(
                    owner.line,
                    path.key("apiVersion"),
                    "owner",
                    "must be a version, maybe after a group and `/`",
                );
            }
            if (owner.text_of("apiVersion"), owner.text_of("kind")) == (Some("v1"), Some("Event")) {
                self.report(owner.line, path, "owner", "is an Event, which cannot own an object");
            }
            // The server drops an exact repetition before it validates.
            if owner.is_true("controller") && *controller.get_or_insert(owner) != owner {
                self.report(owner.line, path, "owner", "is a second controller, and there must be at most one");
            }
        }
    }
}
