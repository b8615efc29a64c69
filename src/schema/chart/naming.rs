//! What the name of a key says of its value. A default is one example, and the name tells what else is usual.

use super::kinds::Kinds;

/// The last words of keys that take a number or a text alike, as in `80` and `http`, or `1` and `25%`.
#[rustfmt::skip]
const NUMBER_OR_TEXT: [&str; 25] = [
    "available", "unavailable", "surge", "port", "cpu", "memory", "storage", "size", "tag", "version", "id",
    "timeout", "interval", "period", "duration", "delay", "retention", "ttl", "age", "time", "level", "value", "mode",
    "user", "group",
];

/// Words of keys that take a fraction, though their default may be whole.
#[rustfmt::skip]
const FRACTIONS: [&str; 15] = [
    "cpu", "factor", "fraction", "jitter", "multiplier", "percent", "percentage", "probability", "qps", "rate", "ratio",
    "sample", "sampling", "threshold", "weight",
];

/// The last words of keys whose own keys the user chooses.
#[rustfmt::skip]
const FREE_FORM: [&str; 16] = [
    "annotations", "labels", "selector", "config", "configs", "configuration", "settings", "params", "parameters",
    "args", "env", "data", "files", "options", "ini", "global",
];

/// The words of a key, in lower case: `extraEnvVars` and `extra_env-vars` have the same.
pub fn words(key: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), '-');
    for character in key.chars() {
        let starts_word = !previous.is_alphanumeric() || character.is_uppercase() && !previous.is_uppercase();
        if character.is_alphanumeric() {
            words.extend(starts_word.then(String::new));
            words.last_mut().into_iter().for_each(|word| word.push(character.to_ascii_lowercase()));
        }
        previous = character;
    }
    words
}

/// The kinds that a key takes beside those that the chart shows.
pub fn also_takes(key: &str, shown: Kinds) -> Kinds {
    if !shown.meets(Kinds::INTEGER | Kinds::STRING) {
        return Kinds::NONE;
    }
    let words = words(key);
    let is_either = words.last().is_some_and(|last| NUMBER_OR_TEXT.contains(&&**last));
    let is_either = is_either || words.iter().any(|word| matches!(&**word, "cpu" | "memory"));
    let is_fraction = shown.meets(Kinds::INTEGER) && words.iter().any(|word| FRACTIONS.contains(&&**word));
    (Kinds::NUMBER | Kinds::STRING).when(is_either) | Kinds::NUMBER.when(is_fraction)
}

pub fn is_free_form(key: &str) -> bool {
    words(key).last().is_some_and(|last| FREE_FORM.contains(&&**last))
}

pub fn is_map_of_texts(key: &str) -> bool {
    words(key).last().is_some_and(|last| matches!(&**last, "annotations" | "labels" | "selector"))
}
