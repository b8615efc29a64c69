//! Pairs the object types that stand at the same path on both sides. Each pair is one node, however often it is used.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rule;
use super::fields::{self, Object};
use super::kinds::Pair;
use crate::model::{Module, ModuleId, ObjectType, TypeRef, Variant};

/// A module, and the name of a type or a resource in it.
pub type Name<'a> = (&'a ModuleId, &'a str);

pub struct Node<'a> {
    pub objects: [Object<'a>; 2],
    /// Absent for a resource.
    pub types: Option<[(&'a ModuleId, &'a ObjectType); 2]>,
    /// Whether only Patch variants use it. They mirror their kinds, so only its name can be news.
    pub is_twin: bool,
    pub edges: Vec<(Step, usize)>,
    pub findings: Vec<Finding>,
}

/// The way from an object to a value in it, as in `.ports[]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub text: String,
    /// False for the `status` of a resource.
    pub is_input: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub step: Step,
    pub rule: Rule,
    pub message: String,
}

pub struct Graph<'a> {
    /// The pairs of resources come first, in their order.
    pub nodes: Vec<Node<'a>>,
    pub descriptions: usize,

    pub modules: [FxHashMap<&'a ModuleId, &'a Module>; 2],
    positions: FxHashMap<[Name<'a>; 2], usize>,
}

impl Step {
    pub fn then(&self, more: &str) -> Self {
        Self { text: format!("{}{more}", self.text), is_input: self.is_input }
    }

    /// For what is said of the object itself.
    pub fn none() -> Self {
        Self { text: String::new(), is_input: true }
    }
}

impl<'a> Graph<'a> {
    pub fn new(old: &'a [Arc<Module>], new: &'a [Arc<Module>], resources: &[Pair<'a>]) -> Self {
        let modules = [old, new].map(|modules| modules.iter().map(|module| (&module.id, &**module)).collect());
        let mut graph = Self { nodes: Vec::new(), descriptions: 0, modules, positions: FxHashMap::default() };
        for pair in resources {
            // A kind that is also used as a type is found under the same names, and so is compared once.
            let names = pair.map(|resource| (&resource.module, &*resource.identity.name));
            graph.add(names, pair.map(Object::of_resource), None, pair[1].identity.variant == Variant::Patch);
        }
        for root in 0..resources.len() {
            let mut next = graph.nodes.len();
            graph.expand(root);
            while next < graph.nodes.len() {
                graph.expand(next);
                next += 1;
            }
        }
        graph
    }

    fn add(
        &mut self,
        names: [Name<'a>; 2],
        objects: [Object<'a>; 2],
        types: Option<[(&'a ModuleId, &'a ObjectType); 2]>,
        is_twin: bool,
    ) -> usize {
        self.positions.insert(names, self.nodes.len());
        self.nodes.push(Node { objects, types, is_twin, edges: Vec::new(), findings: Vec::new() });
        self.nodes.len() - 1
    }

    fn expand(&mut self, position: usize) {
        let Node { objects: [old, new], is_twin, .. } = self.nodes[position];
        let fields::Comparison { mut findings, mut descriptions, links } = fields::compare(old, new);
        for fields::Link { step, references, is_described_anew } in links {
            let names = references.map(|reference| (&reference.module, &*reference.name));
            let target = match (self.positions.get(&names), self.find(0, references[0]), self.find(1, references[1])) {
                (Some(&known), ..) => known,
                (None, Some(old), Some(new)) => {
                    // A nested object has the description of its field, which has been counted.
                    descriptions += usize::from(old.description != new.description && !is_described_anew);
                    let types = [(names[0].0, old), (names[1].0, new)];
                    self.add(names, [old, new].map(Object::of_type), Some(types), is_twin)
                }
                // A type that the official SDK lends has a name, but no fields to compare.
                _ => {
                    let message = format!("type changed from `{}` to `{}`", names[0].1, names[1].1);
                    findings.extend((names[0] != names[1]).then_some(Finding {
                        step,
                        rule: Rule::TypeChanged,
                        message,
                    }));
                    continue;
                }
            };
            self.nodes[position].edges.push((step, target));
        }
        if !is_twin {
            self.nodes[position].findings = findings;
            self.descriptions += descriptions;
        }
    }

    fn find(&self, side: usize, reference: &TypeRef) -> Option<&'a ObjectType> {
        type_named(self.modules[side].get(&reference.module)?, &reference.name)
    }

    /// Whether a type of this old module has changed, and no path has led to it.
    pub fn overlooks_a_change_in(&self, old: &Module) -> bool {
        let Some(new) = self.modules[1].get(&old.id) else { return false };
        // Whatever is nested in a custom resource is reached from it.
        if old.definitions.iter().all(|name| old.contents.contains_key(name)) {
            return false;
        }
        let paired = self.positions.keys().map(|[name, _]| name).filter(|(module, _)| **module == old.id);
        let paired: FxHashSet<&str> = paired.map(|&(_, name)| name).collect();
        let mut unpaired = old.types.iter().filter(|each| !paired.contains(&*each.name));
        unpaired.any(|each| type_named(new, &each.name).is_some_and(|other| other.fields != each.fields))
    }
}

fn type_named<'a>(module: &'a Module, name: &str) -> Option<&'a ObjectType> {
    ObjectType::position(&module.types, name).map(|position| &*module.types[position])
}
