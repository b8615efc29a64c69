//! Writes values as a Go programmer would, with the structs that a chart's package has.

use std::collections::BTreeMap;

use serde_json::Value;

pub struct GoTypes {
    package: String,
    /// The name and the type of each field, by its struct and its key.
    fields: BTreeMap<(String, String), (String, String)>,
}

impl GoTypes {
    pub fn parse(package: &str, source: &str) -> Self {
        let (mut fields, mut owner) = (BTreeMap::new(), "");
        for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
            owner = line.strip_prefix("type ").and_then(|rest| rest.strip_suffix(" struct {")).unwrap_or(owner);
            if let Some((field, key)) = line.trim_end_matches('`').split_once(" `helm:") {
                let (name, ty) = field.trim().split_once(' ').unwrap();
                fields.insert((owner.into(), serde_json::from_str(key).unwrap()), (name.into(), ty.into()));
            }
        }
        Self { package: package.into(), fields }
    }

    /// A value for a field of this type.
    pub fn literal(&self, ty: &str, value: &Value) -> String {
        let (package, (form, name)) = (&self.package, ty.trim_end_matches(']').split_once('[').unwrap_or((ty, "")));
        let object = |value: &Value| self.literal(&format!("Object[{name}]"), value);
        match (form, value) {
            (_, Value::Null) => "nil".into(),
            ("Object", Value::Object(entries)) => {
                let (mut listed, mut others) = (String::new(), String::new());
                for (key, value) in entries {
                    match self.fields.get(&(name.into(), key.clone())) {
                        Some((field, ty)) => listed += &format!("{field}: {},", self.literal(ty, value)),
                        None => others += &entry(key, untyped(value)),
                    }
                }
                format!("{package}.{name}{{{listed} OtherFields: pulumi.Map{{{others}}}}}")
            }
            ("List", Value::Array(items)) if items.iter().all(Value::is_object) => {
                format!("{package}.Array[{package}.{name}]{{{}}}", joined(items.iter().map(|item| object(item) + ",")))
            }
            ("Dict", Value::Object(entries)) if entries.values().all(Value::is_object) => {
                let entries = entries.iter().map(|(key, value)| entry(key, object(value)));
                format!("{package}.Map[{package}.{name}]{{{}}}", joined(entries))
            }
            ("Object" | "List" | "Dict", _) => {
                format!("{package}.Untyped[{package}.{name}]{{Input: {}}}", untyped(value))
            }
            ("pulumi.Input", _) => untyped(value),
            (_, Value::Array(items)) => {
                let item = |item| self.literal(&form.replace("Array", ""), item) + ",";
                format!("{}{{{}}}", form.replace("Input", ""), joined(items.iter().map(item)))
            }
            (_, Value::Object(entries)) => {
                let entries =
                    entries.iter().map(|(key, value)| entry(key, self.literal(&form.replace("Map", ""), value)));
                format!("{}{{{}}}", form.replace("Input", ""), joined(entries))
            }
            _ => format!("{}({value})", form.replace("Input", "").replace("Ptr", "")),
        }
    }
}

fn untyped(value: &Value) -> String {
    match value {
        Value::Null => "nil".into(),
        Value::Bool(_) => format!("pulumi.Bool({value})"),
        Value::Number(_) => format!("pulumi.Float64({value})"),
        Value::String(_) => format!("pulumi.String({value})"),
        Value::Array(items) => format!("pulumi.Array{{{}}}", joined(items.iter().map(|item| untyped(item) + ","))),
        Value::Object(all) => {
            format!("pulumi.Map{{{}}}", joined(all.iter().map(|(key, value)| entry(key, untyped(value)))))
        }
    }
}

fn entry(key: &str, value: String) -> String {
    format!("{}: {value},", Value::from(key))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect()
}
