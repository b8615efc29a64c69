//! Asks a real API server whether it would create an object. One connection serves all, where kubectl would start anew.

use http_body_util::BodyExt;
use hyper::Request;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::cluster::Cluster;

pub struct DryRun {
    client: Client,
    runtime: Runtime,
}

impl DryRun {
    pub fn new(cluster: &Cluster) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let kubeconfig = Kubeconfig::read_from(cluster.kubeconfig()).unwrap();
            let mut config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap();
            config.proxy_url = None;
            Client::try_from(config).unwrap()
        });
        Self { client, runtime }
    }

    /// The server's reason to refuse a strict create in a collection, such as `/api/v1/namespaces/default/pods`.
    pub fn refusal(&self, collection: &str, object: &Value) -> Option<String> {
        let request = Request::post(format!("{collection}?dryRun=All&fieldValidation=Strict"));
        let request = request.header("Content-Type", "application/json").body(object.to_string().into_bytes().into());
        let (status, body) = self.runtime.block_on(async {
            let response = self.client.send(request.unwrap()).await.unwrap();
            (response.status().as_u16(), response.into_body().collect().await.unwrap().to_bytes())
        });
        let message = || serde_json::from_slice::<Value>(&body).unwrap()["message"].as_str().unwrap().to_owned();
        match status {
            201 => None,
            // No operator runs here. The server converts an object only once it has found it valid.
            500 if message().contains("conversion webhook") => None,
            400 | 403 | 409 | 422 | 500 => Some(message()),
            _ => panic!("{status} for {object} in {collection}: {body:?}"),
        }
    }
}
