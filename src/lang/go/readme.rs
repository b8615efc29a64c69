//! The README of the Go module.

use super::names;
use super::package::PULUMI;
use super::settings::GoSdk;
use crate::lang::file::File;
use crate::lang::readme::{self, Readme, Snippet};
use crate::lang::text::put;
use crate::model::ModuleSummary;

pub fn file(sdk: &GoSdk, module_path: &str, modules: &[ModuleSummary]) -> File {
    let kinds = readme::kinds(modules);
    let example = readme::example_kind(&kinds).map(|(kind, patch)| {
        let mut out = String::new();
        put!(out, "package main\n");
        put!(out, "import (");
        put!(out, "\t\"{PULUMI}\"\n");
        put!(out, "\tapi \"{module_path}/{}/{}\"", sdk.root_folder, names::folder(&kind.module));
        put!(out, "\tmetav1 \"{}/meta/v1\"", sdk.provider_root());
        put!(out, ")\n");
        put!(out, "func main() {{");
        put!(out, "\tpulumi.Run(func(ctx *pulumi.Context) error {{");
        put!(out, "\t\t_, err := api.New{patch}(ctx, \"example\", &api.{patch}Args{{");
        put!(out, "\t\t\tMetadata: &metav1.ObjectMetaPatchArgs{{");
        put!(out, "\t\t\t\tName:   pulumi.String(\"example\"),");
        put!(out, "\t\t\t\tLabels: pulumi.StringMap{{\"team\": pulumi.String(\"web\")}},");
        put!(out, "\t\t\t}},");
        put!(out, "\t\t}})");
        put!(out, "\t\treturn err");
        put!(out, "\t}})");
        put!(out, "}}");
        Snippet { language: "go", code: out }
    });
    let install = Snippet::shell(format!("go get {module_path}"));
    Readme { name: module_path, install, example, kinds }.file(sdk.package)
}
