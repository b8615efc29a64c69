//! The anchors of a document, and the limit on what their aliases may add to a file.

use rustc_hash::FxHashMap;

use super::errors::{self, SyntaxError};
use super::parser::{EventKind, Parser};
use crate::schema::limits;
use crate::schema::tree::{Node, Value};

/// The size of a node. Its height is the number of levels of lists and maps in it.
#[derive(Clone, Copy, Default)]
pub struct Size {
    values: usize,
    bytes: usize,
    height: usize,
}

impl Size {
    pub const LIMIT: Self = Self { values: limits::ALIASED_VALUES, bytes: limits::ALIASED_BYTES, height: 0 };
}

/// The position of an anchor among those of its document. A name may be given to several.
#[derive(Clone, Copy)]
pub struct AnchorId(usize);

pub struct Anchors {
    /// The latest anchor of each name.
    ids: FxHashMap<String, AnchorId>,
    /// The value of each anchor so far, once it is complete and if it has an alias.
    values: Vec<Option<(Node<'static>, Size)>>,
    /// How many aliases each anchor has. They are counted when the first anchor is met.
    alias_counts: Option<Vec<usize>>,
    /// What the aliases add to the file.
    pub copied: Size,
}

impl Anchors {
    /// `copied` is what aliases have added to earlier documents.
    pub fn new(copied: Size) -> Self {
        Self { ids: FxHashMap::default(), values: Vec::new(), alias_counts: None, copied }
    }

    /// Call this where the anchor's value starts.
    pub fn open(&mut self, name: String, parser: &impl Parser) -> AnchorId {
        self.alias_counts.get_or_insert_with(|| count_aliases(parser.restarted()));
        let id = AnchorId(self.values.len());
        self.values.push(None);
        self.ids.insert(name, id);
        id
    }

    /// Keeps the value of an anchor for its aliases, unless they would pass the limit. An unused anchor costs nothing.
    pub fn close(&mut self, AnchorId(index): AnchorId, node: &Node<'static>, line: u32) -> Result<(), SyntaxError> {
        let Some(&copies @ 1..) = self.alias_counts.as_ref().and_then(|counts| counts.get(index)) else {
            return Ok(());
        };
        let size = measure(node);
        self.copied.values = self.copied.values.saturating_add(size.values.saturating_mul(copies));
        self.copied.bytes = self.copied.bytes.saturating_add(size.bytes.saturating_mul(copies));
        if self.copied.values > limits::ALIASED_VALUES || self.copied.bytes > limits::ALIASED_BYTES {
            return Err(errors::too_many_copies(line));
        }
        self.values[index] = Some((node.clone(), size));
        Ok(())
    }

    pub fn expand(&self, name: &str, line: u32, depth: usize) -> Result<Node<'static>, SyntaxError> {
        let Some(&AnchorId(index)) = self.ids.get(name) else {
            let help = "define it earlier in the same document, or put the text in quotes";
            return Err(errors::invalid(line, "this alias names no anchor", help));
        };
        let Some((node, size)) = &self.values[index] else {
            return Err(errors::invalid(
                line,
                "this alias is inside the value that it refers to",
                "write the value out",
            ));
        };
        if depth + size.height > limits::DEPTH {
            return Err(errors::too_deep(line));
        }
        Ok(node.clone())
    }
}

/// Counts the aliases of each anchor, as far as the text is valid.
fn count_aliases(mut parser: impl Parser) -> Vec<usize> {
    let (mut indexes, mut counts, mut depth) = (FxHashMap::default(), Vec::new(), 0);
    // Each token costs libyaml as much as the brackets that are open, so the count stops at the limit too.
    while depth <= limits::DEPTH
        && let Ok(event) = parser.next_event()
    {
        if let Some(name) = event.anchor {
            indexes.insert(name, counts.len());
            counts.push(0);
        }
        match event.kind {
            EventKind::Alias(name) if let Some(&index) = indexes.get(&name) => counts[index] += 1,
            EventKind::ListStart | EventKind::MapStart => depth += 1,
            EventKind::CollectionEnd => depth -= 1,
            EventKind::StreamEnd => break,
            _ => {}
        }
    }
    counts
}

fn measure(node: &Node) -> Size {
    let add = |total: Size, (key, child): (usize, &Node)| {
        let child = measure(child);
        let height = total.height.max(child.height + 1);
        Size { values: total.values + child.values, bytes: total.bytes + key + child.bytes, height }
    };
    let empty = Size { values: 1, bytes: 0, height: 1 };
    match &node.value {
        Value::Bare(text) | Value::Quoted(text) => Size { values: 1, bytes: text.len(), height: 0 },
        Value::List(items) => items.iter().map(|item| (0, item)).fold(empty, add),
        Value::Map(entries) => entries.iter().map(|(key, value)| (key.len(), value)).fold(empty, add),
    }
}
