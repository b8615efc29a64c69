//! The classes that a program reads back. Pulumi's runtime fills them through their constructors.

use super::named;
use super::settings::DotnetSdk;
use super::text::{document, quoted, source, summary};
use super::types::{self, OUTPUTS};
use crate::lang::classes::{ObjectClass, ValueType};
use crate::lang::file::File;
use crate::lang::text::put;

pub fn file(sdk: &DotnetSdk, object: &ObjectClass) -> File {
    let class = &object.name.name;
    let (mut out, mut parameters, mut assignments) = (String::new(), Vec::new(), String::new());
    summary(&mut out, "", &object.docs);
    put!(out, "[global::Pulumi.OutputType]");
    put!(out, "public sealed class {class}");
    put!(out, "{{");
    for (name, member) in named(&object.members, false, [class, &format!("{class}Args")]) {
        let Some(slot) = &member.output else { continue };
        let ty = types::output(sdk, &slot.ty, slot.required);
        document(&mut out, member);
        put!(out, "    public readonly {ty} {name};\n");

        let (key, given) = (quoted(&member.output_key), types::output(sdk, slot.ty.on_the_wire(), slot.required));
        parameters.push(format!("\n        [global::Pulumi.OutputConstructorParameter({key})] {given} _{name}"));
        let cast = if slot.ty == ValueType::Long { format!("({ty})") } else { String::new() };
        put!(assignments, "        {name} = {cast}_{name};");
    }
    put!(out, "    [global::Pulumi.OutputConstructor]");
    put!(out, "    private {class}({})", parameters.join(","));
    put!(out, "    {{\n{assignments}    }}");
    put!(out, "}}");
    source(sdk, &object.name, OUTPUTS, class, &out)
}
