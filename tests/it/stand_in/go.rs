//! The habits of Go programs, and the `go.mod` that is theirs.

use super::{semantics, with_toys};
use crate::go::program::{Program, go};
use crate::support::{Space, crd, repository};

#[test]
#[ignore = "needs scripts/test"]
fn programs_keep_their_habits() {
    let mut program = Program::new();
    program.space.write("toy.json", semantics());
    program.space.write("ball.json", crd::with_fields("toys.example.com", "Ball", &["a"]));
    program.add("crds", &["toy.json"]);
    program.add("more", &["ball.json"]);
    program.check();
    program.run(include_str!("../../go/testdata/habits/main.go"));
}

#[test]
fn comments_mark_what_is_deprecated_and_say_that_no_null_is_sent() {
    let space = with_toys("go");
    let types = space.read("sdk/go/kubernetes/toys/v1/pulumiTypes.go");
    assert!(types.contains("\t//\n\t// Deprecated: see above.\n\tOldLoad "));
    assert!(types.contains("// Deprecated: see the field OldLoad.\nfunc (o ToySpecOutput) OldLoad()"));
    assert!(types.contains("cannot send a null here: nil leaves the field out.\n\tUntil pulumi.StringPtrInput"));
    let old = space.read("sdk/go/kubernetes/toys/v1beta1/toy.go");
    assert!(old.contains("//\n// Deprecated: toys.example.com/v1beta1 Toy is deprecated.\ntype Toy struct"));
    assert!(old.contains("//\n// Deprecated: see [Toy].\nfunc NewToy("));
    assert!(!space.read("sdk/go/kubernetes/toys/v1/toy.go").contains("Deprecated"));
}

fn set_module(space: &Space, module: &str) {
    space
        .write("k8sgen.toml", format!("[[package]]\nsources = ['crds']\nlanguages = ['go']\ngo.module = '{module}'\n"));
}

#[test]
fn a_go_mod_of_another_module_gets_a_warning_until_it_is_mended() {
    let space = with_toys("go").with_args(&[]);
    let before = space.read("sdk/go/go.mod");
    set_module(&space, "corp.example/crds");
    for _ in 0..2 {
        space
            .try_build(&[])
            .succeeds()
            .says("has the module `example.com/pulumi-crds`")
            .says("go mod edit -module corp.example/crds");
    }
    space.try_build(&["--deny-warnings"]).exits(2);
    assert_eq!(space.read("sdk/go/go.mod"), before);
    space.write("sdk/go/go.mod", "// My module.\r\nmodule \"corp.example/crds\" // as it was renamed\r\n");
    space.try_build(&["--deny-warnings"]).succeeds();
}

#[test]
#[ignore = "needs scripts/test"]
fn a_module_path_gets_a_warning_if_go_refuses_it() {
    let paths = "a.example/crds a.example/crds/v1 a.example/crds/v0 a.example/crds/v2 a.example/crds/v02 a.example/crds/v2.1 \
                 a.example/v1/crds a.example/crds/v1alpha1 a.example//crds a.example/crds/ a.example/crds. a.example/aux \
                 gopkg.in/crds gopkg.in/crds.v1 crds";
    for path in paths.split(' ') {
        let space = Space::with(&["widget.yaml"]).with_args(&[]);
        set_module(&space, path);
        let warns = space.try_build(&[]).succeeds().stderr.contains("Go refuses the module path");
        assert_eq!(
            warns,
            !go(&space.path(""), &["mod", "init", path]).stderr.contains("creating new go.mod"),
            "{path}"
        );
    }
}

#[test]
fn go_mod_asks_for_the_go_that_its_dependencies_need() {
    let tested = std::fs::read_to_string(repository().join("tests/go/go.mod")).unwrap();
    let written = with_toys("go").read("sdk/go/go.mod");
    for line in written.lines().filter(|line| line.starts_with("go ") || line.contains("/pulumi/")) {
        assert!(tested.lines().any(|tested| tested == line), "{line}");
    }
    assert!(written.contains("\ngo 1."));
}
