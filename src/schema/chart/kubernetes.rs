//! The Kubernetes types that schemas refer to, and the keys by which charts commonly take them.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::json_schema::read_kubernetes;
use super::kinds::Kinds;
use super::naming::words;
use super::rules::{Rule, RuleId, Rules, Written};
use crate::schema::tree::Node;
use crate::schema::{builtin, json};

/// The text of a built-in definition, and its schema. A chart needs few, so each is parsed when it is first used.
type Definition = (&'static RawValue, OnceLock<Option<Node<'static>>>);

static DEFINITIONS: LazyLock<BTreeMap<&str, Definition>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Spec<'a> {
        #[serde(borrow)]
        definitions: BTreeMap<&'a str, &'a RawValue>,
    }
    let spec: Spec = serde_json::from_slice(builtin::SPEC).expect("the build script writes a valid spec");
    spec.definitions.into_iter().map(|(name, text)| (name, (text, OnceLock::new()))).collect()
});

/// The last words of a well-known key, whether it holds a list, and the types of which it or each item is one.
#[rustfmt::skip]
const WELL_KNOWN: [(&[&str], bool, &[&str]); 27] = [
    (&["resources"], false, &["core.v1.ResourceRequirements"]),
    (&["node", "affinity"], false, &["core.v1.NodeAffinity"]),
    (&["pod", "anti", "affinity"], false, &["core.v1.PodAntiAffinity"]),
    (&["pod", "affinity"], false, &["core.v1.PodAffinity", "core.v1.Affinity"]),
    (&["affinity"], false, &["core.v1.Affinity"]),
    (&["tolerations"], true, &["core.v1.Toleration"]),
    (&["topology", "spread", "constraints"], true, &["core.v1.TopologySpreadConstraint"]),
    (&["pod", "security", "context"], false, &["core.v1.PodSecurityContext"]),
    (&["container", "security", "context"], false, &["core.v1.SecurityContext"]),
    (&["security", "context"], false, &["core.v1.SecurityContext", "core.v1.PodSecurityContext"]),
    (&["liveness", "probe"], false, &["core.v1.Probe"]),
    (&["readiness", "probe"], false, &["core.v1.Probe"]),
    (&["startup", "probe"], false, &["core.v1.Probe"]),
    (&["lifecycle"], false, &["core.v1.Lifecycle"]),
    (&["lifecycle", "hooks"], false, &["core.v1.Lifecycle"]),
    (&["dns", "config"], false, &["core.v1.PodDNSConfig"]),
    (&["host", "aliases"], true, &["core.v1.HostAlias"]),
    (&["env"], true, &["core.v1.EnvVar"]),
    (&["envs"], true, &["core.v1.EnvVar"]),
    (&["env", "vars"], true, &["core.v1.EnvVar"]),
    (&["env", "from"], true, &["core.v1.EnvFromSource"]),
    (&["volumes"], true, &["core.v1.Volume"]),
    (&["volume", "mounts"], true, &["core.v1.VolumeMount"]),
    (&["containers"], true, &["core.v1.Container"]),
    (&["sidecars"], true, &["core.v1.Container"]),
    (&["image", "pull", "secrets"], true, &["core.v1.LocalObjectReference"]),
    (&["strategy"], false, &["apps.v1.DeploymentStrategy", "apps.v1.DaemonSetUpdateStrategy", "apps.v1.StatefulSetUpdateStrategy"]),
];

/// What a key of this name commonly holds.
pub fn well_known(key: &str, rules: &mut Rules) -> Option<RuleId> {
    let words = words(key);
    let ends_with = |end: &[&str]| words.len() >= end.len() && words[words.len() - end.len()..] == *end;
    let &(_, is_list, names) = WELL_KNOWN.iter().find(|(end, ..)| ends_with(end))?;
    let types: Vec<RuleId> =
        names.iter().filter_map(|name| read_kubernetes(&format!("io.k8s.api.{name}"), rules)).collect();
    let one = types.into_iter().reduce(|left, right| rules.either(left, right))?;
    let list = Rule { kinds: Some(Kinds::LIST), items: Some(one), ..Rule::default() };
    Some(if is_list { rules.add(Written { own: list, ..Written::default() }) } else { one })
}

/// The short name and the schema of a built-in definition.
pub fn definition(name: &str) -> Option<(&'static str, &'static Node<'static>)> {
    let (name, (text, node)) = DEFINITIONS.get_key_value(name)?;
    let node = node.get_or_init(|| json::parse(text.get()).ok()?.pop()).as_ref()?;
    Some((short_name(name), node))
}

/// The definition that a reference to the web means, and the rest of its pointer. `file` is what precedes the `#`.
pub fn referred_to<'a>(file: &str, pointer: &'a str) -> Option<(&'a str, &'a str)> {
    if let Some(start) = pointer.find("/io.k8s.") {
        let named = &pointer[start + 1..];
        return Some(named.split_at(named.find('/').unwrap_or(named.len())));
    }
    // The published schemas also have a file for each type, such as `affinity-v1.json` or `deployment-apps-v1.json`.
    let (folder, name) = file.rsplit_once('/')?;
    let mut parts =
        name.strip_suffix(".json").filter(|_| folder.contains("kubernetes") || folder.contains("k8s"))?.split('-');
    let (kind, version) = (parts.next()?, parts.next_back().unwrap_or("v1"));
    let group = parts.next().unwrap_or("core");
    let candidates = DEFINITIONS.keys().filter(|name| short_name(name).eq_ignore_ascii_case(kind));
    let has = |name: &str, label: &str| name.split('.').any(|own| own == label);
    Some((candidates.min_by_key(|name| (!has(name, group), !has(name, version)))?, pointer))
}

fn short_name(definition: &str) -> &str {
    definition.rsplit('.').next().unwrap_or(definition)
}
