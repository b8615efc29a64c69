//! The files of a Helm chart to the types of its values.
//!
//! Each sort of evidence has a reader: [`json_schema`] for `values.schema.json`, [`listing`] and [`comments`] for
//! `values.yaml`, [`template`] for the templates, and [`kubernetes`] for well-known keys. [`infer`] weighs them, key by
//! key.

mod comments;
mod evidence;
mod infer;
mod json_schema;
mod kinds;
mod kubernetes;
mod listing;
mod metadata;
mod naming;
mod rules;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod usage;

use std::collections::BTreeMap;

pub use self::metadata::Metadata;
use self::rules::Rules;
use self::tree::ChartTree;
use super::tree::Node;
use super::yaml::DocumentStream;
use crate::diagnostic::Diagnostic;
use crate::model::ValuesObject;

pub const METADATA_FILE: &str = "Chart.yaml";
/// Where a chart of Helm 2 lists its dependencies.
pub const REQUIREMENTS_FILE: &str = "requirements.yaml";
pub const VALUES_FILE: &str = "values.yaml";
pub const SCHEMA_FILE: &str = "values.schema.json";
pub const SUBCHARTS_FOLDER: &str = "charts/";
pub const TEMPLATES_FOLDER: &str = "templates/";

/// The text of each file by its path from the top of the chart. Lines end in `\n` alone, and subcharts are unpacked.
pub type ChartTexts = BTreeMap<String, String>;

/// The objects of a chart's values, as [`crate::model::Chart`] has them. An error names its file as `texts` does.
pub fn read_values(texts: &ChartTexts) -> Result<Vec<ValuesObject>, Vec<Diagnostic>> {
    let (mut rules, mut errors) = (Rules::default(), Vec::new());
    let chart = ChartTree::read(texts, &mut rules, &mut errors);
    if !errors.is_empty() {
        return Err(errors);
    }
    let usage = template::usage_of(&chart)?;
    Ok(infer::objects(&chart, &usage, rules).map_err(|error| error.in_file(VALUES_FILE))?)
}

fn yaml_documents(text: &str) -> Result<Vec<Node<'_>>, Diagnostic> {
    let mut stream = DocumentStream::new(text);
    let documents: Result<_, _> = std::iter::from_fn(|| stream.next_document().transpose()).collect();
    documents.map_err(|error| on_line(Diagnostic::error(error.code, error.message).help(error.help), text, error.line))
}

/// Points an error at a line of `text`, and quotes it.
fn on_line(error: Diagnostic, text: &str, line: u32) -> Diagnostic {
    let start = text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    error.on_line(line).quoting(text, start)
}

/// Points an error at a node that was parsed from `text`.
fn at_node(error: Diagnostic, text: &str, node: &Node) -> Diagnostic {
    use super::tree::Mark;
    match node.mark {
        Mark::Line(line) | Mark::BareKey(line) => on_line(error, text, line),
        Mark::Offset(offset) => error.at_offset(text, offset as usize),
    }
}
