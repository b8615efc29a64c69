//! The configuration, the options, and the small commands.

mod events;
#[cfg(unix)]
mod terminal;

use crate::support::crd::BROKEN;
use crate::support::{Space, repository};

const TWO_PACKAGES: &str = "[[package]]\nname = 'one'\nsources = ['crds/widget.yaml']\nout = 'sdk/one'\n\n\
                            [[package]]\nname = 'two'\nsources = ['crds/gadget.yaml']\nout = 'sdk/two'\n";

fn with_config(text: &str) -> Space {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]).with_args(&[]);
    space.write("k8sgen.toml", text);
    space
}

fn packages(run: &crate::support::Run) -> Vec<String> {
    run.events().iter().map(|event| event["package"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_repositorys_own_configuration_builds() {
    let space = Space::empty();
    space.write("k8sgen.toml", std::fs::read(repository().join("k8sgen.toml")).unwrap());
    space.copy(repository().join("schemas").to_str().unwrap(), "schemas");
    assert_eq!(packages(&space.run(&["build", "--json", "--deny-warnings"]).succeeds()), ["kubernetes", "crds"]);
    assert!(space.exists("sdk/kubernetes/python/pulumi_kubernetes/apps/v1/Deployment.py"));
    assert!(space.exists("sdk/crds/nodejs/package.json") && space.exists("cache/packages"));
}

#[test]
fn the_long_version_names_the_builtin_release_as_the_manual_does() {
    let printed = |flag| Space::empty().run(&[flag]).succeeds().stdout;
    let (version, release) = (env!("CARGO_PKG_VERSION"), "Kubernetes 1.36");
    assert_eq!(printed("-V"), format!("k8sgen {version}\n"));
    assert_eq!(printed("--version"), format!("k8sgen {version} (kubernetes:builtin is {release})\n"));
    assert!(std::fs::read_to_string(repository().join("docs/sources.md")).unwrap().contains(release));
}

#[test]
fn the_nearest_configuration_counts_and_its_paths_start_at_it() {
    let space = with_config(&format!("\u{feff}{}", TWO_PACKAGES.replace('\n', "\r\n")));
    assert!(space.command(&["build"]).current_dir(space.path("crds")).output().unwrap().status.success());
    assert!(space.exists("sdk/one/python/pulumi_one/widgets/v1/Widget.py"));
    assert_eq!(packages(&space.try_build(&["--json", "--name", "two"]).succeeds()), ["two"]);
}

#[test]
fn a_broken_package_does_not_stop_the_others() {
    let space = with_config(TWO_PACKAGES);
    space.write("crds/widget.yaml", BROKEN);
    let events = space.try_build(&["--json"]).exits(2).events();
    assert_eq!([&events[0]["event"], &events[1]["event"]], ["failed", "built"]);
}

#[test]
fn mistakes_in_the_configuration_are_explained() {
    let refusal = |text: &str| with_config(text).try_build(&[]).exits(2);
    refusal("[[package]]\nsources = ['crds']\nlanguage = ['go']\n")
        .says("did you mean `languages`?")
        .says("k8sgen.toml:3");
    refusal("[[package]]\nsources = ['crds']\nlanguages = ['node']\n").says("did you mean `nodejs`?");
    refusal("[[package]]\nsources = ['crds']\nname = '../up'\n").says("not a valid package name").says("k8sgen.toml:3");
    refusal("[[package]]\nsources = ['crds']\n[[package]]\nsources = ['crds']\n")
        .says("two packages are written to sdk");
    refusal("[[package]]\nname = 'a'\n").says("missing key `sources`");
    refusal("required-version = '>=99'\nfrom-the-future = true\n").says("needs k8sgen >=99");
    Space::empty().run(&["build"]).exits(2).says("k8sgen init");
}

#[test]
fn a_diagnostic_has_the_code_of_its_cause() {
    let space = Space::with(&["widget.yaml"]);
    space.write("broken.yaml", BROKEN);
    space.write("values.yaml", "a: 1");
    space.write("sdk/python/pyproject.toml", "# Mine.");
    for (args, code) in [
        (&[][..], "usage"),
        (&["crds", "--name", "../up"], "invalid-config"),
        (&["gone"], "missing-source"),
        (&["broken.yaml"], "syntax"),
        (&["values.yaml"], "no-schema"),
        (&["crds", "--exclude", "*"], "no-kind"),
        (&["crds"], "in-the-way"),
    ] {
        let event = space.run(&[&["build", "--json"], args].concat()).exits(2).event();
        assert_eq!(event["diagnostics"][0]["code"], code, "{event}");
    }
}

#[test]
fn include_and_exclude_choose_kinds_and_keep_their_aliases() {
    let space = Space::with(&["widget.yaml", "gadget.yaml"]);
    space.try_build(&["--include", "widgets.*/Widget", "--exclude", "*/v1beta1/*"]).succeeds();
    let modules: Vec<_> =
        space.tree("sdk/python/pulumi_crds").into_keys().filter(|path| path.ends_with("List.py")).collect();
    assert_eq!(modules, ["widgets/v1/WidgetList.py"]);
    assert!(space.read("sdk/python/pulumi_crds/widgets/v1/Widget.py").contains("v1beta1:Widget"));
    space.try_build(&["--include", "Widget"]).exits(2).says("`Widget` matches no kind").says("group/version/Kind");
}

#[test]
fn clean_removes_only_what_was_generated() {
    let space = Space::with(&["widget.yaml"]);
    space.build();
    space.write("sdk/python/mine.py", "# Mine.\n");
    space.edit("sdk/python/pyproject.toml", |text| format!("{text}# Mine too.\n"));
    space.run(&["clean"]).exits(2).says("edited by hand");
    space.run(&["clean", "--force"]).succeeds();
    assert_eq!(space.tree("sdk").into_keys().collect::<Vec<_>>(), ["python/mine.py"]);
    assert_eq!(space.build().queries()[0], 1);
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let space = Space::empty();
    space.run(&["--help"]).succeeds().says("Examples:");
    space.run(&["completions", "bash"]).succeeds().says("--keep-going");
    space
        .run(&["completions", "fish"])
        .succeeds()
        .says(r#"using_subcommand help; and __fish_seen_subcommand_from daemon" -f -a "sync""#);
    space.run(&["crd2pulumi", "--json=false", "version"]).exits(2);
    space.run(&["build", "--lang", "cobol"]).exits(2);
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let space = Space::with(&["widget.yaml"]);
    let has_colour = |variables: &[&str]| {
        let mut build = space.command(&["build", "crds"]);
        build.envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(has_colour), [false, true, false]);
}
