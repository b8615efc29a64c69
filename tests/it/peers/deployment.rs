//! `pulumi up` on a local backend, with the real provider, against a real API server.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::peer;
use crate::support::cluster::Cluster;
use crate::support::tools::{python_tool, tool};
use crate::support::{Run, Space, crd};

const PYTHON: &str = r#"
import pulumi
from pulumi_crds.meta.v1 import ObjectMetaArgs
from pulumi_crds.shop.v1beta1 import Shelf, ShelfSpecArgs, ShelfSpecSlotsArgs

shelf = Shelf(
    "shelf",
    metadata=ObjectMetaArgs(name="shelf"),
    spec=ShelfSpecArgs(
        max_load=7,
        error_retry=True,
        slots=[ShelfSpecSlotsArgs(slot_name="top"), {"slot_name": "low"}],
        zones={"coldZone": {"zoneName": "ice"}},
        extras={"keep_me": {"andMe": 1}},
    ),
)
pulumi.export("load", shelf.spec.max_load)
"#;

const JAVASCRIPT: &str = r#"
const crds = require("./sdk");

const shelf = new crds.shop.v1beta1.Shelf("shelf", {
    metadata: { name: "shelf" },
    spec: {
        maxLoad: 7,
        error_retry: true,
        slots: [{ slotName: "top" }, { slotName: "low" }],
        zones: { coldZone: { zoneName: "ice" } },
        extras: { keep_me: { andMe: 1 } },
    },
});
exports.load = shelf.spec.maxLoad;
"#;

fn shelf_crd() -> String {
    let object = |field: &str| json!({"type": "object", "properties": {field: {"type": "string"}}});
    let properties = json!({
        "maxLoad": {"type": "integer"},
        "error_retry": {"type": "boolean"},
        "finish": {"type": "string", "enum": ["oak", "steel"], "default": "oak"},
        "slots": {"type": "array", "items": object("slotName")},
        "zones": {"type": "object", "additionalProperties": object("zoneName")},
        "extras": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
    });
    let spec = json!({"type": "object", "required": ["finish", "maxLoad"], "properties": properties});
    let root = json!({"type": "object", "properties": {"spec": spec}});
    crd::with_versions("shop.example.com", "Shelf", &[("v1", root.clone()), ("v1beta1", root)])
}

pub struct Stack {
    pub space: Space,
    pub cluster: Cluster,
    pulumi: PathBuf,
    provider: PathBuf,
    program: &'static str,
}

impl Stack {
    pub fn new(runtime: &str) -> Self {
        let (pulumi, provider) = (peer("K8SGEN_PULUMI"), peer("K8SGEN_PROVIDER"));
        let (space, cluster) = (Space::empty(), Cluster::start());
        let (program, text, options) = match runtime {
            "python" => ("__main__.py", PYTHON, json!({})),
            "nodejs" => ("index.js", JAVASCRIPT, json!({"typescript": false})),
            _ => ("main.go", "", json!({})),
        };
        space.write(
            "Pulumi.yaml",
            json!({"name": "shop", "runtime": {"name": runtime, "options": options}}).to_string(),
        );
        space.write(program, text);
        space.write("crds/shelf.yaml", shelf_crd());
        cluster.serve(&space);
        cluster.apply_crds(space.path("crds"));
        let stack = Self { space, cluster, pulumi, provider, program };
        stack.pulumi(&["stack", "init", "test"]);
        stack
    }

    pub fn pulumi(&self, args: &[&str]) -> Run {
        let peers = [&self.pulumi, &self.provider].map(|program| program.parent().unwrap().to_owned());
        let inherited: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect();
        let python_path = ["site", "sdk/python"].map(|folder| self.space.path(folder));
        let mut pulumi = self.space.program(&self.pulumi);
        pulumi
            .env("PATH", std::env::join_paths(peers.iter().chain(&inherited)).unwrap())
            .env("PYTHONPATH", std::env::join_paths(python_path).unwrap())
            .env("PULUMI_PYTHON_CMD", tool("python/bin/python"))
            .env("PULUMI_HOME", self.space.home().join("pulumi"))
            .env("PULUMI_BACKEND_URL", format!("file://{}", self.space.home().display()))
            .env("PULUMI_CONFIG_PASSPHRASE", "test")
            .env("PULUMI_SKIP_UPDATE_CHECK", "true")
            .env("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
            .envs(go_caches())
            .env_remove("KUBERNETES_SERVICE_HOST");
        succeeds(pulumi.args(args).arg("--non-interactive"))
    }

    /// Deploys, and returns the object as the API server has it.
    fn up(&self) -> Value {
        self.pulumi(&["up", "--yes", "--skip-preview"]);
        let object = self.cluster.kubectl(&["get", "shelfs.v1.shop.example.com", "shelf", "--output=json"]).succeeds();
        let object: Value = serde_json::from_str(&object.stdout).unwrap();
        let spec = json!({
            "maxLoad": 7,
            "error_retry": true,
            "finish": "oak",
            "slots": [{"slotName": "top"}, {"slotName": "low"}],
            "zones": {"coldZone": {"zoneName": "ice"}},
            "extras": {"keep_me": {"andMe": 1}},
        });
        assert_eq!(object["spec"], spec);
        assert_eq!(self.pulumi(&["stack", "output", "load"]).stdout.trim(), "7");
        object
    }

    /// The kinds of step that a preview plans, other than to leave a resource as it is.
    pub fn plan(&self) -> BTreeSet<String> {
        let preview: Value = serde_json::from_str(&self.pulumi(&["preview", "--json"]).stdout).unwrap();
        let summary = preview["changeSummary"].as_object().unwrap();
        assert!(summary.values().filter_map(Value::as_u64).sum::<u64>() >= 2, "{preview:#}");
        summary.keys().filter(|step| *step != "same").cloned().collect()
    }

    /// The versions that the stack's providers were asked for.
    fn provider_versions(&self) -> Vec<Value> {
        let state: Value = serde_json::from_str(&self.pulumi(&["stack", "export"]).stdout).unwrap();
        let resources = state["deployment"]["resources"].as_array().unwrap().iter();
        let providers = resources.filter(|resource| resource["type"] == "pulumi:providers:kubernetes");
        providers.map(|provider| provider["inputs"]["version"].clone()).collect()
    }

    /// `first` is the object as it was first deployed.
    fn assert_moves_to_v1_in_place(&self, first: &Value) {
        self.space.edit(self.program, |text| text.replace("v1beta1", "v1"));
        let plan = self.plan();
        assert!(plan.iter().all(|step| step == "update"), "{plan:?}");
        assert_eq!(self.up()["metadata"]["uid"], first["metadata"]["uid"]);
    }
}

/// The stack has a home folder of its own, and Go would start from nothing there.
fn go_caches() -> [(&'static str, String); 2] {
    ["GOCACHE", "GOMODCACHE"].map(|name| (name, succeeds(Command::new("go").args(["env", name])).stdout.trim().into()))
}

#[track_caller]
fn succeeds(command: &mut Command) -> Run {
    Run::from(command.output().unwrap()).succeeds()
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI and K8SGEN_PROVIDER"]
fn a_program_deploys_and_moves_to_another_version_in_place() {
    let stack = Stack::new("python");
    stack.space.edit(stack.program, |text| text.replace("pulumi_crds.meta", "pulumi_kubernetes.meta"));
    stack.space.edit(stack.program, |text| text.replace("{\"zoneName\"", "{\"zone_name\""));
    stack.space.build();
    let first = stack.up();
    assert_eq!(stack.plan(), [].into());
    stack.assert_moves_to_v1_in_place(&first);
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI, K8SGEN_PROVIDER and K8SGEN_CRD2PULUMI"]
fn a_python_stack_of_crd2pulumi_sees_no_change_after_the_switch() {
    let crd2pulumi = peer("K8SGEN_CRD2PULUMI");
    let stack = Stack::new("python");
    let space = &stack.space;
    let args = ["--pythonPath", "sdk/python", "--force", "crds/shelf.yaml"];
    succeeds(space.program(crd2pulumi).args(args));

    // Its package pins the official SDK, and learns the provider's version from its own metadata.
    let project = space.read("sdk/python/pyproject.toml");
    let pinned = project.split("pulumi-kubernetes==").nth(1).unwrap().split('"').next().unwrap();
    let official = format!("pulumi-kubernetes=={pinned}");
    succeeds(
        python_tool("pip")
            .args(["install", "--no-deps", "--no-compile", &official, "--target"])
            .arg(space.path("site")),
    );
    let metadata = format!("site/pulumi_crds-{pinned}.dist-info");
    space.write(
        &format!("{metadata}/METADATA"),
        format!("Metadata-Version: 2.1\nName: pulumi_crds\nVersion: {pinned}\n"),
    );
    let first = stack.up();
    assert_eq!(stack.provider_versions(), [pinned]);

    succeeds(space.command(&["crd2pulumi"]).args(args));
    space.remove(&metadata);
    assert_eq!(stack.plan(), [].into());
    assert_eq!(stack.up(), first);
    assert_eq!(stack.provider_versions(), [pinned]);
    stack.assert_moves_to_v1_in_place(&first);
}

#[test]
#[ignore = "needs scripts/test, K8SGEN_PULUMI, K8SGEN_PROVIDER and K8SGEN_CRD2PULUMI"]
fn a_node_stack_of_crd2pulumi_sees_no_change_after_the_switch() {
    let crd2pulumi = peer("K8SGEN_CRD2PULUMI");
    let stack = Stack::new("nodejs");
    let space = &stack.space;
    space.write("package.json", "{}");
    std::os::unix::fs::symlink(tool("node/node_modules"), space.path("node_modules")).unwrap();
    let args = ["--nodejsPath", "sdk", "--force", "crds/shelf.yaml"];
    succeeds(space.program(crd2pulumi).args(args));
    succeeds(space.program(tool("node/node_modules/.bin/tsc")).args(["--project", "sdk", "--noCheck"]));
    let first = stack.up();
    let pinned = stack.provider_versions();

    // Ours asks for the provider of the official SDK, which here is not the one that crd2pulumi pins.
    succeeds(space.command(&["crd2pulumi"]).args(args));
    assert_eq!(stack.plan(), [].into());
    assert_eq!(stack.up(), first);
    let official: Value = serde_json::from_str(&space.read("node_modules/@pulumi/kubernetes/package.json")).unwrap();
    assert_eq!(stack.provider_versions(), [official["version"].clone()]);
    assert_ne!(stack.provider_versions(), pinned);
    stack.assert_moves_to_v1_in_place(&first);
}
