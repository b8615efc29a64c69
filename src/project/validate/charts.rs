//! Finds the configured chart that a Helm release installs.

use std::path::{Component, Path};

use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Chart, ChartAddress, Gvk};
use crate::names;
use crate::schema::chart::{METADATA_FILE, Metadata};
use crate::schema::exact::{Definitions, ExactChart};
use crate::source::ChartInput;
use crate::validate::Release;

#[derive(Default)]
pub struct Charts {
    all: Vec<ConfiguredChart>,
    /// Whether the charts are those after an upgrade, while the releases still name the versions before it.
    are_upgraded: bool,
}

pub struct ConfiguredChart {
    pub chart: ExactChart,
    pub definitions: Definitions,
    /// The kind under which a diff has the changes of its values.
    pub values_kind: Gvk,
    metadata: Metadata,
    /// The path of a local chart.
    path: String,
    address: Option<ChartAddress>,
}

impl Charts {
    pub fn read<'a>(
        inputs: impl Iterator<Item = &'a ChartInput>,
        are_upgraded: bool,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let all = inputs.filter_map(|input| ConfiguredChart::read(input).map_err(|error| errors.push(error)).ok());
        Self { all: all.collect(), are_upgraded }
    }

    /// The error says why the release's values are not checked.
    pub fn of(&self, release: &Release) -> Result<&ConfiguredChart, Diagnostic> {
        let mut named = self.all.iter().filter(|chart| chart.is_chart_of(release));
        if let Some(chart) = named.clone().find(|chart| self.are_upgraded || chart.is_version_of(release)) {
            return Ok(chart);
        }
        let warning =
            |cause: &str| Diagnostic::warning(Code::UnknownKind, format!("its values are not checked, since {cause}"));
        Err(match named.next() {
            Some(other) => warning(&format!("the configured chart has the version {}", other.metadata.version)),
            None if release.chart.is_none() => warning("its chart is unknown or secret"),
            None => warning("its chart is not configured").help("add it to `charts` in k8sgen.toml"),
        })
    }
}

/// The program may run in another folder than k8sgen.
fn may_be_same_path(of_program: &Path, configured: &Path) -> bool {
    let is_name = |component: &Component| matches!(component, Component::Normal(_));
    let names = |path: &Path| path.components().filter(is_name).collect::<std::path::PathBuf>();
    let (ours, theirs) = (names(configured), names(of_program));
    ours == theirs
        || of_program.is_absolute() && theirs.ends_with(&ours)
        || configured.is_absolute() && ours.ends_with(&theirs)
}

impl ConfiguredChart {
    fn read(input: &ChartInput) -> Result<Self, Diagnostic> {
        let texts = input.texts()?;
        let (chart, definitions) = ExactChart::read(&texts).map_err(|error| input.locate(error))?;
        let metadata = Metadata::parse(&texts[METADATA_FILE])?;
        let module = names::folder(input.given_name.as_deref().unwrap_or(&metadata.name));
        let values_kind = Gvk::new(Chart::LABEL, &module, Chart::VALUES);
        Ok(Self { chart, definitions, values_kind, metadata, path: input.name.clone(), address: input.address.clone() })
    }

    /// Whether a release names this chart, in any version.
    fn is_chart_of(&self, release: &Release) -> bool {
        let Some(chart) = release.chart else { return false };
        match &self.address {
            Some(address) => {
                let repositories = [address.repository.as_deref(), release.repository]
                    .map(|url| url.map(|url| url.trim_end_matches('/')));
                chart == address.chart && repositories[0] == repositories[1]
            }
            None => release.repository.is_none() && may_be_same_path(Path::new(chart), Path::new(&self.path)),
        }
    }

    /// Whether a release allows this version, which may have another schema than the next.
    fn is_version_of(&self, release: &Release) -> bool {
        let Some(wanted) = release.version.filter(|_| self.address.is_some()) else { return true };
        let (own, wanted) = (self.metadata.version.trim_start_matches('v'), wanted.trim_start_matches('v'));
        match (semver::Version::parse(own), semver::Version::parse(wanted), semver::VersionReq::parse(wanted)) {
            (Ok(own), Err(_), Ok(range)) => range.matches(&own),
            _ => own == wanted,
        }
    }
}
