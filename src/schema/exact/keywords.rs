//! Reads the keywords of one schema.

use super::{ExactSchema, Keyword, OtherProperties, Types, ValidationRule};
use crate::model::Text;
use crate::schema::data::{self, Data, Value};
use crate::schema::tree::{Mark, Node};
use crate::schema::{OBJECT_META, scalar};

const INT_OR_STRING: Types = Types::INTEGER.or(Types::STRING);

/// Reads a schema that lies inside another.
pub type ReadNested<'r> = &'r dyn Fn(&Node) -> ExactSchema;

/// Reads a schema of OpenAPI.
pub fn read(node: &Node) -> ExactSchema {
    read_with(node, &read)
}

pub fn read_with(node: &Node, read: ReadNested) -> ExactSchema {
    let mut schema = ExactSchema::default();
    for (key, value) in node.distinct_entries().filter(|(_, value)| !value.is_null()) {
        let flag = || value.boolean() == Some(true);
        match &**key {
            "description" => {}
            "type" => read_types(value, &mut schema),
            "nullable" => schema.nullable |= flag(),
            "format" => schema.format = value.text().map(Text::from),
            "$ref" => schema.reference = value.text().map(definition_name),
            "properties" => schema.properties = properties(value, read),
            "additionalProperties" if value.boolean() == Some(false) => {
                schema.other_properties = OtherProperties::Forbidden
            }
            "additionalProperties" => {
                schema.other_properties = OtherProperties::Allowed(Box::new(read_open(value, read)))
            }
            "items" => schema.items = Some(Box::new(read_open(value, read))),
            "required" => schema.required = texts(value),
            "x-kubernetes-preserve-unknown-fields" => schema.preserves_unknown_fields = flag(),
            "x-kubernetes-embedded-resource" => schema.is_embedded_resource = flag(),
            "x-kubernetes-validations" => schema.rules = items(value).iter().filter_map(rule).collect(),
            _ => schema.keywords.extend(keyword(key, value, node, read)),
        }
    }
    if is_set(node, "x-kubernetes-int-or-string") {
        schema.types = INT_OR_STRING;
    }
    schema.default = node.get("default").map(|default| Box::new(literal(default, schema.types)));
    if let Some(values) = node.get("enum").map(items).filter(|values| !values.is_empty()) {
        schema.keywords.push(Keyword::Enum(values.iter().map(|value| literal(value, schema.types)).collect()));
    }
    schema
}

/// Where `true` or a list stands for a schema, any value passes.
fn read_open(node: &Node, read: ReadNested) -> ExactSchema {
    if node.entries().is_some() { read(node) } else { ExactSchema { nullable: true, ..ExactSchema::default() } }
}

fn keyword(key: &str, value: &Node, schema: &Node, read: ReadNested) -> Option<Keyword> {
    let count = || value.number().map(|number| number.as_f64() as u64);
    let members = || Some(items(value).iter().map(read).collect::<Vec<_>>()).filter(|members| !members.is_empty());
    Some(match key {
        "minimum" => Keyword::Minimum { bound: value.number()?, is_exclusive: is_set(schema, "exclusiveMinimum") },
        "maximum" => Keyword::Maximum { bound: value.number()?, is_exclusive: is_set(schema, "exclusiveMaximum") },
        // In OpenAPI 3.1 these two are numbers, and not flags.
        "exclusiveMinimum" => Keyword::Minimum { bound: value.number()?, is_exclusive: true },
        "exclusiveMaximum" => Keyword::Maximum { bound: value.number()?, is_exclusive: true },
        "multipleOf" => Keyword::MultipleOf(value.number().filter(|factor| factor.as_f64() > 0.0)?),
        "minLength" => Keyword::MinLength(count()?),
        "maxLength" => Keyword::MaxLength(count()?),
        "pattern" => Keyword::Pattern(value.text()?.into()),
        "minItems" => Keyword::MinItems(count()?),
        "maxItems" => Keyword::MaxItems(count()?),
        "minProperties" => Keyword::MinProperties(count()?),
        "maxProperties" => Keyword::MaxProperties(count()?),
        "x-kubernetes-list-type" => match value.text()? {
            "set" => Keyword::Set,
            "map" => Keyword::KeyedList(texts(schema.get("x-kubernetes-list-map-keys")?)),
            _ => return None,
        },
        "allOf" => Keyword::AllOf(members()?),
        "anyOf" => Keyword::AnyOf(members()?),
        "oneOf" => Keyword::OneOf(members()?),
        "not" => Keyword::Not(Box::new(read(value))),
        _ => return None,
    })
}

fn read_types(value: &Node, schema: &mut ExactSchema) {
    for name in value.items().unwrap_or(std::slice::from_ref(value)) {
        schema.nullable |= name.text() == Some("null");
        schema.types = schema.types.or(match name.text() {
            Some("array") => Types::ARRAY,
            Some("boolean") => Types::BOOLEAN,
            Some("integer") => Types::INTEGER,
            Some("null") => Types::NULL,
            Some("number") => Types::NUMBER,
            Some("object") => Types::OBJECT,
            Some("string") => Types::STRING,
            _ => Types::ANY,
        });
    }
}

/// A bare `y` is the key `true` to kubectl, but not to a program that sends the same file. So both names count.
fn properties(node: &Node, read: ReadNested) -> Vec<(Text, ExactSchema)> {
    let mut properties = Vec::new();
    for (name, property) in node.distinct_entries() {
        let schema = read(property);
        let sent = scalar::key(name).filter(|sent| sent != name && matches!(property.mark, Mark::BareKey(_)));
        properties.extend(sent.map(|sent| (sent.into(), ExactSchema { default: None, ..schema.clone() })));
        properties.push((Text::from(name.as_ref()), schema));
    }
    properties.sort_by(|left, right| left.0.cmp(&right.0));
    properties.dedup_by(|later, first| later.0 == first.0);
    properties
}

/// In the schema of a string, `no` and `1.10` are text, as they are in the SDK.
fn literal(node: &Node, types: Types) -> Data {
    match node.text() {
        Some(text) if types == Types::STRING && !node.is_null() => Data { line: 0, value: Value::String(text.into()) },
        _ => data::without_lines(node),
    }
}

fn rule(node: &Node) -> Option<ValidationRule> {
    let text = |key| node.text_of(key).map(str::trim).filter(|text| !text.is_empty()).map(Text::from);
    Some(ValidationRule {
        expression: text("rule")?,
        message: text("message"),
        message_expression: text("messageExpression"),
        field_path: text("fieldPath"),
        has_optional_old_self: is_set(node, "optionalOldSelf"),
    })
}

fn definition_name(reference: &str) -> Text {
    match reference.rsplit('/').next().unwrap_or_default() {
        // Aggregated API servers publish their own copy of `ObjectMeta` under a numbered name.
        copy if copy.strip_prefix(OBJECT_META).is_some_and(|rest| rest.starts_with("_v")) => OBJECT_META.into(),
        name => name.replace("~1", "/").replace("~0", "~").into(),
    }
}

fn is_set(node: &Node, flag: &str) -> bool {
    node.get(flag).and_then(Node::boolean) == Some(true)
}

pub fn items<'n, 'a>(node: &'n Node<'a>) -> &'n [Node<'a>] {
    node.items().unwrap_or_default()
}

pub fn texts(node: &Node) -> Vec<Text> {
    items(node).iter().filter_map(Node::text).map(Text::from).collect()
}
