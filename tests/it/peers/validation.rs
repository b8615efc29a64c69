//! `validate` and `--used-by` on what the real CLI prints, for a program that uses CloudNativePG and has no cluster.

use std::process::Output;

use serde_json::{Value, json};

use super::peer;
use crate::support::corpus::corpus;
use crate::support::tools::tool;
use crate::support::{Run, Space};

const PYTHON: &str = r#"import pulumi, pulumi_kubernetes as k8s
from pulumi_crds.postgresql.v1 import Cluster

options = pulumi.ResourceOptions(provider=k8s.Provider("files", render_yaml_to_directory="rendered"))
Cluster("db", metadata={"name": "db"}, opts=options,
        spec={"instances": 0, "description": "a", "image_name": pulumi.Output.secret("hunter2")})
"#;

const JAVASCRIPT: &str = r#"const pulumi = require("@pulumi/pulumi"), k8s = require("@pulumi/kubernetes");
const { Cluster } = require("./sdk/nodejs").postgresql.v1;

const provider = new k8s.Provider("files", { renderYamlToDirectory: "rendered" });
new Cluster("db", { metadata: { name: "db" },
    spec: { instances: 0, description: "a", imageName: pulumi.secret("hunter2") } }, { provider });
"#;

fn pulumi(space: &Space, args: &[&str]) -> String {
    let programs = [peer("K8SGEN_PULUMI"), peer("K8SGEN_PROVIDER")];
    let inherited: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
    let path = programs.iter().map(|program| program.parent().unwrap()).chain(inherited.iter().map(|each| &**each));
    let mut pulumi = space.program(&programs[0]);
    pulumi
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("PYTHONPATH", space.path("sdk/python"))
        .env("PULUMI_PYTHON_CMD", tool("python/bin/python"))
        .env("PULUMI_HOME", space.home().join("pulumi"))
        .env("PULUMI_BACKEND_URL", format!("file://{}", space.home().display()))
        .env("PULUMI_CONFIG_PASSPHRASE", "test")
        .env("PULUMI_SKIP_UPDATE_CHECK", "true")
        .env("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
        .env_remove("KUBERNETES_SERVICE_HOST");
    let output: Output = pulumi.args(args).arg("--non-interactive").output().unwrap();
    Run::from(output).succeeds().stdout
}

fn assert_names_line_5(runtime: Value, program: &str, text: &str) {
    let space = Space::empty();
    let crd = std::fs::read_to_string(corpus().path("crds/cloudnative-pg/postgresql.cnpg.io_clusters.yaml")).unwrap();
    space.write("crd.yaml", &crd);
    space.write("next.yaml", crd.replacen("\n              description:\n", "\n              summary:\n", 1));
    space.write("k8sgen.toml", format!("[[package]]\nsources = ['crd.yaml']\nlanguages = [{}]\n", runtime["name"]));
    space.write("Pulumi.yaml", json!({"name": "shop", "runtime": runtime}).to_string());
    space.write(program, text);
    space.write("package.json", "{}");
    std::os::unix::fs::symlink(tool("node/node_modules"), space.path("node_modules")).unwrap();
    std::fs::create_dir_all(space.home()).unwrap();
    space.build();
    pulumi(&space, &["stack", "init", "test"]);

    let save = |args: &[&str]| space.write("pulumi.json", pulumi(&space, args));
    let preview = ["preview", "--json", "--show-sames"];
    save(&preview);
    let finding = format!("error: Cluster `db`: spec.instances is 0, and must be at least 1\n --> {program}:5\n\n");
    assert_eq!(space.run(&["validate", "pulumi.json"]).exits(1).stderr, finding);

    space.edit(program, |text| text.replace(": 0", ": 1"));
    pulumi(&space, &["up", "--yes", "--skip-preview"]);
    for args in [&preview[..], &["stack", "export", "--show-secrets"]] {
        save(args);
        space.run(&["validate", "pulumi.json", "--deny-warnings"]).succeeds().says("no findings in 1 object");
        let run = space.run(&["diff", "next.yaml", "--used-by", "pulumi.json"]).exits(1);
        let run = run.says(&format!("Cluster spec.description: removed\n    {program}:5: Cluster `db`\n"));
        assert!(!(run.stdout + &run.stderr).contains("hunter2"));
    }
    save(&["preview", "--json"]);
    space.run(&["validate", "pulumi.json"]).says("the preview leaves out 2 unchanged resources");
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI, K8SGEN_PROVIDER and the corpus"]
fn findings_and_changes_name_the_line_of_a_python_program() {
    assert_names_line_5(json!({"name": "python"}), "__main__.py", PYTHON);
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI, K8SGEN_PROVIDER and the corpus"]
fn findings_and_changes_name_the_line_of_a_node_program() {
    assert_names_line_5(json!({"name": "nodejs", "options": {"typescript": false}}), "index.js", JAVASCRIPT);
}
