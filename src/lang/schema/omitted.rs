//! What the format has no way to say, and so is left out with a warning.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::tokens::fits_in_token;
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::model::{Field, Module, Resource, Variant};

/// Why a property of a type or a resource cannot have this name, if it cannot.
pub fn of_property(wire: &str, is_in_resource: bool) -> Option<&'static str> {
    // Outside ASCII, Rust escapes all that Pulumi finds unprintable.
    let is_printable =
        |character: char| character.is_ascii_graphic() || !character.is_ascii() && character.escape_debug().len() == 1;
    match wire {
        "pulumi" => Some("that format reserves the name"),
        "id" | "urn" if is_in_resource => Some("that format reserves the name in a resource"),
        _ if !wire.chars().all(is_printable) => Some("that format allows no space or invisible character in a name"),
        _ => None,
    }
}

/// The resources of a module, each with the reason to leave it out, if there is one.
pub fn resources(module: &Module) -> impl Iterator<Item = (&Resource, Option<&'static str>)> {
    let mut resources: Vec<&Resource> = module.resources.iter().map(Arc::as_ref).collect();
    // A kind called `WidgetPatch` keeps its token, and the patch variant of `Widget` is left out.
    resources.sort_by_key(|resource| resource.identity.variant != Variant::Plain);
    let mut taken = FxHashSet::default();
    resources.into_iter().map(move |resource| {
        let (gvk, token) = (&resource.identity.gvk, &resource.identity.token);
        let reason = if !fits_in_token(&gvk.group) || !fits_in_token(&gvk.kind) || gvk.kind.contains('-') {
            Some("that format allows no group that starts with a digit, and no `-` in a kind")
        } else if !taken.insert(token.to_ascii_lowercase()) {
            Some("another resource has that token, apart from case")
        } else {
            None
        };
        (resource, reason)
    })
}

/// The subject of one warning.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Omission<'a> {
    reason: &'static str,
    /// The wire name of the property that is left out, or `None` if whole resources are.
    property: Option<&'a str>,
}

/// The types and resources that each omission concerns.
type Omissions<'a> = BTreeMap<Omission<'a>, BTreeSet<String>>;

pub fn warnings(modules: &[Arc<Module>]) -> Vec<Diagnostic> {
    let mut omissions = Omissions::new();
    for module in modules {
        for ty in &module.types {
            note_properties(&mut omissions, module, &ty.name, &ty.fields, false);
        }
        for (Resource { identity, outputs, .. }, reason) in resources(module) {
            match reason {
                Some(reason) => {
                    omissions.entry(Omission { reason, property: None }).or_default().insert(identity.token.clone());
                }
                None => note_properties(&mut omissions, module, &identity.name, outputs, true),
            }
        }
    }
    omissions.into_iter().map(|(omission, objects)| warning(&omission, objects)).collect()
}

fn note_properties<'a>(
    omissions: &mut Omissions<'a>,
    module: &Module,
    name: &str,
    fields: &'a [Field],
    is_resource: bool,
) {
    for field in fields {
        if let Some(reason) = of_property(&field.wire, is_resource) {
            let omission = Omission { reason, property: Some(&field.wire) };
            omissions.entry(omission).or_default().insert(format!("{}/{name}", module.id));
        }
    }
}

fn warning(Omission { reason, property }: &Omission, objects: BTreeSet<String>) -> Diagnostic {
    let property = property.map(|wire| format!("the property `{}` of ", wire.escape_debug())).unwrap_or_default();
    let objects = listed(&Vec::from_iter(objects), 3);
    Diagnostic::warning(Code::Omitted, format!("the Pulumi schema leaves out {property}{objects}: {reason}"))
        .help("the languages that k8sgen prints itself have more: try `--lang java` or `--lang dotnet`")
}
