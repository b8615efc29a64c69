//! Charts from a repository, with the real helm.

use super::{MODULE, VALUES, configure, publish, replacing, with_shop};
use crate::support::server::{Server, example};
use crate::support::{Space, tree};

fn entry(server: &Server, more: &str) -> String {
    format!("{{ source = 'helm:web-shop@^1', repository = '{}' {more} }}", server.url(""))
}

fn version_of(space: &Space) -> String {
    space.read(MODULE).lines().find_map(|line| line.strip_prefix("VERSION = ")).unwrap().trim_matches('"').into()
}

#[test]
#[ignore = "needs scripts/test"]
fn a_chart_keeps_its_version_until_an_update_and_builds_from_a_vendored_copy() {
    let server = Server::start();
    let with_login = entry(&server, ", values = { token = 's3cret' }").replace("://", "://me:s3cret@");
    let space = with_shop(&format!("charts = [{with_login}]")).with_helm();
    publish(&space, "1.2.0", &server);
    space.try_build(&["--locked"]).exits(2).says("has no pin for it");
    space.build();
    assert!(space.read(MODULE).contains(&format!("REPOSITORY = \"{}\"", server.url("").trim_end_matches('/'))));

    space.edit(VALUES, replacing("replicaCount: 1", "replicaCount: 2"));
    publish(&space, "1.3.0", &server);
    space.assert_equals_clean_build();
    assert_eq!(version_of(&space), "1.2.0");
    space.run(&["update"]).succeeds().says("from 1.2.0 to 1.3.0").says("replicaCount: the default was `1`");
    space.run(&["vendor"]).succeeds();
    space.try_build(&["--offline", "--no-cache", "--locked"]).succeeds();
    assert_eq!(version_of(&space), "1.3.0");
    space.assert_equals_clean_build();
    space.assert_nowhere("s3cret");

    space.remove("k8sgen-vendor");
    space.edit(VALUES, replacing("EUR", "CHF"));
    publish(&space, "1.3.0", &server);
    space.try_build(&["--no-cache"]).exits(2).says("it has changed since it was pinned");
}

#[test]
#[ignore = "needs scripts/test"]
fn a_chart_that_is_also_a_source_shares_its_pin() {
    let server = Server::start();
    let sources = format!("sources = [{}]", entry(&server, ", name = 'shop', values = { replicaCount = 3 }"));
    let space = with_shop(&sources).with_helm();
    space.write("chart/crds/widget.yaml", example("widget.yaml"));
    publish(&space, "1.2.0", &server);
    space.build();
    let of_source = space.read("k8sgen.lock");

    space.edit(VALUES, |text| format!("{text}banner: hello\n"));
    publish(&space, "1.3.0", &server);
    configure(&space, &format!("{sources}\ncharts = ['helm:web-shop']"));
    space.try_build(&["--locked"]).succeeds();
    assert_eq!((version_of(&space), space.read("k8sgen.lock")), ("1.2.0".into(), of_source.clone()));
    space.build();
    let shared = space.read("k8sgen.lock");
    assert!(shared.strip_prefix(&of_source).is_some_and(|rest| rest.starts_with("chart-digest")), "{shared}");

    let update = space.run(&["update", "shop"]).succeeds().says("banner");
    assert_eq!(update.stdout.matches("from 1.2.0 to 1.3.0").count(), 1);
    assert!(!update.stdout.contains("the same schemas"), "{}", update.stdout);
    space.run(&["update", "--dry-run"]).succeeds().says("stays at 1.3.0");
    space.edit(VALUES, replacing("EUR", "CHF"));
    publish(&space, "1.3.0", &server);
    space.run(&["update", "--dry-run", "--json"]).succeeds().says(r#""moved":true"#);
    space.run(&["update"]).succeeds().says("moved to other content under 1.3.0");
    space.run(&["vendor"]).succeeds();
    space.try_build(&["--locked", "--offline", "--no-cache"]).succeeds();
    assert_eq!((version_of(&space), space.read("k8sgen.lock").matches("version =").count()), ("1.3.0".into(), 1));

    publish(&space, "1.4.0", &server);
    configure(&space, &format!("charts = [{}]", entry(&server, "")));
    space.try_build(&["--force"]).succeeds();
    assert_eq!((version_of(&space), space.read("k8sgen.lock").matches("[[pin]]").count()), ("1.3.0".into(), 1));
}

#[test]
#[ignore = "needs scripts/test"]
fn the_address_of_a_chart_has_no_login_and_no_query() {
    let server = Server::start();
    let space = with_shop("").with_helm();
    publish(&space, "1.2.0", &server);
    let archive = server.url("/web-shop-1.2.0.tgz");
    server.serve("/web-shop-1.2.0.tgz?key=s3cret", &tree(&space.path("repository"))["web-shop-1.2.0.tgz"]);
    let address_of = |source: String| {
        configure(&space, &format!("charts = ['helm:{}']", source.replace("://", "://me:s3cret@")));
        space.build();
        space.assert_nowhere("s3cret");
        space.read(MODULE).lines().find_map(|line| line.strip_prefix("    _address = _charts.")).unwrap().to_owned()
    };
    assert_eq!(address_of(format!("{archive}?key=s3cret")), format!("Address(\"{archive}\", VERSION, None)"));
    assert_eq!(address_of(server.url("/web-shop")), "Address(\"web-shop\", VERSION, REPOSITORY)");
}

#[test]
fn a_login_in_the_address_of_a_registry_is_refused_and_not_shown() {
    let server = Server::start();
    let space = with_shop("");
    for (key, login) in [("charts", "me:s3cret"), ("charts", "s3cret"), ("sources", "me:s3cret/more")] {
        let source = server.url("/charts/web-shop").replace("http://", &format!("helm:oci://{login}@"));
        configure(&space, &format!("{key} = ['{source}']"));
        let run = space.try_build(&[]).exits(2).says("cannot hold a user or a password");
        assert!(!format!("{}{}", run.stdout, run.stderr).contains("s3cret"));
    }
}
