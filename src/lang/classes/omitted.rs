//! The fields that Pulumi's runtimes for Java and .NET cannot carry, which are left out with a warning.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, listed};
use crate::lang::backend;
use crate::model::{Module, Package};

/// Why a class cannot have a member of this wire name, if it cannot.
pub fn reason(wire: &str, is_in_resource: bool) -> Option<&'static str> {
    match wire {
        "id" | "urn" if is_in_resource => Some("Pulumi reserves that name in a resource"),
        _ if wire.trim().is_empty() => Some("Pulumi takes a blank name for none"),
        _ => None,
    }
}

/// What each language that prints classes leaves out of `modules`.
pub fn warnings(package: &Package, modules: &[Arc<Module>]) -> Vec<Diagnostic> {
    let fields = omitted_fields(modules);
    let mut warnings = Vec::new();
    for &language in package.settings.languages.iter().filter(|&&language| backend(language).prints_classes()) {
        for ((wire, reason), owners) in &fields {
            let (title, wire, owners) = (backend(language).title(), wire.escape_debug(), listed(owners, 3));
            let message = format!("{title} leaves out the field `{wire}` of {owners}: {reason}");
            let help = "to set it, declare the object in YAML, with `ConfigGroup` of the official SDK";
            warnings.push(Diagnostic::warning(Code::Omitted, message).help(help));
        }
    }
    warnings
}

/// Whether the diagnostics of a build may include [`warnings`] about fields.
pub fn has_omitted_fields(package: &Package, diagnostics: &[Diagnostic]) -> bool {
    super::are_printed(package) && diagnostics.iter().any(|each| each.code == Code::Omitted && !each.is_note())
}

/// The types and resources that lose a field, by its wire name and the reason.
fn omitted_fields(modules: &[Arc<Module>]) -> BTreeMap<(&str, &'static str), Vec<String>> {
    let mut owners: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for module in modules {
        let types = module.types.iter().map(|ty| (&ty.name, &ty.aliases[..], &ty.fields, false));
        let resources = module.resources.iter().map(|each| (&each.identity.name, &[][..], &each.outputs, true));
        let mut found = Vec::new();
        for (name, aliases, fields, is_resource) in types.chain(resources) {
            for field in fields {
                let Some(reason) = reason(&field.wire, is_resource) else { continue };
                found.extend(aliases.iter().chain([name]).map(|name| (is_resource, name, (&*field.wire, reason))));
            }
        }
        found.sort_unstable();
        for (_, name, field) in found {
            owners.entry(field).or_default().push(format!("{}/{name}", module.id));
        }
    }
    owners
}
