//! The options for Pulumi's generators of .NET and Java: above all, the namespace of each module.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::names::capitalised;
use super::settings::SchemaSdk;
use super::tokens::token_module;
use crate::model::{Module, ModuleId};
use crate::names;

/// The labels and versions that have an inner capital in the namespaces of the upstream SDK and of crd2pulumi.
#[rustfmt::skip]
const WITH_INNER_CAPITAL: [&str; 14] = [
    "AdmissionRegistration", "ApiExtensions", "ApiRegistration", "FlowControl", "StorageMigration",
    "V1Alpha1", "V1Alpha2", "V1Alpha3", "V1Beta1", "V1Beta2", "V1Beta3", "V2Alpha1", "V2Beta1", "V2Beta2",
];

pub fn options(sdk: &SchemaSdk, modules: &[Arc<Module>]) -> Value {
    let package = sdk.package;
    let mut csharp = json!({"namespaces": {}, "packageReferences": {"Pulumi": "3.*"}, "respectSchemaVersion": true});
    let mut java = json!({"packages": {}});
    for (in_token, id) in token_modules(modules) {
        csharp["namespaces"][&in_token] = format!("{}.{}", namespace(&id.label), namespace(&id.version)).into();
        java["packages"][&in_token] = format!("{}.{}", id.label, id.version).into();
    }
    if sdk.extends_upstream {
        csharp["compatibility"] = "kubernetes20".into();
        csharp["dictionaryConstructors"] = true.into();
        csharp["packageReferences"]["Pulumi.Kubernetes"] = package.settings.provider_version.to_string().into();
    } else {
        // Types take their namespace from their token, and resources from the package.
        for name in ["kubernetes", &package.name] {
            csharp["namespaces"][name] = names::pascal(&package.name).into();
            java["packages"][name] = names::folder(&package.name).into();
        }
    }
    json!({"csharp": csharp, "java": java})
}

/// The module for the middle part of each token.
fn token_modules(modules: &[Arc<Module>]) -> BTreeMap<String, ModuleId> {
    let mut ids = BTreeMap::from([(ModuleId::meta().to_string(), ModuleId::meta())]);
    for module in modules {
        for gvk in module.resources.iter().map(|resource| &resource.identity.gvk) {
            ids.insert(format!("{}/{}", gvk.group, gvk.version), module.id.clone());
        }
        for ty in &module.types {
            ids.insert(token_module(module, &ty.group), module.id.clone());
        }
    }
    ids
}

/// The namespace in C# of a label or a version.
pub fn namespace(folder: &str) -> String {
    let known = WITH_INNER_CAPITAL.iter().find(|name| name.eq_ignore_ascii_case(folder));
    known.map_or_else(|| capitalised(folder), |&name| name.into())
}
