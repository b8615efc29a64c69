//! `cluster:`, against a real API server.

use crate::support::cluster::Cluster;
use crate::support::{Space, repository};

#[test]
#[ignore = "needs scripts/test"]
fn the_server_keeps_its_crds_over_a_restart() {
    let mut cluster = Cluster::start();
    cluster.serve(&Space::empty());
    cluster.apply_crds(repository().join("schemas"));
    cluster.stop_server();
    cluster.start_server();
    cluster.kubectl(&["get", "crds"]).succeeds().says("gadgets.gadgets.example.com");
}
