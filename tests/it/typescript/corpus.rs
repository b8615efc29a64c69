//! Real specs, CRDs and manifests.

use super::{equipped, script};
use crate::support::corpus::{Corpus, corpus};
use crate::support::{Run, Space};

/// Builds the package `name` into the folder of that name. The compiler takes packages of one name to be the same.
fn build(space: &Space, name: &str, sources: &[String]) {
    let mut command = space.command(&["build", "--lang", "nodejs", "--no-cache", "--name", name, "--out", name]);
    Run::from(command.args(sources).output().unwrap()).succeeds();
}

/// Replays the manifests of each set through the package of that name.
fn replay(corpus: &Corpus, space: &Space, sets: &[String]) -> String {
    let pair = |set: &String| [format!("{set}/nodejs"), corpus.path(&format!("manifests/{set}"))];
    let args: Vec<String> = ["replay.ts".into()].into_iter().chain(sets.iter().flat_map(pair)).collect();
    script(space, &args.iter().map(String::as_str).collect::<Vec<_>>()).succeeds().stdout
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn each_set_of_crds_compiles_and_replays() {
    let (corpus, space) = (corpus(), equipped(Space::empty()));
    let sets = corpus.names("crds");
    sets.iter().for_each(|set| build(&space, set, &[corpus.path(&format!("crds/{set}"))]));
    assert_eq!(replay(&corpus, &space, &sets), "336 manifests replay exactly\n");
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn the_815_crds_compile_and_replay() {
    let (corpus, space) = (corpus(), equipped(Space::empty()));
    corpus.unpack_large(&space.path("crds"));
    build(&space, "provider-upjet-gcp", &["crds".into()]);
    assert_eq!(replay(&corpus, &space, &["provider-upjet-gcp".into()]), "95 manifests replay exactly\n");
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn the_nine_specs_compile_and_replay() {
    let (corpus, space) = (corpus(), equipped(Space::empty()));
    build(&space, "kubernetes", &corpus.nine_specs());
    // Seven give a number for a Quantity, which the spec calls a string.
    let expected = "\
hpa-gpu-horizontal-pod-autoscaler.yaml: Type 'number' is not assignable to type 'Input<string | undefined>'.
jobs-sample-cronjob.yaml: Type 'number' is not assignable to type 'Input<string>'.
mysql-cinder-pd-mysql.yaml: Type 'number' is not assignable to type 'Input<string>'.
newrelic-newrelic-daemonset.yaml: Type 'number' is not assignable to type 'Input<string>'.
pods-kueue-kueue-pod-group.yaml: Type 'number' is not assignable to type 'Input<string>'.
pods-kueue-kueue-pod-group.yaml: Type 'number' is not assignable to type 'Input<string>'.
provisioning-sample-job.yaml: Type 'number' is not assignable to type 'Input<string>'.
98 manifests replay exactly
";
    assert_eq!(replay(&corpus, &space, &["kubernetes".into()]), expected);
}
