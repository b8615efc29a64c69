//! The SDK for Java: Maven compiles it, and programs run on Pulumi's mocks.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};

use crate::oddities;
use crate::publish::example;
use crate::support::corpus::corpus;
use crate::support::tools::{python_tool, tool};
use crate::support::{Run, Space, awkward, repository};

const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

fn source(name: &str) -> String {
    repository().join("tests/java").join(name).to_str().unwrap().into()
}

/// An SDK that Maven has compiled from its own `pom.xml`.
struct Compiled(Space);

impl Compiled {
    fn new(space: Space, args: &[&str]) -> Self {
        space.run(&[&["build", "--lang", "java", "--no-cache"], args].concat()).succeeds();
        let mut maven = Command::new("mvn");
        maven.args(["--quiet", "--batch-mode", "--offline", "compile"]).current_dir(space.path("sdk/java"));
        maven.arg(format!("-Dmaven.repo.local={}", tool("java/repository").display())).env("MAVEN_OPTS", QUICK_START);
        Run::from(maven.output().unwrap()).succeeds();
        Self(space)
    }

    fn jdk(&self, program: &str, args: &[&str]) -> Run {
        let libraries = std::fs::read_to_string(tool("java/classpath.txt")).unwrap();
        let mut command = Command::new(program);
        command.args(["-cp", &format!("program:sdk/java/target/classes:{libraries}")]).args(args);
        Run::from(command.current_dir(self.0.path("")).output().unwrap()).succeeds()
    }

    fn compile(&self, file: &str) {
        self.jdk(
            "javac",
            &["-Xlint:all,-path", "-Werror", "-proc:none", "-d", "program", &source("Engine.java"), file],
        );
    }

    fn compile_readme(&self) {
        self.0.write("App.java", example(&self.0.read("sdk/java/README.md")));
        self.compile("App.java");
    }

    /// The class of each resource, by its token. A kind `AccessList` goes before `Access_List`, the list of `Access`.
    fn classes(&self) -> BTreeMap<String, String> {
        let class = |(path, text): (String, Vec<u8>)| {
            let text = String::from_utf8(text).unwrap();
            let token = text.split_once("ResourceType(type = \"")?.1.split_once('"')?.0;
            Some((token.to_owned(), path.strip_suffix(".java")?.replace('/', ".")))
        };
        self.0.tree("sdk/java/src/main/java").into_iter().rev().filter_map(class).collect()
    }

    fn replay(&self, manifests: Vec<Value>) {
        let classes = self.classes();
        let case = |manifest: Value| json!({"class": classes[&token(&manifest)], "manifest": manifest});
        let count = manifests.len();
        self.0.write("cases.json", Value::from_iter(manifests.into_iter().map(case)).to_string());
        self.compile(&source("Replay.java"));
        self.jdk("java", &[QUICK_START, "Replay", "cases.json"]).says(&format!("replayed {count}\n"));
        println!("replayed {count} manifests");
    }
}

fn token(manifest: &Value) -> String {
    format!("kubernetes:{}:{}", manifest["apiVersion"].as_str().unwrap(), manifest["kind"].as_str().unwrap())
}

/// The custom objects in these files or folders. Like the API server, this drops a null and the `status` of an object.
fn manifests(paths: &[String]) -> Vec<Value> {
    let mut python = python_tool("python");
    let run = Run::from(python.arg(repository().join("tests/python/manifests.py")).args(paths).output().unwrap());
    serde_json::from_str(&run.succeeds().stdout).unwrap()
}

#[test]
#[ignore = "needs scripts/test"]
fn the_oddities_compile_and_are_sent_exactly() {
    // The cases have the same kinds, so each gets a group of its own.
    let space = Space::empty();
    for (index, (_, path)) in oddities::cases().iter().enumerate() {
        let text =
            std::fs::read_to_string(path).unwrap().replace("odd.example.com", &format!("odd{index}.example.com"));
        space.write(&format!("crds/{index}.yaml"), text);
    }
    let mut manifests = manifests(&[space.path("crds").to_str().unwrap().into()]);
    let sdk = Compiled::new(space, &["crds", &source("habits.yaml")]);
    // The arguments of a resource cannot have these: two are Pulumi's, and the third is a field that no schema lists.
    for manifest in &mut manifests {
        manifest.as_object_mut().unwrap().retain(|key, _| !["id", "urn", "extraData"].contains(&&**key));
    }
    assert!(manifests.len() >= 18);
    sdk.replay(manifests);
    sdk.compile_readme();

    sdk.compile(&source("Habits.java"));
    sdk.jdk("java", &[QUICK_START, "Habits"]).says("BuilderSpecArgs");
}

#[test]
#[ignore = "needs scripts/test"]
fn awkward_names_and_text_compile_beside_the_builtin_api() {
    let space = Space::empty();
    for (index, sample) in awkward::samples(40).iter().enumerate() {
        space.write(&format!("crds/{index}.json"), sample.crd());
    }
    let kinds = ["--include", "core/v1/Secret", "--include", "*.example.com/*", "--include", "example.com/*"];
    let sdk = Compiled::new(space, &[&["crds", "kubernetes:builtin"], &kinds[..]].concat());
    assert!(sdk.classes().contains_key("pulumi:providers:kubernetes"));
    sdk.compile_readme();
}

/// `K8SGEN_ALL` takes every set.
#[test]
#[ignore = "needs scripts/test and the corpus"]
fn real_manifests_are_sent_exactly() {
    let corpus = corpus();
    let five = ["cert-manager", "cilium", "gateway-api", "istio", "traefik"].map(String::from).to_vec();
    let all = || corpus.names("crds").into_iter().map(|set| vec![set]).collect();
    for sets in if std::env::var_os("K8SGEN_ALL").is_some() { all() } else { vec![five] } {
        let paths = |folder: &str| Vec::from_iter(sets.iter().map(|set| corpus.path(&format!("{folder}/{set}"))));
        let sdk = Compiled::new(Space::empty(), &Vec::from_iter(paths("crds").iter().map(String::as_str)));
        let (classes, mut manifests) = (sdk.classes(), manifests(&paths("manifests")));
        // Some examples come with objects of other projects.
        manifests.retain(|manifest| classes.contains_key(&token(manifest)));
        assert!(manifests.len() >= 3 * sets.len(), "{sets:?}");
        sdk.replay(manifests);
    }
}
