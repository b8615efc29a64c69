//! The values of a Helm release, which Helm merges with the defaults of its chart and then checks against the schemas.

use super::checker::{Checker, Dialect};
use super::finding::Verdict;
use super::object::Object;
use super::path::Path;
use crate::schema::data::{Data, Value};
use crate::schema::exact::{Definitions, ExactChart, Subchart};

pub const VALUES: &str = "values";

/// The key whose values a chart shares with its subcharts.
const GLOBAL: &str = "global";

/// What the inputs of a `helm.v3.Release` say of its chart.
pub struct Release<'a> {
    /// It is absent if it is unknown or secret.
    pub chart: Option<&'a str>,
    pub version: Option<&'a str>,
    pub repository: Option<&'a str>,
}

impl<'a> Release<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        let inputs = &object.data;
        let is_release = object.kind() == "Release" && inputs.text_of("apiVersion") == Some("helm.sh/v3");
        let text = |data: &'a Data, key| data.text_of(key).filter(|text| !text.is_empty());
        (is_release && object.declaration.is_some()).then(|| Self {
            chart: text(inputs, "chart"),
            version: text(inputs, "version"),
            repository: inputs.get("repositoryOpts").and_then(|options| text(options, "repo")),
        })
    }
}

pub fn validate_release(release: &Object, chart: &ExactChart, definitions: &Definitions) -> Verdict {
    let mut checker = Checker::new(release, Dialect::JsonSchema, definitions);
    // The provider merges these files into the values only if it has been configured.
    let has_files =
        release.data.get("valueYamlFiles").is_some_and(|files| files.is_hidden() || !files.items().is_empty());
    checker.is_partial = has_files;
    let values = merged_values(release, chart, !has_files);
    check_chart(&mut checker, &values, chart, Path::ROOT.key(VALUES));
    checker.finish()
}

/// The inputs of a release, with the chart's defaults among its values.
pub fn release_with_defaults(release: &Object, chart: &ExactChart) -> Data {
    let mut inputs = release.data.clone();
    inputs.set(VALUES, merged_values(release, chart, true));
    inputs
}

fn merged_values(release: &Object, chart: &ExactChart, has_defaults: bool) -> Data {
    let mut values = release.data.get(VALUES).cloned().unwrap_or_else(|| empty(release.data.line));
    if has_defaults {
        add_defaults(&mut values, chart);
    }
    drop_nulls(&mut values, release.data.get(VALUES));
    values
}

fn empty(line: u32) -> Data {
    Data { line, value: Value::Map(Vec::new()) }
}

fn add_defaults(values: &mut Data, chart: &ExactChart) {
    chart.defaults.iter().for_each(|defaults| merge_under(values, defaults));
    for subchart in &chart.subcharts {
        let given = values.get(&subchart.key).cloned();
        let mut own = given.clone().unwrap_or_else(|| empty(values.line));
        let mut global = values.get(GLOBAL).cloned().unwrap_or_else(|| empty(values.line));
        own.get(GLOBAL).into_iter().for_each(|own| merge_under(&mut global, own));
        own.set(GLOBAL, global);
        add_defaults(&mut own, &subchart.chart);
        // A switch may be among the subchart's own defaults. If it is off, those are not merged.
        values.set(&subchart.key, own);
        if is_enabled(subchart, values) == Some(false) {
            values.remove(&subchart.key);
            given.into_iter().for_each(|given| values.set(&subchart.key, given));
        }
    }
}

/// Adds what `values` lacks, at any depth.
fn merge_under(values: &mut Data, defaults: &Data) {
    let line = values.line;
    for (key, default) in defaults.entries() {
        match values.get_mut(key) {
            Some(value) => merge_under(value, default),
            None => values.set(key, default.on_line(line)),
        }
    }
}

/// A null that the user gives removes its key.
fn drop_nulls(values: &mut Data, given: Option<&Data>) {
    let Value::Map(entries) = &mut values.value else { return };
    entries.retain_mut(|(key, value)| {
        let given = given.and_then(|given| given.entry(key));
        drop_nulls(value, given);
        !given.is_some_and(Data::is_null)
    });
}

/// It is not known if a switch lies in an unknown or secret value.
fn is_enabled(subchart: &Subchart, values: &Data) -> Option<bool> {
    for switch in &subchart.switches {
        let value =
            switch.split('.').try_fold(values, |data, key| if data.is_hidden() { Some(data) } else { data.get(key) });
        match value.map(|data| &data.value) {
            Some(&Value::Bool(is_on)) => return Some(is_on),
            Some(Value::Unknown | Value::Secret) => return None,
            _ => {}
        }
    }
    Some(true)
}

fn check_chart(checker: &mut Checker, values: &Data, chart: &ExactChart, path: Path) {
    let was_partial = checker.is_partial;
    checker.is_partial |= chart.has_other_values;
    chart.schema.iter().for_each(|schema| checker.check(values, schema, path));
    checker.is_partial = was_partial;
    for subchart in chart.subcharts.iter().filter(|subchart| subchart.chart.has_a_schema()) {
        match (is_enabled(subchart, values), values.get(&subchart.key)) {
            (Some(true), Some(own)) => check_chart(checker, own, &subchart.chart, path.key(&subchart.key)),
            (None, _) => checker.verdict.unchecked.unknown_value += 1,
            _ => {}
        }
    }
}
