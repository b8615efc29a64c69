//! Finds what a chart's templates do with its values, without rendering them.
//!
//! [`syntax`] parses a template, and [`run`] follows each expression to the [`value`]s that it may stand for.

mod functions;
mod run;
mod syntax;
mod value;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use self::run::Runner;
use self::syntax::Template;
use self::value::{Heap, Made, Meaning, Meanings};
use super::TEMPLATES_FOLDER;
use super::kinds::Kinds;
use super::listing::Listed;
use super::tree::{ChartTree, GLOBAL};
use super::usage::{Usage, UseId};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Json;

pub fn usage_of(chart: &ChartTree) -> Result<Usage, Diagnostic> {
    let mut parsed: BTreeMap<&str, Template> = BTreeMap::new();
    for &(path, text) in chart.with_descendants().iter().flat_map(|chart| &chart.templates) {
        if !parsed.contains_key(path) {
            parsed.insert(path, syntax::parse(text).map_err(|error| error.in_file(path))?);
        }
    }
    // All charts share their named templates. Of two with one name, that of the outer chart wins.
    let in_order = in_helm_order(parsed.keys().copied());
    let definitions = in_order.iter().flat_map(|path| &parsed[path].definitions);
    let definitions: FxHashMap<_, _> = definitions.map(|(name, body)| (*name, body)).collect();

    let mut heap = Heap { usage: Usage::new(), made: Vec::new(), steps: 0 };
    let mut contexts = Vec::new();
    add_contexts(chart, Usage::ROOT, &mut heap, &mut contexts);
    let mut runner = Runner::new(heap, &definitions);
    for (chart, context) in &contexts {
        for path in in_helm_order(chart.templates.iter().map(|&(path, _)| path)) {
            runner.run(&parsed[path].body, context);
        }
        run_defaults(&chart.listed, context, &mut runner);
    }
    // A template that nothing names may still be included under a name that is computed, or from a value.
    for (chart, context) in &contexts {
        for (name, _) in chart.templates.iter().flat_map(|(path, _)| &parsed[path].definitions) {
            if !runner.reached.contains(name) {
                runner.include(name, context);
            }
        }
    }
    // Users keep under `global` what their own templates read.
    if runner.runs_values {
        let global = runner.heap.usage.key(Usage::ROOT, &GLOBAL);
        runner.heap.usage[global].is_passed_on = true;
    }
    if runner.is_exhausted() {
        let error = Diagnostic::error(Code::Limit, "following the values through these templates passes the limit");
        return Err(error.in_file(TEMPLATES_FOLDER).help("look for templates that include each other many times over"));
    }
    Ok(runner.heap.usage)
}

/// Helm takes the deepest files first, and then goes backwards. Charts rely on it to change their values first.
fn in_helm_order<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut paths: Vec<&str> = paths.collect();
    paths.sort_by_cached_key(|&path| std::cmp::Reverse((path.matches('/').count(), path)));
    paths
}

/// Adds the `.` of a chart's templates and those of its subcharts, and returns the former. `values` are the chart's.
fn add_contexts<'a>(
    chart: &'a ChartTree<'a>,
    values: UseId,
    heap: &mut Heap,
    contexts: &mut Vec<(&'a ChartTree<'a>, Meanings)>,
) -> Meanings {
    for dependency in &chart.metadata.dependencies {
        for path in &dependency.switches {
            let switch = heap.usage.path(values, path);
            heap.usage[switch].kinds |= Kinds::BOOLEAN;
        }
        for path in &dependency.import_targets {
            let target = heap.usage.path(values, path);
            heap.usage[target].is_passed_on = true;
        }
    }
    let mut subcharts = Made::default();
    for (key, subchart) in chart.subcharts.iter().filter_map(|(key, subchart)| Some((key, subchart.as_ref()?))) {
        let (own, global) = (heap.usage.key(values, key), heap.usage.key(values, &GLOBAL));
        heap.usage[own].is_root = true;
        heap.usage[own].keys.insert(GLOBAL.clone(), global);
        subcharts.entries.insert(key.clone(), add_contexts(subchart, own, heap, contexts));
    }
    let entries = [("Values".into(), Meaning::Value(values).into()), ("Subcharts".into(), heap.make(subcharts))];
    let context = heap.make(Made { entries: entries.into(), ..Made::default() });
    if !chart.metadata.is_library {
        contexts.push((chart, context.clone()));
    }
    context
}

/// A default may itself be a template, which the chart hands to `tpl`.
fn run_defaults(listed: &Listed, context: &Meanings, runner: &mut Runner) {
    fn run_json(value: &Json, context: &Meanings, runner: &mut Runner) {
        match value {
            Json::String(text) if text.contains(".Values") => runner.run_text(text, context),
            Json::List(items) => items.iter().for_each(|item| run_json(item, context, runner)),
            Json::Object(entries) => entries.iter().for_each(|(_, value)| run_json(value, context, runner)),
            _ => {}
        }
    }
    listed.default.iter().for_each(|default| run_json(default, context, runner));
    listed.keys.values().for_each(|key| run_defaults(key, context, runner));
}
