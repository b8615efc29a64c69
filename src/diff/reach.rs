//! Turns each finding into one change, with the kinds and the paths that lead to it.

use rustc_hash::FxHashMap;

use super::graph::{Finding, Node};
use super::kinds::Pair;
use super::{Change, Place};
use crate::model::{Gvk, Variant};

/// How many paths from one kind to one type are followed. A spec can have exponentially many.
const MOST_PATHS: usize = 16;

/// One way from a resource to a node. The order puts the one that a person would name first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Route<'a> {
    is_output: bool,
    depth: usize,
    is_beyond_core: bool,
    gvk: &'a Gvk,
    path: String,
    is_last: bool,
}

struct Visit<'a> {
    node: usize,
    parent: Option<usize>,
    step: &'a str,
    is_output: bool,
    is_last: bool,
}

/// What makes two findings one change. CRDs repeat a type wherever it is used, often with other descriptions, so types
/// with the same fields count as the same.
#[derive(PartialEq, Eq, Hash)]
enum Owner<'a> {
    Resource(usize),
    Fields([Vec<&'a str>; 2]),
}

pub fn changes(nodes: &[Node], resources: &[Pair]) -> Vec<Change> {
    let leads_to_findings = leads_to_findings(nodes);
    let mut routes = vec![Vec::new(); nodes.len()];
    for (root, [_, resource]) in resources.iter().enumerate().filter(|&(root, _)| leads_to_findings[root]) {
        let may_enter = |node: usize| {
            leads_to_findings[node]
                && match resource.identity.variant {
                    Variant::Plain => true,
                    Variant::Patch => nodes[node].is_twin,
                    Variant::List => node >= resources.len(),
                }
        };
        let visits = walk(nodes, root, may_enter);
        for (position, visit) in visits.iter().enumerate().filter(|(_, visit)| !nodes[visit.node].findings.is_empty()) {
            let mut steps: Vec<&str> = trail(&visits, position).map(|visit| visit.step).collect();
            steps.reverse();
            let (&Visit { is_output, is_last, .. }, gvk) = (visit, &resource.identity.gvk);
            let (depth, is_beyond_core) = (steps.len(), &*gvk.group != "core");
            routes[visit.node].push(Route { is_output, depth, is_beyond_core, gvk, path: steps.concat(), is_last });
        }
    }

    let mut owners: FxHashMap<Owner, usize> = FxHashMap::default();
    let mut positions: FxHashMap<(usize, &Finding), usize> = FxHashMap::default();
    let mut merged: Vec<(&Finding, Vec<&Route>)> = Vec::new();
    for (position, node) in nodes.iter().enumerate().filter(|&(position, _)| !routes[position].is_empty()) {
        let fields = || node.objects.map(|object| object.wires().collect());
        let owner = if node.types.is_some() { Owner::Fields(fields()) } else { Owner::Resource(position) };
        let owner = *owners.entry(owner).or_insert(position);
        for finding in &node.findings {
            let index = *positions.entry((owner, finding)).or_insert_with(|| {
                merged.push((finding, Vec::new()));
                merged.len() - 1
            });
            merged[index].1.extend(&routes[position]);
        }
    }
    merged.into_iter().map(|(finding, routes)| change(finding, routes)).collect()
}

fn change(Finding { step, rule, message }: &Finding, mut routes: Vec<&Route>) -> Change {
    routes.sort();
    routes.dedup();
    let place = |route: &&Route| {
        let path = format!("{}{}", route.path, step.text);
        Place { gvk: route.gvk.clone(), path: path.strip_prefix('.').unwrap_or(&path).into() }
    };
    Change {
        severity: rule.severity(step.is_input && !routes[0].is_output),
        rule: *rule,
        message: message.clone(),
        places: routes.iter().map(place).collect(),
        is_cut: routes.iter().any(|route| route.is_last),
    }
}

fn leads_to_findings(nodes: &[Node]) -> Vec<bool> {
    let mut parents = vec![Vec::new(); nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        node.edges.iter().for_each(|&(_, child)| parents[child].push(parent));
    }
    let mut marks: Vec<bool> = nodes.iter().map(|node| !node.findings.is_empty()).collect();
    let mut pending: Vec<usize> = (0..nodes.len()).filter(|&node| marks[node]).collect();
    while let Some(node) = pending.pop() {
        pending.extend(parents[node].iter().filter(|&&parent| !std::mem::replace(&mut marks[parent], true)));
    }
    marks
}

/// The shortest paths from `root` that do not run in a circle.
fn walk<'a>(nodes: &'a [Node], root: usize, may_enter: impl Fn(usize) -> bool) -> Vec<Visit<'a>> {
    let mut visits = vec![Visit { node: root, parent: None, step: "", is_output: false, is_last: false }];
    // Inputs are counted apart, since one path among them decides whether a change breaks.
    let mut counts: FxHashMap<usize, [usize; 2]> = FxHashMap::from_iter([(root, [1, 0])]);
    let mut position = 0;
    while let Some(&Visit { node, is_output, .. }) = visits.get(position) {
        for (step, node) in nodes[node].edges.iter().filter(|&&(_, node)| may_enter(node)) {
            let (is_output, counts) = (is_output || !step.is_input, counts.entry(*node).or_default());
            let is_known = *counts != [0, 0];
            let count = &mut counts[usize::from(is_output)];
            if *count < MOST_PATHS && !(is_known && trail(&visits, position).any(|visit| visit.node == *node)) {
                *count += 1;
                let is_last = *count == MOST_PATHS;
                visits.push(Visit { node: *node, parent: Some(position), step: &step.text, is_output, is_last });
            }
        }
        position += 1;
    }
    visits
}

/// A visit, and those that led to it.
fn trail<'v, 'a>(visits: &'v [Visit<'a>], position: usize) -> impl Iterator<Item = &'v Visit<'a>> {
    std::iter::successors(Some(&visits[position]), |visit| visit.parent.map(|parent| &visits[parent]))
}
