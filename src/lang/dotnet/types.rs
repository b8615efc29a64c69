//! How C# spells a type. Whatever is not generic is qualified, since a kind may have its name.

use super::settings::DotnetSdk;
use crate::lang::classes::ValueType;
use crate::lang::part::Side;

pub const INPUTS: Option<&str> = Some("Inputs");
pub const OUTPUTS: Option<&str> = Some("Outputs");

pub fn plain(sdk: &DotnetSdk, ty: &ValueType, side: Side) -> String {
    let inner = |ty| plain(sdk, ty, side);
    match ty {
        ValueType::Any => "object".into(),
        ValueType::Asset => "global::Pulumi.AssetOrArchive".into(),
        ValueType::Bool => "bool".into(),
        ValueType::Int => "int".into(),
        ValueType::Long => "long".into(),
        ValueType::Number => "double".into(),
        ValueType::String => "string".into(),
        ValueType::Enum(class) => format!("global::{}.{}", sdk.namespace(class, None), class.name),
        ValueType::Object(class) if side == Side::Input => {
            format!("global::{}.{}Args", sdk.namespace(class, INPUTS), class.name)
        }
        ValueType::Object(class) => format!("global::{}.{}", sdk.namespace(class, OUTPUTS), class.name),
        ValueType::List(item) => format!("ImmutableArray<{}>", inner(item)),
        ValueType::Map(value) => format!("ImmutableDictionary<string, {}>", inner(value)),
        ValueType::Either(pair) => format!("Union<{}, {}>", inner(&pair[0]), inner(&pair[1])),
    }
}

/// The type of an argument, which takes a plain value or an output.
pub fn input(sdk: &DotnetSdk, ty: &ValueType) -> String {
    let inner = |ty| plain(sdk, ty, Side::Input);
    match ty {
        ValueType::Any => "object".into(),
        ValueType::List(item) => format!("InputList<{}>", inner(item)),
        ValueType::Map(value) => format!("InputMap<{}>", inner(value)),
        ValueType::Either(pair) => format!("InputUnion<{}, {}>", inner(&pair[0]), inner(&pair[1])),
        _ => format!("Input<{}>", inner(ty)),
    }
}

/// The type of a value that is read back. As in Pulumi's own SDKs, an absent list is the default array, and not null.
pub fn output(sdk: &DotnetSdk, ty: &ValueType, required: bool) -> String {
    let mark = if required || matches!(ty, ValueType::List(_)) { "" } else { "?" };
    plain(sdk, ty, Side::Output) + mark
}
