//! k8sgen's verdicts beside those of a real API server.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::mutation::{Random, STRINGS};
use crate::support::cluster::Cluster;
use crate::support::corpus::corpus;
use crate::support::dry_run::DryRun;
use crate::support::{Space, awkward, crd};

/// The operators of the short form, which between them use every keyword.
const SOME_OPERATORS: [&str; 5] = ["cloudnative-pg", "flux", "gateway-api", "istio", "traefik"];

struct Judges {
    space: Space,
    cluster: Cluster,
    server: DryRun,
    sources: Vec<String>,
    /// By `apiVersion` and `kind`.
    kinds: BTreeMap<(String, String), Kind>,
}

struct Kind {
    collection: String,
    schema: Value,
}

#[derive(Default)]
struct Comparison {
    refused: usize,
    false_alarms: Vec<String>,
    misses: Vec<String>,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

impl Judges {
    /// Installs those CRDs of the sources that the server accepts.
    fn with(space: Space, sources: Vec<String>) -> Self {
        let cluster = Cluster::start();
        for source in &sources {
            let refusals = cluster.kubectl(&["create", "--validate=false", "--recursive", "--filename", source]).stderr;
            refusals.lines().for_each(|line| println!("kubectl: {line:.300}"));
        }
        cluster.wait_for_crds();
        let crds: Value = serde_json::from_str(&cluster.kubectl(&["get", "crds", "--output=json"]).stdout).unwrap();
        let mut kinds = BTreeMap::new();
        for spec in crds["items"].as_array().unwrap().iter().map(|crd| &crd["spec"]) {
            for version in spec["versions"].as_array().unwrap().iter().filter(|version| version["served"] == true) {
                let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
                let collection = collection(&api_version, spec["scope"] == "Namespaced", &spec["names"]["plural"]);
                let schema = version["schema"]["openAPIV3Schema"].clone();
                kinds.insert((api_version, text(&spec["names"]["kind"])), Kind { collection, schema });
            }
        }
        Self { server: DryRun::new(&cluster), space, cluster, sources, kinds }
    }

    fn kind(&self, object: &Value) -> Option<&Kind> {
        self.kinds.get(&(text(&object["apiVersion"]), text(&object["kind"])))
    }

    /// The objects at a path as kubectl reads them, if the server has their kinds, and moved to the default namespace.
    fn objects(&self, path: &str) -> Vec<Value> {
        let args =
            ["patch", "--local", "--type=merge", "--patch={}", "--output=json", "--recursive", "--filename", path];
        let output = self.cluster.kubectl(&args).stdout;
        let objects = serde_json::Deserializer::from_str(&output).into_iter::<Value>().map(Result::unwrap);
        let mut objects: Vec<Value> = objects.filter(|object| self.kind(object).is_some()).collect();
        for metadata in objects.iter_mut().filter_map(|object| object["metadata"].as_object_mut()) {
            metadata.remove("namespace");
        }
        objects
    }

    fn refusal(&self, object: &Value) -> Option<String> {
        self.server.refusal(&self.kind(object).unwrap().collection, object)
    }

    /// The `invalid` lines and the `validated` line.
    fn validate(&self, path: &str) -> (Vec<Value>, Value) {
        let sources = self.sources.iter().flat_map(|source| ["--source", source]);
        let run = self.space.run(&["validate", "--json", path].into_iter().chain(sources).collect::<Vec<_>>());
        let mut events = run.events();
        let summary = events.pop().unwrap_or_else(|| panic!("{}", run.stderr));
        assert_eq!(summary["unchecked"]["unevaluable_rule"], 0, "{summary:#}");
        run.exits(i32::from(!events.is_empty()));
        (events, summary)
    }

    fn compare(&self, objects: &[Value]) -> Comparison {
        self.space.write("objects.json", objects.iter().map(|object| format!("{object}\n")).collect::<String>());
        let (findings, summary) = self.validate("objects.json");
        assert_eq!((&summary["objects"], &summary["unchecked"]["no_schema"]), (&json!(objects.len()), &json!(0)));
        let by_line: BTreeMap<_, _> = findings.iter().map(|event| (event["line"].as_u64().unwrap(), event)).collect();
        let mut comparison = Comparison::default();
        for (line, object) in (1..).zip(objects) {
            let refusal = self.refusal(object);
            comparison.refused += usize::from(refusal.is_some());
            match (refusal, by_line.get(&line)) {
                (None, Some(finding)) => comparison.false_alarms.push(format!("{}\n  {object}", finding["message"])),
                (Some(reason), None) => comparison.misses.push(format!("{reason}\n  {object}")),
                _ => {}
            }
        }
        let Comparison { refused, false_alarms, misses } = &comparison;
        println!(
            "{} objects, {refused} refused: {} false alarms, {} missed",
            objects.len(),
            false_alarms.len(),
            misses.len()
        );
        assert!(false_alarms.is_empty(), "false alarms:\n{}\nmissed:\n{}", false_alarms.join("\n"), misses.join("\n"));
        assert!((objects.len() / 10..objects.len() * 9 / 10).contains(refused), "the objects are too alike");
        comparison
    }

    fn mutants(&self, originals: &[Value], count: usize) -> Vec<Value> {
        let mut random = Random(awkward::seed());
        let originals = originals.iter().cycle().take(count);
        originals.map(|object| random.mutant(object, &self.kind(object).unwrap().schema)).collect()
    }

    /// Compares the verdicts on the files as they are, and returns the objects that the server accepts.
    fn assert_same_verdicts(&self, folder: &str) -> Vec<Value> {
        let (refused, accepted): (Vec<_>, Vec<_>) =
            self.objects(folder).into_iter().partition(|object| self.refusal(object).is_some());
        let (findings, summary) = self.validate(folder);
        let name = |metadata: &Value| text(metadata.get("name").unwrap_or(&metadata["generateName"]));
        let theirs: BTreeSet<_> =
            refused.iter().map(|object| (text(&object["kind"]), name(&object["metadata"]))).collect();
        let ours: BTreeSet<_> = findings.iter().map(|event| (text(&event["kind"]), text(&event["name"]))).collect();
        assert_eq!((ours, &summary["invalid"]), (theirs, &json!(refused.len())), "in {folder}");
        println!("{folder}: {} accepted and {} refused, of {}", accepted.len(), refused.len(), summary["objects"]);
        assert!(accepted.len() + refused.len() > 0, "the server has no kind of {folder}");
        accepted
    }
}

fn collection(api_version: &str, is_namespaced: bool, plural: &Value) -> String {
    let root = if api_version.contains('/') { "apis" } else { "api" };
    format!("/{root}/{api_version}{}/{}", if is_namespaced { "/namespaces/default" } else { "" }, text(plural))
}

fn is_long_form() -> bool {
    std::env::var_os("K8SGEN_ALL").is_some()
}

/// Of the 815 CRDs, those that the manifests use.
fn unpack_used_crds(space: &Space) -> String {
    let folder = space.path("large");
    corpus().unpack_large(&folder);
    let manifests = crate::support::tree(Path::new(&corpus().path("manifests/provider-upjet-gcp")));
    let manifests: String = manifests.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    for (name, bytes) in crate::support::tree(&folder) {
        let crd = String::from_utf8(bytes).unwrap();
        let value = |key| crd.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        if !manifests.contains(&format!(" {}/", value("  group: ")))
            || !manifests.contains(&format!("kind: {}\n", value("    kind: ")))
        {
            std::fs::remove_file(folder.join(name)).unwrap();
        }
    }
    folder.to_str().unwrap().into()
}

/// The folders of CRDs, and those of manifests. `K8SGEN_OPERATOR` names another folder with `crds` and `manifests`.
fn operators(space: &Space) -> (Vec<String>, Vec<String>) {
    if let Ok(folder) = std::env::var("K8SGEN_OPERATOR") {
        return (vec![format!("{folder}/crds")], vec![format!("{folder}/manifests")]);
    }
    let corpus = corpus();
    // No server of today takes the format of the legacy sets.
    let is_chosen = |name: &String| SOME_OPERATORS.contains(&&**name) || is_long_form() && !name.starts_with("legacy-");
    let names: Vec<String> = corpus.names("crds").into_iter().filter(is_chosen).collect();
    let [mut crds, mut manifests] = ["crds", "manifests"]
        .map(|sort| names.iter().map(|name| corpus.path(&format!("{sort}/{name}"))).collect::<Vec<_>>());
    manifests.push(corpus.path("invalid"));
    if is_long_form() {
        crds.push(unpack_used_crds(space));
        manifests.push(corpus.path("manifests/provider-upjet-gcp"));
    }
    (crds, manifests)
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn real_resources_and_their_mutants_get_the_servers_verdict() {
    let space = Space::empty();
    let (crds, manifests) = operators(&space);
    let judges = Judges::with(space, crds);
    let accepted: Vec<Value> = manifests.iter().flat_map(|folder| judges.assert_same_verdicts(folder)).collect();

    // Objects that are made from the schemas reach the kinds and the rules that no manifest does.
    let mut random = Random(awkward::seed());
    let count = if is_long_form() { 10_000 } else { 1_000 };
    let made_up = judges.kinds.iter().cycle().take(count).map(|((api_version, kind), Kind { schema, .. })| {
        let spec = random.value_for(&schema["properties"]["spec"], 1);
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "abc"}, "spec": spec})
    });
    for objects in [judges.mutants(&accepted, count), made_up.collect()] {
        let misses = judges.compare(&objects).misses;
        println!("{}", misses.join("\n"));
        assert!(misses.len() * 500 <= count, "more than 0.2% are missed");
    }
}

#[test]
#[ignore = "needs scripts/test and the corpus"]
fn mutants_of_built_in_kinds_raise_no_false_alarm() {
    let mut judges = Judges::with(Space::empty(), Vec::new());
    let resources = judges.cluster.kubectl(&["api-resources", "--verbs=create", "--no-headers"]).succeeds().stdout;
    for columns in resources.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        let [plural, .., api_version, is_namespaced, kind] = columns[..] else { panic!("{columns:?}") };
        let collection = collection(api_version, is_namespaced == "true", &json!(plural));
        judges.kinds.insert((api_version.into(), kind.into()), Kind { collection, schema: Value::Null });
    }
    let mut originals = judges.objects(&corpus().path("manifests/kubernetes"));
    originals.retain(|object| judges.refusal(object).is_none());
    let count = if is_long_form() { 10_000 } else { 1_000 };
    let comparison = judges.compare(&judges.mutants(&originals, count));
    assert!(comparison.misses.len() < comparison.refused / 2, "most of what the server refuses is missed");
}

#[rustfmt::skip]
const FORMATS: [&str; 25] = [
    "bsonobjectid", "byte", "cidr", "creditcard", "date", "date-time", "duration", "email", "hexcolor", "hostname",
    "ipv4", "ipv6", "isbn", "isbn10", "isbn13", "mac", "password", "rgbcolor", "ssn",
    "uri", "uuid", "uuid3", "uuid4", "uuid5", "made-up",
];

/// Rules on a string that use each library of the server.
const RULES: &[&str] = &[
    "self.size() < 4 && self.lowerAscii() == self.trim()",
    r"self.matches('^\\w+[\\w-.]*$')",
    r"self.find('\\d+') != '1' && self.findAll('[a-z]', 3).size() < 3",
    "self.split('.').size() == 2 || self.replace('.', '-', 1) == 'a--'",
    "self.substring(1, 2) != '.' && self.charAt(0) != 'a' && self.indexOf('/') <= self.lastIndexOf('a')",
    "'%s:%d'.format([self, 1]).size() > 4 && strings.quote(self).size() == self.size() + 2",
    "int(self) >= 0",
    "double(self) > 1.0",
    "bool(self)",
    "duration(self) >= duration('1s')",
    "timestamp(self).getFullYear() == 2030",
    "isURL(self)",
    "url(self).getScheme() == 'http' || url(self).getEscapedPath() == '/a%20b'",
    "url(self).getHostname() in ['::1', 'a'] || url(self).getPort() == '8443' && url(self).getQuery()['c'] == ['d', 'e']",
    "isQuantity(self)",
    "quantity(self).add(1).isGreaterThan(quantity('2')) && quantity(self).compareTo(quantity('1536Mi')) != 0",
    "sign(quantity(self)) > 0 && quantity(self).asApproximateFloat() < 2.0",
    "isIP(self)",
    "ip(self).family() == 4 && !ip(self).isLoopback() || ip.isCanonical(self)",
    "isCIDR(self) && cidr(self).containsIP('10.1.0.0') && cidr(self) == cidr(self).masked()",
    "isSemver(self)",
    "semver(self, true).isLessThan(semver('1.2.3')) && semver(self, true).major() == 1",
    "!format.dns1123Label().validate(self).hasValue()",
    "!format.dns1123SubdomainPrefix().validate(self).hasValue()",
    "!format.dns1035Label().validate(self).hasValue()",
    "!format.named('qualifiedName').value().validate(self).hasValue()",
    "!format.labelValue().validate(self).hasValue()",
    "!format.uri().validate(self).hasValue() || !format.datetime().validate(self).hasValue()",
    "[1, size(self), 9].isSorted() && [size(self), 2].min() == 2 && [size(self), 1].sum() < 8",
    "[1, size(self), 1].lastIndexOf(size(self)) == 1 && sets.intersects([self], ['a', 'abc', '1'])",
    "['a', self].all(index, each, index == 0 || each > 'a')",
    "{'k': self}.transformMap(key, each, size(each)).exists(key, size, size == 1)",
    "[self].transformList(index, each, each + 'a').exists_one(each, each == 'aa')",
    "optional.ofNonZeroValue(self).optMap(each, size(each)).orValue(7) > 5",
    "{'a': 1, '1': 2}[?self].hasValue() || {'abc': 1}[self] == 1",
];

/// Rules that depend on how the schema types a value, with that schema.
fn typed_rules() -> Vec<(Value, &'static str)> {
    let string = json!({"type": "string", "maxLength": 10});
    let fields = json!({"x-y": string, "namespace": string, "a.b": string, "n": {"type": "integer", "nullable": true}});
    let object = json!({"type": "object", "properties": fields});
    let set = json!({"type": "array", "maxItems": 5, "items": {"type": "integer"}, "x-kubernetes-list-type": "set"});
    let map = json!({"type": "object", "maxProperties": 5, "additionalProperties": string});
    let embedded =
        json!({"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true});
    let int_or_string = json!({"x-kubernetes-int-or-string": true});
    vec![
        (json!({"type": "number", "multipleOf": 2}), "self / 4.0 > 0.25 && type(self) == double"),
        (json!({"type": "integer", "format": "int32"}), "100 / self > 1 || self * self * self > 0"),
        (int_or_string.clone(), "type(self) == int ? self > 1 : self.endsWith('%')"),
        (int_or_string, "self > 1"),
        (json!({"type": "string", "format": "duration"}), "self > duration('1m')"),
        (json!({"type": "string", "format": "date-time"}), "self > timestamp('2030-01-31T11:30:00Z')"),
        (json!({"type": "string", "format": "byte", "maxLength": 10}), "size(self) == 1"),
        (json!({"type": "string", "nullable": true, "enum": ["a", null]}), "self == 'a'"),
        (object.clone(), "has(self.x__dash__y) == has(self.__namespace__) && !has(self.n)"),
        (object, "self.?a__dot__b.orValue('abc').startsWith('a') && self.namespace == 'abc'"),
        (set.clone(), "self == [2, 1] || size(self + [1]) == 1"),
        (set, "self.max() > 1 && self.indexOf(1) < 0 && !(3 in self)"),
        (map.clone(), "self.all(key, size(key) > 1 && self[key] != 'def')"),
        (map, "{'abc': 'abc'} == self"),
        (embedded, "self.kind != 'a' && !has(self.metadata.generateName)"),
    ]
}

#[test]
#[ignore = "needs scripts/test"]
fn every_format_and_library_gets_the_servers_verdict() {
    let formats = FORMATS.map(|format| json!({"type": "string", "format": format}));
    let on_strings = RULES.iter().map(|&rule| (json!({"type": "string", "maxLength": 60}), rule));
    let rules = on_strings.chain(typed_rules()).map(|(mut schema, rule)| {
        schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
        schema
    });
    let schemas: Vec<Value> = formats.into_iter().chain(rules).collect();
    let properties: Value =
        schemas.iter().enumerate().map(|(index, schema)| (format!("p{index}"), schema.clone())).collect();
    let space = Space::empty();
    space
        .write("crd.json", crd::with_spec("example.com", "Probe", json!({"type": "object", "properties": properties})));
    let source = space.path("crd.json").to_str().unwrap().into();
    let judges = Judges::with(space, vec![source]);

    let (mut random, mut objects) = (Random(awkward::seed()), Vec::new());
    for (index, schema) in schemas.iter().enumerate() {
        let probe = |value| json!({"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "a"}, "spec": {format!("p{index}"): value}});
        if schema["type"] == "string" {
            objects.extend(STRINGS.iter().map(|text| json!(text)).chain([json!(null), json!([])]).map(probe));
        } else {
            let wrapper = json!({"properties": {"spec": {"properties": {format!("p{index}"): schema}}}});
            for _ in 0..60 {
                let object = probe(random.value_for(schema, 0));
                objects.extend([random.mutant(&object, &wrapper), object]);
            }
        }
    }
    assert_eq!(judges.compare(&objects).misses.join("\n"), "");
}
