//! The names of a struct's fields.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Field;

/// The field of an open object for those that its schema does not list.
pub const OTHER_FIELDS: &str = "OtherFields";

/// The name of a field, in two parts so that the usual one needs no string of its own.
#[derive(Clone)]
pub enum FieldName<'a> {
    Capitalised(&'a str),
    Changed(String),
}

impl FieldName<'_> {
    /// The first letter and the rest.
    pub fn parts(&self) -> [&str; 2] {
        const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        match self {
            Self::Capitalised(wire) => [&CAPITALS[usize::from(wire.as_bytes()[0] - b'a')..][..1], &wire[1..]],
            Self::Changed(name) => name.split_at(1).into(),
        }
    }

    /// What stands before the name in that of the field's getter, by a rule of Pulumi's.
    pub fn getter_prefix(&self) -> &'static str {
        if matches!(self.parts(), ["I", "sSecret"] | ["E", "lementType_"]) { "Get" } else { "" }
    }
}

/// Gives the fields of one struct distinct names. A field's name depends only on the fields that want the same one.
///
/// `struct_names` are the names after which the struct's `To...Output` methods are called.
pub fn field_names<'a>(fields: &'a [Field], open: bool, struct_names: &[&str]) -> Vec<FieldName<'a>> {
    let mut names = Vec::with_capacity(fields.len());
    for Field { wire, .. } in fields {
        let name = if is_plain(wire) { FieldName::Capitalised(wire) } else { FieldName::Changed(title(wire)) };
        let [first, rest] = name.parts();
        let is_reserved = is_reserved(first, rest, open, struct_names);
        names.push(if is_reserved { FieldName::Changed(format!("{first}{rest}_")) } else { name });
    }
    // Distinct wire names stay distinct when they are only capitalised.
    if names.iter().any(|name| matches!(name, FieldName::Changed(_))) {
        number_duplicates(&mut names);
    }
    names
}

/// Of the fields that want one name, that with the usual spelling keeps it, and the others get `_2`, `_3` and so on.
fn number_duplicates(names: &mut [FieldName]) {
    let wanted: Vec<String> = names.iter().map(|name| name.parts().concat()).collect();
    let all_wanted: FxHashSet<&str> = wanted.iter().map(String::as_str).collect();
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&position| matches!(names[position], FieldName::Changed(_)));
    let mut numbers: FxHashMap<&str, usize> = FxHashMap::default();
    for position in order {
        let name = &wanted[position];
        let number = numbers.entry(name).or_default();
        *number += 1;
        if *number > 1 {
            while all_wanted.contains(&*format!("{name}_{number}")) {
                *number += 1;
            }
            names[position] = FieldName::Changed(format!("{name}_{number}"));
        }
    }
}

fn is_plain(wire: &str) -> bool {
    wire.starts_with(|first: char| first.is_ascii_lowercase())
        && wire.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// `error-retry` is `ErrorRetry`, `$ref` is `Ref` and `max_age` is `Max_age`. Only a capital exports a name.
fn title(wire: &str) -> String {
    let mut name = String::with_capacity(wire.len() + 1);
    for word in wire.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
        name.extend(word.chars().take(1).map(|first| first.to_ascii_uppercase()));
        name.extend(word.chars().skip(1));
    }
    if !name.starts_with(|first: char| first.is_ascii_uppercase()) {
        name.insert(0, 'X');
    }
    name
}

fn is_reserved(first: &str, rest: &str, open: bool, struct_names: &[&str]) -> bool {
    /// The members of resources and outputs, then the methods whose signatures `go vet` prescribes.
    #[rustfmt::skip]
    const RESERVED: [&str; 25] = [
        "ID", "URN", "GetProvider", "PulumiResourceName", "PulumiResourceType", "CustomResourceState", "ElementType",
        "Elem", "OutputState", "ApplyT", "ApplyTWithContext", "GetIsSecret", "GetElementType_", "DecodeOutputs",
        "GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "UnmarshalJSON", "UnmarshalXML", "ReadByte", "ReadRune",
        "UnreadByte", "UnreadRune", "WriteByte",
    ];
    let is = |name: &str| name[1..] == *rest && name[..1] == *first;
    let is_conversion = first == "T"
        && rest.trim_end_matches("WithContext").ends_with("Output")
        && rest.strip_prefix('o').is_some_and(|target| struct_names.iter().any(|name| target.starts_with(name)));
    RESERVED.into_iter().any(is) || open && is(OTHER_FIELDS) || is_conversion
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Type;

    fn named(wires: &[&str]) -> Vec<String> {
        let all: Vec<Field> = wires.iter().map(|&wire| Field::new(wire.into(), Type::Any)).collect();
        field_names(&all, false, &["Widget"]).iter().map(|name| name.parts().concat()).collect()
    }

    #[test]
    fn fields_are_named_as_by_pulumi_and_always_exported() {
        let wires = ["proxyURL", "max_age", "error-retry", "-XX", "$ref", "_ref", "3d", "a.b", "*"];
        assert_eq!(named(&wires), ["ProxyURL", "Max_age", "ErrorRetry", "XX", "Ref", "X_ref", "X3d", "AB", "X"]);
    }

    #[test]
    fn a_field_gives_way_to_a_method() {
        let wires = ["elementType", "id", "ID", "toWidgetOutput", "toFileOutput"];
        assert_eq!(named(&wires), ["ElementType_", "Id", "ID_", "ToWidgetOutput_", "ToFileOutput"]);
    }

    #[test]
    fn the_usual_spelling_keeps_a_name_that_others_want() {
        let wires = ["ProxyUrl", "proxy-url", "proxyUrl", "proxyUrl_2"];
        assert_eq!(named(&wires), ["ProxyUrl_3", "ProxyUrl_4", "ProxyUrl", "ProxyUrl_2"]);
    }
}
