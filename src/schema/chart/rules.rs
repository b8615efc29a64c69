//! What JSON schemas say of types, with `$ref`, `allOf` and `oneOf` worked out on demand.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::kinds::Kinds;
use crate::model::{Json, Text};
use crate::schema::limits;

/// A longer enum is just a string, since each key that refers to it would repeat it.
pub const MOST_CHOICES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(usize);

/// What one schema says by itself, or together with those that it combines.
#[derive(Clone, Default)]
pub struct Rule {
    pub kinds: Option<Kinds>,
    /// The only strings that it allows.
    pub choices: Option<Vec<Text>>,
    pub description: Option<Text>,
    pub default: Option<Json>,
    pub items: Option<RuleId>,
    pub object: Rc<ObjectRule>,
}

#[derive(Clone, Default)]
pub struct ObjectRule {
    pub properties: IndexMap<Text, RuleId, FxBuildHasher>,
    pub others: OtherKeys,
    /// The name of the Kubernetes type that this is.
    pub kubernetes_name: Option<Text>,
}

/// What a schema says of the keys that it does not list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OtherKeys {
    #[default]
    Unsaid,
    Allowed,
    Of(RuleId),
    /// A Kubernetes type has no others, but a chart may add keys of its own and take them out again.
    Unknown,
    Refused,
}

/// A schema as it is written.
#[derive(Clone, Default)]
pub struct Written {
    pub own: Rule,
    /// The schemas that hold as well.
    pub all: Vec<RuleId>,
    /// Groups of which one holds each.
    pub any: Vec<Vec<RuleId>>,
}

#[derive(Default)]
pub struct Rules {
    written: Vec<Written>,
    resolved: FxHashMap<RuleId, Rc<Rule>>,
    /// The combinations that were made here, so that those of a recursive schema come to an end.
    combined: FxHashMap<(Combination, RuleId, RuleId), RuleId>,
    /// The rules of Kubernetes types, by the address of their node.
    pub of_kubernetes: FxHashMap<usize, RuleId>,
    /// How many properties were copied to combine schemas.
    copied: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Combination {
    Both,
    Either,
}

impl ObjectRule {
    fn says_nothing(&self) -> bool {
        self.properties.is_empty() && self.others == OtherKeys::Unsaid
    }
}

impl Rules {
    pub fn add(&mut self, written: Written) -> RuleId {
        self.written.push(written);
        RuleId(self.written.len() - 1)
    }

    pub fn set(&mut self, id: RuleId, written: Written) {
        self.written[id.0] = written;
    }

    pub fn both(&mut self, left: RuleId, right: RuleId) -> RuleId {
        self.combine(Combination::Both, left, right)
    }

    pub fn either(&mut self, left: RuleId, right: RuleId) -> RuleId {
        self.combine(Combination::Either, left, right)
    }

    /// Whether combining has cost too much. From then on, combinations say nothing.
    pub fn is_exhausted(&self) -> bool {
        self.copied > limits::COMBINED_PROPERTIES
    }

    fn combine(&mut self, combination: Combination, left: RuleId, right: RuleId) -> RuleId {
        if left == right {
            return left;
        }
        if let Some(&known) = self.combined.get(&(combination, left, right)) {
            return known;
        }
        let id = self.add(match combination {
            Combination::Both => Written { all: vec![left, right], ..Written::default() },
            Combination::Either => Written { any: vec![vec![left, right]], ..Written::default() },
        });
        self.combined.insert((combination, left, right), id);
        id
    }

    /// All that a schema says. Schemas that only refer to one object share its [`ObjectRule`].
    pub fn resolve(&mut self, id: RuleId) -> Rc<Rule> {
        self.resolve_within(id, limits::DEPTH)
    }

    fn resolve_within(&mut self, id: RuleId, levels: usize) -> Rc<Rule> {
        if let Some(known) = self.resolved.get(&id) {
            return known.clone();
        }
        let Some(levels) = levels.checked_sub(1) else { return Rc::default() };
        // A schema that refers to itself adds nothing the second time.
        self.resolved.insert(id, Rc::default());
        let Written { own: mut rule, all, any } = std::mem::take(&mut self.written[id.0]);
        for other in all {
            let other = self.resolve_within(other, levels);
            rule = self.intersection(rule, &other);
        }
        for group in any {
            let members: Vec<Rc<Rule>> = group.iter().map(|&member| self.resolve_within(member, levels)).collect();
            let Some((first, rest)) = members.split_first() else { continue };
            let union = rest.iter().fold(Rule::clone(first), |union, member| self.union(union, member));
            rule = self.intersection(rule, &union);
        }
        let rule = Rc::new(rule);
        self.resolved.insert(id, rule.clone());
        rule
    }

    fn intersection(&mut self, left: Rule, right: &Rule) -> Rule {
        let others = match (left.object.others, right.object.others) {
            (OtherKeys::Refused, _) | (_, OtherKeys::Refused) => OtherKeys::Refused,
            (OtherKeys::Unsaid, others) | (others, OtherKeys::Unsaid | OtherKeys::Allowed) | (_, others) => others,
        };
        Rule {
            kinds: left.kinds.zip(right.kinds).map(|(left, right)| left & right).or(left.kinds).or(right.kinds),
            choices: left.choices.or_else(|| right.choices.clone()),
            description: left.description.or_else(|| right.description.clone()),
            default: left.default.or_else(|| right.default.clone()),
            items: self.combine_present(Combination::Both, left.items, right.items),
            object: match (left.object.says_nothing(), right.object.says_nothing()) {
                (_, true) => left.object,
                (true, _) => right.object.clone(),
                _ => self.merge(Combination::Both, left.object, &right.object, others),
            },
        }
    }

    fn union(&mut self, left: Rule, right: &Rule) -> Rule {
        let allows = |kinds| [&left, right].map(|rule| rule.kinds.is_none_or(|own| own.meets(kinds)));
        let (strings, lists, objects) = (allows(Kinds::STRING), allows(Kinds::LIST), allows(Kinds::OBJECT));
        let others = match (left.object.others, right.object.others) {
            (left, right) if left == right => left,
            (OtherKeys::Refused | OtherKeys::Unknown, others) | (others, OtherKeys::Refused | OtherKeys::Unknown) => {
                others
            }
            _ => OtherKeys::Allowed,
        };
        Rule {
            kinds: left.kinds.zip(right.kinds).map(|(left, right)| left | right),
            choices: match strings {
                [_, false] => left.choices,
                [false, _] => right.choices.clone(),
                _ => {
                    let all = left.choices.zip(right.choices.clone()).map(|(left, right)| [left, right].concat());
                    all.filter(|all| all.len() <= MOST_CHOICES)
                }
            },
            description: left.description.or_else(|| right.description.clone()),
            default: left.default.or_else(|| right.default.clone()),
            items: match lists {
                [_, false] => left.items,
                [false, _] => right.items,
                _ => left.items.zip(right.items).map(|(left, right)| self.either(left, right)),
            },
            object: match objects {
                [_, false] => left.object,
                [false, _] => right.object.clone(),
                _ if Rc::ptr_eq(&left.object, &right.object) => left.object,
                _ => self.merge(Combination::Either, left.object, &right.object, others),
            },
        }
    }

    fn merge(
        &mut self,
        how: Combination,
        left: Rc<ObjectRule>,
        right: &ObjectRule,
        others: OtherKeys,
    ) -> Rc<ObjectRule> {
        self.copied += right.properties.len() + if Rc::strong_count(&left) > 1 { left.properties.len() } else { 0 };
        if self.is_exhausted() {
            return Rc::default();
        }
        // Where only one alternative lists a key, the other may let it be anything.
        let is_loose = |object: &ObjectRule| {
            how == Combination::Either && !matches!(object.others, OtherKeys::Refused | OtherKeys::Unknown)
        };
        let loosens_all =
            is_loose(&left) && left.properties.is_empty() || is_loose(right) && right.properties.is_empty();
        let mut properties = Rc::unwrap_or_clone(left).properties;
        for (name, &theirs) in &right.properties {
            let merged = properties.get(name).map_or(theirs, |&ours| self.combine(how, ours, theirs));
            properties.insert(name.clone(), merged);
        }
        if loosens_all {
            let anything = self.add(Written::default());
            self.copied += properties.len();
            properties.values_mut().for_each(|property| *property = self.either(*property, anything));
        }
        Rc::new(ObjectRule { properties, others, kubernetes_name: None })
    }

    fn combine_present(&mut self, how: Combination, left: Option<RuleId>, right: Option<RuleId>) -> Option<RuleId> {
        left.zip(right).map(|(left, right)| self.combine(how, left, right)).or(left).or(right)
    }
}
