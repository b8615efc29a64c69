//! The `values.schema.json` of a chart: the keywords of OpenAPI, those that JSON Schema adds, and its references.

use std::cell::RefCell;
use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::keywords::{self, items, texts};
use super::{Definitions, ExactSchema, Keyword, Types};
use crate::model::Text;
use crate::schema::chart::ChartTexts;
use crate::schema::tree::Node;
use crate::schema::{data, json};

const UNSUPPORTED: [&str; 7] = [
    "$dynamicRef",
    "$recursiveRef",
    "maxContains",
    "minContains",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// Reads the schemas of one file.
struct FileReader<'a> {
    path: &'a str,
    /// Up to draft 7, the keywords beside a `$ref` mean nothing.
    ignores_siblings: bool,
    /// The definitions that are referred to, and may not have been read yet.
    wanted: &'a RefCell<Vec<Text>>,
}

/// A reference to the schema in the file at `path`. It and all that it refers to are added to `definitions`, each
/// under a name such as `values.schema.json#/$defs/port`.
pub fn read(texts: &ChartTexts, path: &str, definitions: &mut Definitions) -> ExactSchema {
    let root = Text::from(format!("{path}#"));
    let wanted = RefCell::new(vec![root.clone()]);
    let mut files: BTreeMap<String, Option<Node>> = BTreeMap::new();
    for name in std::iter::from_fn(|| wanted.borrow_mut().pop()) {
        if definitions.contains_key(&name) {
            continue;
        }
        let (path, pointer) = name.split_once('#').unwrap_or_default();
        let parse = || json::parse_whole(texts.get(path)?).ok()?.pop();
        let file = files.entry(path.into()).or_insert_with(parse).as_ref();
        let draft = file.and_then(|file| file.text_of("$schema")).unwrap_or_default();
        let reader = FileReader { path, ignores_siblings: draft.contains("/draft-0"), wanted: &wanted };
        let schema = match file.and_then(|file| follow(pointer, file)) {
            Some(node) => reader.schema(node),
            None => having(Keyword::Unsupported(format!("$ref: {}", name.trim_end_matches('#')).into())),
        };
        definitions.insert(name, schema);
    }
    ExactSchema { reference: Some(root), ..ExactSchema::default() }
}

fn follow<'n, 'a>(pointer: &str, root: &'n Node<'a>) -> Option<&'n Node<'a>> {
    if pointer.is_empty() {
        return Some(root);
    }
    pointer.strip_prefix('/')?.split('/').try_fold(root, |node, step| {
        let key = percent_decode_str(step).decode_utf8_lossy().replace("~1", "/").replace("~0", "~");
        node.get(&key).or_else(|| node.items()?.get(key.parse::<usize>().ok()?))
    })
}

fn having(keyword: Keyword) -> ExactSchema {
    ExactSchema { keywords: vec![keyword], ..ExactSchema::default() }
}

fn not(schema: ExactSchema) -> Keyword {
    Keyword::Not(Box::new(schema))
}

impl FileReader<'_> {
    fn schema(&self, node: &Node) -> ExactSchema {
        if node.boolean() == Some(false) {
            return having(not(ExactSchema::default()));
        }
        let reference = node.text_of("$ref").map(|target| self.reference(target));
        if let Some(reference) = reference.clone().filter(|_| self.ignores_siblings) {
            return reference;
        }
        let mut schema = keywords::read_with(node, &|nested| self.schema(nested));
        // The releases of Helm differ on formats, and none knows the keywords of OpenAPI or Kubernetes.
        (schema.format, schema.reference, schema.nullable, schema.is_embedded_resource) = (None, None, false, false);
        schema.rules.clear();
        schema.keywords.retain(|keyword| !matches!(keyword, Keyword::Set | Keyword::KeyedList(_)));
        if node.get("prefixItems").is_some() {
            schema.items = None;
        }
        schema.keywords.extend(reference.map(|reference| Keyword::AllOf(vec![reference])));
        schema.keywords.extend(node.distinct_entries().filter_map(|(key, value)| self.keyword(key, value, node)));
        schema
    }

    fn keyword(&self, key: &str, value: &Node, parent: &Node) -> Option<Keyword> {
        let sibling = |key| parent.get(key).map(|node| self.schema(node)).unwrap_or_default();
        let conditional = |condition, then| Keyword::Conditional(Box::new([condition, then, ExactSchema::default()]));
        Some(match key {
            "const" => Keyword::Enum(vec![data::without_lines(value)]),
            "uniqueItems" if value.boolean() == Some(true) => Keyword::Set,
            "if" => Keyword::Conditional(Box::new([self.schema(value), sibling("then"), sibling("else")])),
            "propertyNames" => Keyword::PropertyNames(Box::new(self.schema(value))),
            "patternProperties" => Keyword::PatternProperties(
                value.distinct_entries().map(|(key, node)| (key.as_ref().into(), self.schema(node))).collect(),
            ),
            "contains" if parent.get("minContains").is_none() => {
                let none_fits = ExactSchema {
                    items: Some(Box::new(having(not(self.schema(value))))),
                    ..ExactSchema::of(Types::ARRAY)
                };
                not(none_fits)
            }
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                let demands = value.distinct_entries().map(|(key, demand)| {
                    let has_key = ExactSchema { required: vec![key.as_ref().into()], ..ExactSchema::of(Types::OBJECT) };
                    let required = || ExactSchema { required: texts(demand), ..ExactSchema::default() };
                    having(conditional(
                        has_key,
                        if demand.items().is_some() { required() } else { self.schema(demand) },
                    ))
                });
                Keyword::AllOf(demands.collect())
            }
            "items" if !items(value).is_empty() => Keyword::Unsupported("a list in `items`".into()),
            _ if UNSUPPORTED.contains(&key) => Keyword::Unsupported(key.into()),
            _ => return None,
        })
    }

    fn reference(&self, target: &str) -> ExactSchema {
        let (file, pointer) = target.split_once('#').unwrap_or((target, ""));
        let mut path: Vec<&str> = self.path.split('/').collect();
        if file.contains(':') {
            path = vec![file];
        } else if !file.is_empty() {
            path.pop();
            for part in file.split('/').filter(|part| *part != ".") {
                if part == ".." { path.truncate(path.len().saturating_sub(1)) } else { path.push(part) }
            }
        }
        let name = Text::from(format!("{}#{pointer}", path.join("/")));
        self.wanted.borrow_mut().push(name.clone());
        ExactSchema { reference: Some(name), ..ExactSchema::default() }
    }
}
