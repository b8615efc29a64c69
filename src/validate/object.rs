//! The objects that a file holds.

use super::finding::Finding;
use super::pulumi::{self, Declaration, Gap};
use crate::model::Gvk;
use crate::schema::data::{Data, Value};

const LONGEST_NAME: usize = 1024;

/// A manifest, or the inputs of a Pulumi resource.
pub struct Object {
    pub data: Data,
    /// What Pulumi says of the object. A manifest has none.
    pub declaration: Option<Declaration>,
}

#[derive(Default)]
pub struct Contents {
    pub objects: Vec<Object>,
    /// Whether a document is a preview or an exported stack.
    pub is_from_pulumi: bool,
    pub gaps: Vec<Gap>,
}

impl Contents {
    /// `is_generated` tells whether a file of a Pulumi project belongs to an SDK.
    pub fn of(documents: Vec<Data>, is_generated: &dyn Fn(&str) -> bool) -> Self {
        let mut contents = Self::default();
        contents.add_documents(documents, is_generated);
        contents
    }

    /// Passes over the documents that are not meant as objects, such as a chart's values.
    fn add_documents(&mut self, documents: Vec<Data>, is_generated: &dyn Fn(&str) -> bool) {
        // Among objects, a body alone has lost its header, as it does to a stray `---`.
        let are_manifests = documents.iter().any(has_header);
        for document in documents {
            if document.is_list() {
                self.add_documents(document.into_items(), is_generated);
            } else if pulumi::is_report(&document) {
                pulumi::read(document, is_generated, self);
            } else if has_header(&document) || are_manifests && has_body(&document) {
                self.add(document, None);
            }
        }
    }

    /// Adds an object, or the items of a list.
    pub(super) fn add(&mut self, mut data: Data, declaration: Option<&Declaration>) {
        let item_kind = data.text_of("kind").and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
        if let Some(item_kind) =
            item_kind.filter(|kind| kind.is_empty() || data.get("items").is_some_and(Data::is_list))
        {
            let items = data.remove("items");
            let items = items.map(|items| if items.is_list() { items.into_items() } else { vec![items] });
            for mut item in items.into_iter().flatten().filter(|item| !item.is_null()) {
                // The API server leaves the header out of the items of a list.
                if let Some(version) =
                    data.get("apiVersion").filter(|_| !item_kind.is_empty() && item.get("kind").is_none())
                {
                    item.set("apiVersion", version.clone());
                    item.set("kind", Data { line: item.line, value: Value::String(item_kind.as_str().into()) });
                }
                self.add(item, declaration);
            }
            return;
        }
        self.objects.push(Object { data, declaration: declaration.cloned() });
    }
}

/// Whether a document has enough of a header to be meant as an object, even with a key in the wrong case.
fn has_header(data: &Data) -> bool {
    let has = |name| data.entries().iter().any(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null());
    let is_list = data.text_of("kind").is_some_and(|kind| kind.ends_with("List")) && has("items");
    is_list
        || has("apiVersion") && has("kind")
        || (has("apiVersion") || has("kind")) && (has("metadata") || has("spec"))
}

fn has_body(data: &Data) -> bool {
    ["metadata", "spec", "data", "stringData"].iter().any(|key| data.get(key).is_some())
}

/// Every finding repeats the kind and the name, so one that is far too long to be valid is cut.
fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_NAME)]
}

impl Object {
    /// Whether its kind cannot be known before Pulumi deploys it.
    pub fn has_hidden_kind(&self) -> bool {
        self.data.is_hidden()
            || ["apiVersion", "kind"].iter().any(|key| self.data.get(key).is_some_and(Data::is_hidden))
    }

    /// The kind, or what is wrong with `apiVersion` or `kind`.
    pub fn gvk(&self) -> Result<Gvk, Finding> {
        let text = |key: &str| {
            self.data.text_of(key).filter(|text| !text.is_empty()).ok_or_else(|| match self.data.get(key) {
                Some(_) => self.finding_about(key, "type", format!("{key} must be a string that is not empty")),
                None => self.finding_about(key, "required", format!("{key} is required")),
            })
        };
        let (api_version, kind) = (text("apiVersion")?, text("kind")?);
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        if group == "core" {
            return Err(self.finding_about(
                "apiVersion",
                "version",
                format!("apiVersion is {api_version}, and must be {version}"),
            ));
        }
        Ok(Gvk::new(group, version, kind))
    }

    /// A finding about a field at the top of the object.
    pub fn finding_about(&self, key: &str, rule: &'static str, message: String) -> Finding {
        let line = self.data.entry(key).unwrap_or(&self.data).line;
        Finding { line, path: key.into(), rule, message, help: None }
    }

    pub fn kind(&self) -> &str {
        clipped(self.data.text_of("kind").unwrap_or_default())
    }

    /// The name in the metadata, unless Pulumi makes that one up. Then it is the name in the program.
    pub fn name(&self) -> Option<&str> {
        let metadata = self.data.get("metadata");
        let annotations = metadata.and_then(|metadata| metadata.get("annotations"));
        let is_made_up = annotations.is_some_and(|all| all.get("pulumi.com/autonamed").is_some());
        let own = metadata.and_then(|metadata| metadata.text_of("name").or(metadata.text_of("generateName")));
        match &self.declaration {
            Some(declaration) if is_made_up || own.is_none() => Some(declaration.name()),
            _ => own.map(clipped),
        }
    }

    /// Whether the object has only the fields that it changes in another.
    pub fn is_patch(&self) -> bool {
        self.declaration.as_ref().is_some_and(|declaration| declaration.is_patch)
    }

    pub fn is_secret(&self) -> bool {
        self.kind().eq_ignore_ascii_case("Secret")
    }

    /// An object whose kind is missing may be meant as a Secret.
    pub fn may_be_secret(&self) -> bool {
        self.is_secret() || self.kind().is_empty()
    }
}
