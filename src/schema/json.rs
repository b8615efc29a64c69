//! JSON text to trees.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::limits;
use super::tree::{Mark, Node, Value};
use crate::diagnostic::{Code, Diagnostic};

pub enum JsonError {
    /// The text is no JSON, but it may be YAML in flow style.
    Syntax(Diagnostic),
    /// The text is cut short or nested too deep. The YAML parser would fail too, after using far more memory.
    Final(Diagnostic),
}

/// Parses every value of the text, since `jq` prints several in a row.
pub fn parse(text: &str) -> Result<Vec<Node<'_>>, JsonError> {
    parse_from_depth(text, 0)
}

/// The same, but a key `paths` at the top is kept, since only in a spec is it of no use.
pub fn parse_whole(text: &str) -> Result<Vec<Node<'_>>, JsonError> {
    parse_from_depth(text, 1)
}

fn parse_from_depth(text: &str, depth: usize) -> Result<Vec<Node<'_>>, JsonError> {
    // A string that is cut short and then followed by a line break would otherwise count as a syntax error.
    let text = text.trim_ascii_end();
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let mut documents = Vec::new();
    while deserializer.end().is_err() {
        let root = Seed { text, mark: Mark::Offset(0), depth };
        documents.push(root.deserialize(&mut deserializer).map_err(|error| explain(&error, text))?);
    }
    Ok(documents)
}

/// Parses a slice of `text` that is one value and no more.
pub fn parse_part<'a>(text: &'a str, part: &'a str) -> Option<Node<'a>> {
    let mut deserializer = serde_json::Deserializer::from_str(part);
    let mark = Mark::Offset((part.as_ptr().addr() - text.as_ptr().addr()) as u32);
    Seed { text, mark, depth: 0 }.deserialize(&mut deserializer).ok().filter(|_| deserializer.end().is_ok())
}

fn explain(error: &serde_json::Error, text: &str) -> JsonError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = line_start + error.column().saturating_sub(1);
    let invalid = |help| Diagnostic::error(Code::Syntax, format!("invalid JSON: {cause}")).help(help);
    match error.classify() {
        // The only error of this category is the one that `Seed::inside` raises.
        Category::Data => {
            JsonError::Final(Diagnostic::error(Code::Limit, cause).help("flatten the schema").at_offset(text, offset))
        }
        Category::Eof => JsonError::Final(invalid("the file may be cut short: get it again").at_offset(text, offset)),
        Category::Syntax | Category::Io => {
            JsonError::Syntax(invalid("correct the syntax on or before this line").at_offset(text, offset))
        }
    }
}

/// Builds the node of one value.
#[derive(Clone, Copy)]
struct Seed<'a> {
    text: &'a str,
    mark: Mark,
    depth: usize,
}

impl<'a> Seed<'a> {
    fn node<E>(self, value: Value<'a>) -> Result<Node<'a>, E> {
        Ok(Node { mark: self.mark, value })
    }

    fn inside<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == limits::DEPTH {
            return Err(E::custom(format_args!("nested deeper than the limit of {} levels", limits::DEPTH)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'a> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, deserializer: D) -> Result<Node<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Seed<'a> {
    type Value = Node<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Node<'a>, E> {
        self.node(Value::Bare("null".into()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Node<'a>, E> {
        self.node(Value::Bare(if value { "true" } else { "false" }.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Node<'a>, E> {
        self.node(Value::Bare(value.to_string().into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Node<'a>, E> {
        self.node(Value::Bare(value.to_string().into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node<'a>, E> {
        self.node(Value::Bare(format!("{value:?}").into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Node<'a>, E> {
        self.node(Value::Quoted(value.to_owned().into()))
    }

    /// Serde gives no positions, but a borrowed string is a slice of the text, so its address gives its offset.
    fn visit_borrowed_str<E>(self, value: &'a str) -> Result<Node<'a>, E> {
        let offset = value.as_ptr().addr() - self.text.as_ptr().addr();
        Ok(Node { mark: Mark::Offset(offset as u32), value: Value::Quoted(value.into()) })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut sequence: A) -> Result<Node<'a>, A::Error> {
        let inside = self.inside()?;
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(inside)? {
            items.push(item);
        }
        self.node(Value::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Node<'a>, A::Error> {
        let inside = self.inside()?;
        let mut entries: Vec<(Cow<str>, Node)> = Vec::new();
        while let Some(Node { mark, value: Value::Quoted(key) }) = map.next_key_seed(inside)? {
            // The paths are three quarters of a spec, and of no use to an SDK.
            if self.depth == 0 && key == "paths" {
                map.next_value::<&RawValue>()?;
                continue;
            }
            let node = map.next_value_seed(Seed { mark, ..inside })?;
            entries.push((key, Node { mark, ..node }));
        }
        let mark = entries.first().map_or(self.mark, |(_, first)| first.mark);
        Ok(Node { mark, value: Value::Map(entries) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_that_is_cut_anywhere_is_not_left_to_the_yaml_parser() {
        let whole = r#"{"paths": {"a": [1]}, "b": [true, null, -1.5e3, "c\u00e9\n"], "d": {}}"#;
        for end in 1..whole.len() {
            for cut in [whole[..end].to_owned(), format!("{}\n", &whole[..end])] {
                assert!(matches!(parse(&cut), Err(JsonError::Final(_))), "{cut:?}");
            }
        }
    }

    #[test]
    fn yaml_in_flow_style_is_left_to_the_yaml_parser() {
        for text in ["{a: 1}", r#"{"a": 1,}"#, "{\"a\": 1} # A comment.", "{}\n---\n{}", "[n]"] {
            assert!(matches!(parse(text), Err(JsonError::Syntax(_))), "{text:?}");
        }
    }
}
