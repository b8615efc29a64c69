//! What the functions of Go, Sprig and Helm do with the values that they get.

use super::value::{Heap, Made, Meaning, Meanings};
use crate::schema::chart::kinds::Kinds;

/// The result of a function that runs no template. `is_discarded` says that only its side effect matters.
pub fn call(heap: &mut Heap, name: &str, arguments: &[Meanings], is_discarded: bool) -> Meanings {
    // Most functions have a twin, such as `mustMerge`, which differs only in how it fails.
    let name = name.strip_prefix("must").unwrap_or(name).to_ascii_lowercase();
    match (&*name, arguments) {
        ("default" | "coalesce" | "or" | "deepcopy", _) => heap.union(arguments),
        ("and" | "required", [.., last]) => last.clone(),
        ("ternary", [when_true, when_false, _]) => heap.union([when_true, when_false]),
        ("not" | "empty" | "len" | "all" | "any" | "fail", _) => Meanings::other(),
        // A checksum of the values restarts a pod, and gives no key a meaning.
        ("sha1sum" | "sha256sum" | "sha512sum" | "adler32sum", _) => Meanings::other(),
        ("eq" | "ne" | "deepequal", _) => compare(heap, arguments),
        ("kindis" | "typeis" | "typeislike" | "kindof" | "typeof", [kind @ .., value]) => {
            let asks_for_null =
                kind.iter().flat_map(Meanings::literals).flatten().any(|kind| matches!(&**kind, "invalid" | "<nil>"));
            heap.note(value, |value| value.is_of_any_kind |= !asks_for_null);
            Meanings::other()
        }
        ("toyaml" | "toyamlpretty" | "tojson" | "toprettyjson" | "torawjson" | "totoml", [value]) => {
            encode(heap, value)
        }
        ("fromyaml" | "fromjson" | "fromyamlarray" | "fromjsonarray", [text]) => decode(heap, text),
        ("print" | "printf" | "tostring" | "lower", _) if let Some(texts) = format(&name, arguments) => {
            heap.collect(texts)
        }
        _ => of_dictionaries(heap, &name, arguments, is_discarded)
            .or_else(|| of_lists(heap, &name, arguments))
            .unwrap_or_else(|| of_scalars(heap, &name, arguments)),
    }
}

fn of_dictionaries(heap: &mut Heap, name: &str, arguments: &[Meanings], is_discarded: bool) -> Option<Meanings> {
    Some(match (name, arguments) {
        ("dict", _) => {
            let made = heap.make(Made::default());
            arguments.chunks_exact(2).for_each(|pair| set(heap, &made, &pair[0], &pair[1]));
            made
        }
        ("index" | "get", [start, keys @ ..]) => keys.iter().fold(start.clone(), |at, key| heap.index(&at, key)),
        ("dig", [keys @ .., fallback, start]) => {
            let found = keys.iter().fold(start.clone(), |at, key| heap.index(&at, key));
            heap.union([&found, fallback])
        }
        ("haskey", [dictionary, key]) => {
            heap.index(dictionary, key);
            Meanings::other()
        }
        ("pluck", [key, dictionaries @ ..]) => {
            let all = heap.union(dictionaries);
            let found = heap.index(&all, key);
            heap.list_of(found)
        }
        ("pick", [dictionary, keys @ ..]) => {
            let made = heap.make(Made::default());
            for key in keys {
                let value = heap.index(dictionary, key);
                set(heap, &made, key, &value);
            }
            made
        }
        ("omit" | "unset", [dictionary, keys @ ..]) => {
            keys.iter().filter(|key| key.literals().is_some()).for_each(|key| _ = heap.index(dictionary, key));
            dictionary.clone()
        }
        ("set", [dictionary, key, value]) => {
            set(heap, dictionary, key, value);
            dictionary.clone()
        }
        ("merge" | "mergeoverwrite", [target, sources @ ..]) => {
            let sources = heap.union(sources);
            merge(heap, target, &sources, is_discarded);
            heap.union([target, &sources])
        }
        ("keys" | "values", _) => {
            let all = heap.union(arguments);
            heap.expect(&all, Kinds::OBJECT);
            let values = heap.element(&all);
            let items = if name == "keys" { heap.keys(&all) } else { values };
            heap.list_of(items)
        }
        _ => return None,
    })
}

fn of_lists(heap: &mut Heap, name: &str, arguments: &[Meanings]) -> Option<Meanings> {
    let (lists, result) = match (name, arguments) {
        ("list" | "tuple", _) => {
            let entries = arguments.iter().enumerate().map(|(index, item)| (index.to_string().into(), item.clone()));
            return Some(heap.make(Made { entries: entries.collect(), ..Made::default() }));
        }
        ("first" | "last", [list]) => (std::slice::from_ref(list), heap.element(list)),
        ("concat", _) => (arguments, heap.union(arguments)),
        ("append" | "prepend" | "push", [list, item]) => {
            let added = heap.list_of(item.clone());
            (std::slice::from_ref(list), heap.union([list, &added]))
        }
        ("uniq" | "compact" | "without" | "rest" | "initial" | "reverse" | "sortalpha" | "slice", [list, ..]) => {
            (std::slice::from_ref(list), list.clone())
        }
        ("has", [_, list]) => (std::slice::from_ref(list), Meanings::other()),
        ("join", [_, list]) => {
            heap.print(list);
            (std::slice::from_ref(list), Meanings::other())
        }
        _ => return None,
    };
    lists.iter().for_each(|list| heap.expect(list, Kinds::LIST));
    Some(result)
}

fn of_scalars(heap: &mut Heap, name: &str, arguments: &[Meanings]) -> Meanings {
    for argument in arguments {
        heap.print(argument);
        // A chart turns a value into text where it expects both, as with `true` and `"auto"`.
        heap.expect(argument, Kinds::SCALAR.when(name == "tostring") | Kinds::NUMBER.when(name == "float64"));
    }
    Meanings::other()
}

/// A value that is compared with a text may be one.
fn compare(heap: &mut Heap, arguments: &[Meanings]) -> Meanings {
    let is_text = |text: &&crate::model::Text| text.parse::<f64>().is_err();
    if arguments.iter().filter_map(Meanings::literals).any(|texts| texts.iter().any(is_text)) {
        arguments.iter().for_each(|argument| heap.expect(argument, Kinds::STRING));
    }
    Meanings::other()
}

fn encode(heap: &mut Heap, value: &Meanings) -> Meanings {
    let mut encoded = Vec::new();
    for meaning in value.iter() {
        match *meaning {
            Meaning::Value(id) => encoded.push(Meaning::Encoded(id)),
            _ => heap.print(&meaning.clone().into()),
        }
    }
    encoded.push(Meaning::Other);
    heap.collect(encoded)
}

fn decode(heap: &mut Heap, text: &Meanings) -> Meanings {
    heap.expect(text, Kinds::STRING);
    let decoded = text.iter().map(|meaning| match *meaning {
        Meaning::Encoded(id) => Meaning::Value(id),
        _ => Meaning::Other,
    });
    heap.collect(decoded.collect())
}

/// The texts that a call gives if its arguments are all literal, as when a template builds the name of a key.
fn format(name: &str, arguments: &[Meanings]) -> Option<Vec<Meaning>> {
    const MOST_TEXTS: usize = 32;
    const LONGEST_TEXT: usize = 200;
    let (first, rest) = arguments.split_first()?;
    let mut texts: Vec<String> = first.literals()?.iter().map(ToString::to_string).collect();
    for argument in rest {
        let parts = argument.literals().filter(|parts| parts.len() * texts.len() <= MOST_TEXTS)?;
        let join = |text: &String, part: &str| match name {
            "printf" => text.replacen("%s", part, 1),
            _ => format!("{text}{part}"),
        };
        texts = texts.iter().flat_map(|text| parts.iter().map(|part| join(text, part))).collect();
        texts.iter().all(|text| text.len() <= LONGEST_TEXT).then_some(())?;
    }
    let finish = |text: String| if name == "lower" { text.to_lowercase() } else { text };
    texts.into_iter().map(|text| (!text.contains('%')).then(|| Meaning::Literal(finish(text).into()))).collect()
}

fn set(heap: &mut Heap, dictionary: &Meanings, key: &Meanings, value: &Meanings) {
    for meaning in dictionary.iter() {
        let Meaning::Made(position) = *meaning else {
            heap.lose(value);
            continue;
        };
        let Some(names) = key.literals() else {
            let unnamed = heap.made[position].unnamed.clone();
            heap.made[position].unnamed = heap.union([&unnamed, value]);
            continue;
        };
        for name in names {
            let before = heap.made[position].entries.remove(name).unwrap_or_default();
            let after = heap.union([&before, value]);
            heap.made[position].entries.insert(name.clone(), after);
        }
    }
}

/// Merging changes its first argument, which a template may go on to use in the place of the result.
fn merge(heap: &mut Heap, target: &Meanings, sources: &Meanings, is_discarded: bool) {
    heap.expect(sources, Kinds::OBJECT);
    heap.expect(target, Kinds::OBJECT);
    for meaning in target.iter().filter(|_| is_discarded) {
        let Meaning::Made(position) = *meaning else {
            heap.lose(sources);
            continue;
        };
        for source in sources.iter() {
            let Made { entries, unnamed, merged } = match *source {
                Meaning::Made(other) => heap.made[other].clone(),
                _ => Made { merged: source.clone().into(), ..Made::default() },
            };
            let target = meaning.clone().into();
            entries.into_iter().for_each(|(key, value)| set(heap, &target, &Meaning::Literal(key).into(), &value));
            set(heap, &target, &Meanings::other(), &unnamed);
            let before = heap.made[position].merged.clone();
            heap.made[position].merged = heap.union([&before, &merged]);
        }
    }
}
