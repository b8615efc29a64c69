//! Tests against programs that the repository does not build, whose paths come from the environment:
//! `K8SGEN_CRD2PULUMI`, `K8SGEN_PULUMI` (with its language hosts beside it) and `K8SGEN_PROVIDER`.

mod comparison;
mod deployment;
mod surface;

use std::path::PathBuf;

use crate::support::corpus::skip;

/// The path in `variable`. Without one the test says that it is skipped.
pub fn peer(variable: &str) -> Option<PathBuf> {
    let Some(path) = std::env::var_os(variable) else {
        skip(&format!("{variable} is not set"));
        return None;
    };
    Some(std::fs::canonicalize(&path).unwrap_or_else(|error| panic!("{variable} is {path:?}: {error}")))
}
