//! The `Args` classes and their builders. A field's name starts with `_`, so that it hides no class and no package.

use super::named;
use super::settings::JavaSdk;
use super::source::{Source, type_arguments};
use super::text::{javadoc, quoted};
use crate::lang::classes::{Base, Member, ObjectClass, ResourceClass, Slot, ValueType};
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::put;

#[derive(Clone, Copy)]
struct Argument<'a> {
    name: &'a str,
    member: &'a Member,
    slot: &'a Slot,
}

pub fn of_object(sdk: &JavaSdk, class: &ObjectClass) -> File {
    file(Source::new(sdk, &sdk.input(&class.name)), &class.docs, &named(&class.members, false), false)
}

pub fn of_resource(sdk: &JavaSdk, class: &ResourceClass) -> File {
    let source = Source::new(sdk, &format!("{}.{}", sdk.package_of(&class.name), class.args));
    let docs = format!("The arguments of {}.", class.name.name);
    file(source, &docs, &named(&class.members, true), class.base == Base::Provider)
}

/// A provider takes each setting as a string, so `sends_json` encodes the others.
fn file(mut source: Source, docs: &str, members: &[(String, &Member)], sends_json: bool) -> File {
    let arguments =
        members.iter().filter_map(|(name, member)| Some(Argument { name, member, slot: member.input.as_ref()? }));
    let arguments: Vec<Argument> = arguments.collect();
    let (class, builder) = (source.class.clone(), source.builder);

    let mut out = String::new();
    javadoc(&mut out, "", docs);
    put!(out, "public final class {class} extends {} {{", source.import("com.pulumi.resources.ResourceArgs"));
    put!(out, "    public static final {class} Empty = new {class}();");
    for &argument in &arguments {
        field_and_getter(&mut out, &mut source, argument, sends_json);
    }
    put!(out, "\n    private {class}() {{}}\n");
    put!(out, "    private {class}({class} other) {{");
    for Argument { name, .. } in &arguments {
        put!(out, "        _{name} = other._{name};");
    }
    put!(out, "    }}\n");
    put!(out, "    public static {builder} builder() {{");
    put!(out, "        return new {builder}(Empty);");
    put!(out, "    }}\n");
    put!(out, "    public static {builder} builder({class} defaults) {{");
    put!(out, "        return new {builder}(defaults);");
    put!(out, "    }}\n");
    put!(out, "    public static final class {builder} {{");
    put!(out, "        private final {class} args;\n");
    put!(out, "        private {builder}({class} defaults) {{");
    put!(out, "            args = new {class}(defaults);");
    put!(out, "        }}");
    for &argument in &arguments {
        setters(&mut out, &mut source, argument);
    }
    put!(out, "\n        public {class} build() {{");
    for &argument in &arguments {
        completion(&mut out, &mut source, argument);
    }
    put!(out, "            return new {class}(args);");
    put!(out, "        }}");
    put!(out, "    }}");
    put!(out, "}}");
    source.finish(&out)
}

fn field_and_getter(out: &mut String, source: &mut Source, Argument { name, member, slot }: Argument, as_json: bool) {
    let (output, import) =
        (source.import("com.pulumi.core.Output"), source.import("com.pulumi.core.annotations.Import"));
    let required = if slot.required { ", required = true" } else { "" };
    let json = if as_json && slot.ty != ValueType::String { ", json = true" } else { "" };
    put!(out, "\n    @{import}(name = {}{required}{json})", quoted(&member.wire));
    put!(out, "    private {output}<{}> _{name};", source.ty(slot.ty.on_the_wire(), Side::Input));

    let mut ty = format!("{output}<{}>", source.ty(&slot.ty, Side::Input));
    let mut value = format!("_{name}");
    if slot.ty == ValueType::Long {
        value = format!(
            "{value} == null ? null : {value}.applyValue(number -> number == null ? null : number.longValue())"
        );
    }
    if !slot.required {
        let optional = source.import("java.util.Optional");
        (ty, value) = (format!("{optional}<{ty}>"), format!("{optional}.ofNullable({value})"));
    }
    source.document(out, "    ", member);
    put!(out, "    public {ty} {name}() {{");
    put!(out, "        return {value};");
    put!(out, "    }}");
}

/// The setter that takes an output, and those that take plain values.
fn setters(out: &mut String, source: &mut Source, Argument { name, member, slot }: Argument) {
    let (builder, output) = (source.builder, source.import("com.pulumi.core.Output"));
    let ty = source.ty(&slot.ty, Side::Input);
    let stored = match slot.ty {
        ValueType::Long => {
            "value == null ? null : value.applyValue(number -> number == null ? null : number.doubleValue())"
        }
        _ if member.secret => "value == null ? null : value.asSecret()",
        _ => "value",
    };
    source.document(out, "        ", member);
    put!(out, "        public {builder} {name}({output}<{ty}> value) {{");
    put!(out, "            args._{name} = {stored};");
    put!(out, "            return this;");
    put!(out, "        }}");

    // A `long` also takes a literal without an `L`, as a `Long` would not.
    let plain = if slot.ty == ValueType::Long { "long" } else { &ty };
    let mut overloads = vec![(plain.to_owned(), format!("{output}.<{ty}>of(value)"))];
    match &slot.ty {
        ValueType::List(item) if type_arguments(item).is_empty() => {
            let list = source.import("java.util.List");
            overloads.push((format!("{}...", source.ty(item, Side::Input)), format!("{list}.of(value)")));
        }
        ValueType::Either(pair) if source.erased(&pair[0], Side::Input) != source.erased(&pair[1], Side::Input) => {
            let either = source.import("com.pulumi.core.Either");
            let [left, right] = [&pair[0], &pair[1]].map(|ty| source.ty(ty, Side::Input));
            overloads.push((left.clone(), format!("{either}.<{left}, {right}>ofLeft(value)")));
            overloads.push((right.clone(), format!("{either}.<{left}, {right}>ofRight(value)")));
        }
        _ => {}
    }
    for (parameter, value) in overloads {
        source.document(out, "        ", member);
        put!(out, "        public {builder} {name}({parameter} value) {{");
        put!(out, "            return {name}({value});");
        put!(out, "        }}");
    }
}

/// What `build` does for one argument: sets a constant or a default, or checks that it is there.
fn completion(out: &mut String, source: &mut Source, Argument { name, member, slot }: Argument) {
    let wire = quoted(&member.wire);
    if let Some(constant) = &member.constant {
        put!(out, "            args._{name} = {}.of({});", source.import("com.pulumi.core.Output"), quoted(constant));
    } else if let Some(variable) = member.variable {
        let reader = match slot.ty {
            ValueType::Bool => "booleanProp",
            ValueType::Int => "integerProp",
            ValueType::Number => "doubleProp",
            _ => "stringProp",
        };
        let property = format!("{}.{reader}({wire})", source.import("com.pulumi.core.internal.Codegen"));
        put!(
            out,
            "            args._{name} = {property}.output().arg(args._{name}).env(\"{variable}\").getNullable();"
        );
    } else if slot.required {
        let exception = source.import("com.pulumi.exceptions.MissingRequiredPropertyException");
        put!(out, "            if (args._{name} == null) {{");
        put!(out, "                throw new {exception}(\"{}\", {wire});", source.class);
        put!(out, "            }}");
    }
}
