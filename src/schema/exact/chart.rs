//! What Helm checks the values of a release against: the defaults and the schemas of a chart and its subcharts.

use super::{Definitions, ExactSchema, json_schema};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::Text;
use crate::schema::chart::{
    ChartTexts, METADATA_FILE, Metadata, REQUIREMENTS_FILE, SCHEMA_FILE, SUBCHARTS_FOLDER, VALUES_FILE,
};
use crate::schema::data::{Data, parse_data};
use crate::schema::limits;

#[derive(Clone)]
pub struct ExactChart {
    pub defaults: Option<Data>,
    pub schema: Option<ExactSchema>,
    pub subcharts: Vec<Subchart>,
    /// Whether values come from where k8sgen does not look: `import-values`, or a subchart that is not among the files.
    pub has_other_values: bool,
}

#[derive(Clone)]
pub struct Subchart {
    /// The key under which its values lie.
    pub key: Text,
    /// The dotted paths of the values that turn it on or off. The first that is a boolean counts.
    pub switches: Vec<String>,
    pub chart: ExactChart,
}

struct ChartReader<'a> {
    texts: &'a ChartTexts,
    definitions: Definitions,
    charts_read: usize,
}

impl ExactChart {
    /// Gives the definitions of all its schemas too. An error names its file as `texts` does.
    pub fn read(texts: &ChartTexts) -> Result<(Self, Definitions), Diagnostic> {
        let mut reader = ChartReader { texts, definitions: Definitions::new(), charts_read: 0 };
        Ok((reader.chart("", 0)?, reader.definitions))
    }

    pub fn has_a_schema(&self) -> bool {
        self.schema.is_some() || self.subcharts.iter().any(|subchart| subchart.chart.has_a_schema())
    }
}

impl ChartReader<'_> {
    /// `folder` is empty, or ends with `/`.
    fn chart(&mut self, folder: &str, depth: usize) -> Result<ExactChart, Diagnostic> {
        self.charts_read += 1;
        if self.charts_read > limits::SUBCHARTS || depth > limits::SUBCHART_DEPTH {
            let error = Diagnostic::error(Code::Limit, "the chart is past the limits on subcharts");
            return Err(error.in_file(format!("{folder}{METADATA_FILE}")));
        }
        let defaults = self.first_document(&format!("{folder}{VALUES_FILE}"))?;
        let schema_path = format!("{folder}{SCHEMA_FILE}");
        let schema = self
            .first_document(&schema_path)?
            .map(|_| json_schema::read(self.texts, &schema_path, &mut self.definitions));

        let mut present = Vec::new();
        let prefix = format!("{folder}{SUBCHARTS_FOLDER}");
        for name in self.texts.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix)) {
            if let Some((name, METADATA_FILE)) = name.split_once('/') {
                let folder = format!("{prefix}{name}/");
                present.push((self.metadata(&folder)?.name, folder));
            }
        }
        let dependencies = self.metadata(folder)?.dependencies;
        let (mut subcharts, mut has_other_values) = (Vec::new(), false);
        for dependency in &dependencies {
            let found = present.iter().find(|(name, _)| *name == dependency.name);
            has_other_values |=
                found.is_none() || !dependency.imported_exports.is_empty() || !dependency.import_targets.is_empty();
            if let Some((_, folder)) = found {
                let chart = self.chart(folder, depth + 1)?;
                subcharts.push(Subchart { key: dependency.key.clone(), switches: dependency.switches.clone(), chart });
            }
        }
        // Helm also installs a subchart that no dependency names.
        for (key, folder) in present.into_iter().filter(|(name, _)| dependencies.iter().all(|each| each.name != *name))
        {
            subcharts.push(Subchart { key, switches: Vec::new(), chart: self.chart(&folder, depth + 1)? });
        }
        Ok(ExactChart { defaults, schema, subcharts, has_other_values })
    }

    fn metadata(&self, folder: &str) -> Result<Metadata, Diagnostic> {
        let text = |name: &str| self.texts.get(&format!("{folder}{name}")).map_or("", String::as_str);
        let in_file = |name: &'static str| move |error: Diagnostic| error.in_file(format!("{folder}{name}"));
        let mut metadata = Metadata::parse(text(METADATA_FILE)).map_err(in_file(METADATA_FILE))?;
        metadata.add_requirements(text(REQUIREMENTS_FILE)).map_err(in_file(REQUIREMENTS_FILE))?;
        Ok(metadata)
    }

    fn first_document(&self, path: &str) -> Result<Option<Data>, Diagnostic> {
        match self.texts.get(path).map(|text| parse_data(text)) {
            Some((_, Some(error))) => Err(error.in_file(path)),
            parsed => Ok(parsed.and_then(|(documents, _)| documents.into_iter().next())),
        }
    }
}
