//! `pyproject.toml`.

use std::collections::BTreeMap;

use super::settings::{DEPENDENCIES, DISTRIBUTION, PythonSdk};
use super::text::{quoted, quoted_list};
use crate::lang::file::{File, NOTICE, published_description};
use crate::lang::readme::README;
use crate::lang::text::put;

/// With either back end an editable install is a plain path: type checkers follow it, and it leaves no file in the
/// SDK's folder.
pub fn file(sdk: &PythonSdk) -> File {
    let about = &sdk.package.settings.about;
    let mut out = format!("# {NOTICE}\n\n");
    put!(out, "[project]");
    put!(out, "name = {}", quoted(&findable_name(sdk)));
    put!(out, "version = {}", quoted(&pep_440(sdk.package.version())));
    put!(out, "description = {}", toml_string(published_description(sdk.package)));
    put!(out, "readme = {}", quoted(README));
    if let Some(license) = &about.license {
        put!(out, "license = {}", quoted(license));
    }
    put!(out, r#"requires-python = ">=3.10""#);
    put!(out, "dependencies = [");
    for requirement in requirements(sdk) {
        put!(out, "    {},", quoted(&requirement));
    }
    put!(out, "]");
    put!(out);
    let urls = [("Homepage", &about.homepage), ("Repository", &about.repository)];
    let urls = urls.map(|(title, url)| url.as_ref().map(|url| format!("{title} = {}\n", toml_string(url))));
    if urls.iter().any(Option::is_some) {
        put!(out, "[project.urls]\n{}", String::from_iter(urls.into_iter().flatten()));
    }
    build_system(&mut out, sdk);
    File::new("pyproject.toml", out)
}

/// A license as an SPDX expression needs a later release of either back end.
fn build_system(out: &mut String, sdk: &PythonSdk) {
    let license = sdk.package.settings.about.license.as_deref();
    let folders: Vec<String> = [sdk.import_name.clone()].into_iter().chain(plugin_folder(sdk)).collect();
    put!(out, "[build-system]");
    // Flit builds only one folder, and knows no exception to a license.
    if folders.len() > 1 || license.is_some_and(|license| license.contains(" WITH ")) {
        put!(out, r#"requires = ["hatchling>={},<2"]"#, if license.is_some() { "1.27" } else { "1.21" });
        put!(out, r#"build-backend = "hatchling.build""#);
        put!(out);
        put!(out, "[tool.hatch.build]");
        put!(out, "ignore-vcs = true");
        return put!(out, "only-include = {}", quoted_list(&folders));
    }
    put!(out, r#"requires = ["flit_core>={},<5"]"#, if license.is_some() { "3.12" } else { "3.9" });
    put!(out, r#"build-backend = "flit_core.buildapi""#);
    put!(out);
    put!(out, "[tool.flit.module]");
    put!(out, "name = {}", quoted(&sdk.import_name));
}

/// TOML has the escapes of JSON, and not all of Python's.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A second folder for `pulumi-plugin.json`, if Pulumi would not find the package's own. Pulumi looks in the folder that
/// has the distribution's name, and without that file takes `pulumi-acme` for the SDK of a plugin `acme`.
pub fn plugin_folder(sdk: &PythonSdk) -> Option<String> {
    let folder = findable_name(sdk).replace('-', "_");
    (folder.starts_with("pulumi_") && !folder.eq_ignore_ascii_case(&sdk.import_name)).then_some(folder)
}

/// The distribution's name, in a spelling that can name a folder if Pulumi looks for one. To pip both are the same.
fn findable_name(sdk: &PythonSdk) -> String {
    let (given, plain) = (name(sdk), name(sdk).to_ascii_lowercase().replace('.', "-"));
    let is_looked_for = plain.starts_with("pulumi-") || plain.starts_with("pulumi_");
    if is_looked_for && given.replace('-', "_") != sdk.import_name { plain } else { given.into() }
}

/// The name of the distribution.
pub fn name<'a>(sdk: &'a PythonSdk) -> &'a str {
    sdk.package.settings.of_languages.text(&DISTRIBUTION).unwrap_or(&sdk.import_name)
}

pub fn requirements(sdk: &PythonSdk) -> Vec<String> {
    let ranged = dependencies(sdk).into_iter().map(|(name, range)| format!("{name}{range}"));
    ranged.chain(["typing-extensions>=4.11; python_version < '3.11'".into()]).collect()
}

/// The range of versions of each dependency, by its normalised name.
fn dependencies<'a>(sdk: &PythonSdk<'a>) -> BTreeMap<String, &'a str> {
    let mut dependencies = BTreeMap::from([("pulumi".to_owned(), ">=3.202,<4")]);
    if !sdk.package.builtin {
        dependencies.insert("pulumi-kubernetes".into(), ">=4.20,<5");
    }
    for (name, range) in sdk.package.settings.of_languages.table(&DEPENDENCIES) {
        dependencies.insert(name.to_ascii_lowercase().replace('_', "-"), range);
    }
    dependencies
}

/// A version as Python spells it: `1.2.0-rc.1` is `1.2.0rc1`. A label that it has no word for becomes a local version.
fn pep_440(version: &semver::Version) -> String {
    let label = version.pre.trim_end_matches(|last: char| last.is_ascii_digit());
    let digits = &version.pre[label.len()..];
    let number = if digits.is_empty() { "0" } else { digits };
    let (stage, unknown_label) = match label.trim_end_matches(['.', '-']) {
        _ if version.pre.is_empty() => (String::new(), ""),
        "alpha" | "a" => (format!("a{number}"), ""),
        "beta" | "b" => (format!("b{number}"), ""),
        "rc" => (format!("rc{number}"), ""),
        "dev" => (format!(".dev{number}"), ""),
        _ => (".dev0".into(), version.pre.as_str()),
    };
    let public = format!("{}.{}.{}{stage}", version.major, version.minor, version.patch);
    let words = [unknown_label, &version.build].into_iter().flat_map(|part| part.split(['.', '-']));
    let local: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if local.is_empty() { public } else { format!("{public}+{}", local.join(".")) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_spelt_for_python() {
        let versions = ["1.2.3", "0.0.0-dev", "1.2.0-rc.1", "2.0.0-alpha.3+g1a2b", "1.0.0-nightly.5"];
        let spelt = versions.map(|version| super::pep_440(&version.parse().unwrap()));
        assert_eq!(spelt, ["1.2.3", "0.0.0.dev0", "1.2.0rc1", "2.0.0a3+g1a2b", "1.0.0.dev0+nightly.5"]);
    }
}
