//! Whether a change of the schemas touches an object.

use super::finding::Finding;
use super::object::Object;
use super::path::Path;
use super::release::{Release, VALUES};
use crate::diff::Rule;
use crate::schema::data::Data;

/// An object, with what the new schemas make of it.
pub struct Impact<'a> {
    pub object: &'a Object,
    pub findings: &'a [Finding],
    /// The object with its defaults, which may give it parts that have defaults of their own.
    pub defaulted: Data,
}

/// A value of an object that a change is about.
pub struct Touch {
    pub path: String,
    pub line: u32,
    /// It is not certain if it depends on an unknown or secret value.
    pub is_certain: bool,
}

/// One step of a change's path.
enum Step {
    Field(String),
    /// Each item of a list, or each value of a map.
    Each,
}

/// What an object has at the end of a path.
#[derive(Clone, Copy)]
enum End<'a> {
    Given(&'a Data),
    /// The object that would hold the field is there.
    Absent,
    /// A value on the way is unknown or secret.
    Hidden,
}

/// A value as the user gave it, and as it is with defaults. One of the two is there.
#[derive(Clone, Copy)]
struct Position<'a> {
    given: Option<&'a Data>,
    defaulted: Option<&'a Data>,
    line: u32,
}

impl Impact<'_> {
    /// Where a change touches the object. `path` is as in a diff, such as `spec.containers[].image`.
    pub fn touches(&self, rule: Rule, path: &str) -> Vec<Touch> {
        let data = &self.object.data;
        let root = Position { given: Some(data), defaulted: Some(&self.defaulted), line: data.line };
        let mut touches = Vec::new();
        let mut steps = steps(path);
        // The paths of a chart's changes start at its values.
        if Release::of(self.object).is_some() && !steps.is_empty() {
            steps.insert(0, Step::Field(VALUES.into()));
        }
        follow(&steps, root, Path::ROOT, &mut |end, path, line| {
            let path = path.to_string();
            touches.extend(self.judge(rule, end, &path).map(|is_certain| Touch { path, line, is_certain }));
        });
        touches
    }

    /// Whether the touch is certain, if there is one.
    fn judge(&self, rule: Rule, end: End, path: &str) -> Option<bool> {
        use Rule::*;
        let fails = |is_about: &dyn Fn(&Finding, &str) -> bool| {
            let is_below = |rest: &&str| rest.is_empty() || rest.starts_with(['.', '[']) || path.is_empty();
            let fits = |finding: &Finding| {
                finding.path.strip_prefix(path).filter(is_below).is_some_and(|rest| is_about(finding, rest))
            };
            self.findings.iter().any(fits).then_some(true)
        };
        match (rule, end) {
            // An object that has a field gets it back as an output.
            (NoLongerGuaranteed, _) => None,
            (NameChanged | AliasRemoved | AliasAdded, _) if self.object.declaration.is_none() => None,
            (NowRequired | RequiredFieldAdded | DefaultChanged, _) if self.object.is_patch() => None,
            (_, End::Hidden) => Some(false),
            (NowRequired | RequiredFieldAdded, _) => {
                fails(&|finding, rest| finding.rule == "required" && rest.is_empty())
            }
            (DefaultChanged, _) => matches!(end, End::Absent).then_some(true),
            (ValueRemoved | TypeNarrowed | ValidationTightened, End::Given(value)) if value.is_hidden() => Some(false),
            (ValueRemoved | TypeNarrowed, _) => fails(&|finding, rest| finding.rule == "enum" && rest.is_empty()),
            // A limit may be on each element of the value, and a CEL rule may name a field below it.
            (ValidationTightened, _) => fails(&|finding, rest| {
                let is_limit = !["unknown-field", "required", "type"].contains(&finding.rule);
                let has_elements = rest.starts_with('[') || matches!(end, End::Given(map) if map.is_map());
                is_limit && (rest.is_empty() || has_elements && steps(rest).len() == 1)
            }),
            (_, End::Given(_)) => Some(true),
            (_, End::Absent) => None,
        }
    }
}

fn follow(steps: &[Step], at: Position, path: Path, reach: &mut dyn FnMut(End, Path, u32)) {
    let Some((step, rest)) = steps.split_first() else {
        return reach(at.given.map_or(End::Absent, End::Given), path, at.line);
    };
    let Some(value) = at.given.or(at.defaulted) else { return };
    let child = |given: Option<_>, defaulted| Position {
        given,
        defaulted,
        line: given.map_or(at.line, |data: &Data| data.line),
    };
    let field = |key: &str| child(at.given.and_then(|data| data.get(key)), at.defaulted.and_then(|data| data.get(key)));
    match step {
        _ if value.is_hidden() => reach(End::Hidden, path, at.line),
        Step::Field(key) if value.is_map() => follow(rest, field(key), path.key(key), reach),
        Step::Field(_) => {}
        Step::Each => {
            for (key, _) in value.entries() {
                follow(rest, field(key), path.key(key), reach);
            }
            for index in 0..value.items().len() {
                let item = child(
                    at.given.and_then(|data| data.items().get(index)),
                    at.defaulted.and_then(|data| data.items().get(index)),
                );
                follow(rest, item, path.index(index), reach);
            }
        }
    }
}

fn steps(mut path: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let mut quoted = serde_json::Deserializer::from_str(path.strip_prefix('[').unwrap_or_default()).into_iter();
        let (step, rest) = match (quoted.next(), path.strip_prefix('[')) {
            (Some(Ok(key)), Some(inside)) => (Step::Field(key), inside.get(quoted.byte_offset() + 1..)),
            (_, Some(inside)) => (Step::Each, inside.split_once(']').map(|(_, rest)| rest)),
            (_, None) => {
                let path = path.strip_prefix('.').unwrap_or(path);
                let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
                (if key == "*" { Step::Each } else { Step::Field(key.into()) }, Some(rest))
            }
        };
        steps.push(step);
        path = rest.unwrap_or_default();
    }
    steps
}
