//! A pinned chart, deployed through its typed module.

use serde_json::{Value, json};

use super::deployment::Stack;
use crate::charts::{add_shop, publish};
use crate::support::server::Server;
use crate::support::tools::tool;

const TYPED: &str = r#"
const shop = require("./sdk/nodejs/charts/web_shop");

const values = { replicaCount: 2, settings: { discount: null, max_age: 1 }, cache: { enabled: true } };
new shop.Chart("chart", { values });
new shop.Release("release", { name: "release", values });
"#;

const OFFICIAL: &str = r#"
const { helm } = require("@pulumi/kubernetes");

const values = { replicaCount: 2, settings: { discount: null, max_age: 1 }, cache: { enabled: true } };
const pinned = { chart: "web-shop", version: "1.2.0", repositoryOpts: { repo: "REPOSITORY" }, values };
new helm.v4.Chart("chart", pinned);
new helm.v3.Release("release", { name: "release", ...pinned });
"#;

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI and K8SGEN_PROVIDER"]
fn a_chart_deploys_through_its_module_just_as_through_the_official_resources() {
    let (server, mut stack) = (Server::start(), Stack::new("nodejs"));
    let repository = server.url("").trim_end_matches('/').to_owned();
    let chart = format!("{{ source = 'helm:web-shop@^1', repository = '{repository}' }}");
    stack.space = stack.space.with_helm().with_args(&[]);
    let space = &stack.space;
    add_shop(space, &format!("languages = ['nodejs']\ncharts = [{chart}]"));
    publish(space, "1.2.0", &server);
    space.build();
    publish(space, "1.3.0", &server);
    space.write("package.json", "{}");
    std::os::unix::fs::symlink(tool("node/node_modules"), space.path("node_modules")).unwrap();

    space.write("index.js", TYPED);
    stack.pulumi(&["up", "--yes", "--skip-preview"]);
    let data_of = |name: &str| {
        let object = stack.cluster.kubectl(&["get", "configmap", name, "--output=json"]).succeeds();
        serde_json::from_str::<Value>(&object.stdout).unwrap()["data"].clone()
    };
    for name in ["chart", "release"] {
        let data = data_of(name);
        assert_eq!([&data["replicas"], &data["settings"]], ["2", r#"{"currency":"EUR","max_age":1}"#], "{name}");
        assert_eq!(data_of(&format!("{name}-cache")), json!({"entries": "100"}));
    }

    space.write("index.js", OFFICIAL.replace("REPOSITORY", &repository));
    assert_eq!(stack.plan(), [].into());
}
