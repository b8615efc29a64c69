//! Mistakes in `k8sgen.toml`: in the output folders of packages, and in the keys that languages add.

use crate::support::{Run, Space};

/// Builds with a configuration of these packages, each of which reads `crds/`.
fn build(packages: &[&str]) -> (Space, Run) {
    let space = Space::with(&["widget.yaml"]).with_args(&[]);
    let tables = packages.iter().map(|settings| format!("[[package]]\nsources = ['crds']\n{settings}\n"));
    space.write("k8sgen.toml", tables.collect::<String>());
    let run = space.try_build(&[]);
    (space, run)
}

#[test]
fn two_packages_cannot_share_a_folder_by_any_spelling() {
    for spelling in ["sdk", "./sdk", "sdk/", "sdk/.", "a/../sdk", "./a/b/../../sdk"] {
        let (space, run) = build(&["name = 'a'\nout = 'sdk'", &format!("name = 'b'\nout = '{spelling}'")]);
        run.exits(2).says("two packages are written to").says("k8sgen.toml:5");
        assert!(!space.exists("sdk"), "{spelling}");
    }
    build(&["name = 'a'\nout = 'sdk'", "name = 'b'\nout = '../sdk'"]).1.succeeds();
}

#[test]
fn an_empty_out_is_refused() {
    build(&["out = ''"]).1.exits(2).says("`out` is empty").says("k8sgen.toml:3");
    build(&["out = ''", "name = '1'"]).1.exits(2).says("`out` is empty").says("`1` is not a valid package name");
}

#[test]
fn a_mistake_in_a_key_of_a_language_is_explained_on_its_line() {
    for (setting, message, help) in [
        ("languages = ['pyton']", "unknown value `pyton`", "did you mean `python`?"),
        (
            "languages = ['cobol']",
            "unknown value `cobol`",
            "the choices are `python`, `nodejs`, `go`, `java`, `dotnet`, `schema`",
        ),
        ("pyton = { prefix = 'a' }", "unknown key `pyton`", "did you mean `python`?"),
        ("input-type = 'classes'", "unknown key `input-type`", "did you mean `input-types`?"),
        ("input-types = 'class'", "unknown value `class`", "did you mean `classes`?"),
        ("python.prefx = 'a'", "unknown key `prefx`", "did you mean `prefix`?"),
        ("go.scope = 'a'", "unknown key `scope`", "`module`"),
        ("python.prefix = 3", "invalid type: integer `3`", "expected a string"),
        ("python = 'a'", "`python` must be a table", "[package.python]"),
        ("python.prefix = 'ours_'", "`ours_` is not a valid package name", "start with a letter"),
        ("python.dependencies = { 'a b' = '>=1' }", "`a b` is not a valid distribution name", "start with a letter"),
        ("nodejs.scope = '@a/b'", "`@a/b` is not a valid npm scope", "start with a letter"),
        ("go.module = 'a b'", "`a b` is not a valid Go module path", "example.com/team/crds"),
    ] {
        build(&[setting]).1.exits(2).says(message).says(help).says("k8sgen.toml:3");
    }
}
