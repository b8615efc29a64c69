//! `package.json`.

use std::collections::{BTreeMap, BTreeSet};

use super::names::UPSTREAM;
use super::settings::{DEPENDENCIES, NodeSdk, import_name};
use super::text::quoted;
use crate::lang::file::{File, NOTICE};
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
