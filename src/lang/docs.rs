//! The documentation of fields and resources, as plain text. Each language escapes it for its own comments.

use std::borrow::Cow;

use crate::model::{Constraints, Field, Json, Limit, Number, Resource, Variant};

/// The description of a field, followed by its default and its limits.
pub fn of_field(field: &Field) -> Cow<'_, str> {
    let description = field.description.as_deref().unwrap_or_default();
    match (&field.constant, &field.constraints) {
        (Some(constant), _) => format!("Always `{constant}`.").into(),
        (None, Some(constraints)) => paragraphs([description, &notes(constraints)]).into(),
        (None, None) => description.into(),
    }
}

/// The first sentence of a field's description, followed by its deprecation, its default and its limits.
pub fn brief(field: &Field) -> Cow<'_, str> {
    let sentence = first_sentence(field.description.as_deref().unwrap_or_default());
    let notes = field.constraints.as_deref().map(notes).unwrap_or_default();
    let is_unsaid = field.is_deprecated() && !notes.starts_with(DEPRECATED) && !sentence.starts_with("Deprecated");
    if notes.is_empty() && !is_unsaid {
        return sentence.into();
    }
    let parts = [sentence, if is_unsaid { DEPRECATED } else { "" }, &notes];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").into()
}

const DEPRECATED: &str = "Deprecated.";

pub fn of_resource(resource: &Resource) -> String {
    let identity = &resource.identity;
    let (kind, api_version) = (&identity.gvk.kind, identity.gvk.api_version());
    let lead = match (identity.variant, &resource.description) {
        (Variant::Patch, _) => format!(
            "Changes some fields of an existing {kind}, by server-side apply. Name the object in `metadata`; all else \
             is optional."
        ),
        (_, None) => format!("A {kind} of {api_version}."),
        (_, Some(_)) => String::new(),
    };
    let deprecation = identity.deprecation.as_ref().map(|warning| format!("Deprecated: {warning}")).unwrap_or_default();
    let unserved =
        if identity.served { String::new() } else { format!("The API server does not serve {api_version}.") };
    let is_custom_list = identity.variant == Variant::List && !identity.builtin;
    let list = if is_custom_list { CUSTOM_LIST } else { "" };
    paragraphs([&lead, resource.description.as_deref().unwrap_or_default(), list, &unserved, &deprecation])
}

const CUSTOM_LIST: &str = "It cannot be created, since the API server has no endpoint for the list of a custom kind. \
                           Make a resource for each item instead.";

/// Why a resource is deprecated, if it is.
pub fn deprecation(resource: &Resource) -> Option<&str> {
    resource.is_deprecated().then(|| resource.identity.deprecation.as_deref().unwrap_or(SEE_DESCRIPTION))
}

/// The reason for a deprecation that only a description announces.
pub const SEE_DESCRIPTION: &str = "See its description.";

/// The first sentence of a description, for where the whole would be repeated. The sentence may span lines.
pub fn first_sentence(text: &str) -> &str {
    let bytes = text.as_bytes();
    let end_at = |index: usize| match (&bytes[..index], &bytes[index..]) {
        (_, [b'\n', b'\n', ..]) => Some(index),
        ([.., b'e', b'.', b'g'] | [.., b'i', b'.', b'e'], _) => None,
        (_, [b'.', b' ' | b'\n', ..]) => Some(index + 1),
        _ => None,
    };
    &text[..memchr::memchr2_iter(b'.', b'\n', bytes).find_map(end_at).unwrap_or(text.len())]
}

fn paragraphs<const N: usize>(texts: [&str; N]) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn notes(constraints: &Constraints) -> String {
    let mut notes = Vec::new();
    if constraints.deprecated {
        notes.push(DEPRECATED.into());
    }
    if constraints.nullable {
        notes.push("May be null.".into());
    }
    notes.extend(constraints.default.iter().map(|default| format!("Default: `{default}`.")));
    for (lead, limits) in [("Limits", &*constraints.limits), ("Each item", constraints.element_limits())] {
        let phrases: Vec<String> = limits.iter().filter_map(phrase).collect();
        if !phrases.is_empty() {
            notes.push(format!("{lead}: {}.", phrases.join(", ")));
        }
    }
    notes.join(" ")
}

fn phrase(limit: &Limit) -> Option<String> {
    Some(match limit {
        Limit::Format(format) => format!("format {format}"),
        Limit::OneOf(values) => format!("one of `{}`", Json::List(values.clone())),
        Limit::Minimum(bound) => format!("at least {bound}"),
        Limit::ExclusiveMinimum(bound) => format!("more than {bound}"),
        Limit::Maximum(bound) => format!("at most {bound}"),
        Limit::ExclusiveMaximum(bound) => format!("less than {bound}"),
        Limit::MultipleOf(factor) => format!("a multiple of {factor}"),
        Limit::MinLength(count) => size("at least", *count, "character"),
        Limit::MaxLength(count) => size("at most", *count, "character"),
        Limit::Pattern(pattern) => format!("matches `{pattern}`"),
        Limit::MinItems(count) => size("at least", *count, "item"),
        Limit::MaxItems(count) => size("at most", *count, "item"),
        Limit::MinProperties(count) => size("at least", *count, "key"),
        Limit::MaxProperties(count) => size("at most", *count, "key"),
        // CEL rules run to many lines, and the description says the same in words.
        Limit::Rule(_) => return None,
    })
}

fn size(bound: &str, count: Number, noun: &str) -> String {
    let plural = if count == Number::Int(1) { "" } else { "s" };
    format!("{bound} {count} {noun}{plural}")
}
