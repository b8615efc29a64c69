//! What the comments of `values.yaml` say: descriptions, types, and keys that are commented out.
//!
//! [`lines`] tells comments from the rest, and [`annotations`] reads the conventions of helm-docs, Bitnami and
//! `@schema`.

mod annotations;
mod lines;

use rustc_hash::FxHashMap;

use self::annotations::{Annotation, PathComment};
use self::lines::{Comment, Line};
use super::kinds::Kinds;
use super::listing::{Listed, Standing};
use super::rules::Rules;
use super::yaml_documents;
use crate::model::Text;
use crate::schema::limits;
use crate::schema::tree::Node;

/// Words that people put before a colon in prose.
#[rustfmt::skip]
const NOT_KEYS: [&str; 17] = [
    "default", "defaults", "doc", "docs", "e.g", "e.g.", "eg", "ex", "example", "examples", "i.e", "i.e.", "note", "ref",
    "reference", "see", "yaml-language-server",
];

/// The keys that lead to a value.
type Path = Vec<Text>;

pub fn annotate(root: &mut Listed, text: &str, rules: &mut Rules) {
    let lines = lines::classify(text);
    let mut paths = FxHashMap::default();
    collect_paths(root, &mut Path::new(), &mut paths);
    let mut reader = CommentReader { root, rules, open_keys: Vec::new(), prose: Vec::new(), by_path: Vec::new() };

    let mut position = 0;
    while let Some(line) = lines.get(position) {
        let mut taken = 1;
        match line {
            Line::Blank => reader.prose.clear(),
            Line::Comment(comment) => taken = reader.read_comment(comment, &lines[position..]),
            Line::Content { indent, trailing } => {
                let keys = paths.get(&(position as u32 + 1)).map_or(&[][..], Vec::as_slice);
                reader.read_keys(keys, *indent, *trailing);
            }
        }
        position += taken;
    }
    reader.apply_path_comments();
}

/// The outermost keys of each line. An alias repeats the lines of its anchor, so a line may have several.
fn collect_paths(listed: &Listed, path: &mut Path, paths: &mut FxHashMap<u32, Vec<Path>>) {
    for (key, child) in &listed.keys {
        path.push(key.clone());
        if let Some(line) = child.line.filter(|&line| path.len() == 1 || Some(line) != listed.line) {
            paths.entry(line).or_default().push(path.clone());
        }
        collect_paths(child, path, paths);
        path.pop();
    }
}

struct CommentReader<'a, 'text> {
    root: &'a mut Listed,
    rules: &'a mut Rules,
    /// The keys around the present line with their indentation, the outermost first.
    open_keys: Vec<(usize, Path)>,
    /// The comment lines since the last key or empty line.
    prose: Vec<&'text str>,
    by_path: Vec<PathComment<'text>>,
}

impl<'text> CommentReader<'_, 'text> {
    fn read_keys(&mut self, paths: &[Path], indent: usize, trailing: Option<&str>) {
        let annotation = (!paths.is_empty()).then(|| Annotation::read(&self.prose, trailing, self.rules));
        self.prose.clear();
        let (Some(annotation), Some(first)) = (annotation, paths.first()) else { return };
        for path in paths {
            annotation.apply(listed_at(self.root, path));
        }
        self.open_keys.retain(|(outer, _)| *outer < indent);
        self.open_keys.push((indent, first.clone()));
    }

    /// Reads the comment that `lines` starts with, and returns how many lines that took.
    fn read_comment(&mut self, comment: &Comment<'text>, lines: &[Line<'text>]) -> usize {
        if let Some(path_comment) = PathComment::read(comment.text) {
            self.by_path.push(path_comment);
            return 1;
        }
        let block: Vec<&Comment> = match comment.text == annotations::SCHEMA_MARK {
            true => schema_block(lines),
            false if is_yaml(comment.text) => yaml_block(comment, lines),
            false => vec![comment],
        };
        if !is_yaml(comment.text) || !self.add_example(&block) {
            self.prose.extend(block.iter().map(|line| line.indented_text));
        }
        block.len()
    }

    /// Adds a key or a list that is commented out. Returns false if it is better kept as part of a description.
    fn add_example(&mut self, block: &[&Comment<'text>]) -> bool {
        let indent = block[0].indent;
        let text: String = block.iter().map(|line| " ".repeat(line.indent - indent) + line.text + "\n").collect();
        let Some(example) = parse_yaml(&text) else { return false };
        let is_list = example.items().is_some();
        // The items of a list may stand in the column of its key.
        let around = self.open_keys.iter().rev().filter(|(outer, _)| *outer < indent + usize::from(is_list));
        let mut around = around.map(|(_, path)| path.clone()).collect::<Vec<_>>().into_iter();
        let path = around.find(|path| may_hold(listed_at(self.root, path), &example)).unwrap_or_default();
        let parent = listed_at(self.root, &path);

        let Some([(key, value)]) = example.entries() else {
            let is_item = is_list && !path.is_empty() && self.prose.is_empty() && !parent.has_default_keys();
            return is_item && {
                parent.add(&example, Standing::Example);
                true
            };
        };
        let is_new = parent.keys.get(&**key).is_none_or(|known| known.line.is_none());
        if is_new && is_prose(key, value) {
            return false;
        }
        parent.add(&example, Standing::Example);
        if is_new {
            Annotation::read(&self.prose, None, self.rules).apply(&mut parent.keys[&**key]);
            self.prose.clear();
        }
        // The example of a key that is there anyway helps its description.
        is_new
    }

    /// These come last, since such a comment may stand anywhere, and says more than a plain one above its key.
    fn apply_path_comments(self) {
        for PathComment { path, annotation, defines_key } in self.by_path {
            if let Some(listed) = find_dotted(self.root, path, defines_key, limits::DEPTH) {
                annotation.replace(listed);
            }
        }
    }
}

/// Each text would get the whole allowance for aliases anew, so one that may have any is passed over.
fn parse_yaml(text: &str) -> Option<Node<'_>> {
    if text.contains('&') && text.contains('*') { None } else { yaml_documents(text).ok()?.pop() }
}

fn listed_at<'a>(root: &'a mut Listed, path: &[Text]) -> &'a mut Listed {
    path.iter().fold(root, |listed, key| listed.keys.entry(key.clone()).or_default())
}

/// The key at a path such as `a.b`, of which a part may itself have dots. With `creates`, a missing one is added.
fn find_dotted<'a>(listed: &'a mut Listed, path: &str, creates: bool, levels: usize) -> Option<&'a mut Listed> {
    let ends = path.match_indices('.').map(|(end, _)| end).take(levels).chain([path.len()]);
    let known = ends.clone().find(|&end| listed.keys.contains_key(&path[..end]));
    let end = known.or_else(|| ends.clone().next().filter(|_| creates && !listed.shown.meets(Kinds::LIST)))?;
    let child = listed.keys.entry(path[..end].into()).or_default();
    match path.get(end + 1..) {
        Some(rest) => find_dotted(child, rest, creates, levels.checked_sub(1)?),
        None => Some(child),
    }
}

/// Whether an example can be of what lies inside a key. A comment below a scalar is only indented oddly.
fn may_hold(listed: &Listed, example: &Node) -> bool {
    example.items().is_some() || listed.shown.is_empty() || listed.shown.meets(Kinds::COLLECTION)
}

/// Whether the text starts like an entry of a map or an item of a list.
fn is_yaml(text: &str) -> bool {
    let is_key = |key: &str| {
        key.starts_with(char::is_alphabetic) && key.chars().all(|each| each.is_alphanumeric() || "_-./".contains(each))
    };
    let entry = text.split_once(':').filter(|(_, value)| value.is_empty() || value.starts_with(' '));
    text.starts_with("- ") || entry.is_some_and(|(key, _)| is_key(key.trim_matches(['"', '\''])))
}

fn is_prose(key: &str, value: &Node) -> bool {
    let is_sentence = value.bare().is_some_and(|text| text.split_whitespace().count() > 2);
    key.starts_with(char::is_uppercase) || NOT_KEYS.contains(&key) || is_sentence
}

/// The first line, and those that go on with its value.
fn yaml_block<'a, 'text>(first: &'a Comment<'text>, lines: &'a [Line<'text>]) -> Vec<&'a Comment<'text>> {
    // What follows `Example:` is an example of its own.
    let key = first.text.split(':').next().unwrap_or_default();
    if NOT_KEYS.contains(&&*key.to_lowercase()) {
        return vec![first];
    }
    let opens_list = first.text.ends_with(':') && !first.text.starts_with('-');
    let goes_on = |line: &&Comment| {
        let is_item = line.indent == first.indent && opens_list && line.text.starts_with("- ");
        !line.text.is_empty() && (line.indent > first.indent || is_item)
    };
    [first].into_iter().chain(lines[1..].iter().map_while(Line::comment).take_while(goes_on)).collect()
}

/// The lines from one `@schema` to the next, or only the first if no other follows.
fn schema_block<'a, 'text>(lines: &'a [Line<'text>]) -> Vec<&'a Comment<'text>> {
    let comments = || lines.iter().map_while(Line::comment);
    let inside = comments().skip(1).position(|line| line.text == annotations::SCHEMA_MARK);
    comments().take(inside.map_or(1, |inside| inside + 2)).collect()
}
