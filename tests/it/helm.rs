//! `helm:CHART[@VERSION]`, with the real helm.

use std::fs;

use serde_json::json;

use crate::support::crd::add_field;
use crate::support::server::{Server, answer, example};
use crate::support::tools::tool;
use crate::support::{Space, assert_same_tree};

const WIDGET_INPUTS: &str = "sdk/python/pulumi_crds/widgets/v1/_inputs.py";
const GADGETS: &str = "sdk/python/pulumi_crds/gadgets";

/// In `chart/`. The widget is in `crds/`, and the gadget a template that a value turns on. Each rendering differs.
fn with_chart(sources: &str) -> Space {
    let space = Space::configured(sources).with_helm();
    space.write("chart/Chart.yaml", "apiVersion: v2\nname: things\nversion: 1.0.0\nkubeVersion: '>=1.29.0-0'\n");
    space.write("chart/values.yaml", "gadgets: {enabled: false}\npassword: none\n");
    space.write("chart/crds/widget.yaml", example("widget.yaml"));
    let webhook = "\nspec:\n  conversion:\n    webhook:\n      clientConfig:\n        caBundle: {{ randAlpha 20 }}\n";
    let gadget = example("gadget.yaml").replace("\nspec:\n", webhook);
    space.write("chart/templates/gadget.yaml", format!("{{{{ if .Values.gadgets.enabled }}}}\n{gadget}{{{{ end }}}}"));
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: not-a-CustomResourceDefinition}\n";
    space.write("chart/templates/secret.yaml", format!("{secret}stringData:\n  key: {{{{ .Values.password }}}}\n"));
    space
}

/// Adds the chart as it is to the repository that the server has, and returns the archive.
fn publish(space: &Space, version: &str, server: &Server) -> Vec<u8> {
    let helm = tool("kubernetes/bin/helm");
    space.tool(&helm, "", &["package", "chart", "--version", version, "--destination", "repository"]);
    space.tool(&helm, "", &["repo", "index", "repository"]);
    for (name, content) in space.tree("repository") {
        server.serve(&format!("/{name}"), content);
    }
    fs::read(space.path(&format!("repository/things-{version}.tgz"))).unwrap()
}

#[test]
#[ignore = "needs scripts/test"]
fn a_local_chart_gives_its_crds_and_its_templates_and_keeps_its_secrets() {
    let mut space = with_chart("'helm:chart'");
    space.build();
    assert!(!space.exists(GADGETS) && !space.exists("k8sgen.lock"));

    space.write("a,b.yaml", "gadgets: {enabled: false}\npassword: s3cret\n");
    space.configure("{ source = 'helm:./chart', values-files = ['a,b.yaml'], values = { gadgets.enabled = true } }");
    space.try_build(&["--locked", "--offline"]).succeeds();
    assert_same_tree(&space.tree("sdk"), &Space::with(&["widget.yaml", "gadget.yaml"]).clean_build());
    space.assert_nowhere("s3cret");

    space.variables.insert("PATH", space.path("crds").display().to_string());
    assert_eq!(space.build().queries(), [0, 0, 0]);
    space.edit("chart/crds/widget.yaml", add_field("flavour"));
    space.try_build(&[]).exits(2).says("helm:./chart").says("helm is not installed");
}

#[test]
#[ignore = "needs scripts/test"]
fn a_local_chart_is_watched_and_compared_with_a_revision() {
    let space = with_chart("{ source = 'helm:chart', values-files = ['values.yaml'] }");
    space.write("values.yaml", "{}");
    space.commit_all("");
    let watch = space.watch(&[]);
    watch.built();
    space.save("values.yaml", "gadgets: {enabled: true}");
    watch.until(|_| space.exists(GADGETS));
    space.save_edit("chart/crds/widget.yaml", add_field("flavour"));
    watch.until(|_| space.read(WIDGET_INPUTS).contains("flavour"));
    space.run(&["diff", "--base", "HEAD"]).succeeds().says("flavour").says("Gadget");
}

#[test]
#[ignore = "needs scripts/test"]
fn a_chart_of_a_repository_keeps_its_version_until_an_update() {
    let server = Server::start();
    let source =
        |values| format!("{{ source = 'helm:things@^1', repository = '{}', values = {values} }}", server.url(""));
    let space = with_chart(&source("{}"));
    publish(&space, "1.0.0", &server);
    space.build();
    space.edit("chart/crds/widget.yaml", add_field("flavour"));
    publish(&space, "1.1.0", &server);
    publish(&space, "2.0.0", &server);

    space.configure(&source("{ gadgets.enabled = true, password = 's3cret' }"));
    space.try_build(&["--locked"]).exits(2).says("has no pin for it");
    space.build();
    assert!(space.exists(GADGETS) && !space.read(WIDGET_INPUTS).contains("flavour"));
    assert_eq!(space.read("k8sgen.lock").matches("version = \"1.0.0\"").count(), 1);
    space.assert_equals_clean_build();

    space.run(&["update", "things"]).succeeds().says("from 1.0.0 to 1.1.0").says("flavour");
    space.run(&["vendor"]).succeeds();
    space.try_build(&["--offline", "--no-cache"]).succeeds();
    assert!(space.read(WIDGET_INPUTS).contains("flavour"));
    space.assert_nowhere("s3cret");

    space.tool(tool("kubernetes/bin/helm"), "", &["repo", "add", "ours", &server.url("")]);
    space.run(&["build", "helm:ours/things@2.0.0"]).succeeds();
    space.run(&["build", "helm:ours/things@3.0.0"]).exits(2).says("helm:ours/things@3.0.0").says("check the chart");
}

#[test]
#[ignore = "needs scripts/test"]
fn a_chart_comes_from_an_oci_registry() {
    let server = Server::start();
    let space = with_chart(&format!("{{ source = 'helm:oci://{}/things@1.0.0', plain-http = true }}", server.address));
    let describe = |media_type: &str, content: &[u8]| {
        space.write("blob", content);
        let digest = format!("sha256:{:.64}", space.tool("openssl", "", &["dgst", "-sha256", "-r", "blob"]));
        server.serve(&format!("/v2/things/blobs/{digest}"), content);
        json!({"mediaType": media_type, "digest": digest, "size": content.len()})
    };
    let manifest = json!({
        "schemaVersion": 2,
        "config": describe("application/vnd.cncf.helm.config.v1+json", br#"{"name": "things", "version": "1.0.0"}"#),
        "layers": [describe("application/vnd.cncf.helm.chart.content.v1.tar+gzip", &publish(&space, "1.0.0", &server))],
    });
    let digest = describe("", manifest.to_string().as_bytes())["digest"].as_str().unwrap().to_owned();
    let headers =
        ["Content-Type: application/vnd.oci.image.manifest.v1+json", &format!("Docker-Content-Digest: {digest}")];
    for reference in ["1.0.0", &digest] {
        let reply = answer("200 OK", &headers, manifest.to_string());
        server.handle(&format!("/v2/things/manifests/{reference}"), move |_| reply.clone());
    }
    space.build();
    assert_same_tree(&space.tree("sdk"), &Space::with(&["widget.yaml"]).clean_build());
    assert!(space.read("k8sgen.lock").contains("version = \"1.0.0\""));
}

#[test]
#[ignore = "needs scripts/test"]
fn a_chart_that_gives_nothing_says_why() {
    let space = with_chart("{ source = 'helm:chart', kube-version = '1.20.0' }");
    space.try_build(&[]).exits(2).says("requires kubeVersion").says("`kube-version`");
    space.run(&["build", "helm:./chart@1.0.0"]).exits(2).says("a local chart has no versions");
    space.edit("chart/crds/widget.yaml", |text| text.replace("  group:", "  grope:"));
    space.run(&["build", "helm:chart"]).exits(2).says("helm:chart/crds/widget.yaml").says("group");
    space.remove("chart/crds");
    space.run(&["build", "helm:chart"]).exits(2).says("the chart renders no CRD").says("`values = ");
}

#[test]
#[ignore = "needs scripts/test"]
fn a_hidden_file_of_a_local_chart_counts_unless_helm_ignores_it() {
    let mut space = with_chart("'helm:chart'");
    space.remove("chart/crds");
    space.write("chart/.helmignore", ".notes/\n");
    space.write("chart/.schemas/w.yaml", example("widget.yaml"));
    space.write("chart/templates/widget.yaml", r#"{{ .Files.Get ".schemas/w.yaml" }}"#);
    let watch = space.watch(&[]);
    watch.built();
    space.save_edit("chart/.schemas/w.yaml", add_field("flavour"));
    watch.until(|_| space.read(WIDGET_INPUTS).contains("flavour"));
    drop(watch);

    space.write("chart/.notes/today", "Nothing.");
    space.write("chart/.git/HEAD", "Nothing.");
    space.variables.insert("PATH", space.path("crds").display().to_string());
    assert!(space.build().written.is_empty());
}

#[test]
#[ignore = "needs scripts/test"]
fn a_chart_that_was_renamed_is_still_local_in_the_revision() {
    let space = with_chart("'helm:chart'");
    space.commit_all("");
    fs::rename(space.path("chart"), space.path("renamed")).unwrap();
    space.configure("'helm:renamed'");
    space.run(&["diff", "--base", "HEAD"]).succeeds().says("no changes to the SDK");
}
