//! The state of one object's validation, and the wording that all checks share.

use std::fmt::Display;

use super::cel::Budget;
use super::finding::{Finding, Verdict};
use super::object::Object;
use super::path::Path;
use crate::model::Text;
use crate::schema::data::{Data, Value};
use crate::schema::exact::{Definitions, ExactSchema};

/// How many characters of a value or a pattern a message shows.
const MOST_SHOWN: usize = 80;

/// The longest chain of references that is followed. A longer one is a circle.
const MOST_REFERENCES: usize = 16;

/// How an object is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Crd,
    /// As a Go struct, of which a spec says less: null passes anywhere, and an object without fields takes any.
    Spec,
    /// As Helm reads the values of a chart: by plain JSON Schema, with none of the server's oddities.
    JsonSchema,
}

pub struct Checker<'a> {
    pub object: &'a Object,
    pub dialect: Dialect,
    /// Whether the values are merged with others that are not known, as those of a patch are.
    pub is_partial: bool,
    definitions: &'a Definitions,
    pub verdict: Verdict,
    pub budget: Budget,
    /// How many values are missing, or of the wrong type or format. A rule that meets one fails for no reason of its own.
    pub malformed: usize,
    /// How many members of a `oneOf` or its kin are being tried.
    pub trials: usize,
}

impl<'a> Checker<'a> {
    pub fn new(object: &'a Object, dialect: Dialect, definitions: &'a Definitions) -> Self {
        let (verdict, budget) = Default::default();
        Self { object, dialect, is_partial: object.is_patch(), definitions, verdict, budget, malformed: 0, trials: 0 }
    }

    pub fn finish(mut self) -> Verdict {
        self.verdict.findings.sort_by_key(|finding| finding.line);
        self.verdict.findings.dedup();
        self.verdict
    }

    /// The definition that a schema refers to, or else the schema. There is none if the spec lacks it.
    pub fn resolve<'s>(&self, schema: &'s ExactSchema) -> Option<&'s ExactSchema>
    where
        'a: 's,
    {
        resolve(schema, self.definitions)
    }

    pub fn definitions(&self) -> &'a Definitions {
        self.definitions
    }

    pub fn report(&mut self, line: u32, path: Path, rule: &'static str, predicate: impl Display) -> &mut Finding {
        let message = format!("{} {predicate}", path.subject());
        self.verdict.findings.push_mut(Finding { line, path: path.to_string(), rule, message, help: None })
    }

    /// Reports "PATH is VALUE, and must DEMAND".
    pub fn report_value(&mut self, data: &Data, path: Path, rule: &'static str, demand: impl Display) -> &mut Finding {
        let value = self.show(data);
        self.report(data.line, path, rule, format_args!("is {value}, and must {demand}"))
    }

    pub fn report_missing(&mut self, parent: &Data, path: Path) -> &mut Finding {
        self.malformed += 1;
        self.report(parent.line, path, "required", "is required")
    }

    pub fn note_unevaluable(&mut self, source: &Text, reason: impl Display) {
        self.verdict.unchecked.unevaluable_rule += 1;
        if !self.verdict.unevaluable.iter().any(|(known, _)| known == source) {
            self.verdict.unevaluable.push((source.clone(), reason.to_string()));
        }
    }

    /// A value of the object as a message has it. Of a Secret's values only the type is shown.
    pub fn show(&self, data: &Data) -> String {
        match &data.value {
            Value::Bool(_) if self.object.is_secret() => "a boolean".into(),
            Value::Number(_) if self.object.is_secret() => "a number".into(),
            Value::String(_) if self.object.is_secret() => "a string".into(),
            _ => show(data),
        }
    }
}

pub fn resolve<'s>(mut schema: &'s ExactSchema, definitions: &'s Definitions) -> Option<&'s ExactSchema> {
    for _ in 0..MOST_REFERENCES {
        let Some(name) = &schema.reference else { return Some(schema) };
        schema = definitions.get(name)?;
    }
    None
}

pub fn show(data: &Data) -> String {
    match &data.value {
        Value::Null => "null".into(),
        Value::Bool(boolean) => boolean.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => serde_json::Value::from(shortened(text)).to_string(),
        Value::List(_) => "a list".into(),
        Value::Map(_) => "an object".into(),
        Value::Unknown => "unknown".into(),
        Value::Secret => "secret".into(),
    }
}

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(MOST_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
