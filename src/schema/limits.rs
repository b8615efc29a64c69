//! How much an input may hold. Each limit is well above real use, and keeps a hostile file from costing much.

/// Bytes in a file, also after it is unpacked. The largest real CRD bundles have about 50 MB.
pub const FILE_BYTES: u64 = 256 << 20;

/// Levels of lists and maps. A schema takes two for each of its own, and real ones go 18 deep.
pub const DEPTH: usize = 120;

/// Values that YAML aliases may add to one file.
pub const ALIASED_VALUES: usize = 1_000_000;

/// Bytes of text that YAML aliases may add to one file.
pub const ALIASED_BYTES: usize = 64 << 20;

/// Errors reported for one file.
pub const ERRORS: usize = 100;
