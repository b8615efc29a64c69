//! Names in C# and Java for enum values, and for the properties whose wire names would not compile.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::format::PropertySpecs;
use crate::model::Literal;
use crate::names::{is_identifier, pascal};

/// The methods that every object has in C#.
const INHERITED: [&str; 4] = ["Equals", "GetHashCode", "GetType", "ToString"];

/// The names that the members of one class or enum have taken.
struct MemberNames {
    /// Makes the key by which two names count as the same.
    key: fn(&str) -> String,
    taken: FxHashSet<String>,
    /// The last number that was tried for each wanted name, so that thousands of equal names take linear time.
    numbers: FxHashMap<String, usize>,
}

impl MemberNames {
    fn new(key: fn(&str) -> String, reserved: &[&str]) -> Self {
        let taken = INHERITED.iter().chain(reserved).map(|name| key(name)).collect();
        Self { key, taken, numbers: FxHashMap::default() }
    }

    /// Takes the name if it is free, and says whether it was.
    fn take(&mut self, name: &str) -> bool {
        self.taken.insert((self.key)(name))
    }

    /// Takes the first that is free of `wanted`, `wantedValue`, `wantedValue2`, `wantedValue3` and so on.
    fn take_first_free(&mut self, wanted: &str) -> String {
        for name in [wanted.to_owned(), format!("{wanted}Value")] {
            if self.take(&name) {
                return name;
            }
        }
        let number = self.numbers.entry((self.key)(wanted)).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{wanted}Value{number}");
            if self.taken.insert((self.key)(&name)) {
                return name;
            }
        }
    }
}

/// Gives a name to each property of `class` that is no identifier, or whose name is taken.
pub fn name_properties(properties: &mut PropertySpecs, class: &str) {
    let mut in_csharp = MemberNames::new(str::to_owned, &[class, &format!("{class}Args"), "Empty", "Get"]);
    let mut in_java = FxHashSet::default();
    let mut unnamed = Vec::new();
    // This goes backwards, so that of `name` and `Name` the usual spelling keeps its name.
    for (wire, property) in properties.iter_mut().rev() {
        let suits_java = in_java.insert(java_identifier(wire));
        if !suits_java || !is_identifier(wire) || !in_csharp.take(&capitalised(wire)) {
            unnamed.push((wire, property, suits_java));
        }
    }
    for (wire, property, suits_java) in unnamed.into_iter().rev() {
        let name = in_csharp.take_first_free(&identifier(wire, "Field"));
        property.language = json!({"csharp": {"name": name}});
        // Some releases of Java's generator mishandle a name that they are given, so it gets one only for a clash.
        if !suits_java {
            property.language["java"] = json!({"name": name[..1].to_ascii_lowercase() + &name[1..]});
        }
    }
}

/// The names of an enum's values. They differ in more than case, for languages that write them in capitals.
pub fn of_values(enum_name: &str, values: &[Literal]) -> impl Iterator<Item = String> {
    let mut names = MemberNames::new(str::to_lowercase, &[enum_name]);
    values.iter().map(move |value| {
        let wanted = match value {
            Literal::String(text) if text.is_empty() => "Empty".into(),
            Literal::String(text) => identifier(text, "Value"),
            Literal::Int(number) => format!("Value{number}").replace('-', "Minus"),
        };
        names.take_first_free(&wanted)
    })
}

/// The word with a capital first letter. It must start with a character of ASCII.
pub fn capitalised(word: &str) -> String {
    word[..1].to_ascii_uppercase() + &word[1..]
}

/// The identifier that Java's generator makes of a wire name by itself.
fn java_identifier(wire: &str) -> String {
    wire.replace('-', "").replace(|character: char| !character.is_alphanumeric() && character != '$', "_")
}

/// `text` in Pascal case, after `prefix` if it would not start with a letter.
fn identifier(text: &str, prefix: &str) -> String {
    let name = pascal(text);
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) { name } else { format!("{prefix}{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_want_one_name_are_numbered_around_those_that_are_taken() {
        let values = ["a", "AValue3", "A", "a.", "a-", "A_", "红", "蓝"].map(|text| Literal::String(text.into()));
        let expected = ["A", "AValue3", "AValue", "AValue2", "AValue4", "AValue5", "Value", "ValueValue"];
        assert_eq!(of_values("Colour", &values).collect::<Vec<_>>(), expected);
    }
}
