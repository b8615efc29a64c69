//! Mends the C# that `pulumi package gen-sdk` prints for `k8sgen crd2pulumi`.

use crate::config::Settings;
use crate::lang::gen_sdk::{Files, GenSdkLanguage};
use crate::lang::template::Template;

pub const LANGUAGE: GenSdkLanguage = GenSdkLanguage {
    name: "dotnet",
    extension: "cs",
    needs_logo: true,
    official_namespace: "Pulumi",
    namespace_options: &[("csharp", "rootNamespace")],
    patch,
};

const PLUGIN_FILE: &str = "{\n  \"resource\": false,\n  \"name\": \"kubernetes\"\n}\n";
const BASE_CLASS: Template = Template::new(include_str!("KubernetesResource.cs"));

fn patch(mut files: Files, settings: &Settings) -> Option<Files> {
    // The package has no provider of its own, since the official SDK brings the real one.
    files.remove("Provider.cs");
    files.remove("logo.png");
    files.insert("pulumi-plugin.json".into(), PLUGIN_FILE.into());

    let (path, project) = files.iter_mut().find(|(path, _)| path.ends_with(".csproj"))?;
    *project = patch_project_file(project, settings);
    let namespace = path.trim_end_matches(".csproj");
    let base_class = BASE_CLASS.text().replace("Pulumi.Crds", namespace);
    files.insert("KubernetesResource.cs".into(), base_class);
    Some(files)
}

/// Gives the project the SDK's own version in place of the provider's, and takes out the logo.
fn patch_project_file(text: &str, settings: &Settings) -> String {
    let element = |version| format!("<Version>{version}</Version>");
    let text = text.replace(
        &element(&settings.provider_version),
        &element(settings.version.as_ref().unwrap_or(&settings.provider_version)),
    );
    let text = without_element(&text, "<PackageIcon>", "</PackageIcon>");
    without_element(&text, "<None Include=\"logo.png\">", "</None>")
}

fn without_element(text: &str, start_tag: &str, end_tag: &str) -> String {
    let Some((before, rest)) = text.split_once(start_tag) else { return text.into() };
    let after = rest.split_once(end_tag).map_or("", |(_, after)| after);
    format!("{}{after}", before.trim_end())
}
