//! Typed values of Helm charts. `tests/charts/shop` is a made-up chart.

mod corpus;
mod inputs;
mod languages;
mod pins;

use serde_json::json;

use crate::support::server::Server;
use crate::support::tools::tool;
use crate::support::{Space, crd, repository, tree};

const MODULE: &str = "sdk/python/pulumi_platform/charts/web_shop.py";
const VALUES: &str = "chart/values.yaml";

/// Go takes minutes to compile the official `helm/v3`, which imports the whole API. So its tests have their own.
const SMALL_API: [&str; 2] = ["--include", "core/v1/ConfigMap"];

fn with_shop(lines: &str) -> Space {
    let space = Space::empty().with_args(&[]);
    add_shop(&space, lines);
    space
}

/// Gives a project the made-up chart in `chart/`, and one package with these lines.
pub fn add_shop(space: &Space, lines: &str) {
    for (path, text) in tree(&repository().join("tests/charts/shop")).iter().filter(|(path, _)| !path.ends_with('/')) {
        space.write(&format!("chart/{path}"), text);
    }
    configure(space, lines);
}

fn configure(space: &Space, lines: &str) {
    space.write("k8sgen.toml", format!("[[package]]\nname = 'platform'\n{lines}\n"));
}

fn local() -> Space {
    with_shop("charts = ['helm:./chart']")
}

/// Adds the chart as it is to the repository that the server has.
pub fn publish(space: &Space, version: &str, server: &Server) {
    let helm = tool("kubernetes/bin/helm");
    space.tool(&helm, "", &["package", "chart", "--version", version, "--destination", "repository"]);
    space.tool(&helm, "", &["repo", "index", "repository"]);
    for (name, content) in space.tree("repository") {
        server.serve(&format!("/{name}"), content);
    }
}

fn replacing(from: &'static str, to: &'static str) -> impl Fn(&str) -> String {
    move |text| text.replace(from, to)
}

#[test]
fn a_local_chart_needs_no_helm_and_no_other_source() {
    let mut space = local();
    space.variables.insert("PATH", space.path("chart").display().to_string());
    space.try_build(&["--locked", "--offline"]).succeeds();
    assert!(space.read(MODULE).contains("    replicaCount: Value[int]\n") && !space.exists("k8sgen.lock"));
    assert_eq!(space.build().queries(), [0, 0, 0]);

    space.run(&["build", "--chart", "helm:./chart", "--name", "platform", "--out", "other"]).succeeds();
    assert_eq!(space.tree("other"), space.tree("sdk"));
    for language in ["schema", "java", "dotnet"] {
        space.try_build(&["--lang", language]).succeeds().says(&format!("`{language}` has no modules for charts"));
    }
    space.run(&["build", "--chart", "chart"]).exits(2).says("`chart` is not a chart");
    space.run(&["build", "--chart", "helm:./gone"]).exits(2).says("gone does not exist");
    space.run(&["build", "--chart", "helm:./chart/templates"]).exits(2).says("it has no Chart.yaml");
}

#[test]
fn an_edit_rewrites_only_the_module_of_its_chart() {
    let space = with_shop("sources = ['crds']\ncharts = ['helm:./chart', 'helm:./chart/charts/cache']");
    space.write("crds/a.json", crd::with_fields("a.example.com", "Widget", &["size"]));
    space.build();
    space.edit("chart/templates/settings.yaml", |text| format!("{text}# {{{{ .Values.banner }}}}\n"));
    space.run(&["check"]).exits(1).says("web_shop.py");
    let built = space.build();
    assert_eq!((built.queries(), &built.written[..]), ([0, 0, 1], &[MODULE["sdk/".len()..].to_owned()][..]));
    space.run(&["explain", MODULE]).succeeds().says("chart/values.yaml").says("chart/templates/settings.yaml changed");

    space.remove(MODULE);
    space.build();
    space.assert_equals_clean_build();
    configure(&space, "sources = ['crds']");
    space.build();
    assert!(!space.exists("sdk/python/pulumi_platform/charts"));
    space.assert_equals_clean_build();
}

#[test]
fn a_broken_chart_changes_nothing_and_keeps_its_module_if_the_build_goes_on() {
    let space = with_shop("charts = ['helm:./chart', 'helm:./chart/charts/cache']");
    space.build();
    let (before, values) = (space.tree("sdk"), space.read(VALUES));
    space.write(VALUES, "a: 1\nb: c: d\n");
    space.edit("chart/charts/cache/values.yaml", replacing("entries", "slots"));
    space.try_build(&[]).exits(2).says("chart/values.yaml:2");
    assert_eq!(space.tree("sdk"), before);

    for _ in 0..2 {
        space.try_build(&["--keep-going"]).exits(2).says("chart/values.yaml:2");
        assert!(
            space.exists(MODULE) && space.read("sdk/python/pulumi_platform/charts/__init__.py").contains("web_shop")
        );
        assert!(space.read("sdk/python/pulumi_platform/charts/cache.py").contains("slots"));
    }
    space.write(VALUES, values);
    space.build();
    space.assert_equals_clean_build();
}

#[test]
fn charts_share_their_folder_with_an_api_group_and_never_a_module() {
    let space = with_shop("sources = ['crds']\ncharts = ['helm:./chart', 'helm:./copy']");
    space.write("crds/a.json", crd::with_fields("charts.example.com", "Widget", &["size"]));
    space.copy("chart", "copy");
    space.edit("copy/values.yaml", replacing("EUR", "CHF"));
    space.try_build(&[]).exits(2).says("both want the module `charts/web_shop`");

    configure(&space, "sources = ['crds']\ncharts = ['helm:./chart', { source = 'helm:./copy', name = 'swiss-shop' }]");
    space.build();
    let index = space.read("sdk/python/pulumi_platform/charts/__init__.py");
    assert!(index.contains(r#"modules=["swiss_shop", "v1", "web_shop"]"#), "{index}");
    assert!(space.exists("sdk/python/pulumi_platform/charts/v1/Widget.py"));
}

#[test]
fn a_watcher_follows_a_chart_and_says_what_changed() {
    let space = local();
    let watch = space.watch(&[]);
    watch.built();
    space.save_edit(VALUES, |text| format!("{text}banner: hello\n"));
    let built = watch.until(|_| space.read(MODULE).contains("banner"));
    assert_eq!(built["changes"], json!(["+ Values.banner"]), "{built}");
    space.save("chart/templates/new.yaml", "{{ .Values.footer }}");
    watch.until(|_| space.read(MODULE).contains("footer"));
}

#[test]
fn diff_reports_removed_retyped_and_added_values_and_new_defaults() {
    let space = local();
    space.commit_all("");
    space.copy("chart", "old");
    space.run(&["diff", "--base", "HEAD"]).succeeds().says("no changes");
    space.edit(VALUES, replacing("replicaCount: 1", "replicaCount: many\nbanner: hello"));
    space.edit(VALUES, replacing("  class: a\n", ""));
    space.edit("chart/charts/cache/values.yaml", replacing("100", "200"));

    for args in [&["--base", "HEAD"][..], &["--chart", "helm:./old", "--chart", "helm:./chart"]] {
        let events = space.run(&[&["diff", "--json"], args].concat()).exits(1).events();
        let changes: Vec<_> = events[1..].iter().map(|each| json!([each["rule"], each["places"][0]["path"]])).collect();
        let expected = json!([
            ["type-changed", "replicaCount"],
            ["field-removed", "odd-key.class"],
            ["default-changed", "cache.entries"],
            ["default-changed", "replicaCount"],
            ["field-added", "banner"],
        ]);
        assert_eq!(json!(changes), expected);
    }
    space.edit(VALUES, replacing("  enabled: false", "  enabled: false\nlegacy: 1"));
    space.commit_all("");
    space.edit(VALUES, replacing("legacy", "modern"));
    space.run(&["diff", "--base", "HEAD"]).exits(1).says("charts/web_shop Values").says("- legacy: removed");
}

#[test]
fn init_writes_the_charts_that_it_is_given() {
    let space = local();
    space.run(&["init", "--force", "--chart", "helm:./chart", "--name", "platform"]).succeeds().says("gave no warning");
    assert!(!space.read("k8sgen.toml").contains("sources"));
    space.build();
    assert!(space.exists(MODULE));
}
