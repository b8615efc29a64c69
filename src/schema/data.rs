//! The values of manifests, as the API server gets them from kubectl, each with its line.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::json::{self, JsonError};
use super::tree::{self, Mark, Node};
use super::{scalar, sniff, text, yaml};
use crate::diagnostic::Diagnostic;
use crate::model::{Json, Number, Text};

/// A value and its place. Two are equal if their values are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Data {
    /// The line on which the value starts, or for a value in a map that of its key.
    pub line: u32,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    List(Vec<Data>),
    /// The entries are sorted by key, and no key occurs twice.
    Map(Vec<(Text, Data)>),
    /// A value that Pulumi learns only when it deploys. It may turn out to be absent.
    Unknown,
    /// A secret of Pulumi. Its content is never kept.
    Secret,
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Data {}

impl Hash for Data {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}

impl Data {
    /// The value of a key, even if it is null.
    pub fn entry(&self, key: &str) -> Option<&Data> {
        self.position(key).ok().map(|index| &self.entries()[index].1)
    }

    /// The value of a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Data> {
        self.entry(key).filter(|data| !data.is_null())
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Data> {
        let index = self.position(key).ok()?;
        Some(&mut self.entries_mut()[index].1)
    }

    /// Does nothing unless `self` is a map.
    pub fn set(&mut self, key: &str, data: Data) {
        match (self.position(key), &mut self.value) {
            (Ok(index), Value::Map(entries)) => entries[index].1 = data,
            (Err(index), Value::Map(entries)) => entries.insert(index, (key.into(), data)),
            _ => {}
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Data> {
        match (self.position(key), &mut self.value) {
            (Ok(index), Value::Map(entries)) => Some(entries.remove(index).1),
            _ => None,
        }
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.entries().binary_search_by(|(name, _)| (**name).cmp(key))
    }

    /// Empty unless `self` is a map.
    pub fn entries(&self) -> &[(Text, Data)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn entries_mut(&mut self) -> &mut [(Text, Data)] {
        if let Value::Map(entries) = &mut self.value { entries } else { &mut [] }
    }

    /// Empty unless `self` is a list.
    pub fn items(&self) -> &[Data] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn items_mut(&mut self) -> &mut [Data] {
        if let Value::List(items) = &mut self.value { items } else { &mut [] }
    }

    pub fn into_items(self) -> Vec<Data> {
        if let Value::List(items) = self.value { items } else { Vec::new() }
    }

    /// The items of a list, or the values of a map.
    pub fn children(&self) -> impl Iterator<Item = &Data> {
        self.items().iter().chain(self.entries().iter().map(|(_, data)| data))
    }

    pub fn text(&self) -> Option<&Text> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text().map(Text::as_str)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|flag| flag.value == Value::Bool(true))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// Whether the value is unknown or secret.
    pub fn is_hidden(&self) -> bool {
        matches!(self.value, Value::Unknown | Value::Secret)
    }

    pub fn holds_hidden(&self) -> bool {
        self.is_hidden() || self.children().any(Self::holds_hidden)
    }

    /// A copy that stands on one line, as a default does on that of its object.
    pub fn on_line(&self, line: u32) -> Self {
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(|item| item.on_line(line)).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, data)| (key.clone(), data.on_line(line))).collect())
            }
            scalar => scalar.clone(),
        };
        Self { line, value }
    }
}

impl Value {
    /// Of two equal keys the last counts.
    pub fn map(mut entries: Vec<(Text, Data)>) -> Self {
        if !entries.is_sorted_by(|left, right| left.0 < right.0) {
            entries.reverse();
            entries.sort_by(|left, right| left.0.cmp(&right.0));
            entries.dedup_by(|later, first| later.0 == first.0);
        }
        Self::Map(entries)
    }
}

impl From<&Json> for Data {
    fn from(json: &Json) -> Self {
        let value = match json {
            Json::Null => Value::Null,
            Json::Bool(boolean) => Value::Bool(*boolean),
            Json::Number(number) => Value::Number(*number),
            Json::String(text) => Value::String(text.clone()),
            Json::List(items) => Value::List(items.iter().map(Self::from).collect()),
            Json::Object(entries) => Value::Map(entries.iter().map(|(key, json)| (key.clone(), json.into())).collect()),
        };
        Self { line: 0, value }
    }
}

/// The text of a file, with each line ending in `\n` alone.
pub fn decode_lines(bytes: &[u8]) -> Result<String, Diagnostic> {
    Ok(text::normalize(&text::decode(bytes)?).into_owned())
}

/// The documents of a text of [`decode_lines`], as far as they can be read, and the error that ends them.
pub fn parse_data(text: &str) -> (Vec<Data>, Option<Diagnostic>) {
    let (documents, end) = parse_noting_stray_text(text);
    (documents, end.err())
}

/// As [`parse_data`], but without an error it gives the lines on which text starts that belongs to no document.
pub fn parse_noting_stray_text(text: &str) -> (Vec<Data>, Result<Vec<u32>, Diagnostic>) {
    let (mut documents, lines) = (Vec::new(), Lines::default());
    let end = for_each_document(text, |node| documents.push(convert(node, &|mark| lines.of(mark, text))));
    (documents, end)
}

/// The value of a node in a schema, such as a default, whose line is of no use.
pub(super) fn without_lines(node: &Node) -> Data {
    convert(node, &|_| 0)
}

/// Returns the lines of stray text that it has passed over.
pub(super) fn for_each_document(text: &str, mut visit: impl FnMut(&Node)) -> Result<Vec<u32>, Diagnostic> {
    if let Some(error) = sniff::other_format(text) {
        return Err(error);
    }
    let mut json_error = None;
    if text.trim_start().starts_with(['{', '[']) {
        match json::parse_whole(text) {
            Ok(documents) => {
                documents.iter().for_each(visit);
                return Ok(Vec::new());
            }
            Err(JsonError::Syntax(error)) => json_error = Some(error),
            Err(JsonError::Final(error)) => return Err(error),
        }
    }
    let mut documents = yaml::DocumentStream::new(text);
    loop {
        match documents.next_document() {
            Ok(Some(document)) => visit(&document),
            Ok(None) => return Ok(documents.passed_over().to_vec()),
            Err(error) => {
                let yaml_error = Diagnostic::error(error.code, error.message).on_line(error.line).help(error.help);
                return Err(sniff::cause_of_failure(text).or(json_error).unwrap_or(yaml_error));
            }
        }
    }
}

/// The offsets at which the lines of a text end. Only JSON needs them.
#[derive(Default)]
struct Lines(std::cell::OnceCell<Vec<usize>>);

impl Lines {
    fn of(&self, mark: Mark, text: &str) -> u32 {
        match mark {
            Mark::Line(line) | Mark::BareKey(line) => line,
            Mark::Offset(offset) => {
                let ends = self.0.get_or_init(|| memchr::memchr_iter(b'\n', text.as_bytes()).collect());
                ends.partition_point(|&end| end < offset as usize) as u32 + 1
            }
        }
    }
}

fn convert(node: &Node, line_of: &impl Fn(Mark) -> u32) -> Data {
    let value = match &node.value {
        tree::Value::Quoted(text) => Value::String(text.as_ref().into()),
        tree::Value::Bare(text) if scalar::is_null(text) => Value::Null,
        tree::Value::Bare(text) if let Some(boolean) = scalar::boolean(text) => Value::Bool(boolean),
        tree::Value::Bare(text) => node.number().map_or_else(|| Value::String(text.as_ref().into()), Value::Number),
        tree::Value::List(items) => Value::List(items.iter().map(|item| convert(item, line_of)).collect()),
        tree::Value::Map(entries) => {
            let entries = entries.iter().map(|(key, node)| {
                let sent = if matches!(node.mark, Mark::BareKey(_)) { scalar::key(key) } else { None };
                (sent.map_or_else(|| key.as_ref().into(), Text::from), convert(node, line_of))
            });
            Value::map(entries.collect())
        }
    };
    Data { line: line_of(node.mark), value }
}
