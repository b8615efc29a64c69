use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::*;
use crate::schema::data::{Data, Value, parse_data};
use crate::schema::exact::{Definitions, ExactDocument, ExactSchema, OtherProperties};

/// In `yaml`, the strings `unknown` and `secret` stand for such values.
fn outcome_of(rule: &str, yaml: &str) -> Outcome {
    fn hide(data: &mut Data) {
        match data.text().map(|text| text.as_str()) {
            Some("unknown") => data.value = Value::Unknown,
            Some("secret") => data.value = Value::Secret,
            _ => {}
        }
        data.items_mut().iter_mut().for_each(hide);
        data.entries_mut().iter_mut().for_each(|(_, field)| hide(field));
    }
    let mut data = parse_data(yaml).0.remove(0);
    hide(&mut data);
    let subject = Subject { data: &data, schema: None, definitions: &Definitions::new() };
    let thread = std::thread::Builder::new().stack_size(64 << 20);
    let run = || evaluate(rule, subject, false, &mut Budget::default());
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}

#[test]
fn the_functions_of_later_servers_work() {
    for rule in [
        "cel.bind(first, self[0], first + first == 'bb')",
        "self.sortBy(each, size(each)) == ['b', 'b', 'aa']",
        "self.distinct().sort().join('-') == 'aa-b'",
        "self.first().value() == self.last().value() && lists.range(2) == [0, 1]",
    ] {
        assert_eq!(outcome_of(rule, "[b, aa, b]"), Outcome::True, "{rule}");
    }
}

#[test]
fn a_hidden_value_stops_only_the_rules_that_need_it() {
    let object = "{a: 1, u: unknown, s: secret, list: [1, unknown]}";
    for (rule, outcome) in [
        ("self.a == 2", Outcome::False),
        ("self.u == 1 && self.a == 2", Outcome::False),
        ("self.u == 1 || self.a == 1", Outcome::True),
        ("!has(self.s)", Outcome::False),
        ("size(self.list) == 1", Outcome::False),
        ("self.list.all(each, each == 2)", Outcome::False),
        ("has(self.u)", Outcome::NeedsUnknownValue),
        ("self.?u.orValue(1) == 2", Outcome::NeedsUnknownValue),
        ("self.s == 'a'", Outcome::NeedsUnknownValue),
        ("'a' == self.s", Outcome::NeedsUnknownValue),
        ("1 == self.s", Outcome::NeedsUnknownValue),
        ("type(self.s) == string", Outcome::NeedsUnknownValue),
        ("self.s.startsWith('a')", Outcome::NeedsUnknownValue),
        ("has(self.s.field)", Outcome::NeedsUnknownValue),
        ("self.s.?field.hasValue()", Outcome::NeedsUnknownValue),
        ("self.s.exists(each, each == 1)", Outcome::NeedsUnknownValue),
        ("self.s in {'a': 1}", Outcome::NeedsUnknownValue),
        ("2 in self.list", Outcome::NeedsUnknownValue),
        ("self.list == [1, 2]", Outcome::NeedsUnknownValue),
        ("size(self) == 3", Outcome::NeedsUnknownValue),
    ] {
        assert_eq!(outcome_of(rule, object), outcome, "{rule}");
    }
}

#[test]
fn what_cannot_be_evaluated_is_no_verdict() {
    let deep = ["1"; 300].join(" + ") + " > 0";
    let doubling = (0..40).fold("size(x) > 0".to_owned(), |rule, _| format!("cel.bind(x, x + x, {rule})"));
    for rule in [
        "self.madeUp()",
        "self ==",
        &deep,
        &format!("cel.bind(x, self, {doubling})"),
        &format!("size(self{}) > 0", ".replace('', self)".repeat(40)),
    ] {
        assert!(matches!(outcome_of(rule, "abcdefgh"), Outcome::Unevaluable(_)), "{rule}");
    }
    let many = format!("{:?}", [0; 10_000]);
    assert!(matches!(outcome_of("self.all(each, each in self)", &many), Outcome::Unevaluable(_)));
    assert_eq!(outcome_of("self == oldSelf", "a"), Outcome::NeedsOldObject);
}

#[expect(clippy::disallowed_methods, reason = "the test reads the corpus")]
fn rules_below(path: &Path, rules: &mut Vec<String>) {
    fn collect(schema: &ExactSchema, rules: &mut Vec<String>) {
        rules.extend(schema.rules.iter().map(|rule| rule.expression.to_string()));
        schema.properties.iter().for_each(|(_, property)| collect(property, rules));
        schema.items.iter().for_each(|items| collect(items, rules));
        if let OtherProperties::Allowed(values) = &schema.other_properties {
            collect(values, rules);
        }
    }
    let mut add =
        |bytes: &[u8]| ExactDocument::parse(bytes).kinds.values().for_each(|kind| collect(&kind.schema, rules));
    for file in walkdir::WalkDir::new(path).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        let bytes = std::fs::read(file.path()).unwrap();
        if !file.file_name().to_string_lossy().ends_with(".tar.gz") {
            add(&bytes);
            continue;
        }
        for entry in tar::Archive::new(flate2::read::GzDecoder::new(&bytes[..])).entries().unwrap() {
            add(std::io::read_to_string(entry.unwrap()).unwrap().as_bytes());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
#[expect(clippy::disallowed_methods, reason = "the test reads the corpus")]
fn every_rule_of_the_corpus_compiles_and_has_its_functions() {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let corpus = std::env::var_os("K8SGEN_SHARED").map_or_else(default, PathBuf::from).join("corpus");
    let mut rules = Vec::new();
    ["crds", "crds-large"].iter().for_each(|folder| rules_below(&corpus.join(folder), &mut rules));
    let distinct: BTreeSet<&String> = rules.iter().collect();
    let mut about_old_objects = 0;
    for rule in &distinct {
        let program = Program::compile(rule, &ENV).unwrap_or_else(|reason| panic!("{rule}: {reason}"));
        about_old_objects += usize::from(program.uses_old_self);
        let references = program.expression.references();
        let is_declared = |name: &str| {
            let in_namespace =
                |space: &&str| references.has_variable(space) && ENV.function(&format!("{space}.{name}")).is_some();
            let is_operator = !name.starts_with(char::is_alphabetic);
            is_operator || ENV.function(name).is_some() || ["format", "optional", "sets"].iter().any(in_namespace)
        };
        assert_eq!(references.functions().into_iter().find(|name| !is_declared(name)), None, "in {rule}");
    }
    println!("{} rules, {} distinct, {about_old_objects} of those with oldSelf", rules.len(), distinct.len());
    assert!(distinct.len() > 400);
}
