//! What holds for the diff of any two schemas, judged by the SDKs that they generate.

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::{changes, object, string};
use crate::support::awkward::{Sample, runner, sample};
use crate::support::{Run, Space, Tree};

/// Each is given an object of the schema, and the name of one of its fields.
const MUTATIONS: [fn(&mut Value, &str); 16] = [
    |parent, name| _ = parent["properties"].as_object_mut().unwrap().remove(name),
    |parent, _| parent["properties"]["extra"] = string(),
    |parent, name| parent["properties"]["z"] = parent["properties"][name].clone(),
    |parent, name| parent["properties"][name] = json!({"type": "array", "items": parent["properties"][name]}),
    |parent, name| parent["required"] = json!([name]),
    |parent, _| parent["required"] = json!([]),
    |parent, _| parent["x-kubernetes-preserve-unknown-fields"] = true.into(),
    |parent, _| parent["description"] = "Another.".into(),
    |parent, name| parent["properties"][name]["description"] = "Another.".into(),
    |parent, name| parent["properties"][name]["default"] = "another".into(),
    |parent, name| parent["properties"][name]["maxLength"] = 9.into(),
    |parent, name| parent["properties"][name]["enum"] = json!(["one", "two"]),
    |parent, name| parent["properties"][name]["enum"] = json!(["two", "one"]),
    // The rest contend for generated names.
    |parent, _| parent["properties"]["patch"] = object(json!({"a": string()})),
    |parent, name| parent["properties"][name.to_uppercase()] = object(json!({"b": string()})),
    |parent, name| {
        let fields = parent["properties"][name]["properties"].as_object().cloned().unwrap_or_default();
        for inner in fields.keys() {
            parent["properties"][format!("{name}-{inner}")] = object(json!({"c": string()}));
        }
    },
];

/// The JSON pointer of each object, with each of its fields.
fn fields(schema: &Value, pointer: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        found.push((pointer.to_owned(), name.clone()));
        found.extend(fields(field, &format!("{pointer}/properties/{}", name.replace('~', "~0").replace('/', "~1"))));
    }
    for keyword in ["items", "additionalProperties"].into_iter().filter(|&keyword| schema[keyword].is_object()) {
        found.extend(fields(&schema[keyword], &format!("{pointer}/{keyword}")));
    }
    found
}

fn mutated(mut sample: Sample, &(mutation, place): &(Index, Index)) -> Sample {
    let fields = fields(&sample.schema, "");
    if !fields.is_empty() {
        let (pointer, name) = place.get(&fields);
        mutation.get(&MUTATIONS)(sample.schema.pointer_mut(pointer).unwrap(), name);
    }
    sample
}

/// Where something came or went, by one of these rules.
fn places(run: &Run, rules: &[&str]) -> BTreeSet<String> {
    let changes = changes(run).into_iter().filter(|change| rules.iter().any(|rule| change["rule"] == *rule));
    changes.flat_map(|change| change["places"].as_array().unwrap().clone()).map(|place| place.to_string()).collect()
}

/// The classes of a Python SDK and their aliases, each with its file.
fn python_names(sdk: &Tree) -> BTreeSet<(&str, &str)> {
    let mut names = BTreeSet::new();
    for (path, text) in sdk.iter().filter(|(path, _)| path.ends_with("/_inputs.py") || path.ends_with("/outputs.py")) {
        let lines = str::from_utf8(text).unwrap().lines().map(|line| line.trim_start_matches("class "));
        let words = lines.filter_map(|line| line.split(['(', ':', ' ']).next());
        names.extend(words.filter(|word| word.starts_with(char::is_uppercase)).map(|name| (path.as_str(), name)));
    }
    names
}

/// Returns whether the SDKs differ.
fn assert_properties(old: &Sample, new: &Sample) -> bool {
    let space = Space::empty();
    let [old_sdk, new_sdk] = [("old.json", old), ("new.json", new)].map(|(file, sample)| {
        space.write(file, sample.crd());
        let out = format!("{file}.sdk");
        space.run(&["build", file, "--no-cache", "--lang", "python,nodejs", "--out", &out]).succeeds();
        space.tree(&out)
    });
    let forth = space.run(&["diff", "old.json", "new.json", "--json"]);
    let back = space.run(&["diff", "new.json", "old.json", "--json"]);
    for (run, before, after, other) in [(&forth, &old_sdk, &new_sdk, &back), (&back, &new_sdk, &old_sdk, &forth)] {
        let summary = &run.events()[0];
        assert!(before == after || run.events().len() > 1 || summary["descriptions"] != 0, "nothing is reported");
        assert_eq!(places(run, &["kind-removed"]), places(other, &["kind-added"]));
        assert_eq!(places(run, &["field-removed"]), places(other, &["field-added", "required-field-added"]));
        assert_eq!(places(run, &["value-removed"]), places(other, &["value-added"]));
        assert!(summary["breaking"] != 0 || python_names(before).is_subset(&python_names(after)), "a name is lost");
    }
    old_sdk != new_sdk
}

#[test]
#[ignore = "needs scripts/test"]
fn a_small_edit_that_changes_the_sdk_is_reported_both_ways() {
    let differing = Cell::new(0);
    let edits = (sample(), vec(any::<(Index, Index)>(), 0..4), any::<(Index, Index)>());
    let outcome = runner(150).run(&edits, |(sample, history, edit)| {
        let old = history.iter().fold(sample, mutated);
        differing.update(|count| count + usize::from(assert_properties(&old, &mutated(old.clone(), &edit))));
        Ok(())
    });
    outcome.unwrap();
    assert!(differing.get() > 75, "only {} edits changed the SDK", differing.get());
}

#[test]
#[ignore = "needs scripts/test"]
fn unrelated_schemas_are_reported_both_ways() {
    let outcome = runner(20).run(&(sample(), sample()), |(old, new)| {
        assert!(assert_properties(&old, &new));
        assert!(assert_properties(&old, &Sample { schema: new.schema, ..old.clone() }));
        Ok(())
    });
    outcome.unwrap();
}
