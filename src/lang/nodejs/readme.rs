//! The README of the npm package.

use super::names;
use super::settings::import_name;
use crate::lang::file::File;
use crate::lang::readme::{self, Readme, Snippet};
use crate::lang::text::put;
use crate::model::{ModuleSummary, Package};

pub fn file(package: &Package, modules: &[ModuleSummary]) -> File {
    let (name, kinds) = (&import_name(package), readme::kinds(modules));
    let example = readme::example_kind(&kinds).map(|(kind, patch)| {
        let mut out = String::new();
        put!(out, "import {{ {patch} }} from \"{name}/{}\";\n", names::folder(&kind.module));
        put!(out, r#"new {patch}("example", {{ metadata: {{ name: "example", labels: {{ team: "web" }} }} }});"#);
        Snippet { language: "typescript", code: out }
    });
    Readme { name, install: Snippet::shell(format!("npm install {name}")), example, kinds }.file(package)
}
