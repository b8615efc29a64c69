//! CustomResourceDefinitions, of `apiextensions.k8s.io/v1` and `v1beta1`.

use std::sync::Arc;

use super::reader::{NameKind, Place, Reader};
use super::{CrdVersion, Document, Kind, LIST_META, OBJECT_META, Schema};
use crate::model::{Gvk, Text};

struct Version<'p> {
    name: &'p str,
    served: bool,
    deprecated: bool,
    warning: Option<Text>,
    schema: Option<Schema>,
}

impl Document {
    pub(super) fn read_crd(&mut self, crd: &Place, reader: &mut Reader) {
        if !is_kustomize_patch(crd) {
            reader.in_spec = false;
            self.try_read_crd(crd, reader);
        }
    }

    /// Defines nothing unless the whole CRD is sound.
    fn try_read_crd(&mut self, crd: &Place, reader: &mut Reader) -> Option<()> {
        let errors_before = reader.errors;
        let legacy = is_legacy(crd, reader);
        let Some(spec) = crd.get("spec") else {
            reader.error(
                crd,
                "this CRD has no `spec`",
                "add one, or if the file is only a patch, move it out of the sources",
            );
            return None;
        };
        reader.is_map(&spec).then_some(())?;

        let group =
            reader.require(&spec, "group", "example.com").and_then(|group| reader.name(&group, NameKind::Group));
        let names = reader.require(&spec, "names", "{kind: Widget}");
        let kind = names.as_ref().and_then(|names| reader.require(names, "kind", "Widget"));
        let kind = kind.and_then(|kind| reader.name(&kind, NameKind::Kind));
        let list_kind = names.as_ref().and_then(|names| names.get("listKind"));
        let list_kind = list_kind.filter(|name| name.node.text() != Some(""));
        let list_kind = list_kind.and_then(|name| reader.name(&name, NameKind::Kind));

        let validation = spec.get("validation");
        let shared_schema = validation.as_ref().and_then(|holder| root_schema(holder, reader));
        let list = spec.get("versions").filter(|list| reader.is_list(list));
        let items: Vec<Place> = list.iter().flat_map(Place::items).collect();
        let mut versions: Vec<Version> = items.iter().filter_map(|item| read_version(item, reader)).collect();
        if items.is_empty() {
            versions.extend(only_version(&spec, reader));
        }
        versions.sort_by_key(|version| version.name);
        if let Some(pair) = versions.windows(2).find(|pair| pair[0].name == pair[1].name) {
            reader.error(&list?, format!("the version `{}` is listed twice", pair[0].name), "remove one of them");
        }
        // In v1beta1 nothing is pruned unless the CRD asks for it.
        let keeps_unknown = spec.get("preserveUnknownFields").and_then(|flag| reader.boolean(&flag)).unwrap_or(legacy);
        (reader.errors == errors_before).then_some(())?;

        let (group, kind) = (group?, kind?);
        let list_kind = list_kind.map_or_else(|| format!("{kind}List"), str::to_owned);
        let line = reader.line(crd.node.mark);
        let ordinal = self.outline.entries.len() as u32;
        for version in versions {
            let gvk = Gvk::new(group, version.name, kind);
            let deprecation = version.deprecated.then(|| {
                version.warning.unwrap_or_else(|| format!("{} {kind} is deprecated.", gvk.api_version()).into())
            });
            let crd = CrdVersion { ordinal, kind: kind.into(), served: version.served, deprecation };
            let mut schema = version.schema.or_else(|| shared_schema.clone()).unwrap_or_default();
            schema.preserves_unknown_fields |= keeps_unknown;

            let name = Text::from(gvk.to_string());
            let list = Gvk::new(group, version.name, &list_kind);
            self.define(name.clone(), line, Some(gvk), Some(crd.clone()), schema.into_resource());
            self.define(format!("{name}[]").into(), line, Some(list), Some(crd), Schema::list_of(&name, kind));
        }
        Some(())
    }
}

/// Kubebuilder keeps fragments beside its CRDs, to add a conversion webhook or an annotation.
fn is_kustomize_patch(crd: &Place) -> bool {
    let is_addition = |(key, _): (&str, Place)| matches!(key, "conversion" | "preserveUnknownFields");
    match crd.get("spec") {
        Some(spec) => spec.entries().next().is_some() && spec.entries().all(is_addition),
        None => crd.node.get("metadata").is_some_and(|metadata| {
            let annotations = metadata.get("annotations").and_then(|node| node.entries()).unwrap_or_default();
            annotations.iter().any(|(key, _)| key.ends_with("/inject-ca-from"))
        }),
    }
}

fn is_legacy(crd: &Place, reader: &mut Reader) -> bool {
    let Some(api_version) = crd.get("apiVersion") else { return false };
    match reader.text(&api_version) {
        Some("apiextensions.k8s.io/v1beta1") => return true,
        Some("apiextensions.k8s.io/v1") | None => {}
        Some(_) => {
            let message = format!("{} is no API version of CustomResourceDefinition", api_version.node.describe());
            reader.error(&api_version, message, "use `apiextensions.k8s.io/v1`");
        }
    }
    false
}

fn read_version<'p>(version: &'p Place<'p, '_>, reader: &mut Reader) -> Option<Version<'p>> {
    let name = reader.require(version, "name", "v1").and_then(|name| reader.name(&name, NameKind::Version));
    let served = version.get("served").and_then(|flag| reader.boolean(&flag)).unwrap_or(true);
    let deprecated = version.get("deprecated").and_then(|flag| reader.boolean(&flag)).unwrap_or(false);
    let warning = version.get("deprecationWarning").and_then(|text| reader.description(&text));
    let schema = version.get("schema").and_then(|holder| root_schema(&holder, reader));
    version.entries().for_each(|(key, value)| reader.warn_if_misspelt(&value, key, &["schema"]));
    if let Some(misplaced) = version.get("openAPIV3Schema") {
        reader.error(&misplaced, "`openAPIV3Schema` is in the wrong place", "indent it under `schema`");
    }
    Some(Version { name: name?, served, deprecated, warning, schema })
}

/// The `spec.version` of v1beta1.
fn only_version<'p>(spec: &'p Place<'p, '_>, reader: &mut Reader) -> Option<Version<'p>> {
    let Some(version) = spec.get("version") else {
        if spec.get("versions").is_none_or(|versions| versions.node.items().is_some()) {
            reader.error(spec, "this CRD has no version", "add one, as in `versions: [{name: v1}]`");
        }
        return None;
    };
    let name = reader.name(&version, NameKind::Version)?;
    Some(Version { name, served: true, deprecated: false, warning: None, schema: None })
}

fn root_schema(holder: &Place, reader: &mut Reader) -> Option<Schema> {
    if holder.node.entries().is_some_and(<[_]>::is_empty) {
        return None;
    }
    let root = reader.require(holder, "openAPIV3Schema", "{type: object}")?;
    let schema = reader.schema(&root);
    if schema.kind.is_some_and(|kind| kind != Kind::Object) {
        reader.error(&root, "the root of a CRD's schema must be an object", "set `type: object` here");
    }
    Some(schema)
}

impl Schema {
    /// Adds what the API server allows in every resource, whatever its schema says.
    pub(super) fn into_resource(mut self) -> Self {
        let is_own = |name: &str| !matches!(name, "apiVersion" | "kind" | "metadata");
        self.preserves_unknown_fields |= self.properties.is_empty() || self.element.is_some();
        if self.preserves_unknown_fields {
            for name in ["spec", "status"] {
                if self.property(name).is_none() {
                    self.set_property(name, Schema::default());
                }
            }
        }
        // Pulumi fills in the first two, and makes up a name where there is no metadata.
        let required = self.required.take().map(|names| names.into_iter().filter(|name| is_own(name)).collect());
        let schema = Self { kind: Some(Kind::Object), alternatives: Box::default(), element: None, required, ..self };
        schema.with_header(OBJECT_META, "The name, namespace, labels and other metadata of the object.")
    }

    /// The list kind of the definition `item`.
    pub(super) fn list_of(item: &str, kind: &str) -> Self {
        let mut list = Self::of(Kind::Object).described(&format!("A list of {kind} objects."));
        let items = Self { element: Some(Arc::new(Self::referring_to(item))), ..Self::of(Kind::Array) };
        list.set_property("items", items.described(&format!("The {kind} objects.")));
        list.required = Some(Box::new(["items".into()]));
        list.with_header(LIST_META, "The metadata of the list.")
    }

    fn with_header(mut self, metadata: &str, description: &str) -> Self {
        self.set_property("apiVersion", Self::of(Kind::String).described("The group and version of the object."));
        self.set_property("kind", Self::of(Kind::String).described("The kind of the object."));
        self.set_property("metadata", Self::referring_to(metadata).described(description));
        self
    }
}
