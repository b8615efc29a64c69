//! The definitions of an OpenAPI spec, corrected where they ask more than the server does.

use super::{ExactDocument, ExactKind, ExactSchema, Keyword, OtherProperties, Types, keywords};
use crate::model::{Gvk, Text};
use crate::schema::data::{Data, Value};
use crate::schema::tree::Node;
use crate::schema::{is_builtin, json};

/// The fields that some spec marks as required, while the server fills them in or accepts their zero value.
#[rustfmt::skip]
const NOT_REQUIRED: [(&str, &str); 31] = [
    ("APIServiceSpec", "service"), ("CSIDriver", "spec"), ("CSINode", "spec"), ("CSINodeSpec", "drivers"),
    ("ControllerRevision", "revision"), ("DeviceClass", "spec"), ("EndpointSlice", "endpoints"),
    ("Event", "eventTime"), ("Event", "involvedObject"), ("Event", "metadata"), ("GRPCAction", "service"),
    ("HTTPHeader", "value"), ("HostAlias", "ip"), ("IPAddress", "spec"), ("ImageVolumeSource", "reference"),
    ("LimitRangeSpec", "limits"), ("NetworkPolicySpec", "podSelector"), ("PodFailurePolicy", "rules"),
    ("PodFailurePolicyOnPodConditionsPattern", "status"), ("PodFailurePolicyRule", "onPodConditions"),
    ("PreferredSchedulingTerm", "preference"), ("PriorityClass", "value"), ("ProjectedVolumeSource", "sources"),
    ("ResourceClaim", "spec"), ("ResourceClaimTemplate", "spec"), ("ResourceClaimTemplateSpec", "spec"),
    ("ResourcePool", "generation"), ("RoleRef", "apiGroup"), ("SleepAction", "seconds"),
    ("StatefulSetSpec", "serviceName"), ("Sysctl", "value"),
];

const OBJECT_META: &str = r#"{"type": "object", "properties": {
    "annotations": {"type": "object", "additionalProperties": {"type": "string"}},
    "creationTimestamp": {"type": "string", "format": "date-time"},
    "deletionGracePeriodSeconds": {"type": "integer"},
    "deletionTimestamp": {"type": "string", "format": "date-time"},
    "finalizers": {"type": "array", "items": {"type": "string"}},
    "generateName": {"type": "string"},
    "generation": {"type": "integer"},
    "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    "managedFields": {"type": "array", "items": {"type": "object", "properties": {
        "apiVersion": {"type": "string"}, "fieldsType": {"type": "string"}, "fieldsV1": {},
        "manager": {"type": "string"}, "operation": {"type": "string"}, "subresource": {"type": "string"},
        "time": {"type": "string", "format": "date-time"}}}},
    "name": {"type": "string"},
    "namespace": {"type": "string"},
    "ownerReferences": {"type": "array", "items": {"type": "object", "properties": {
        "apiVersion": {"type": "string"}, "blockOwnerDeletion": {"type": "boolean"}, "controller": {"type": "boolean"},
        "kind": {"type": "string"}, "name": {"type": "string"}, "uid": {"type": "string"}}}},
    "resourceVersion": {"type": "string"},
    "selfLink": {"type": "string"},
    "uid": {"type": "string"}}}"#;

pub fn object_meta() -> ExactSchema {
    keywords::read(&json::parse_part(OBJECT_META, OBJECT_META).expect("the schema is JSON"))
}

pub fn read(spec: &Node, document: &mut ExactDocument) {
    let Some(definitions) = spec.get("definitions").or_else(|| spec.get("components")?.get("schemas")) else { return };
    for (name, node) in definitions.distinct_entries() {
        let mut schema = keywords::read(node);
        unwrap_references(&mut schema);
        if is_builtin(name) {
            schema = as_the_server_decodes_it(name, schema);
        }
        let name = Text::from(name.as_ref());
        for gvk in node.get("x-kubernetes-group-version-kind").and_then(Node::items).unwrap_or_default() {
            let part = |key| gvk.text_of(key).unwrap_or_default();
            let schema = ExactSchema { reference: Some(name.clone()), ..ExactSchema::default() };
            document
                .kinds
                .insert(Gvk::new(part("group"), part("version"), part("kind")), ExactKind { schema, crd: None });
        }
        document.definitions.insert(name, schema);
    }
}

/// OpenAPI v3 wraps a reference in an `allOf`, to give it a description.
fn unwrap_references(schema: &mut ExactSchema) {
    if let [Keyword::AllOf(members)] = &schema.keywords[..]
        && let [ExactSchema { reference: Some(reference), .. }] = &members[..]
    {
        schema.reference = Some(reference.clone());
    }
    if schema.format.as_deref() == Some("int-or-string") {
        schema.types = Types::INTEGER.or(Types::STRING);
    }
    children(schema).for_each(unwrap_references);
}

fn children(schema: &mut ExactSchema) -> impl Iterator<Item = &mut ExactSchema> {
    let values = if let OtherProperties::Allowed(values) = &mut schema.other_properties { Some(values) } else { None };
    let elements = values.into_iter().chain(&mut schema.items).map(|element| &mut **element);
    schema.properties.iter_mut().map(|(_, property)| property).chain(elements)
}

/// The server decodes a built-in kind into Go structs, where an absent field has its zero value.
fn as_the_server_decodes_it(name: &str, mut schema: ExactSchema) -> ExactSchema {
    let short_name = name.rsplit('.').next().unwrap_or_default();
    if !name.starts_with("io.k8s.api.") {
        match short_name {
            "Quantity" => return ExactSchema::of(Types::STRING.or(Types::NUMBER)),
            "IntOrString" => return ExactSchema::of(Types::INTEGER.or(Types::STRING)),
            "RawExtension" | "Fields" | "FieldsV1" | "JSON" | "CustomResourceSubresourceStatus" => {
                return ExactSchema::default();
            }
            _ if short_name.starts_with("JSONSchemaPropsOr") => return ExactSchema::default(),
            _ => {}
        }
    }
    let mut required = std::mem::take(&mut schema.required);
    required.retain(|field| {
        let is_flag = schema.property(field).is_some_and(|property| property.types == Types::BOOLEAN);
        !is_flag && !NOT_REQUIRED.contains(&(short_name, field))
    });
    schema.required = required;
    loosen(&mut schema);
    schema
}

/// The defaults of a built-in kind are zero values, its lists may repeat keys, and an empty string is no enum's value.
fn loosen(schema: &mut ExactSchema) {
    schema.default = None;
    schema.keywords.retain(|keyword| !matches!(keyword, Keyword::Set | Keyword::KeyedList(_)));
    for keyword in &mut schema.keywords {
        if let Keyword::Enum(values) = keyword {
            values.push(Data { line: 0, value: Value::String(Text::new()) });
        }
    }
    children(schema).for_each(loosen);
}
