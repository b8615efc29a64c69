//! The module of a chart as programs and type checkers see it.

use serde_json::{Map, Value, json};

use super::{SMALL_API, configure, publish, with_shop};
use crate::go::Program;
use crate::support::server::Server;
use crate::support::{Space, repository};
use crate::typescript::{equipped, script};

/// The SDK has the pinned chart as `web_shop`, its folder as `local`, and a chart of awkward text as `import`.
fn configured(server: &Server, language: &str, sources: &str) -> Space {
    let space = with_shop("").with_helm();
    publish(&space, "1.2.0", server);
    let pinned = format!("{{ source = 'helm:web-shop', repository = '{}' }}", server.url(""));
    let charts = format!("{pinned}, {{ source = 'helm:./chart', name = 'local' }}, 'helm:./awkward'");
    configure(&space, &format!("languages = ['{language}']\nsources = [{sources}]\ncharts = [{charts}]"));
    write_awkward_chart(&space);
    space
}

fn built(language: &str, sources: &str) -> Space {
    let server = Server::start();
    let space = configured(&server, language, sources);
    space.build();
    space
}

fn write_awkward_chart(space: &Space) {
    let text = "*/ \"\"\" \\N ` ${x} \u{2028}@ts-expect-error\n//go:build x\n+build x \"";
    let names = "class None str int Values Value Any _a __b 1 é a-b aB a_b OtherFields toString constructor items";
    let keys = || names.split(' ').chain(["", text]);
    let values: Map<_, _> = keys().map(|key| (key.into(), json!({key: text, "list": [text]}))).collect();
    let choice = json!({"description": text, "enum": [text, ""]});
    let schema: Map<_, _> = keys().map(|key| (key.into(), json!({"properties": {key: choice}}))).collect();
    let escaped = |value: Value| value.to_string().replace('\u{2028}', "\\u2028");
    space.write("awkward/Chart.yaml", escaped(json!({"name": "import", "version": text, "description": text})));
    space.write("awkward/values.yaml", escaped(values.into()));
    space.write("awkward/values.schema.json", json!({"properties": schema}).to_string());
}

/// A package of charts alone, which takes `helm` from the official SDK, and one that has its own.
const SOURCES: [&str; 2] = ["", "'kubernetes:builtin'"];

#[test]
#[ignore = "needs scripts/test"]
fn python_sends_what_the_official_resources_do() {
    for sources in SOURCES {
        let program = "import chart_program\nfrom pulumi_platform.charts import import_\nprint(import_.VERSION)";
        built("python", sources).python(program).succeeds().says("*/ \"\"\" \\N `");
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn python_checkers_take_outputs_and_nulls_and_find_what_is_wrong() {
    let space = built("python", "");
    space.assert_checkers_report_only_the_wrong_lines(
        r#"
from typing import cast

import pulumi
from pulumi_platform.charts import import_, local, web_shop

count = pulumi.Output.from_input(2)
values: web_shop.Values = {"replicaCount": count, "image": None, "settings": {"any": 1}, "odd-key": {"str": "a"}}
chart = web_shop.Chart("a", namespace="a", values=values, repository_opts={"username": "me"})
web_shop.Release("a", opts=pulumi.ResourceOptions(depends_on=[chart]), timeout=count).status.apply(print)
web_shop.Chart("a", values={"replicaCount": 2, **cast(web_shop.Values, {"newKey": 1})})
web_shop.Chart("a", values=pulumi.Output.secret(values))
import_.Chart("a", chart="a", values={"str": {"list": []}, "Values": {"list": []}})
web_shop.Chart("a", values={"replicaCont": 2})  # wrong
web_shop.Chart("a", values={"replicaCount": "two"})  # wrong
web_shop.Chart("a", values={"image": {"pullPolicy": "Sometimes"}})  # wrong
web_shop.Chart("a", values={"cache": {"entires": 1}})  # wrong
web_shop.Chart("a", values={"tolerations": [{"kye": "a"}]})  # wrong
web_shop.Chart("a", values={"hosts": [{"nmae": "a"}]})  # wrong
web_shop.Chart("a", namespase="a")  # wrong
local.Release("a")  # wrong
"#,
    );
    space.pyright(&["sdk/python"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn typescript_checks_values_and_sends_what_the_official_resources_do() {
    for (sources, helm) in SOURCES.into_iter().zip(["@pulumi/kubernetes", "./sdk/nodejs"]) {
        let space = equipped(built("nodejs", sources));
        space.write("helm.ts", format!("export {{ helm }} from \"{helm}\";"));
        script(&space, &["run.ts", "programs/charts.ts", "sdk/nodejs"]).succeeds();
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn go_sends_only_what_is_set() {
    let source = std::fs::read_to_string(repository().join("tests/go/testdata/charts/main.go")).unwrap();
    let (server, mut program) = (Server::start(), Program::new());
    let space = configured(&server, "go", "'kubernetes:builtin'");
    let config = space.path("k8sgen.toml").display().to_string();
    program.space.variables.clone_from(&space.variables);
    program.add("platform", &[&["--config", &config], &SMALL_API[..]].concat());
    program.check();
    program.run(&source);
}
