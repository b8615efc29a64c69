//! `pom.xml` and the README.

use std::collections::BTreeMap;

use super::settings::{DEPENDENCIES, JavaSdk};
use crate::lang::classes::{self, ClassName};
use crate::lang::file::{File, NOTICE, published_description};
use crate::lang::readme::{self, Readme, Snippet};
use crate::lang::text::{put, xml_text};
use crate::model::{ModuleId, ModuleSummary};

/// Maven 3.8 would take a compiler plugin that does not know `release`.
const COMPILER_PLUGIN: &str = "3.13.0";

pub fn files(sdk: &JavaSdk, modules: &[ModuleSummary]) -> Vec<File> {
    vec![pom(sdk), readme(sdk, modules)]
}

fn pom(sdk: &JavaSdk) -> File {
    let (package, about) = (sdk.package, &sdk.package.settings.about);
    let mut out = String::new();
    put!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
    put!(out, "<!-- {NOTICE} -->");
    put!(out, r#"<project xmlns="http://maven.apache.org/POM/4.0.0">"#);
    put!(out, "  <modelVersion>4.0.0</modelVersion>");
    put!(out, "  <groupId>{}</groupId>", sdk.group);
    put!(out, "  <artifactId>{}</artifactId>", package.name);
    put!(out, "  <version>{}</version>", package.version());
    put!(out, "  <name>{}</name>", package.name);
    put!(out, "  <description>{}</description>", xml_text(published_description(package)));
    if let Some(homepage) = &about.homepage {
        put!(out, "  <url>{}</url>", xml_text(homepage));
    }
    if let Some(license) = &about.license {
        put!(
            out,
            "  <licenses>\n    <license>\n      <name>{}</name>\n    </license>\n  </licenses>",
            xml_text(license)
        );
    }
    if let Some(repository) = about.repository.as_deref().map(xml_text) {
        put!(out, "  <scm>\n    <url>{repository}</url>\n    <connection>scm:git:{repository}</connection>\n  </scm>");
    }
    put!(out, "  <properties>");
    put!(out, "    <maven.compiler.release>11</maven.compiler.release>");
    put!(out, "    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>");
    put!(out, "  </properties>");
    put!(out, "  <dependencies>");
    for (artifact, version) in dependencies(sdk) {
        let (group, name) = artifact.split_once(':').unwrap_or((artifact, artifact));
        out += &dependency("    ", group, name, version);
    }
    put!(out, "  </dependencies>");
    put!(out, "  <build>\n    <plugins>\n      <plugin>");
    put!(out, "        <artifactId>maven-compiler-plugin</artifactId>");
    put!(out, "        <version>{COMPILER_PLUGIN}</version>");
    put!(out, "      </plugin>\n    </plugins>\n  </build>");
    put!(out, "</project>");
    File::new("pom.xml", out)
}

/// The version of each dependency, by `group:artifact`.
fn dependencies<'a>(sdk: &JavaSdk<'a>) -> BTreeMap<&'a str, &'a str> {
    let mut versions = BTreeMap::from([("com.google.code.findbugs:jsr305", "3.0.2"), ("com.pulumi:pulumi", "1.36.1")]);
    if !sdk.package.builtin {
        versions.insert("com.pulumi:kubernetes", "4.0.0");
    }
    versions.extend(sdk.package.settings.of_languages.table(&DEPENDENCIES));
    versions
}

fn dependency(indent: &str, group: &str, artifact: &str, version: &str) -> String {
    let mut out = String::new();
    put!(out, "{indent}<dependency>");
    put!(out, "{indent}  <groupId>{group}</groupId>");
    put!(out, "{indent}  <artifactId>{artifact}</artifactId>");
    put!(out, "{indent}  <version>{}</version>", xml_text(version));
    put!(out, "{indent}</dependency>");
    out
}

fn readme(sdk: &JavaSdk, modules: &[ModuleSummary]) -> File {
    let (package, kinds) = (sdk.package, readme::kinds(modules));
    let example = classes::patch_class(&kinds).map(|(patch, args)| {
        let (class, folder) = (&patch.name, sdk.package_of(&patch));
        let (module, name) = (Some(ModuleId::meta()), "ObjectMetaPatch".into());
        let mut out = String::new();
        put!(out, "import com.pulumi.Pulumi;");
        put!(out, "import {folder}.{class};");
        put!(out, "import {folder}.{args};");
        put!(out, "import {};", sdk.input(&ClassName { module, name, is_upstream: !package.builtin }));
        put!(out, "import java.util.Map;\n");
        put!(out, "public class App {{");
        put!(out, "    public static void main(String[] args) {{");
        put!(out, "        Pulumi.run(context -> new {class}(\"example\", {args}.builder()");
        put!(out, r#"            .metadata(ObjectMetaPatchArgs.builder().name("example").labels(Map.of("team", "web")).build())"#);
        put!(out, "            .build()));");
        put!(out, "    }}");
        put!(out, "}}");
        Snippet { language: "java", code: out }
    });
    let code = dependency("", sdk.group, &package.name, &package.version().to_string());
    let name = format!("{}:{}", sdk.group, package.name);
    Readme { name: &name, install: Snippet { language: "xml", code }, example, kinds }.file(package)
}
