//! `Provider` and the types of its settings, in the root package.

use std::sync::Arc;

use super::file_groups::FileGroups;
use super::forms::GoObject;
use super::names::TypeNames;
use super::package::{GoPackage, PULUMI};
use super::resource::{ResourceClass, argument_structs};
use super::settings::GoSdk;
use super::structs::StructFields;
use super::text::{doc_comment, quoted, with_notice};
use super::types;
use crate::lang::file::File;
use crate::lang::provider::{GROUPS, PROVIDER, STACK_SETTINGS, Setting, SettingGroup, SettingType, object_type};
use crate::lang::text::put;
use crate::model::{Category, Module, ModuleId, ObjectType};
use crate::names::pascal;

const CLASS: ResourceClass = ResourceClass {
    name: "Provider",
    token: "pulumi:providers:kubernetes",
    category: Category::Object,
    is_deprecated: false,
    decodes_outputs: false,
};

pub fn files(sdk: &GoSdk) -> Vec<File> {
    let id = ModuleId::new("", "kubernetes");
    let module = Module {
        definitions: GROUPS.map(|group| group.name.into()).into(),
        types: GROUPS.map(|group| Arc::new(object_type(group, &id))).into(),
        ..Module::empty(id.clone())
    };
    let package = GoPackage { sdk, module: &id, name: &id.version, names: &TypeNames::of(&module) };
    let of_types = types::divide(sdk, &module, &FileGroups::of(&module));
    let mut files: Vec<File> = of_types.iter().map(|file| file.with_text(types::text(&package, &file.items))).collect();
    files.extend([provider_file(&package, &module), package.runtime(), config_file()]);
    files
}

fn provider_file(package: &GoPackage, module: &Module) -> File {
    let settings = object_type(&PROVIDER, &module.id);
    let inputs = StructFields::new(package, &settings.fields, false, &[]);
    let object = GoObject::resource(package, "Provider");

    let mut out = package.header(&["context", "reflect"], []);
    put!(out);
    doc_comment(&mut out, PROVIDER.description);
    put!(out, "type Provider struct {{");
    put!(out, "\tpulumi.ProviderResourceState");
    put!(out, "}}");
    CLASS.start_constructor(&mut out);
    complete_settings(&mut out, &inputs);
    CLASS.end_constructor(&mut out, "&sent");
    argument_structs(&mut out, "Provider", &inputs);
    for (group, ty) in GROUPS.iter().zip(&module.types) {
        defaults_methods(&mut out, package, group, ty);
    }
    object.print_forms(&mut out, &StructFields::new(package, &[], false, &[]));
    put!(out, "\nfunc init() {{");
    put!(out, "\tpulumi.RegisterResourcePackage(\"kubernetes\", providers{{}})");
    object.register(&mut out);
    put!(out, "}}");
    File::new("provider.go", out)
}

/// The package `config`, with a function for each setting that a stack's configuration can have.
fn config_file() -> File {
    let mut out = String::new();
    put!(out, "// Package config reads the settings of the default provider from the stack's configuration.");
    put!(out, "package config\n");
    put!(out, "import (\n\t\"{PULUMI}\"\n\t\"{PULUMI}/config\"\n)");
    for Setting { wire, ty, description, .. } in PROVIDER.settings.iter().chain(&STACK_SETTINGS) {
        let (result, getter) = match ty {
            SettingType::Bool => ("bool", "GetBool"),
            SettingType::Int => ("int", "GetInt"),
            SettingType::Number => ("float64", "GetFloat64"),
            SettingType::String => ("string", "Get"),
            SettingType::Group(_) => continue,
        };
        put!(out);
        doc_comment(&mut out, description);
        put!(out, "func Get{}(ctx *pulumi.Context) {result} {{", pascal(wire));
        put!(out, "\treturn config.{getter}(ctx, \"kubernetes:{wire}\")");
        put!(out, "}}");
    }
    with_notice("config/config.go", &out)
}

/// The lines of `NewProvider` that take missing settings from the environment.
fn complete_settings(out: &mut String, inputs: &StructFields) {
    for (setting, field) in PROVIDER.settings.iter().zip(&inputs.fields) {
        let (name, ty) = (field.name(), type_name(setting.ty));
        if let SettingType::Group(_) = setting.ty {
            put!(out, "\tif sent.{name} != nil {{");
            put!(out, "\t\tsent.{name} = sent.{name}.To{ty}PtrOutput().ApplyT((*{ty}).Defaults).({ty}PtrOutput)");
            put!(out, "\t}}");
        } else if let Some(variable) = setting.variable {
            put!(out, "\tif sent.{name} == nil {{");
            put!(out, "\t\tsent.{name} = pulumi.{ty}PtrFromPtr(env{ty}({}))", quoted(variable));
            put!(out, "\t}}");
        }
    }
}

/// The method `Defaults` of a group's struct, and that of its arguments.
fn defaults_methods(out: &mut String, package: &GoPackage, group: &SettingGroup, ty: &ObjectType) {
    let fields = StructFields::new(package, &ty.fields, false, &[]).fields;
    for ending in ["", "Args"] {
        put!(out, "\n// Defaults returns a copy in which the environment gives the settings that are missing.");
        put!(out, "func (v *{0}{ending}) Defaults() *{0}{ending} {{", group.name);
        put!(out, "\tif v == nil {{");
        put!(out, "\t\treturn nil");
        put!(out, "\t}}");
        put!(out, "\tfull := *v");
        for (setting, field) in group.settings.iter().zip(&fields) {
            let (Some(variable), ty) = (setting.variable, type_name(setting.ty)) else { continue };
            let plain = format!("env{ty}({})", quoted(variable));
            let value = if ending.is_empty() { plain } else { format!("pulumi.{ty}PtrFromPtr({plain})") };
            put!(out, "\tif full.{} == nil {{", field.name());
            put!(out, "\t\tfull.{} = {value}", field.name());
            put!(out, "\t}}");
        }
        put!(out, "\treturn &full");
        put!(out, "}}");
    }
}

/// The start of the names of a setting's input and output types.
fn type_name(ty: SettingType) -> &'static str {
    match ty {
        SettingType::Bool => "Bool",
        SettingType::Int => "Int",
        SettingType::Number => "Float64",
        SettingType::String => "String",
        SettingType::Group(group) => group.name,
    }
}
