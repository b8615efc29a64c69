//! A real API server with its etcd, on loopback, with a kubeconfig of its own. It has no nodes and no controllers.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use super::tools::tool;
use super::{Run, Space};

/// The token of the context `admin`, which is the current one and may do anything.
pub const TOKEN: &str = "t0ken-of-the-admin";

const PATIENCE: Duration = Duration::from_secs(240);

pub struct Cluster {
    // Dropped in this order.
    server: Option<Process>,
    _etcd: Process,
    folder: TempDir,
    etcd_url: String,
    port: u16,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Cluster {
    /// Beside `admin`, the kubeconfig has the contexts `guest`, who may list nothing, and `stranger`, who is unknown.
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [client, peer, port] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let [etcd_url, peer_url] = [client, peer].map(|port| format!("http://127.0.0.1:{port}"));
        let flags = [
            "--data-dir=etcd".into(),
            format!("--listen-client-urls={etcd_url}"),
            format!("--advertise-client-urls={etcd_url}"),
            format!("--listen-peer-urls={peer_url}"),
            format!("--initial-advertise-peer-urls={peer_url}"),
            format!("--initial-cluster=default={peer_url}"),
        ];
        let etcd = spawn("etcd", &flags, folder.path());

        for args in [
            "ecparam -genkey -name prime256v1 -noout -out accounts.key",
            "req -x509 -key accounts.key -subj /CN=clients -out clients.crt",
        ] {
            let output = Command::new("openssl").args(args.split(' ')).current_dir(&folder).output();
            Run::from(output.expect("the tests need openssl")).succeeds();
        }
        let tokens = format!("{TOKEN},admin,1,system:masters\nt0ken-of-the-guest,guest,2\n");
        fs::write(folder.path().join("tokens.csv"), tokens).unwrap();

        let mut cluster = Self { server: None, _etcd: etcd, folder, etcd_url, port };
        cluster.write_kubeconfig();
        cluster.start_server();
        cluster
    }

    fn write_kubeconfig(&self) {
        let names = ["admin", "guest", "stranger"];
        let server = format!("https://127.0.0.1:{}", self.port);
        let authority = self.folder.path().join("certificates/apiserver.crt");
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "admin",
            "clusters": [{"name": "test", "cluster": {"server": server, "certificate-authority": authority}}],
            "users": names.map(|name| json!({"name": name, "user": {"token": format!("t0ken-of-the-{name}")}})),
            "contexts": names.map(|name| json!({"name": name, "context": {"cluster": "test", "user": name}})),
        });
        fs::write(self.kubeconfig(), kubeconfig.to_string()).unwrap();
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }

    /// The certificate and the key of the authority whose client certificates the server accepts.
    pub fn client_authority(&self) -> [PathBuf; 2] {
        ["clients.crt", "accounts.key"].map(|name| self.folder.path().join(name))
    }

    /// Makes this the cluster that commands in the space see.
    pub fn serve(&self, space: &Space) {
        fs::create_dir_all(space.home()).unwrap();
        fs::copy(self.kubeconfig(), space.home().join("kubeconfig")).unwrap();
    }

    /// Ends the API server without warning. Its objects stay in etcd.
    pub fn stop_server(&mut self) {
        self.server = None;
    }

    /// Returns once it is ready.
    pub fn start_server(&mut self) {
        let flags = [
            &format!("--etcd-servers={}", self.etcd_url),
            &format!("--secure-port={}", self.port),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certificates",
            "--token-auth-file=tokens.csv",
            "--client-ca-file=clients.crt",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--service-account-issuer=https://127.0.0.1",
            // No controller is there to make the accounts that it asks for.
            "--disable-admission-plugins=ServiceAccount",
        ];
        let mut server = spawn("kube-apiserver", &flags.map(String::from), self.folder.path());
        let deadline = Instant::now() + PATIENCE;
        let answers = |path| self.kubectl(&["get", "--raw", path]).code == Some(0);
        while !(answers("/readyz") && answers("/api/v1/namespaces/default")) {
            let log = || fs::read_to_string(self.folder.path().join("kube-apiserver.log")).unwrap();
            let is_running = server.0.try_wait().unwrap().is_none();
            assert!(is_running && Instant::now() < deadline, "the API server did not start:\n{}", log());
            thread::sleep(Duration::from_millis(300));
        }
        self.server = Some(server);
    }

    pub fn kubectl(&self, args: &[&str]) -> Run {
        let mut command = program("kubectl", self.folder.path());
        command.env("KUBECONFIG", self.kubeconfig()).args(args).output().unwrap().into()
    }

    /// Applies the CRDs of a file or a folder, and waits until all are served.
    pub fn apply_crds(&self, path: impl AsRef<Path>) {
        let path = path.as_ref().to_str().unwrap();
        self.kubectl(&["apply", "--server-side", "--force-conflicts", "--validate=false", "--filename", path])
            .succeeds();
        self.wait_for_crds();
    }

    pub fn wait_for_crds(&self) {
        // This fails while a CRD has no conditions yet, as does `kubectl wait`, which also takes its time over each.
        let states = r#"jsonpath={range .items[*]}{.status.conditions[?(@.type=="Established")].status},{end}"#;
        let deadline = Instant::now() + PATIENCE;
        let are_all_true = |run: Run| run.code == Some(0) && run.stdout.replace("True,", "").is_empty();
        while !are_all_true(self.kubectl(&["get", "crds", "--output", states])) {
            assert!(Instant::now() < deadline, "the CRDs were not established");
            thread::sleep(Duration::from_millis(200));
        }
    }
}

/// With an empty environment, so that no proxy and no cluster of the user's is in reach.
fn program(name: &str, folder: &Path) -> Command {
    let mut command = Command::new(tool(&format!("kubernetes/bin/{name}")));
    command.current_dir(folder).env_clear().env("HOME", folder);
    command
}

fn spawn(name: &str, flags: &[String], folder: &Path) -> Process {
    let log = File::create(folder.join(format!("{name}.log"))).unwrap();
    Process(program(name, folder).args(flags).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
}
