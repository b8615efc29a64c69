//! Reads `values.schema.json` and the files that it refers to, in any draft from 4 to 2020-12. Nothing is fetched.

use std::rc::Rc;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::kinds::Kinds;
use super::rules::{MOST_CHOICES, ObjectRule, OtherKeys, Rule, RuleId, Rules, Written};
use super::{ChartTexts, at_node, kubernetes, yaml_documents};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Json, Text};
use crate::schema::json::{self, JsonError};
use crate::schema::tree::Node;

/// Any number of keys can refer to one schema, and each repeats its description and its default.
const LONGEST_TEXT: usize = 4000;

const MOST_KEYWORDS: usize = 100;

/// A file of the chart, which is parsed only once something refers to it.
struct SchemaFile<'a> {
    path: &'a str,
    text: &'a str,
    root: std::cell::OnceCell<Result<Node<'a>, Diagnostic>>,
}

/// A schema, and what its references start from.
#[derive(Clone, Copy)]
struct Located<'a> {
    node: &'a Node<'a>,
    /// The nearest schema around it with an `$id`, or else the root of its file.
    resource: &'a Node<'a>,
    origin: Origin<'a>,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    File { path: &'a str, text: &'a str, root: &'a Node<'a> },
    Comment,
    Kubernetes,
}

/// The rule of the schema at `path`, if there is one. An error names its file.
pub fn read(texts: &ChartTexts, path: &str, rules: &mut Rules) -> Result<Option<RuleId>, Diagnostic> {
    if texts.get(path).is_none_or(|text| text.trim().is_empty()) {
        return Ok(None);
    }
    let files: Vec<_> = texts.iter().map(|(path, text)| SchemaFile { path, text, root: Default::default() }).collect();
    let mut reader = SchemaReader::new(&files, rules);
    reader.open(path)?.map(|root| reader.read_all(root)).transpose()
}

/// The rule of a schema in a comment. Helm never sees such a schema, so one that is wrong is passed over.
pub fn read_comment(node: &Node, rules: &mut Rules) -> Option<RuleId> {
    SchemaReader::new(&[], rules).read_all(Located { node, resource: node, origin: Origin::Comment }).ok()
}

/// The rule of a built-in definition, such as `io.k8s.api.core.v1.Affinity`.
pub fn read_kubernetes(definition: &str, rules: &mut Rules) -> Option<RuleId> {
    let mut reader = SchemaReader::new(&[], rules);
    let located = reader.kubernetes(definition)?;
    reader.read_all(located).ok()
}

struct SchemaReader<'a, 'r> {
    /// Sorted by path.
    files: &'a [SchemaFile<'a>],
    rules: &'r mut Rules,
    /// The rule of each node that was met, by its address.
    ids: FxHashMap<usize, RuleId>,
    /// The schemas that have a rule's id, and are still to be read. References can chain deeper than a stack.
    pending: Vec<(RuleId, Located<'a>)>,
    /// The schemas of the open files by their `$id`, or by `#` and their `$anchor`.
    named: FxHashMap<String, Located<'a>>,
    /// The entries of the maps that references go through, by the address of the map.
    indexes: FxHashMap<usize, FxHashMap<&'a str, &'a Node<'a>>>,
    kubernetes_names: FxHashMap<usize, &'static str>,
}

fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

impl<'a, 'r> SchemaReader<'a, 'r> {
    fn new(files: &'a [SchemaFile<'a>], rules: &'r mut Rules) -> Self {
        let (ids, named, indexes, kubernetes_names) = Default::default();
        Self { files, rules, ids, pending: Vec::new(), named, indexes, kubernetes_names }
    }

    fn read_all(&mut self, root: Located<'a>) -> Result<RuleId, Diagnostic> {
        let root = self.id(root);
        while let Some((id, schema)) = self.pending.pop() {
            let written = self.written(schema)?;
            self.rules.set(id, written);
        }
        Ok(root)
    }

    fn id(&mut self, schema: Located<'a>) -> RuleId {
        let is_kubernetes = matches!(schema.origin, Origin::Kubernetes);
        let known = if is_kubernetes { &self.rules.of_kubernetes } else { &self.ids };
        if let Some(&id) = known.get(&address(schema.node)) {
            return id;
        }
        let id = self.rules.add(Written::default());
        if is_kubernetes { &mut self.rules.of_kubernetes } else { &mut self.ids }.insert(address(schema.node), id);
        self.pending.push((id, schema));
        id
    }

    fn written(&mut self, schema: Located<'a>) -> Result<Written, Diagnostic> {
        let node = schema.node;
        if node.boolean().is_some() || node.is_null() {
            return Ok(Written::default());
        }
        if node.entries().is_none() {
            return Err(schema.fault(node, format!("a schema must be an object, and this is {}", node.describe())));
        }
        let mut all = self.members(schema, "allOf")?;
        if let Some(reference) = node.get("$ref").filter(|reference| reference.text().is_some()) {
            all.extend(self.follow(schema, reference)?.map(|target| self.id(target)));
        }
        let mut any = vec![self.members(schema, "anyOf")?, self.members(schema, "oneOf")?];
        // What holds only under a condition may also not hold, so it adds keys and rules nothing out.
        let dependent = ["dependentSchemas", "dependencies"].into_iter().filter_map(|key| node.get(key)?.entries());
        let dependent = dependent.flatten().map(|(_, node)| node);
        for branch in ["then", "else"].into_iter().filter_map(|key| node.get(key)).chain(dependent) {
            if branch.entries().is_some() {
                any.push(vec![self.id(schema.inner(branch)), self.rules.add(Written::default())]);
            }
        }
        Ok(Written { own: self.own_rule(schema)?, all, any })
    }

    fn own_rule(&mut self, schema: Located<'a>) -> Result<Rule, Diagnostic> {
        let node = schema.node;
        let constant = node.get("const").map(std::slice::from_ref);
        let values: Option<Vec<Json>> =
            node.get("enum").and_then(Node::items).or(constant).map(|all| all.iter().map(Node::to_json).collect());
        let text_of = |value: &Json| if let Json::String(text) = value { Some(text.clone()) } else { None };
        let kubernetes_name = self.kubernetes_names.get(&address(node)).copied();
        let kinds = match (kubernetes_name, node.text_of("format")) {
            (Some("Quantity"), _) => Some(Kinds::STRING | Kinds::NUMBER),
            (Some("IntOrString"), _) | (_, Some("int-or-string")) => Some(Kinds::STRING | Kinds::INTEGER),
            _ => schema.kinds()?.or_else(|| Some(values.as_ref()?.iter().map(Kinds::of).collect())),
        };
        // The items of a tuple may each be of another type.
        let items = node.get("items").filter(|items| items.items().is_none() && node.get("prefixItems").is_none());
        Ok(Rule {
            kinds,
            choices: values.filter(|all| all.len() <= MOST_CHOICES).map(|all| all.iter().filter_map(text_of).collect()),
            description: node
                .text_of("description")
                .map(|text| text[..text.floor_char_boundary(LONGEST_TEXT)].trim().into()),
            default: node.get("default").map(Node::to_json).filter(|value| value.to_string().len() <= LONGEST_TEXT),
            items: items.map(|items| self.id(schema.inner(items))),
            object: Rc::new(self.object_rule(schema, kubernetes_name)?),
        })
    }

    fn object_rule(&mut self, schema: Located<'a>, kubernetes_name: Option<&str>) -> Result<ObjectRule, Diagnostic> {
        let node = schema.node;
        let mut rule = ObjectRule { kubernetes_name: kubernetes_name.map(Text::from), ..ObjectRule::default() };
        if let Some(properties) = node.get("properties") {
            let not_a_map = || format!("`properties` must be an object, and this is {}", properties.describe());
            for (name, property) in properties.entries().ok_or_else(|| schema.fault(properties, not_a_map()))? {
                rule.properties.insert(name.as_ref().into(), self.id(schema.inner(property)));
            }
        }
        let additional = node.get("additionalProperties").or_else(|| node.get("unevaluatedProperties"));
        let patterns = node.get("patternProperties").and_then(Node::entries).unwrap_or_default();
        rule.others = match (additional.map(|node| (node, node.boolean())), patterns) {
            (None, []) if kubernetes_name.is_some() && !rule.properties.is_empty() => OtherKeys::Unknown,
            (None, []) => OtherKeys::Unsaid,
            (Some((_, Some(false))), []) => OtherKeys::Refused,
            (Some((_, Some(true))), []) => OtherKeys::Allowed,
            (Some((others, None)), []) | (Some((_, Some(false))), [(_, others)]) => {
                OtherKeys::Of(self.id(schema.inner(others)))
            }
            _ => OtherKeys::Of(self.rules.add(Written::default())),
        };
        Ok(rule)
    }

    fn members(&mut self, schema: Located<'a>, keyword: &str) -> Result<Vec<RuleId>, Diagnostic> {
        let Some(list) = schema.node.get(keyword) else { return Ok(Vec::new()) };
        let not_a_list = || schema.fault(list, format!("`{keyword}` must be a list, and this is {}", list.describe()));
        Ok(list.items().ok_or_else(not_a_list)?.iter().map(|member| self.id(schema.inner(member))).collect())
    }

    /// The target of a `$ref`. One that is neither in the chart nor a Kubernetes type is absent, and so allows all.
    fn follow(&mut self, from: Located<'a>, reference: &'a Node<'a>) -> Result<Option<Located<'a>>, Diagnostic> {
        let text = percent_decode_str(reference.text().unwrap_or_default()).decode_utf8_lossy();
        let (file, pointer) = text.split_once('#').unwrap_or((&text, ""));
        let start = match (self.named.get(file).copied(), from.origin) {
            (_, Origin::Kubernetes) => None,
            _ if file.is_empty() => Some(Located { node: from.resource, ..from }),
            (None, Origin::File { path, .. }) if !file.contains("://") => self.open(&beside(path, file))?,
            (named, _) => named,
        };
        let in_file = |reader: &mut Self| match from.origin {
            Origin::File { root, .. } if file.is_empty() => reader.descend(Located { node: root, ..from }, pointer),
            _ => None,
        };
        if let Some(target) = start.and_then(|start| self.descend(start, pointer)).or_else(|| in_file(self)) {
            return Ok(Some(target));
        }
        if let Some((definition, rest)) = kubernetes::referred_to(file, pointer) {
            return Ok(self.kubernetes(definition).and_then(|definition| self.descend(definition, rest)));
        }
        match start {
            Some(_) => Err(from.fault(reference, format!("the reference `{text}` leads nowhere"))),
            None => Ok(None),
        }
    }

    /// Follows the part of a reference after its `#`: a JSON pointer, or the name of an anchor.
    fn descend(&mut self, start: Located<'a>, pointer: &str) -> Option<Located<'a>> {
        if !pointer.is_empty() && !pointer.starts_with('/') {
            return self.named.get(&format!("#{pointer}")).copied();
        }
        pointer.split('/').skip(1).filter(|step| !step.is_empty()).try_fold(start, |at, step| {
            let Some(entries) = at.node.entries() else {
                return Some(at.inner(at.node.items()?.get(step.parse::<usize>().ok()?)?));
            };
            let index = self.indexes.entry(address(at.node));
            let index = index.or_insert_with(|| entries.iter().map(|(key, node)| (&**key, node)).collect());
            Some(at.inner(index.get(&*step.replace("~1", "/").replace("~0", "~"))?))
        })
    }

    fn kubernetes(&mut self, definition: &str) -> Option<Located<'a>> {
        let (name, node) = kubernetes::definition(definition)?;
        self.kubernetes_names.insert(address(node), name);
        Some(Located { node, resource: node, origin: Origin::Kubernetes })
    }

    fn open(&mut self, path: &str) -> Result<Option<Located<'a>>, Diagnostic> {
        let Ok(position) = self.files.binary_search_by_key(&path, |file| file.path) else { return Ok(None) };
        let SchemaFile { path, text, root } = &self.files[position];
        let is_new = root.get().is_none();
        let root = root.get_or_init(|| parse(path, text)).as_ref().map_err(|error| error.clone().in_file(path))?;
        let located = Located { node: root, resource: root, origin: Origin::File { path, text, root } };
        if is_new {
            self.note_names(located);
        }
        Ok(Some(located))
    }

    fn note_names(&mut self, schema: Located<'a>) {
        if let Some(id) = schema.node.text_of("$id").map(|id| id.trim_end_matches('#')).filter(|id| !id.is_empty()) {
            self.named.entry(id.into()).or_insert(schema);
        }
        if let Some(anchor) = schema.node.text_of("$anchor").or_else(|| schema.node.text_of("$dynamicAnchor")) {
            self.named.entry(format!("#{anchor}")).or_insert(schema);
        }
        let values = schema.node.entries().unwrap_or_default().iter().map(|(_, node)| node);
        values.chain(schema.node.items().unwrap_or_default()).for_each(|node| self.note_names(schema.inner(node)));
    }
}

impl<'a> Located<'a> {
    fn inner(self, node: &'a Node<'a>) -> Self {
        // A larger map holds names and not keywords. Searching it for each reference would take quadratic time.
        let has_keywords = node.entries().is_some_and(|entries| entries.len() <= MOST_KEYWORDS);
        let is_resource = has_keywords && node.text_of("$id").is_some_and(|id| !id.starts_with('#'));
        Self { node, resource: if is_resource { node } else { self.resource }, origin: self.origin }
    }

    fn kinds(self) -> Result<Option<Kinds>, Diagnostic> {
        let Some(types) = self.node.get("type") else { return Ok(None) };
        let kinds_of = |name: &Node| {
            let kinds = if name.is_null() { Some(Kinds::NONE) } else { name.text().and_then(Kinds::of_schema_type) };
            kinds.ok_or_else(|| self.fault(types, format!("{} is no type of JSON Schema", name.describe())))
        };
        let names = types.items().unwrap_or(std::slice::from_ref(types));
        names.iter().map(kinds_of).collect::<Result<_, _>>().map(Some)
    }

    fn fault(self, node: &Node, message: String) -> Diagnostic {
        let error = Diagnostic::error(Code::InvalidSchema, message).help("correct the schema, which Helm refuses too");
        match self.origin {
            Origin::File { path, text, .. } => at_node(error, text, node).in_file(path),
            Origin::Comment | Origin::Kubernetes => error,
        }
    }
}

fn parse<'a>(path: &str, text: &'a str) -> Result<Node<'a>, Diagnostic> {
    let documents = match path.ends_with(".json") {
        true => json::parse(text).map_err(|(JsonError::Syntax(error) | JsonError::Final(error))| error)?,
        false => yaml_documents(text)?,
    };
    let mut documents = documents.into_iter();
    match (documents.next(), documents.next()) {
        (Some(root), None) => Ok(root),
        (_, second) => {
            let error = Diagnostic::error(Code::Syntax, "this file must hold exactly one schema");
            Err(second.iter().fold(error, |error, second| at_node(error, text, second)))
        }
    }
}

/// The path that a relative reference in the file `from` names.
fn beside(from: &str, reference: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in reference.strip_prefix("file:").unwrap_or(reference).split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
