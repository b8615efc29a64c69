//! One small case for each oddity of real CRDs. Each file of `tests/oddities` has CRDs, objects of them, and beside it
//! the expected output. `INSTA_UPDATE=always` rewrites that.

use std::fs;
use std::path::PathBuf;

use crate::support::{Space, repository};

pub fn cases() -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(repository().join("tests/oddities")).unwrap().map(|entry| entry.unwrap().path());
    let cases = paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let mut cases: Vec<_> = cases.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)).collect();
    cases.sort();
    assert!(cases.len() >= 18);
    cases
}

/// The Args classes and resources of an SDK, one line a field, without what every kind has.
fn surface(space: &Space) -> String {
    let mut surface = String::new();
    for (path, bytes) in space.tree("sdk/python/pulumi_crds") {
        let text = String::from_utf8(bytes).unwrap();
        let is_inputs = path.ends_with("_inputs.py");
        if !is_inputs && !text.contains("(_Resource)") || path == "_runtime.py" {
            continue;
        }
        surface += &format!("\n# {path}\n");
        for block in text.split("\n\n\n").filter(|block| !block.contains("(TypedDict)")) {
            let first = block.lines().find(|line| !line.starts_with('@')).unwrap();
            if is_inputs && first.ends_with("Args") {
                surface += &format!("{}\n", block.trim_end());
            } else if first.ends_with("(_Resource):") {
                let tokens: Vec<_> =
                    block.lines().filter(|line| line.contains("\"kubernetes:")).map(str::trim).collect();
                surface += &format!("{first} {}\n", tokens.join(" "));
            } else if first.ends_with("(_Args):") && (is_inputs || first.contains("InitArgs")) {
                surface += &format!("{first}\n{}", getters(block));
            }
        }
    }
    surface
}

fn getters(class: &str) -> String {
    let is_common = |getter: &&str| getter.contains("Always `") || getter.contains("other metadata of the object");
    let line = |getter: &str| {
        let words = getter.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let (declaration, body) = words.rsplit_once(" return ").unwrap();
        let wire = body.split_once('(').unwrap().1.strip_suffix(')').unwrap();
        format!("    {wire} {}\n", declaration.replacen("(self) ->", ":", 1).trim_end_matches(':'))
    };
    let getters = class.split("    @_field\n").skip(1).filter_map(|getter| Some(getter.split_once("    def ")?.1));
    getters.filter(|getter| !is_common(getter)).map(line).collect()
}

#[test]
fn each_gives_the_expected_output() {
    for (name, path) in cases() {
        let space = Space::empty().with_args(&[path.to_str().unwrap()]);
        space.build();
        insta::with_settings!({snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, surface(&space));
        });
    }
}

#[test]
#[ignore = "needs scripts/test"]
fn each_sends_its_objects_unchanged_and_satisfies_pyright() {
    let space = Space::empty();
    let mut program = "import yaml, harness\n".to_owned();
    for (name, path) in cases() {
        let path = path.to_str().unwrap();
        space.run(&["build", path, "--name", &name, "--out", &format!("each/{name}")]).succeeds();
        space.copy(&format!("each/{name}/python/pulumi_{name}"), &format!("sdk/python/pulumi_{name}"));
        program += &format!(
            "documents = open({path:?}, encoding='utf-8').read().split('---\\n')\n\
             harness.replay('pulumi_{name}', [yaml.safe_load(each) for each in documents if 'CustomResourceDefinition' not in each])\n"
        );
    }
    let replayed = space.python(&program).succeeds();
    assert_eq!(
        replayed.stdout.lines().filter(|line| line.ends_with(" replayed") && *line != "0 replayed").count(),
        cases().len()
    );
    space.pyright(&["sdk/python"]).succeeds();
}
