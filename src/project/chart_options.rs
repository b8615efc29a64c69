//! What a command line says about its charts, in the words of helm's own options.

use std::path::PathBuf;

use crate::config::Source;
use crate::config::source::{Address, Chart};
use crate::diagnostic::{Code, Diagnostic};

/// These hold for every `helm:` source of the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChartOptions {
    /// This is only for the charts that are given by their bare name.
    pub repository: Option<String>,
    pub values_files: Vec<PathBuf>,
    pub set: Vec<String>,
    pub set_string: Vec<String>,
    pub kube_version: Option<String>,
    pub plain_http: bool,
}

impl ChartOptions {
    /// `sources` are those of the command line. An option that none of them takes is an error.
    pub(super) fn apply(&self, sources: &mut [Source]) -> Result<(), Diagnostic> {
        let mut charts: Vec<&mut Chart> = sources.iter_mut().filter_map(Source::chart_mut).collect();
        if charts.is_empty() && *self != Self::default() {
            let error = Diagnostic::error(Code::Usage, "there are options for a chart, but no `helm:` SOURCE");
            return Err(error.help("in k8sgen.toml, a chart's `repository` and `values` stand in its source's table"));
        }
        for chart in &mut charts {
            chart.values_files.clone_from(&self.values_files);
            chart.set.clone_from(&self.set);
            chart.set_string.clone_from(&self.set_string);
            chart.kube_version.clone_from(&self.kube_version);
            chart.plain_http = self.plain_http;
        }

        let Some(url) = &self.repository else { return Ok(()) };
        let url = Address::of_web(url)
            .map_err(|_| Diagnostic::error(Code::Usage, "`--repo` is not a valid URL").help(REPOSITORY_HELP))?;
        charts.retain(|chart| chart.repository.is_none() && Chart::is_name(chart.reference.secret()));
        if charts.is_empty() {
            return Err(Diagnostic::error(Code::Usage, "`--repo` needs a chart's bare name").help(REPOSITORY_HELP));
        }
        charts.into_iter().for_each(|chart| chart.repository = Some(url.clone()));
        Ok(())
    }
}

const REPOSITORY_HELP: &str =
    "write `helm:CHART --repo https://example.com/charts`, or for a registry `helm:oci://example.com/charts/CHART`";
