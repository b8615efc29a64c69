//! The project file, what tells Pulumi of the provider, and the README.

use std::collections::BTreeMap;

use super::settings::{DEPENDENCIES, DotnetSdk};
use super::types::INPUTS;
use crate::lang::classes::{self, ClassName};
use crate::lang::file::{File, NOTICE, published_description};
use crate::lang::readme::{self, README, Readme, Snippet};
use crate::lang::text::{put, xml_text};
use crate::model::{ModuleId, ModuleSummary};

pub fn files(sdk: &DotnetSdk, modules: &[ModuleSummary]) -> Vec<File> {
    // Without this file, Pulumi takes `Pulumi.Crds` for the SDK of a plugin `crds`.
    let plugin = File::pulumi_plugin(true, &sdk.package.settings.provider_version);
    vec![project_file(sdk), plugin, readme(sdk, modules)]
}

fn project_file(sdk: &DotnetSdk) -> File {
    let (package, about) = (sdk.package, &sdk.package.settings.about);
    let version = package.version().to_string();
    let properties = [
        ("PackageId", Some(&*sdk.root_namespace)),
        ("Version", Some(&version)),
        ("Description", Some(published_description(package))),
        ("PackageLicenseExpression", about.license.as_deref()),
        ("PackageProjectUrl", about.homepage.as_deref()),
        ("RepositoryUrl", about.repository.as_deref()),
        ("PackageReadmeFile", Some(README)),
        ("TargetFramework", Some("net8.0")),
        ("Nullable", Some("enable")),
        ("GenerateDocumentationFile", Some("true")),
    ];
    let mut out = format!("<!-- {NOTICE} -->\n");
    put!(out, r#"<Project Sdk="Microsoft.NET.Sdk">"#);
    put!(out, "  <PropertyGroup>");
    for (name, value) in properties {
        if let Some(value) = value {
            put!(out, "    <{name}>{}</{name}>", literal(value));
        }
    }
    put!(out, "    <!-- The SDK uses its own deprecated members, and not every field has a description. -->");
    put!(out, "    <NoWarn>$(NoWarn);CS0618;CS1591</NoWarn>");
    put!(out, "  </PropertyGroup>");
    put!(out, "  <ItemGroup>");
    let mut ranges = BTreeMap::from([("Pulumi", "[3.97.0,4)")]);
    ranges.extend(package.settings.of_languages.table(&DEPENDENCIES));
    for (name, range) in ranges {
        put!(out, r#"    <PackageReference Include="{name}" Version="{}" />"#, literal(range).replace('"', "&quot;"));
    }
    put!(out, r#"    <None Update="{README}" Pack="true" PackagePath="/" />"#);
    put!(out, r#"    <None Update="pulumi-plugin.json" Pack="true" PackagePath="content" />"#);
    put!(out, "  </ItemGroup>");
    put!(out, "</Project>");
    File::new(format!("{}.csproj", sdk.root_namespace), out)
}

/// Text in which MSBuild expands nothing.
fn literal(text: &str) -> String {
    xml_text(&text.replace('%', "%25").replace('$', "%24").replace('@', "%40"))
}

fn readme(sdk: &DotnetSdk, modules: &[ModuleSummary]) -> File {
    let kinds = readme::kinds(modules);
    let example = classes::patch_class(&kinds).map(|(patch, args)| {
        let metadata = ClassName { module: Some(ModuleId::meta()), ..patch.clone() };
        let mut out = String::new();
        put!(out, "using {};", sdk.namespace(&patch, None));
        put!(out, "using {};\n", sdk.namespace(&metadata, INPUTS));
        put!(out, "return await Pulumi.Deployment.RunAsync(() =>");
        put!(out, "{{");
        put!(out, "    _ = new {}(\"example\", new {args}", patch.name);
        put!(out, "    {{");
        put!(
            out,
            r#"        Metadata = new ObjectMetaPatchArgs {{ Name = "example", Labels = {{ {{ "team", "web" }} }} }},"#
        );
        put!(out, "    }});");
        put!(out, "}});");
        Snippet { language: "csharp", code: out }
    });
    let install = Snippet::shell(format!("dotnet add package {}", sdk.root_namespace));
    Readme { name: &sdk.root_namespace, install, example, kinds }.file(sdk.package)
}
