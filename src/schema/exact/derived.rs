//! The kinds of Crossplane and kro, from the CRDs that [`xrd`](crate::schema::xrd) and [`kro`](crate::schema::kro)
//! derive.

use std::collections::BTreeMap;

use super::{
    CrdSettings, ExactDocument, ExactKind, ExactSchema, Keyword, OtherProperties, Types, ValidationRule, keywords,
};
use crate::model::{Gvk, Limit, Literal, Number};
use crate::schema::data::{Data, Value};
use crate::schema::tree::Node;
use crate::schema::{Document, JsonType, Schema};

/// The objects of a file from which CRDs are derived.
#[derive(Default)]
pub struct Sources {
    pub exist: bool,
    /// What the authors of XRDs wrote, which says more than a derived schema keeps.
    authored: BTreeMap<Gvk, ExactSchema>,
}

impl Sources {
    pub fn add_xrd(&mut self, xrd: &Node) {
        self.exist = true;
        let Some(spec) = xrd.get("spec") else { return };
        for version in spec.get("versions").and_then(Node::items).unwrap_or_default() {
            let Some(schema) = version.get("schema").and_then(|holder| holder.get("openAPIV3Schema")) else { continue };
            let (group, name) =
                (spec.text_of("group").unwrap_or_default(), version.text_of("name").unwrap_or_default());
            for kind in ["names", "claimNames"].into_iter().filter_map(|key| spec.get(key)?.text_of("kind")) {
                self.authored.insert(Gvk::new(group, name, kind), keywords::read(schema));
            }
        }
    }

    /// Adds each derived kind of `parsed`, unless the file has a real CRD for it.
    pub fn add_kinds(mut self, parsed: &Document, document: &mut ExactDocument) {
        for (entry, schema) in parsed.outline.entries.iter().zip(&parsed.schemas) {
            let is_derived = entry.crd.as_ref().is_some_and(|crd| crd.is_derived && !crd.is_list);
            let Some(gvk) = entry.gvk.as_ref().filter(|_| is_derived) else { continue };
            let mut schema = convert(schema);
            if let Some(authored) = self.authored.remove(gvk) {
                restore(authored, &mut schema);
            }
            let settings = CrdSettings { is_namespaced: true, has_status_subresource: true, ..CrdSettings::default() };
            document.kinds.entry(gvk.clone()).or_insert(ExactKind { schema, crd: Some(settings) });
        }
    }
}

/// Puts back the author's own rules and fields of `spec`.
fn restore(authored: ExactSchema, root: &mut ExactSchema) {
    root.rules = authored.rules;
    let spec = authored.properties.into_iter().find(|(name, _)| name == "spec");
    let (Some((_, mut authored)), Ok(position)) = (spec, root.position("spec")) else { return };
    let spec = &mut root.properties[position].1;
    authored.keywords.retain(|keyword| matches!(keyword, Keyword::OneOf(_)));
    (spec.rules, spec.keywords, spec.required) = (authored.rules, authored.keywords, authored.required);
    for (name, field) in authored.properties {
        if let Ok(position) = spec.position(&name) {
            spec.properties[position].1 = field;
        }
    }
}

fn convert(schema: &Schema) -> ExactSchema {
    let mut exact = ExactSchema {
        types: schema.json_type.map_or(Types::ANY, types),
        nullable: schema.nullable,
        properties: schema.properties.iter().map(|(name, property)| (name.clone(), convert(property))).collect(),
        required: schema.required.as_deref().unwrap_or_default().to_vec(),
        preserves_unknown_fields: schema.preserves_unknown_fields || schema.json_type.is_none(),
        ..ExactSchema::default()
    };
    match schema.element.as_deref().map(convert).map(Box::new) {
        Some(items) if exact.types == Types::ARRAY => exact.items = Some(items),
        Some(values) => exact.other_properties = OtherProperties::Allowed(values),
        None => exact.preserves_unknown_fields |= exact.properties.is_empty(),
    }
    if let Some(literals) = &schema.values {
        let value = |literal: &Literal| match literal {
            Literal::String(text) => Value::String(text.clone()),
            Literal::Int(integer) => Value::Number(Number::Int(*integer)),
        };
        exact.keywords.push(Keyword::Enum(literals.iter().map(|each| Data { line: 0, value: value(each) }).collect()));
    }
    if let Some(constraints) = &schema.constraints {
        exact.default = constraints.default.as_ref().map(|default| Box::new(default.into()));
        constraints.limits.iter().for_each(|limit| add_limit(limit, &mut exact));
    }
    exact
}

fn types(json_type: JsonType) -> Types {
    match json_type {
        JsonType::Array => Types::ARRAY,
        JsonType::Boolean => Types::BOOLEAN,
        JsonType::Integer => Types::INTEGER,
        JsonType::IntOrString => Types::INTEGER.or(Types::STRING),
        JsonType::Number => Types::NUMBER,
        JsonType::Object => Types::OBJECT,
        JsonType::String => Types::STRING,
    }
}

fn add_limit(limit: &Limit, schema: &mut ExactSchema) {
    let count = |number: &Number| number.as_f64() as u64;
    let keyword = match limit {
        Limit::Format(format) => return schema.format = Some(format.clone()),
        Limit::Rule(rule) => {
            let (expression, message) = (rule.expression.clone(), rule.message.clone());
            return schema.rules.push(ValidationRule { expression, message, ..ValidationRule::default() });
        }
        Limit::OneOf(values) => Keyword::Enum(values.iter().map(Data::from).collect()),
        &Limit::Minimum(bound) => Keyword::Minimum { bound, is_exclusive: false },
        &Limit::ExclusiveMinimum(bound) => Keyword::Minimum { bound, is_exclusive: true },
        &Limit::Maximum(bound) => Keyword::Maximum { bound, is_exclusive: false },
        &Limit::ExclusiveMaximum(bound) => Keyword::Maximum { bound, is_exclusive: true },
        &Limit::MultipleOf(factor) => Keyword::MultipleOf(factor),
        Limit::MinLength(length) => Keyword::MinLength(count(length)),
        Limit::MaxLength(length) => Keyword::MaxLength(count(length)),
        Limit::Pattern(pattern) => Keyword::Pattern(pattern.clone()),
        Limit::MinItems(items) => Keyword::MinItems(count(items)),
        Limit::MaxItems(items) => Keyword::MaxItems(count(items)),
        Limit::MinProperties(properties) => Keyword::MinProperties(count(properties)),
        Limit::MaxProperties(properties) => Keyword::MaxProperties(count(properties)),
    };
    schema.keywords.push(keyword);
}
