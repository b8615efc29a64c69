//! Seeded edits of an object, guided by its schema so that many come close to a limit or a rule.

use serde_json::{Map, Value, json};

#[rustfmt::skip]
pub const STRINGS: &[&str] = &[
    "", " ", "a", "A", "abc", "a-b", "a_b", "a.b", "a/b", "a b", "-a", "a-", "a.-", "*", ".", "..", "/", "/a", "//a",
    "/a/../b", "/a%2Fb", "/a%zz", "é", "日本語", "١٢", "a\n", "0", "1", "-1", "1.5", "007", "true", "null", "50%", "1e3",
    "1Gi", "1.5Gi", "100m", "1K", "1ki", "+.5", "1s", "0s", "-1s", "1.5h", "1h30m", "500ms", "1us", "1d", "3 days",
    "1hr", "1s ", "example.com", "*.example.com", "Example.com", "example.com.", "a.example.com/b", "a-b.c1", "ab-c",
    "10.0.0.1", "010.0.0.1", "10.0.0.256", "127.0.0.1", "10.0.0.0/8", "10.0.0.1/8", "10.0.0.0/33", "::1", "fe80::1%a",
    "2001:DB8::1", "::ffff:1.2.3.4", "2001:db8::/32", "01:23:45:67:89:ab", "0123.4567.89ab", "http://example.com",
    "https://a:b@example.com:8443/a b?c=d&c=e#f", "http://[::1]:80/", "http://a b", "http://a:b", "HTTP://a#b",
    "oci://a/b", "mailto:a", "://a", "a@example.com", "A <a@b>", "a@", "2030-01-31", "2030-02-30",
    "2030-01-31T12:00:00Z", "2030-01-31t12:00:00.5+01:00", "2030-01-31T24:00:00Z", "2030-01-31 12:00:00Z", "YQ==",
    "YQ=", "YWJj", "123e4567-e89b-42d3-a456-426614174000", "123E4567E89B32D3A456426614174000", "#fff",
    "rgb(0, 1,255)", "0-306-40615-2", "978-0-306-40615-7", "4111 1111 1111 1111", "123-45-6789",
    "507f1f77bcf86cd799439011", "1.2.3", "v1.2", "1.2.3-rc.1+a", "01.2.3", "v1", "apps/v1", "a/b/c", "* * * * *",
];

const NUMBERS: [f64; 14] =
    [0.0, 1.0, -1.0, 2.0, 3.0, 0.5, 100.0, 101.0, 443.0, 65535.0, 65536.0, 2147483648.0, -2147483649.0, 1e19];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    /// One to three edits. The kind and the namespace stay, since they choose where the object is sent.
    pub fn mutant(&mut self, object: &Value, schema: &Value) -> Value {
        let mut mutant = object.clone();
        for _ in 0..*self.pick(&[1, 1, 1, 2, 3]) {
            self.edit_somewhere(&mut mutant, schema);
        }
        for key in ["apiVersion", "kind"] {
            mutant[key] = object[key].clone();
        }
        if let Some(metadata) = mutant.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.remove("namespace");
        }
        if mutant == *object { self.mutant(object, schema) } else { mutant }
    }

    fn edit_somewhere(&mut self, object: &mut Value, schema: &Value) {
        if self.below(12) == 0 && object["metadata"].is_object() {
            return self.edit_metadata(&mut object["metadata"]);
        }
        let mut places = Vec::new();
        collect_places(object, schema, String::new(), &mut places);
        let (pointer, schema) = self.pick(&places);
        let value = object.pointer_mut(pointer).unwrap();
        match (self.below(10), &mut *value) {
            (0, _) if !pointer.is_empty() => *value = self.any_value(),
            (_, Value::Object(fields)) => self.edit_object(fields, schema),
            (_, Value::Array(items)) => self.edit_list(items, schema),
            (1, Value::String(text)) => *text += *self.pick(STRINGS),
            _ => *value = self.value_for(schema, 0),
        }
    }

    fn edit_object(&mut self, fields: &mut Map<String, Value>, schema: &Value) {
        let present: Vec<String> = fields.keys().cloned().collect();
        let known: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
        match self.below(10) {
            0..=2 if !present.is_empty() => drop(fields.remove(self.pick(&present))),
            3 if !present.is_empty() => fields[self.pick(&present)] = Value::Null,
            5.. if !known.is_empty() => {
                let (name, field) = self.pick(&known);
                fields.insert(name.to_string(), self.value_for(field, 0));
            }
            _ => {
                drop(fields.insert(self.pick(STRINGS).to_string(), self.value_for(&schema["additionalProperties"], 0)))
            }
        }
    }

    fn edit_list(&mut self, items: &mut Vec<Value>, schema: &Value) {
        match self.below(8) {
            0 => items.clear(),
            1 => items.push(Value::Null),
            2 | 3 if !items.is_empty() => items.push(self.pick(items).clone()),
            4 if !items.is_empty() => {
                let most = schema["maxItems"].as_u64().unwrap_or(2).min(70) as usize;
                items.resize(most + self.below(2), items[0].clone());
            }
            _ => items.push(self.value_for(&schema["items"], 0)),
        }
    }

    fn edit_metadata(&mut self, metadata: &mut Value) {
        let schema = json!({"maxLength": self.pick(&[63, 253])});
        let text = self.string(&schema);
        let owner = json!({"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "controller": true});
        let (key, value) = match self.below(9) {
            0 => ("name", text),
            1 => {
                metadata["name"] = Value::Null;
                ("generateName", text)
            }
            2 => ("labels", json!({"a": text})),
            3 => ("labels", json!({text.as_str().unwrap(): "a"})),
            4 => ("annotations", json!({text.as_str().unwrap(): "a"})),
            5 => ("finalizers", json!([text, "orphan", self.pick(&["a/b", "foregroundDeletion"])])),
            6 => {
                let mut other = owner.clone();
                other[*self.pick(&["apiVersion", "kind", "name", "uid", "controller"])] = text;
                ("ownerReferences", json!([other, owner][..1 + self.below(2)]))
            }
            7 => ("creationTimestamp", text),
            _ => (*self.pick(&["labels", "annotations", "generation", "label"]), self.any_value()),
        };
        metadata[key] = value;
    }

    fn any_value(&mut self) -> Value {
        let values = [
            json!(null),
            json!(true),
            json!(1),
            json!(1.5),
            json!("a"),
            json!([]),
            json!(["a"]),
            json!({}),
            json!({"a": "b"}),
        ];
        self.pick(&values).clone()
    }

    /// A value of the schema's type. The fields of an object are mostly valid, so that its rules get to run.
    pub fn value_for(&mut self, schema: &Value, depth: usize) -> Value {
        let is_tame = depth > 0 && self.below(8) > 0;
        if let Some(values) = schema["enum"].as_array().filter(|_| is_tame || self.below(5) > 0) {
            return self.pick(values).clone();
        }
        match schema["type"].as_str() {
            Some("object") => self.object_for(schema, depth),
            Some("array") => (0..1 + self.below(2)).map(|_| self.value_for(&schema["items"], depth + 1)).collect(),
            Some("boolean") => json!(self.below(2) == 0),
            Some("integer" | "number") if is_tame => schema.get("minimum").cloned().unwrap_or(json!(1)),
            Some("integer" | "number") => self.number(schema),
            Some("string") if is_tame => json!(self.pick(&["abc", "abc", "abc", "def", "1s"])),
            Some("string") => self.string(schema),
            _ => match self.below(3) {
                0 => self.number(schema),
                1 => self.string(schema),
                _ => self.any_value(),
            },
        }
    }

    fn object_for(&mut self, schema: &Value, depth: usize) -> Value {
        let mut object = json!({});
        let properties = schema["properties"].as_object().into_iter().flatten();
        let odds = properties.clone().count().max(2) / 2 + depth;
        for (name, field) in properties {
            let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            if is_required || depth < 4 && self.below(odds + 1) == 0 {
                object[name] = self.value_for(field, depth + 1);
            }
        }
        if schema["additionalProperties"].is_object() {
            object["abc"] = self.value_for(&schema["additionalProperties"], depth + 1);
        }
        if schema["x-kubernetes-embedded-resource"] == true {
            (object["apiVersion"], object["kind"], object["metadata"]) = (json!("v1"), json!("Pod"), json!({}));
        }
        object
    }

    fn number(&mut self, schema: &Value) -> Value {
        let bound = schema[*self.pick(&["minimum", "maximum", "none"])].as_f64();
        let number = bound.map_or(*self.pick(&NUMBERS), |bound| bound + self.pick(&[-1.0, 0.0, 1.0]));
        if number.fract() == 0.0 && number.abs() < 9e18 { json!(number as i64) } else { json!(number) }
    }

    fn string(&mut self, schema: &Value) -> Value {
        match schema[*self.pick(&["minLength", "maxLength", "none", "none"])].as_u64() {
            Some(length @ 1..10_000) => json!(self.pick(&["a", "é"]).repeat(length as usize + self.below(3) - 1)),
            _ => json!(self.pick(STRINGS)),
        }
    }
}

/// The JSON pointer of each value, with its schema.
fn collect_places<'s>(value: &Value, schema: &'s Value, pointer: String, places: &mut Vec<(String, &'s Value)>) {
    for (key, field) in value.as_object().into_iter().flatten() {
        if !pointer.is_empty() || !["apiVersion", "kind"].contains(&&**key) {
            let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            collect_places(field, schema, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), places);
        }
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_places(item, &schema["items"], format!("{pointer}/{index}"), places);
    }
    places.push((pointer, schema));
}
