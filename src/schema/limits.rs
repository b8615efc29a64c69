//! How much an input may hold. Each limit is well above real use, and keeps a hostile file from costing much.

/// The most bytes in a file, also after it is unpacked. The largest real CRD bundles have about 50 MB.
pub const FILE_BYTES: u64 = 256 << 20;

/// The most levels of lists and maps. A schema takes two for each of its own, and real schemas go 18 deep.
pub const DEPTH: usize = 120;

/// The most values that YAML aliases may add to one file.
pub const ALIASED_VALUES: usize = 1_000_000;

/// The most bytes of text that YAML aliases may add to one file.
pub const ALIASED_BYTES: usize = 64 << 20;

/// The most bytes of fields that a ResourceGraphDefinition may have, with its custom types written out where used.
pub const KRO_BYTES: usize = 4 << 20;

/// The most versions of one kind. Each version aliases every other, so the SDK grows with the square of their number.
pub const VERSIONS: usize = 256;

/// The most errors that are reported for one file.
pub const ERRORS: usize = 100;

/// The most notes that are reported for one file.
pub const NOTES: usize = 10;

/// The most bytes in a chart with its subcharts, once they are unpacked. This is Helm's own limit.
pub const CHART_BYTES: u64 = 100 << 20;

/// The most files in the archives of one chart.
pub const CHART_FILES: usize = 20_000;

/// The most levels of subcharts, and the most subcharts of one chart with each alias counted.
pub const SUBCHART_DEPTH: usize = 10;
pub const SUBCHARTS: usize = 1000;

/// The most keys in the values of a chart. kube-prometheus-stack with its subcharts has about 5,000.
pub const CHART_KEYS: usize = 200_000;

/// The most properties that are copied to work out the `allOf` and `oneOf` of a chart's schemas.
pub const COMBINED_PROPERTIES: usize = 5_000_000;

/// The most steps in following values through a chart's templates. Large charts take about 100,000.
pub const TEMPLATE_STEPS: usize = 5_000_000;
