//! The README of the Python package.

use super::settings::PythonSdk;
use super::{names, pyproject};
use crate::lang::file::File;
use crate::lang::readme::{self, Readme, Snippet};
use crate::lang::text::put;
use crate::model::ModuleSummary;

pub fn file(sdk: &PythonSdk, modules: &[ModuleSummary]) -> File {
    let (name, kinds) = (pyproject::name(sdk), readme::kinds(modules));
    let example = readme::example_kind(&kinds).map(|(kind, patch)| {
        let (label, version) = (names::module(&kind.module.label), names::module(&kind.module.version));
        let mut out = String::new();
        put!(out, "from {}.{label}.{version} import {patch}\n", sdk.import_name);
        if sdk.has_dicts {
            put!(out, r#"{patch}("example", metadata={{"name": "example", "labels": {{"team": "web"}}}})"#);
        } else {
            let root = if sdk.package.builtin { &sdk.import_name } else { "pulumi_kubernetes" };
            out.insert_str(0, &format!("from {root}.meta.v1 import ObjectMetaPatchArgs\n"));
            put!(out, r#"{patch}("example", metadata=ObjectMetaPatchArgs(name="example", labels={{"team": "web"}}))"#);
        }
        Snippet { language: "python", code: out }
    });
    Readme { name, install: Snippet::shell(format!("pip install {name}")), example, kinds }.file(sdk.package)
}
