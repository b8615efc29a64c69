//! The `Args` classes. Pulumi's runtime sends each field or property that has an `Input` attribute, public or not.

use super::named;
use super::settings::DotnetSdk;
use super::text::{document, quoted, source, summary};
use super::types::{self, INPUTS};
use crate::lang::classes::{Member, ObjectClass, Slot, ValueType};
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::put;

pub fn file(sdk: &DotnetSdk, object: &ObjectClass) -> File {
    let name = format!("{}Args", object.name.name);
    let mut out = String::new();
    summary(&mut out, "", &object.docs);
    class(&mut out, sdk, &name, &named(&object.members, false, [&object.name.name, &name]), false);
    source(sdk, &object.name, INPUTS, &name, &out)
}

/// A provider takes each setting as a string, so `sends_json` encodes the others.
pub fn class(out: &mut String, sdk: &DotnetSdk, class: &str, members: &[(String, &Member)], sends_json: bool) {
    put!(out, "public sealed class {class} : global::Pulumi.ResourceArgs");
    put!(out, "{{");
    for (name, member) in members {
        if let Some(slot) = &member.input {
            property(out, sdk, name, member, slot, sends_json);
            put!(out);
        }
    }
    put!(out, "    public static new {class} Empty => new();");
    put!(out, "}}");
}

fn property(out: &mut String, sdk: &DotnetSdk, name: &str, member: &Member, slot: &Slot, as_json: bool) {
    let required = if slot.required { ", required: true" } else { "" };
    let json = if as_json && slot.ty != ValueType::String { ", json: true" } else { "" };
    let attribute = format!("[global::Pulumi.Input({}{required}{json})]", quoted(&member.wire));
    let ty = types::input(sdk, &slot.ty);
    let is_collection = matches!(slot.ty, ValueType::List(_) | ValueType::Map(_));

    // What is sent differs from what is set for these, so a private property stands for them.
    let stored = if is_collection { format!("_{name}") } else { name.into() };
    let sent = if let Some(constant) = &member.constant {
        Some(("Input<string>".into(), quoted(constant)))
    } else if slot.ty == ValueType::Long {
        Some(("Output<double>?".into(), format!("{name}?.Apply(number => (double)number)")))
    } else if member.secret && slot.ty != ValueType::Any {
        let plain = types::plain(sdk, &slot.ty, Side::Input);
        let secret = format!("global::Pulumi.Output.CreateSecret(0).Apply(_ => (Input<{plain}>){stored})");
        Some((format!("Output<{plain}>?"), format!("{stored} is null ? null : {secret}")))
    } else {
        None
    };
    let own_attribute = if sent.is_some() { String::new() } else { format!("    {attribute}\n") };
    if let Some((ty, value)) = sent {
        put!(out, "    {attribute}");
        put!(out, "    private {ty} sent{name} => {value};\n");
    }

    if is_collection {
        // The getter makes the collection, so that an initializer can add to it. One that nobody asks for is not sent.
        put!(out, "{own_attribute}    private {ty}? {stored};\n");
        document(out, member);
        return put!(out, "    public {ty} {name} {{ get => {stored} ??= new(); set => {stored} = value; }}");
    }
    let (mark, default) = match member.variable {
        Some(variable) => ("?", format!(" = {};", from_environment(variable, &slot.ty, sdk))),
        None if slot.required => ("", " = null!;".into()),
        None => ("?", String::new()),
    };
    document(out, member);
    put!(out, "{own_attribute}    public {ty}{mark} {name} {{ get; set; }}{default}");
}

/// The value of an environment variable, or null if it is unset or empty.
fn from_environment(variable: &str, ty: &ValueType, sdk: &DotnetSdk) -> String {
    let plain = types::plain(sdk, ty, Side::Input);
    let value = match ty {
        ValueType::String => "text".into(),
        ValueType::Bool => r#"(text is "1" or "t" or "T" or "true" or "True" or "TRUE")"#.into(),
        _ => format!("{plain}.Parse(text, global::System.Globalization.CultureInfo.InvariantCulture)"),
    };
    let text = format!("global::System.Environment.GetEnvironmentVariable(\"{variable}\")");
    format!("{text} is {{ Length: > 0 }} text ? (Input<{plain}>){value} : null")
}
