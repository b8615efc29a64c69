//! Semantic versions.

use cel::common::types::{CelBool, CelInt, CelString};
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};
use semver::{BuildMetadata, Version};

/// A version without its build, which makes no difference in a comparison.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Semver(Version);

super::opaque_value!(Semver, "kubernetes.Semver");

pub fn declare(env: &mut Env) -> Result<(), DeclarationError> {
    add_overload!(env, fn strict_semver: (CelString) -> Result<Semver>, name = "semver")?;
    add_overload!(env, fn semver: (CelString, CelBool) -> Result<Semver>)?;
    add_overload!(env, fn is_strict_semver: (CelString) -> CelBool, name = "isSemver")?;
    add_overload!(env, fn is_semver: (CelString, CelBool) -> CelBool)?;
    add_member_overload!(env, fn major: (Semver) -> CelInt)?;
    add_member_overload!(env, fn minor: (Semver) -> CelInt)?;
    add_member_overload!(env, fn patch: (Semver) -> CelInt)?;
    add_member_overload!(env, fn compare_to: (Semver, Semver) -> CelInt)?;
    add_member_overload!(env, fn is_greater_than: (Semver, Semver) -> CelBool)?;
    add_member_overload!(env, fn is_less_than: (Semver, Semver) -> CelBool)
}

/// Drops a `v` and leading zeros, and adds the numbers that are missing.
fn normalized(text: &str) -> String {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        rest if part.len() > 1 && !rest.starts_with(|first: char| first.is_ascii_digit()) => format!("0{rest}"),
        rest if part.len() > 1 => rest.into(),
        _ => part.into(),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    if !text.contains(['+', '-']) {
        parts.resize(3, "0".into());
    }
    parts.join(".")
}

fn semver(text: &CelString, normalizes: &CelBool) -> Result<Semver, ExecutionError> {
    let text = if *normalizes.inner() { normalized(text.inner()) } else { text.inner().into() };
    let version = Version::parse(&text).map_err(|error| ExecutionError::function_error("semver", error))?;
    Ok(Semver(Version { build: BuildMetadata::EMPTY, ..version }))
}

fn strict_semver(text: &CelString) -> Result<Semver, ExecutionError> {
    semver(text, &false.into())
}

fn is_semver(text: &CelString, normalizes: &CelBool) -> CelBool {
    semver(text, normalizes).is_ok().into()
}

fn is_strict_semver(text: &CelString) -> CelBool {
    strict_semver(text).is_ok().into()
}

fn major(version: &Semver) -> CelInt {
    (version.0.major as i64).into()
}

fn minor(version: &Semver) -> CelInt {
    (version.0.minor as i64).into()
}

fn patch(version: &Semver) -> CelInt {
    (version.0.patch as i64).into()
}

fn compare_to(left: &Semver, right: &Semver) -> CelInt {
    (left.0.cmp(&right.0) as i64).into()
}

fn is_greater_than(left: &Semver, right: &Semver) -> CelBool {
    (left.0 > right.0).into()
}

fn is_less_than(left: &Semver, right: &Semver) -> CelBool {
    (left.0 < right.0).into()
}
