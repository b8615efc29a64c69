//! The keywords of one OpenAPI schema.

use std::sync::Arc;

use super::document::OBJECT_META;
use super::merge::sorted;
use super::reader::{Located, Reader};
use super::tree::Node;
use super::{JsonType, Schema, sharing};
use crate::diagnostic::closest;
use crate::model::{CelRule, Constraints, Json, Limit, Literal, LiteralSet, Number, Text};

const TYPES: [(&str, JsonType); 6] = [
    ("string", JsonType::String),
    ("object", JsonType::Object),
    ("array", JsonType::Array),
    ("integer", JsonType::Integer),
    ("boolean", JsonType::Boolean),
    ("number", JsonType::Number),
];

/// The keywords that decide a type, and whose misspelling therefore gets a warning.
const TYPE_KEYWORDS: [&str; 6] = ["type", "properties", "required", "items", "additionalProperties", "enum"];

/// Formats that only give the width of a number, and that no language needs.
const WIDTHS: [&str; 3] = ["int32", "float", "double"];

/// The keywords that can only be applied once all others of the same schema have been read.
#[derive(Default)]
struct Deferred<'p, 'a> {
    default: Option<&'p Node<'a>>,
    values: Option<&'p [Node<'a>]>,
    map_values: Option<Schema>,
    all_of: Vec<Schema>,
    any_of: Vec<Vec<Schema>>,
    int_or_string: bool,
    embedded: bool,
    exclusive_minimum: bool,
    exclusive_maximum: bool,
    deprecated: bool,
    is_int64: bool,
    limits: Vec<Limit>,
}

impl Reader<'_> {
    pub fn schema(&mut self, at: &Located) -> Schema {
        let mut schema = Schema::default();
        // `name:` with nothing after it, or `true`, allows any value.
        if at.node.is_null() || at.node.boolean().is_some() || !self.is_map(at) {
            return schema;
        }
        let mut deferred = Deferred::default();
        for (key, value) in at.entries().filter(|(_, value)| !value.node.is_null()) {
            self.keyword(key, &value, &mut schema, &mut deferred);
        }
        let has_values = deferred.default.is_some() || deferred.values.is_some();
        let mut schema = deferred.apply(schema.with_sorted_properties());
        schema.element = schema.element.map(|element| self.schemas.share(element));
        if has_values {
            self.note_unquoted_values(at, &schema);
        }
        schema
    }

    fn keyword<'p, 'a>(
        &mut self,
        key: &str,
        value: &Located<'p, 'a>,
        schema: &mut Schema,
        deferred: &mut Deferred<'p, 'a>,
    ) {
        match key {
            "description" => schema.description = self.description(value),
            "type" => self.types(value, schema),
            "properties" if self.is_map(value) => {
                let read = |(name, property)| {
                    self.note_unquoted_key(name, &property);
                    let schema = self.schema(&property);
                    (self.intern(name), self.schemas.share(Arc::new(schema)))
                };
                schema.properties = value.entries().map(read).collect();
            }
            "required" if self.is_list(value) => {
                let names = value.items().filter_map(|item| self.text(&item).map(|name| self.intern(name)));
                schema.required = Some(sorted(names.collect()));
            }
            "items" if value.node.items().is_some() => {
                schema.element = Some(Arc::new(Schema::any_of(&self.schemas(value))));
            }
            "items" => schema.element = Some(Arc::new(self.schema(value))),
            "additionalProperties" if value.node.boolean() != Some(false) => {
                deferred.map_values = Some(self.schema(value))
            }
            "$ref" => schema.reference = self.reference(value),
            "enum" if self.is_list(value) => deferred.values = value.node.items(),
            "default" => deferred.default = Some(value.node),
            "allOf" => deferred.all_of = self.schemas(value),
            "anyOf" | "oneOf" => deferred.any_of.push(self.schemas(value)),
            "nullable" => schema.nullable = self.flag(value),
            "deprecated" => deferred.deprecated = self.flag(value),
            "x-kubernetes-preserve-unknown-fields" => schema.preserves_unknown_fields = self.flag(value),
            "x-kubernetes-int-or-string" => deferred.int_or_string |= self.flag(value),
            "x-kubernetes-embedded-resource" => deferred.embedded = self.flag(value),
            "format" if value.node.text() == Some("int-or-string") => deferred.int_or_string = true,
            "format" if value.node.text() == Some("int64") => deferred.is_int64 = true,
            "x-kubernetes-validations" if self.is_list(value) => {
                deferred.limits.extend(value.items().filter_map(|item| self.rule(item.node)).map(Limit::Rule));
            }
            // In OpenAPI 3.0 these two are flags on `minimum` and `maximum`, and in 3.1 they are numbers.
            "exclusiveMinimum" if let Some(flag) = value.node.boolean() => deferred.exclusive_minimum |= flag,
            "exclusiveMaximum" if let Some(flag) = value.node.boolean() => deferred.exclusive_maximum |= flag,
            _ => deferred.limits.extend(self.limit(key, value)),
        }
    }

    fn limit(&mut self, key: &str, value: &Located) -> Option<Limit> {
        let numeric: fn(Number) -> Limit = match key {
            "format" => {
                let format = self.text(value).filter(|format| !format.is_empty() && !WIDTHS.contains(format))?;
                return Some(Limit::Format(self.intern(format)));
            }
            "pattern" => {
                let pattern = self.text(value).filter(|pattern| !pattern.is_empty())?;
                return Some(Limit::Pattern(self.intern(pattern)));
            }
            "minimum" => Limit::Minimum,
            "exclusiveMinimum" => Limit::ExclusiveMinimum,
            "maximum" => Limit::Maximum,
            "exclusiveMaximum" => Limit::ExclusiveMaximum,
            "multipleOf" => Limit::MultipleOf,
            "minLength" => Limit::MinLength,
            "maxLength" => Limit::MaxLength,
            "minItems" => Limit::MinItems,
            "maxItems" => Limit::MaxItems,
            "minProperties" => Limit::MinProperties,
            "maxProperties" => Limit::MaxProperties,
            _ if key.starts_with("x-") => return None,
            _ => {
                self.warn_if_misspelt(value, key, &TYPE_KEYWORDS);
                return None;
            }
        };
        self.number(value).map(numeric)
    }

    fn rule(&mut self, validation: &Node) -> Option<CelRule> {
        let expression = self.intern(validation.text_of("rule")?.trim());
        Some(CelRule { expression, message: validation.text_of("message").map(|message| self.intern(message)) })
    }

    fn flag(&mut self, value: &Located) -> bool {
        self.boolean(value).unwrap_or(false)
    }

    pub fn description(&mut self, value: &Located) -> Option<Text> {
        self.text(value).map(str::trim).filter(|text| !text.is_empty()).map(sharing::text)
    }

    fn schemas(&mut self, list: &Located) -> Vec<Schema> {
        if self.is_list(list) { list.items().map(|item| self.schema(&item)).collect() } else { Vec::new() }
    }

    /// OpenAPI 3.1 allows a list of types, with `null` among them.
    fn types(&mut self, value: &Located, schema: &mut Schema) {
        if value.node.items().is_none() {
            schema.json_type = self.json_type(value);
            return;
        }
        let (nulls, others): (Vec<_>, Vec<_>) = value.items().partition(|item| item.node.text() == Some("null"));
        let members: Vec<Schema> = others.iter().filter_map(|item| self.json_type(item)).map(Schema::of).collect();
        let union = Schema::any_of(&members);
        schema.json_type = union.json_type;
        schema.alternatives = union.alternatives;
        schema.nullable |= !nulls.is_empty();
    }

    fn json_type(&mut self, value: &Located) -> Option<JsonType> {
        let name = self.text(value).filter(|name| !name.is_empty())?;
        let json_type = TYPES.iter().find(|(known, _)| *known == name).map(|&(_, json_type)| json_type);
        if json_type.is_none() {
            let help = match closest(&name.to_lowercase(), TYPES.map(|(known, _)| known)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "use string, integer, number, boolean, array or object".into(),
            };
            self.error(value, format!("{} is not a type", value.node.describe()), help);
        }
        json_type
    }

    fn reference(&mut self, value: &Located) -> Option<Text> {
        let target = self.text(value)?;
        if !self.allows_references {
            self.error(
                value,
                "Kubernetes does not allow `$ref` in a CRD",
                "write the schema out, or use a YAML anchor",
            );
            return None;
        }
        let name = ["#/definitions/", "#/components/schemas/"].iter().find_map(|prefix| target.strip_prefix(prefix));
        if name.is_none() {
            let help = "point it into `#/definitions/` or `#/components/schemas/`, and name all files as sources";
            self.error(value, "this `$ref` does not name a definition of the spec", help);
        }
        match name? {
            // Aggregated API servers publish their own copy of `ObjectMeta` under a numbered name.
            copy if copy.strip_prefix(OBJECT_META).is_some_and(|rest| rest.starts_with("_v")) => {
                Some(self.intern(OBJECT_META))
            }
            escaped if escaped.contains('~') => Some(self.intern(&escaped.replace("~1", "/").replace("~0", "~"))),
            name => Some(self.intern(name)),
        }
    }
}

impl Schema {
    /// Sorts the properties. Of two with one name the last counts.
    pub(super) fn with_sorted_properties(mut self) -> Self {
        if !self.properties.is_sorted_by(|left, right| left.0 < right.0) {
            self.properties.reverse();
            self.properties.sort_by(|left, right| left.0.cmp(&right.0));
            self.properties.dedup_by(|later, first| later.0 == first.0);
        }
        self
    }
}

impl Deferred<'_, '_> {
    fn apply(mut self, mut schema: Schema) -> Schema {
        self.apply_to_type(&mut schema);
        if let Some(values) = self.values.filter(|values| !values.is_empty()) {
            self.apply_enum(values, &mut schema);
        }
        schema.constraints = self.take_constraints(schema.json_type);
        if !self.all_of.is_empty() || !self.any_of.is_empty() {
            let mut members = vec![schema];
            members.extend(self.all_of);
            for choices in &self.any_of {
                members.push(Schema { values: Schema::values_of_any(choices), ..Schema::any_of(choices) });
            }
            schema = Schema::all_of(&members);
        }
        // A map of which some member lists a few keys still takes any other key.
        schema.preserves_unknown_fields |= schema.has_fields() && schema.element.is_some();
        if self.embedded && schema.has_fields() {
            schema.add_embedded_header();
        }
        schema
    }

    fn apply_to_type(&mut self, schema: &mut Schema) {
        // A schema that preserves unknown fields and has no type allows any value, whatever it says of some.
        if schema.preserves_unknown_fields && schema.json_type.is_none() && schema.properties.is_empty() {
            schema.element = None;
            self.any_of.clear();
        }
        if self.int_or_string {
            schema.json_type = Some(JsonType::IntOrString);
            self.any_of.clear();
        }
        match self.map_values.take() {
            Some(_) if schema.has_fields() => schema.preserves_unknown_fields = true,
            Some(values) if matches!(schema.json_type, None | Some(JsonType::Object)) => {
                schema.json_type = Some(JsonType::Object);
                schema.element = Some(Arc::new(values));
            }
            _ if schema.json_type.is_none() && schema.element.is_some() => schema.json_type = Some(JsonType::Array),
            _ => {}
        }
    }

    fn apply_enum(&mut self, nodes: &[Node], schema: &mut Schema) {
        // A generator's marker on a list field puts the enum of the items on the list.
        let is_for_items = schema.json_type == Some(JsonType::Array) && nodes.iter().all(|node| node.text().is_some());
        let target = if is_for_items { Arc::make_mut(schema.element.get_or_insert_default()) } else { schema };

        let present = nodes.iter().filter(|node| !node.is_null());
        let values: Arc<[Json]> = present.map(|node| typed_json(node, target.json_type)).collect();
        match literals(&values, target) {
            Some(literals) => target.values = Some(literals),
            None if is_for_items => target.add_limits([Limit::OneOf(values)]),
            None => self.limits.push(Limit::OneOf(values)),
        }
    }

    fn take_constraints(&mut self, json_type: Option<JsonType>) -> Option<Arc<Constraints>> {
        let mut limits = std::mem::take(&mut self.limits);
        for limit in &mut limits {
            match *limit {
                Limit::Minimum(bound) if self.exclusive_minimum => *limit = Limit::ExclusiveMinimum(bound),
                Limit::Maximum(bound) if self.exclusive_maximum => *limit = Limit::ExclusiveMaximum(bound),
                _ => {}
            }
        }
        limits.sort();
        let default = self.default.map(|node| typed_json(node, json_type));
        Constraints {
            default,
            limits: limits.into(),
            deprecated: self.deprecated,
            is_int64: self.is_int64,
            ..Constraints::default()
        }
        .shared()
    }
}

/// The values of an enum as literals, if they are all strings or all integers and the schema's type allows that.
fn literals(values: &[Json], schema: &Schema) -> Option<LiteralSet> {
    if schema.has_fields() {
        return None;
    }
    let literal = |value: &Json| match (value, schema.json_type) {
        (Json::String(text), None | Some(JsonType::String | JsonType::IntOrString)) => {
            Some(Literal::String(text.clone()))
        }
        (Json::Number(Number::Int(integer)), None | Some(JsonType::Integer | JsonType::IntOrString)) => {
            Some(Literal::Int(*integer))
        }
        _ => None,
    };
    LiteralSet::new(values.iter().map(literal).collect::<Option<_>>()?)
}

/// A value as its schema's type reads it: in a string `no` and `1.10` are text, and in a boolean `no` is false.
fn typed_json(node: &Node, json_type: Option<JsonType>) -> Json {
    match (json_type, node.text(), node.boolean()) {
        (Some(JsonType::String), Some(text), _) => Json::String(text.into()),
        (Some(JsonType::Boolean), _, Some(boolean)) => Json::Bool(boolean),
        _ => node.to_json(),
    }
}
