//! The fields that Pulumi's runtimes for Java and .NET cannot carry, which are left out with a warning.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, listed};
use crate::lang::part::Part;

/// Why a class cannot have a member of this wire name, if it cannot.
pub fn reason(wire: &str, is_in_resource: bool) -> Option<&'static str> {
    match wire {
        "id" | "urn" if is_in_resource => Some("Pulumi reserves that name in a resource"),
        _ if wire.trim().is_empty() => Some("Pulumi takes a blank name for none"),
        _ => None,
    }
}

/// `title` is the language's name in a sentence.
pub fn warnings(title: &str, root: &Part) -> Vec<Diagnostic> {
    let Part::Whole(modules) = root else { return Vec::new() };
    let mut owners: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    for module in modules {
        let types = module.types.iter().map(|ty| (&ty.name, &ty.fields, false));
        let resources = module.resources.iter().map(|resource| (&resource.identity.name, &resource.outputs, true));
        for (name, fields, is_resource) in types.chain(resources) {
            for field in fields {
                if let Some(reason) = reason(&field.wire, is_resource) {
                    owners.entry((&field.wire, reason)).or_default().push(format!("{}/{name}", module.id));
                }
            }
        }
    }
    let warning = |((wire, reason), owners): ((&str, &str), Vec<String>)| {
        let (wire, owners) = (wire.escape_debug(), listed(&owners, 3));
        Diagnostic::warning(Code::Omitted, format!("{title} leaves out the field `{wire}` of {owners}: {reason}"))
            .help("to set it, declare the object in YAML, with `ConfigGroup` of the official SDK")
    };
    owners.into_iter().map(warning).collect()
}
