//! The Go SDK, judged by gofmt, `go vet` and Pulumi's mocks. `K8SGEN_ALL=1` takes the whole corpus.
//!
//! Go takes seconds to compile any package that uses Pulumi's outputs, so the programs that run import few.

mod large_modules;
pub mod program;

use std::fs;

use serde_json::{Value, json};

pub use self::program::Program;
use self::program::go;
use crate::support::corpus::corpus;
use crate::support::{Space, awkward, crd, repository, tree};

fn schemas() -> String {
    repository().join("schemas").to_str().unwrap().into()
}

fn in_go(space: Space) -> Space {
    space.with_args(&["crds", "--lang", "go"])
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

#[test]
fn go_mod_is_written_once_and_then_is_the_users() {
    let space = in_go(Space::with(&["widget.yaml"]));
    space.build();
    assert!(space.read("sdk/go/go.mod").starts_with("module example.com/pulumi-crds\n"));

    space.write("sdk/go/go.mod", "module mine\n");
    space.edit("crds/widget.yaml", crd::add_field("colour"));
    assert_eq!(space.build().written, ["go/kubernetes/widgets/v1/pulumiTypes.go"]);
    assert_eq!(space.read("sdk/go/go.mod"), "module mine\n");
}

#[test]
fn the_module_path_can_be_set_and_the_official_one_gives_the_official_import_paths() {
    let official = "github.com/pulumi/pulumi-kubernetes/sdk/v4";
    for (module, root) in [("corp.example/k8s", "kubernetes"), (official, "go/kubernetes")] {
        let space = Space::empty().with_args(&[]);
        let package = "sources = ['kubernetes:builtin']\ninclude = ['batch/v1/Job']\nlanguages = ['go']";
        space.write("k8sgen.toml", format!("[[package]]\n{package}\ngo.module = '{module}'\n"));
        space.build();
        assert!(space.read("sdk/go/go.mod").starts_with(&format!("module {module}\n")));
        let types = space.read(&format!("sdk/go/{root}/batch/v1/pulumiTypes.go"));
        assert!(types.contains(&format!("corev1 \"{module}/{root}/core/v1\"")));
    }
}

#[test]
fn derived_names_that_clash_are_settled_and_no_other_name_moves() {
    let shape = |field: &str| object(json!({field: {"type": "string"}}));
    let mut spec = json!({"config": {"type": "object", "additionalProperties": shape("a")}, "other": shape("b")});
    let space = in_go(Space::empty());
    let declared = |spec: &Value| {
        space.write("crds/a.json", crd::with_spec("example.com", "A", object(spec.clone())));
        space.build();
        let text = space.read("sdk/go/kubernetes/example/v1/pulumiTypes.go");
        let names = text.lines().filter_map(|line| line.strip_prefix("type ASpec")?.split(' ').next());
        names.filter(|name| !name.contains("Patch")).map(str::to_owned).collect::<Vec<_>>()
    };
    let before = declared(&spec);
    (spec["configMap"], spec["otherOutput"]) = (shape("c"), shape("d"));
    let after = declared(&spec);

    assert!(before.iter().all(|name| after.contains(name)));
    for name in ["Config_Map", "Config_MapInput", "ConfigMapArgs", "OtherOutputType", "OtherOutputTypeArgs"] {
        assert!(after.iter().any(|each| each == name), "no {name} in {after:?}");
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn the_example_runs_and_sees_a_regenerated_field_but_no_misspelt_one() {
    let space = Space::empty();
    for (folder, target) in
        [("examples/go", "examples/go"), ("schemas", "schemas"), ("tests/go/harness", "examples/go/harness")]
    {
        let files = tree(&repository().join(folder)).into_iter().filter(|(path, _)| !path.starts_with("sdk/"));
        files.for_each(|(path, content)| space.write(&format!("{target}/{path}"), content));
    }
    space.write("examples/go/go.sum", fs::read(repository().join("tests/go/go.sum")).unwrap());
    space.write("examples/go/main_test.go", include_str!("../go/testdata/example_test.go"));
    let folder = space.path("examples/go");
    let build = || space.run(&["build", "--config", "examples/go/k8sgen.toml"]).succeeds();
    build();
    go(&folder, &["mod", "tidy"]).succeeds();
    go(&folder, &["test", "."]).succeeds();

    let size = "Size: ";
    space.edit("examples/go/main.go", |text| text.replacen(size, "Colour: pulumi.String(\"red\"),\nSize: ", 1));
    go(&folder, &["vet", "."]).exits(1).says("unknown field Colour");
    space.edit("schemas/widget.yaml", crd::add_field("colour"));
    build();
    go(&folder, &["vet", "."]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn two_sdks_of_the_same_crds_work_in_one_program() {
    let mut program = Program::new();
    program.add("crds", &[&schemas()]);
    let gadget = format!("{}/gadget.yaml", schemas());
    program.space.run(&["crd2pulumi", "--goPath", "mimic", &gadget]).succeeds();
    assert!(!program.space.exists("mimic/go.mod"));
    program.check_folder("mimic");
    program.run(include_str!("../go/testdata/crds/main.go"));
}

#[test]
#[ignore = "needs scripts/test"]
fn each_oddity_sends_its_objects_unchanged() {
    let mut program = Program::new();
    let is_case = |(name, _): &(String, Vec<u8>)| name.ends_with(".yaml");
    let cases: Vec<_> = tree(&repository().join("tests/oddities")).into_iter().filter(is_case).collect();
    assert!(cases.len() >= 18);
    // With kinds of their own the cases share a package.
    for (index, (name, content)) in cases.iter().enumerate() {
        let text = String::from_utf8_lossy(content).replace("Thing", &format!("Case{index}Thing"));
        program.space.write(&format!("crds/{name}"), text);
    }
    program.space.write("crds/go_names.yaml", include_str!("../go/testdata/go_names.yaml"));
    program.add("crds", &["crds"]);
    let replayed = program.replay(&[("crds".into(), "crds".into())]);
    for name in program.space.tree("crds").keys() {
        assert!(replayed.iter().any(|origin| origin.starts_with(&format!("{name}#"))), "{name} has no object");
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn awkward_names_and_text_reach_pulumi_unchanged() {
    let (mut program, mut samples) = (Program::new(), awkward::samples(24));
    for (index, sample) in samples.iter().enumerate() {
        program.space.write(&format!("spread/{index}.json"), sample.crd());
    }
    let files = (0..samples.len()).map(|index| format!("spread/{index}.json")).collect::<Vec<_>>();
    let files = files.iter().map(String::as_str);
    program.space.run(&["crd2pulumi", "--goPath", "mimic"].into_iter().chain(files).collect::<Vec<_>>()).succeeds();
    program.check_folder("mimic");

    // In one package the names clash the most.
    samples.sort_by_key(|sample| sample.kind.clone());
    samples.dedup_by_key(|sample| sample.kind.clone());
    for (index, sample) in samples.iter_mut().enumerate() {
        (sample.group, sample.version) = ("example.com".into(), "v1".into());
        program.space.write(&format!("crds/{index}.json"), sample.crd());
        // YAML, which reads these, allows no bare byte order mark, and takes U+2028 for the end of a line.
        let manifest = sample.manifest().to_string().replace('\u{feff}', "\\ufeff").replace('\u{2028}', "\\u2028");
        program.space.write(&format!("manifests/{index}.json"), manifest);
    }
    program.add("crds", &["crds"]);
    assert_eq!(program.replay(&[("crds".into(), "manifests".into())]).len(), samples.len());
}

#[test]
#[ignore = "needs scripts/test"]
fn the_built_in_package_has_a_provider_secrets_aliases_and_custom_resources() {
    let mut program = Program::new();
    let kinds = "{core/v1/{Secret,Service,Namespace,Event},events.k8s.io/*,autoscaling/*,apiextensions.k8s.io/*}";
    program.add("kubernetes", &["kubernetes:builtin", "--include", kinds]);
    program.check();
    program.run(include_str!("../go/testdata/kubernetes/main.go"));
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn the_manifests_of_five_sets_replay() {
    let corpus = corpus();
    let sets = ["cert-manager", "flux", "keda", "legacy-prometheus-operator", "traefik"];
    let mut program = Program::new();
    sets.iter().for_each(|set| program.add(set, &[&corpus.path(&format!("crds/{set}"))]));
    assert_eq!(program.replay(&sets.map(|set| (set.into(), corpus.path(&format!("manifests/{set}"))))).len(), 86);
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn the_corpus_passes_gofmt_and_vet() {
    let corpus = corpus();
    let mut program = Program::new();
    corpus.unpack_large(&program.space.path("crds"));
    let sets = if std::env::var_os("K8SGEN_ALL").is_some() {
        program.add("kubernetes", &corpus.nine_specs().iter().map(String::as_str).collect::<Vec<_>>());
        program.add("gcp", &["crds"]);
        corpus.names("crds")
    } else {
        // These have the kinds `Certificate` and `CertificateMap`.
        program.add("gcp", &["crds", "--include", "certificatemanager.gcp.upbound.io/*"]);
        vec!["istio".into(), "argo-rollouts".into()]
    };
    sets.iter().for_each(|set| program.add(set, &[&corpus.path(&format!("crds/{set}"))]));
    program.check();
}

#[test]
#[ignore = "needs scripts/test"]
fn the_example_of_the_readme_compiles() {
    let mut program = Program::new();
    program.add("crds", &[repository().join("schemas").to_str().unwrap()]);
    let readme = program.space.read("sdk/crds/go/README.md");
    program.space.write("example/main.go", crate::publish::example(&readme));
    program.check_folder("example");
}
