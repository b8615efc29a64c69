//! The classes that a program reads back. Pulumi's runtime fills them through their builders.

use super::named;
use super::settings::JavaSdk;
use super::source::Source;
use super::text::{javadoc, quoted};
use crate::lang::classes::{Member, ObjectClass, Slot, ValueType};
use crate::lang::file::File;
use crate::lang::part::Side;
use crate::lang::text::put;

pub fn file(sdk: &JavaSdk, object: &ObjectClass) -> File {
    let mut source = Source::new(sdk, &sdk.output(&object.name));
    let (class, builder) = (source.class.clone(), source.builder);
    let custom_type = source.import("com.pulumi.core.annotations.CustomType");
    let members = named(&object.members, false);
    let members =
        Vec::from_iter(members.iter().filter_map(|(name, member)| Some((name, member, member.output.as_ref()?))));

    let mut out = String::new();
    javadoc(&mut out, "", &object.docs);
    put!(out, "@{custom_type}");
    put!(out, "public final class {class} {{");
    for (name, _, slot) in &members {
        put!(out, "    private {} _{name};", source.ty(&slot.ty, Side::Output));
    }
    put!(out, "\n    private {class}() {{}}\n");
    put!(out, "    private {class}({class} other) {{");
    for (name, ..) in &members {
        put!(out, "        _{name} = other._{name};");
    }
    put!(out, "    }}");
    for (name, member, slot) in &members {
        getter(&mut out, &mut source, name, member, slot);
    }
    put!(out, "\n    public static {builder} builder() {{");
    put!(out, "        return new {builder}();");
    put!(out, "    }}\n");
    put!(out, "    @{custom_type}.Builder");
    put!(out, "    public static final class {builder} {{");
    put!(out, "        private final {class} result = new {class}();");
    for (name, member, slot) in &members {
        let (nullable, ty) =
            (source.import("javax.annotation.Nullable"), source.ty(slot.ty.on_the_wire(), Side::Output));
        let value = if slot.ty == ValueType::Long { "value == null ? null : value.longValue()" } else { "value" };
        put!(out, "\n        @{custom_type}.Setter({})", quoted(&member.output_key));
        put!(out, "        public {builder} {name}(@{nullable} {ty} value) {{");
        put!(out, "            result._{name} = {value};");
        put!(out, "            return this;");
        put!(out, "        }}");
    }
    put!(out, "\n        public {class} build() {{");
    put!(out, "            return new {class}(result);");
    put!(out, "        }}");
    put!(out, "    }}");
    put!(out, "}}");
    source.finish(&out)
}

/// As in Pulumi's own SDKs, an absent list or map reads as an empty one.
fn getter(out: &mut String, source: &mut Source, name: &str, member: &Member, slot: &Slot) {
    let ty = source.ty(&slot.ty, Side::Output);
    let (ty, value) = match slot.ty {
        ValueType::List(_) | ValueType::Map(_) => {
            (ty, format!("_{name} == null ? {}.of() : _{name}", source.erased(&slot.ty, Side::Output)))
        }
        _ if slot.required => (ty, format!("_{name}")),
        _ => {
            let optional = source.import("java.util.Optional");
            (format!("{optional}<{ty}>"), format!("{optional}.ofNullable(_{name})"))
        }
    };
    source.document(out, "    ", member);
    put!(out, "    public {ty} {name}() {{");
    put!(out, "        return {value};");
    put!(out, "    }}");
}
