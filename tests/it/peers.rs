//! Tests against programs that the repository does not build, whose paths come from the environment:
//! `K8SGEN_CRD2PULUMI`, `K8SGEN_PULUMI` (with its language hosts beside it) and `K8SGEN_PROVIDER`.

mod charts;
mod comparison;
mod deployment;
mod stand_in;
pub mod surface;

use std::path::PathBuf;

/// The path in `variable`. A test that calls this names the variable in its `#[ignore]`, for `scripts/test` to read.
pub fn peer(variable: &str) -> PathBuf {
    let path = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    std::fs::canonicalize(&path).unwrap_or_else(|error| panic!("{variable} is {path:?}: {error}"))
}
