//! What the modules of charts say in every language.

use crate::model::{Chart, ChartIdentity, Field, ModuleId, Package, ValuesKey, provider_resources};

/// A longer default is left to `values.yaml`.
const LONGEST_DEFAULT: usize = 200;

/// One of the provider's resources, which the module of a chart offers with typed values.
pub struct Wrapped {
    pub name: &'static str,
    /// The version of `helm` that has it.
    pub version: &'static str,
    /// Its arguments, but for those that are constant.
    pub inputs: Vec<Field>,
}

pub fn wrapped(package: &Package) -> [Wrapped; 2] {
    // The official SDK has the same resources as a package of the built-in API.
    let package = &Package { builtin: true, ..package.clone() };
    [("Chart", "v4"), ("Release", "v3")].map(|(name, version)| {
        let module = ModuleId::new("helm", version);
        let resources = provider_resources::resources(package, &module).filter(|each| each.identity.name == name);
        let inputs = resources.flat_map(|resource| resource.inputs).filter(|field| field.constant.is_none());
        Wrapped { name, version, inputs: inputs.collect() }
    })
}

/// The first lines of a chart's module.
pub fn summary(ChartIdentity { name, version, description, .. }: &ChartIdentity) -> String {
    let title = format!("The Helm chart {name} {version}");
    format!("{}, with typed values.\n\n{}", title.trim_end(), description.as_deref().unwrap_or_default())
        .trim_end()
        .into()
}

/// The documentation of `Chart` or of `Release`.
pub fn of_class(ChartIdentity { name, address, .. }: &ChartIdentity, wrapped: &Wrapped) -> String {
    let defaults = match address {
        Some(_) => "Its name, version and repository are those that are pinned, unless they are given.",
        None => "The chart is local, so its path must be given.",
    };
    format!("A helm.{}.{} of {name}, with typed values.\n\n{defaults}", wrapped.version, wrapped.name)
}

pub fn of_values(chart: &Chart) -> String {
    format!("The values of {}. Each key is optional, and only those that are given are sent.", chart.identity.name)
}

/// The description of a key, followed by its default.
pub fn of_key(key: &ValuesKey) -> String {
    let description = key.description.as_deref().unwrap_or_default();
    match key.default.as_ref().map(ToString::to_string).filter(|default| default != "null") {
        Some(default) if default.len() <= LONGEST_DEFAULT => format!("{description}\n\nDefault: `{default}`."),
        Some(_) => format!("{description}\n\nThe default is in the chart's values.yaml."),
        None => description.into(),
    }
    .trim_start()
    .into()
}
