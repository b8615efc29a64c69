//! The conventions by which a comment describes a key: helm-docs, Bitnami's `@param`, `@schema`, and plain prose.

use crate::model::Text;
use crate::schema::chart::json_schema;
use crate::schema::chart::kinds::Kinds;
use crate::schema::chart::listing::Listed;
use crate::schema::chart::rules::{RuleId, Rules};

/// Opens and closes a schema in YAML, or precedes one on a single line.
pub const SCHEMA_MARK: &str = "@schema";

#[derive(Default)]
pub struct Annotation {
    description: Option<Text>,
    kinds: Kinds,
    schema: Option<RuleId>,
}

/// A comment that names its key, and so need not stand above it.
pub struct PathComment<'a> {
    pub path: &'a str,
    pub annotation: Annotation,
    /// Whether the key exists even if it has no default.
    pub defines_key: bool,
}

impl Annotation {
    /// Reads the comment lines above a key, and the comment at the end of its line.
    pub fn read(above: &[&str], trailing: Option<&str>, rules: &mut Rules) -> Self {
        let (mut prose, mut kinds, mut schema, mut is_in_schema) = (Vec::new(), Kinds::NONE, String::new(), false);
        let has_prose = above.iter().any(|line| !line.is_empty());
        let trailing = trailing.filter(|text| !has_prose || text.starts_with(SCHEMA_MARK));
        for line in above.iter().copied().chain(trailing) {
            let text = line.trim_start();
            if text == SCHEMA_MARK {
                is_in_schema = !is_in_schema;
            } else if is_in_schema {
                schema.extend([line, "\n"]);
            } else if let Some(keywords) = text.strip_prefix(SCHEMA_MARK) {
                schema.extend(keywords.split(';').filter_map(keyword_in_yaml));
            } else if let Some(text) = text.strip_prefix("--").filter(|rest| rest.is_empty() || rest.starts_with(' ')) {
                // For helm-docs the description starts here, and what precedes it is about something else.
                let (declared, text) = split_kinds(text.trim_start(), '(', ')');
                (prose, kinds) = (vec![text], declared);
            } else if let Some(name) = text.strip_prefix("+docs:type=") {
                kinds |= Kinds::of_word(name).unwrap_or_default();
            } else if !is_directive(text) {
                prose.push(line);
            }
        }
        let schema = super::parse_yaml(&schema).and_then(|node| json_schema::read_comment(&node, rules));
        Self { description: description(&prose.join("\n")), kinds, schema }
    }

    /// Adds to what is known of a key.
    pub fn apply(&self, listed: &mut Listed) {
        listed.description = listed.description.take().or_else(|| self.description.clone());
        listed.declared |= self.kinds;
        listed.schema = listed.schema.or(self.schema);
    }

    /// Like [`Self::apply`], but this description comes first.
    pub fn replace(&self, listed: &mut Listed) {
        listed.description = self.description.clone().or(listed.description.take());
        self.apply(listed);
    }
}

impl<'a> PathComment<'a> {
    /// Reads `@param path [types] text`, or the older form of helm-docs, `path -- (type) text`.
    pub fn read(text: &'a str) -> Option<Self> {
        let (first, rest) = text.split_once(' ')?;
        let defines_key = matches!(first, "@param" | "@extra");
        let (path, (kinds, text)) = if defines_key {
            let (path, rest) = rest.trim_start().split_once(' ').unwrap_or((rest, ""));
            (path, split_kinds(rest.trim_start(), '[', ']'))
        } else {
            (Some(first).filter(|first| !first.starts_with('@'))?, split_kinds(rest.strip_prefix("-- ")?, '(', ')'))
        };
        // `[string]` only tells Bitnami's tool to print no default.
        let kinds = if defines_key && kinds == Kinds::STRING { Kinds::NONE } else { kinds };
        let annotation = Annotation { description: description(text), kinds, schema: None };
        Some(Self { path, annotation, defines_key: defines_key && !path.contains(['[', '*']) })
    }
}

/// Splits `(string/int) text` into its kinds and its text. Brackets with anything else are part of the text.
fn split_kinds(text: &str, open: char, close: char) -> (Kinds, &str) {
    let split = text.strip_prefix(open).and_then(|rest| rest.split_once(close)).and_then(|(names, rest)| {
        let names = names.split(['/', '|', ',']).flat_map(|name| name.split(" or "));
        let names = names.filter(|name| !name.trim_start().starts_with("default"));
        Some((names.map(Kinds::of_word).collect::<Option<Kinds>>()?, rest.trim_start()))
    });
    split.unwrap_or((Kinds::NONE, text))
}

/// One keyword of a schema on a single line, such as `type:[string, null]`, as a line of YAML.
fn keyword_in_yaml(text: &str) -> Option<String> {
    let (keyword, value) = text.split_once(':').map(|(keyword, value)| (keyword.trim(), value.trim()))?;
    match keyword {
        "type" | "enum" | "additionalProperties" => Some(format!("{keyword}: {value}\n")),
        "item" => Some(format!("items: {{type: {value}}}\n")),
        "$ref" => Some(format!("$ref: {value:?}\n")),
        _ => None,
    }
}

/// Whether a line is meant for a tool that makes documentation, or is only a rule across the page.
fn is_directive(text: &str) -> bool {
    let is_rule = text.len() > 2 && text.chars().all(|character| "-=#*_ ".contains(character));
    is_rule || text.starts_with('@') || text.starts_with("+docs:") || text.starts_with("yamllint ")
}

fn description(text: &str) -> Option<Text> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Text::from)
}
