//! The names of the modules and the types of charts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Plan;
use crate::diagnostic::{Code, Diagnostic};
use crate::digest::Digest;
use crate::model::{Chart, ChartAddress, ChartIdentity, ModuleId, ModuleSummary, Text, ValuesObject};
use crate::names;
use crate::schema::chart::Metadata;

pub struct ChartPlan {
    pub identity: ChartIdentity,
    /// The position of the chart among those of the package.
    pub position: usize,
    /// The digest of the package, the identity and the chart's files. Charts with equal keys have equal files.
    pub key: Digest,
}

/// What planning needs to know of a chart.
pub struct ChartOutline<'a> {
    pub metadata: Metadata,
    pub given_name: Option<&'a str>,
    pub address: Option<ChartAddress>,
    pub digest: Digest,
}

impl Plan {
    /// Gives the chart at this position of the configuration its module.
    pub fn add_chart(&mut self, position: usize, outline: ChartOutline) -> Result<(), Diagnostic> {
        let ChartOutline { metadata: Metadata { name, version, description, .. }, given_name, address, digest } =
            outline;
        let module = ModuleId::new(Chart::LABEL, &names::folder(given_name.unwrap_or(&name)));
        let identity = ChartIdentity { module, name, version, description, address };
        let key = Digest::of(&(&self.package, &identity, digest));
        let earlier = self.charts.iter().find(|other| other.identity.module == identity.module);
        if earlier.is_some_and(|earlier| earlier.key == key) {
            return Ok(());
        }
        if earlier.is_some() || self.modules.iter().any(|other| other.summary.id == identity.module) {
            let other = if earlier.is_some() { "another chart" } else { "an API group" };
            let message =
                format!("the chart `{}` and {other} both want the module `{}`", identity.name, identity.module);
            let help = "in k8sgen.toml, name its module like this: { source = \"helm:...\", name = \"other\" }";
            return Err(Diagnostic::error(Code::ModuleClash, message).help(help));
        }
        self.charts.push(ChartPlan { identity, position, key });
        Ok(())
    }

    /// The digest of the package and of [`Self::summaries`].
    pub fn root_digest(&self) -> Digest {
        let charts: Vec<&ModuleId> = self.charts.iter().map(|chart| &chart.identity.module).collect();
        Digest::of(&(self.summaries_digest, charts))
    }

    /// What the root of the package knows of each module and each chart, sorted by id.
    pub fn summaries(&self) -> Vec<ModuleSummary> {
        let of_chart = |chart: &ChartPlan| ModuleSummary {
            id: chart.identity.module.clone(),
            api_versions: Vec::new(),
            is_chart: true,
            kinds: Vec::new(),
        };
        let modules = self.modules.iter().map(|module| ModuleSummary::clone(&module.summary));
        let mut summaries: Vec<_> = modules.chain(self.charts.iter().map(of_chart)).collect();
        summaries.sort_by(|left, right| left.id.cmp(&right.id));
        summaries
    }
}

/// The model of a chart. Each object comes with the dotted path that it would like for a name.
pub fn name_objects(identity: ChartIdentity, mut objects: Vec<ValuesObject>) -> Chart {
    let mut taken: FxHashSet<Text> = Chart::OTHER_NAMES.map(Text::from).into_iter().collect();
    let mut numbers: FxHashMap<String, usize> = FxHashMap::default();
    // The last object is `Values` itself, and so it asks first.
    for object in objects.iter_mut().rev() {
        let word = |key| Some(names::pascal(key)).filter(|word| !word.is_empty()).unwrap_or_else(|| "Key".into());
        let wanted = names::class(&object.name.split('.').map(word).collect::<String>());
        object.name = wanted.as_str().into();
        while !taken.insert(object.name.clone()) {
            let number = numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            object.name = format!("{wanted}_{number}").into();
        }
    }
    Chart { identity, objects }
}
