//! What `values.yaml` lists: its defaults, and what [`super::comments`] adds to them.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::kinds::Kinds;
use super::rules::{RuleId, Rules};
use super::{at_node, comments, yaml_documents};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Json, Text};
use crate::schema::tree::{Mark, Node, Value};

/// One key of `values.yaml`, or all the items of one list.
#[derive(Default)]
pub struct Listed {
    /// A key that stands only in a comment has no default.
    pub default: Option<Json>,
    /// The kinds of its default and of its examples. An empty string and a null add none.
    pub shown: Kinds,
    /// The kinds that comments name.
    pub declared: Kinds,
    pub has_empty_string: bool,
    pub description: Option<Text>,
    /// What its `@schema` comment says.
    pub schema: Option<RuleId>,
    pub keys: IndexMap<Text, Listed, FxBuildHasher>,
    pub items: Option<Box<Listed>>,
    /// The line of the key, unless it stands in a comment.
    pub line: Option<u32>,
}

/// What is known of `global`, and of a subchart that is not among the files.
pub static EMPTY_MAP: LazyLock<Listed> = LazyLock::new(|| Listed { declared: Kinds::OBJECT, ..Listed::default() });

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Default,
    /// A value in a comment, or an item of a list.
    Example,
}

impl Listed {
    pub fn parse(text: &str, rules: &mut Rules) -> Result<Self, Diagnostic> {
        let mut root = Self::default();
        for document in yaml_documents(text)?.iter().filter(|document| !document.is_null()) {
            if document.entries().is_none() {
                let message = format!("the values must be a map, and this is {}", document.describe());
                let error = Diagnostic::error(Code::InvalidSchema, message).help("write them as `key: value`");
                return Err(at_node(error, text, document));
            }
            root.add(document, Standing::Default);
        }
        comments::annotate(&mut root, text, rules);
        Ok(root)
    }

    pub fn add(&mut self, node: &Node, standing: Standing) {
        if standing == Standing::Default {
            let (Mark::Line(line) | Mark::BareKey(line) | Mark::Offset(line)) = node.mark;
            self.line = Some(line);
            self.default = node.entries().is_none_or(<[_]>::is_empty).then(|| as_helm_reads(node));
        }
        match &node.value {
            Value::Map(_) => {
                self.shown |= Kinds::OBJECT;
                for (key, value) in node.distinct_entries() {
                    self.keys.entry(key.as_ref().into()).or_default().add(value, standing);
                }
            }
            Value::List(items) => {
                self.shown |= Kinds::LIST;
                items.iter().for_each(|item| self.items.get_or_insert_default().add(item, Standing::Example));
            }
            Value::Quoted(text) if text.is_empty() => self.has_empty_string = true,
            Value::Quoted(text) | Value::Bare(text) => self.shown |= kinds_of_scalar(node, text),
        }
    }

    /// Whether `values.yaml` itself gives it keys, and not only a comment.
    pub fn has_default_keys(&self) -> bool {
        self.keys.values().any(|key| key.line.is_some())
    }
}

/// Helm reads YAML 1.1, in which `yes` and `off` are booleans.
fn as_helm_reads(node: &Node) -> Json {
    node.boolean().map_or_else(|| node.to_json(), Json::Bool)
}

/// Templates print `"1"` and `1` alike, so a text that looks like another kind shows that both are taken.
fn kinds_of_scalar(node: &Node, text: &str) -> Kinds {
    let is_switch = crate::schema::scalar::boolean(text).is_some() || matches!(text, "-" | "auto");
    let is_amount = text.starts_with(|first: char| first.is_ascii_digit())
        && text.trim_end_matches(|last: char| last.is_ascii_alphabetic() || last == '%').parse::<f64>().is_ok();
    match node.to_json() {
        Json::String(_) => Kinds::STRING | Kinds::BOOLEAN.when(is_switch) | Kinds::NUMBER.when(is_amount),
        Json::Number(_) if text.contains('.') => Kinds::NUMBER,
        other => Kinds::of(&other),
    }
}
