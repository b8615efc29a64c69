//! A chart with its subcharts, each with its own files read.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::listing::Listed;
use super::metadata::Metadata;
use super::rules::{RuleId, Rules};
use super::{
    ChartTexts, METADATA_FILE, REQUIREMENTS_FILE, SCHEMA_FILE, SUBCHARTS_FOLDER, TEMPLATES_FOLDER, VALUES_FILE,
    json_schema,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Text;
use crate::schema::limits;

/// The key whose values a chart shares with its subcharts.
pub static GLOBAL: Text = arcstr::literal!("global");

#[derive(Default)]
pub struct ChartTree<'a> {
    pub metadata: Metadata,
    pub listed: Listed,
    pub schema: Option<RuleId>,
    /// The path and the text of each template, and of each other file that a template may render.
    pub templates: Vec<(&'a str, &'a str)>,
    /// By the key of its values. A dependency that is not among the files is `None`.
    pub subcharts: BTreeMap<Text, Option<Rc<ChartTree<'a>>>>,
    /// How many charts this one stands for, with each alias of a subchart counted.
    size: usize,
}

impl<'a> ChartTree<'a> {
    pub fn read(texts: &'a ChartTexts, rules: &mut Rules, errors: &mut Vec<Diagnostic>) -> Self {
        TreeReader { texts, rules, errors }.chart("", 0)
    }

    /// Whether a subchart is missing at any depth, so that nobody knows what it reads of `global`.
    pub fn lacks_a_subchart(&self) -> bool {
        self.subcharts.values().any(|subchart| subchart.as_ref().is_none_or(|subchart| subchart.lacks_a_subchart()))
    }

    /// This chart, and all below it.
    pub fn with_descendants(&self) -> Vec<&Self> {
        let below = self.subcharts.values().flatten().flat_map(|subchart| subchart.with_descendants());
        [self].into_iter().chain(below).collect()
    }
}

struct TreeReader<'a, 'b> {
    texts: &'a ChartTexts,
    rules: &'b mut Rules,
    errors: &'b mut Vec<Diagnostic>,
}

impl<'a> TreeReader<'a, '_> {
    /// `folder` is empty, or ends with `/`.
    fn chart(&mut self, folder: &str, depth: usize) -> ChartTree<'a> {
        let mut metadata = self.file(folder, METADATA_FILE, |text, _| Metadata::parse(text)).unwrap_or_default();
        self.file(folder, REQUIREMENTS_FILE, |text, _| metadata.add_requirements(text));
        let listed = self.file(folder, VALUES_FILE, Listed::parse).unwrap_or_default();
        let schema = json_schema::read(self.texts, &format!("{folder}{SCHEMA_FILE}"), self.rules);
        let schema = schema.unwrap_or_else(|error| {
            self.errors.push(error);
            None
        });

        let (mut templates, mut folders) = (Vec::new(), BTreeSet::new());
        let files = self.texts.range(folder.to_owned()..);
        for (name, path, text) in files.map_while(|(path, text)| Some((path.strip_prefix(folder)?, path, text))) {
            match name.strip_prefix(SUBCHARTS_FOLDER).and_then(|rest| rest.split_once('/')) {
                Some((subchart, METADATA_FILE)) => _ = folders.insert(format!("{folder}{SUBCHARTS_FOLDER}{subchart}/")),
                Some(_) => {}
                None if is_template(name, text) => templates.push((path.as_str(), text.as_str())),
                None => {}
            }
        }
        if depth == limits::SUBCHART_DEPTH && !folders.is_empty() {
            self.refuse(folder, format!("subcharts nest deeper than the limit of {} levels", limits::SUBCHART_DEPTH));
            folders.clear();
        }
        let present = folders.iter().map(|folder| Rc::new(self.chart(folder, depth + 1))).collect();
        let mut subcharts = by_key(&metadata, present);
        let mut size = 1 + subcharts.values().flatten().map(|subchart| subchart.size).sum::<usize>();
        if size > limits::SUBCHARTS {
            self.refuse(folder, format!("the chart has more than the limit of {} subcharts", limits::SUBCHARTS));
            (subcharts, size) = (BTreeMap::new(), 1);
        }
        ChartTree { metadata, listed, schema, templates, subcharts, size }
    }

    /// What `read` makes of a file, if the chart has it and it has no error.
    fn file<T>(
        &mut self,
        folder: &str,
        name: &str,
        read: impl FnOnce(&'a str, &mut Rules) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        let (path, text) = self.texts.get_key_value(&format!("{folder}{name}"))?;
        read(text, self.rules).map_err(|error| self.errors.push(error.in_file(path))).ok()
    }

    fn refuse(&mut self, folder: &str, message: String) {
        let error = Diagnostic::error(Code::Limit, message).help("name the subcharts as charts of their own");
        self.errors.push(error.in_file(format!("{folder}{METADATA_FILE}")));
    }
}

fn is_template(name: &str, text: &str) -> bool {
    let is_data = [METADATA_FILE, REQUIREMENTS_FILE, VALUES_FILE, SCHEMA_FILE].contains(&name);
    name.starts_with(TEMPLATES_FOLDER) || !is_data && text.contains(".Values")
}

/// Helm also installs a subchart that no dependency names.
fn by_key<'a>(metadata: &Metadata, present: Vec<Rc<ChartTree<'a>>>) -> BTreeMap<Text, Option<Rc<ChartTree<'a>>>> {
    let mut present: BTreeMap<Text, _> = present.into_iter().map(|each| (each.metadata.name.clone(), each)).collect();
    let declared = metadata.dependencies.iter().map(|each| (each.key.clone(), present.get(&each.name).cloned()));
    let mut subcharts: BTreeMap<_, _> = declared.collect();
    for dependency in &metadata.dependencies {
        present.remove(&dependency.name);
    }
    subcharts.extend(present.into_iter().map(|(name, subchart)| (name, Some(subchart))));
    subcharts
}
