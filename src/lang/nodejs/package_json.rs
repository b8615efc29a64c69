//! `package.json`.

use std::collections::{BTreeMap, BTreeSet};

use super::names::UPSTREAM;
use super::settings::{DEPENDENCIES, NodeSdk, import_name, scoped_name};
use super::text::quoted;
use crate::config::Settings;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::file::{File, NOTICE, published_description};
use crate::lang::text::put;
use crate::model::Package;

/// Where crd2pulumi's packages are compiled to.
pub const BUILD_FOLDER: &str = "bin";

/// `folders` are those that have an index.
pub fn file(sdk: &NodeSdk, folders: &BTreeSet<String>, has_build_script: bool) -> File {
    let package = sdk.package;
    let mut out = String::new();
    put!(out, "{{");
    put!(out, r#"  "//": "{NOTICE}","#);
    put!(out, r#"  "name": {},"#, quoted(&import_name(package)));
    put!(out, r#"  "version": "{}","#, package.version());
    about(&mut out, package);
    put!(out, r#"  "type": "commonjs","#);
    put!(out, r#"  "main": "index.js","#);
    put!(out, r#"  "types": "index.ts","#);
    exports(&mut out, folders, has_build_script);
    put!(out, r#"  "files": ["**/*.js", "**/*.ts"],"#);
    if sdk.has_build_script {
        let command = if has_build_script { "node _build.js" } else { "echo There is nothing to compile." };
        put!(out, r#"  "scripts": {{ "build": "{command}" }},"#);
    }
    put!(out, r#"  "dependencies": {{"#);
    put!(out, "{}", dependencies(package).join(",\n"));
    put!(out, "  }},");
    let (installs, version) = (package.builtin, &package.settings.provider_version);
    put!(out, r#"  "pulumi": {{ "resource": {installs}, "name": "kubernetes", "version": "{version}" }}"#);
    put!(out, "}}");
    File::new("package.json", out)
}

fn about(out: &mut String, package: &Package) {
    let (about, json) = (&package.settings.about, serde_json::Value::from);
    put!(out, r#"  "description": {},"#, json(published_description(package)));
    for (key, value) in [("license", &about.license), ("homepage", &about.homepage)] {
        if let Some(value) = value {
            put!(out, r#"  "{key}": {},"#, json(value));
        }
    }
    if let Some(repository) = &about.repository {
        put!(out, r#"  "repository": {{ "type": "git", "url": {} }},"#, json(repository));
    }
}

/// The rules for a package's name and its scope leave only one of npm's to break. Such a package can still be installed
/// from its folder.
pub fn warning_about_name(name: &str, settings: &Settings) -> Option<Diagnostic> {
    let name = scoped_name(name, settings);
    name.contains(char::is_uppercase).then(|| {
        Diagnostic::warning(Code::InvalidConfig, format!("npm refuses to publish `{name}`: it has capital letters"))
            .help("write `name` and `nodejs.scope` in lower case")
    })
}

/// Lets an ES module import a folder, or a file without its extension. The patterns keep all that `require` can reach.
fn exports(out: &mut String, folders: &BTreeSet<String>, has_build_folder: bool) {
    put!(out, r#"  "exports": {{"#);
    let roots = [".".into(), format!("./{BUILD_FOLDER}")];
    for root in &roots[..=usize::from(has_build_folder)] {
        put!(out, r#"    "{root}": "{root}/index.js","#);
        for folder in folders {
            put!(out, r#"    "{root}/{folder}": "{root}/{folder}/index.js","#);
        }
    }
    put!(out, r#"    "./package": "./package.json","#);
    for extension in ["js", "json", "ts"] {
        put!(out, r#"    "./*.{extension}": "./*.{extension}","#);
    }
    put!(out, r#"    "./*/": "./*/index.js","#);
    put!(out, r#"    "./*": "./*.js""#);
    put!(out, "  }},");
}

/// A line for each dependency, without its comma.
fn dependencies(package: &Package) -> Vec<String> {
    ranges(package).iter().map(|(name, range)| format!("    {}: {}", quoted(name), quoted(range))).collect()
}

/// The range of versions of each dependency, by its name.
pub fn ranges(package: &Package) -> BTreeMap<&str, &str> {
    let mut ranges = BTreeMap::from([("@pulumi/pulumi", "^3.142.0")]);
    if !package.builtin {
        ranges.insert(UPSTREAM, "^4.20.0");
    }
    ranges.extend(package.settings.of_languages.table(&DEPENDENCIES));
    ranges
}
