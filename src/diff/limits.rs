//! Whether validation has become tighter or looser.

use serde_json::Value;

use super::words::{excerpt, on_one_line};
use super::{Rule, fields};
use crate::diagnostic::listed;
use crate::model::{Keyword, Limit};

/// How many limits one message names.
const MOST_LIMITS: usize = 3;

pub fn compare(old: &[Limit], new: &[Limit]) -> Vec<(Rule, String)> {
    let mut found = Vec::new();
    let mut removed: Vec<&Limit> = old.iter().filter(|limit| !new.contains(limit)).collect();
    let (mut tighter, mut looser) = (Vec::new(), Vec::new());
    for limit in new.iter().filter(|limit| !old.contains(limit)) {
        let former = removed.iter().position(|former| replaces(limit, former)).map(|index| removed.remove(index));
        if let Some(former) = former.filter(|_| limit.keyword == Keyword::OneOf) {
            let changes = fields::values(&values(former), &values(limit));
            if !changes.is_empty() {
                found.extend(changes);
                continue;
            }
        }
        let phrase = match former {
            Some(former) if limit.keyword == Keyword::Rule => format!("{} in place of {}", show(limit), show(former)),
            Some(former) => format!("{}, was {}", show(limit), show(former)),
            None => show(limit),
        };
        if is_met_already(limit, old) { &mut looser } else { &mut tighter }.push(phrase);
    }
    looser.extend(removed.into_iter().map(|limit| format!("no more {}", show(limit))));

    for (rule, lead, phrases) in [
        (Rule::ValidationTightened, "tighter validation", tighter),
        (Rule::ValidationLoosened, "looser validation", looser),
    ] {
        found.extend((!phrases.is_empty()).then(|| (rule, format!("{lead}: {}", listed(&phrases, MOST_LIMITS)))));
    }
    found
}

/// The keyword that stands for all that limit a value in the same way.
fn family(keyword: Keyword) -> Keyword {
    match keyword {
        Keyword::ExclusiveMinimum => Keyword::Minimum,
        Keyword::ExclusiveMaximum => Keyword::Maximum,
        other => other,
    }
}

fn replaces(new: &Limit, old: &Limit) -> bool {
    new.of_items == old.of_items && family(new.keyword) == family(old.keyword)
}

/// Whether every value within the `old` limits is within this one. Two patterns or rules are never taken to agree.
fn is_met_already(limit: &Limit, old: &[Limit]) -> bool {
    use Keyword::*;
    let number = |limit: &Limit| limit.value.parse().unwrap_or(f64::NAN);
    let bound = number(limit);
    let implies = |former: &Limit| match limit.keyword {
        ExclusiveMinimum if former.keyword == Minimum => number(former) > bound,
        ExclusiveMaximum if former.keyword == Maximum => number(former) < bound,
        Minimum | ExclusiveMinimum | MinLength | MinItems | MinProperties => number(former) >= bound,
        Maximum | ExclusiveMaximum | MaxLength | MaxItems | MaxProperties => number(former) <= bound,
        MultipleOf => number(former) % bound == 0.0,
        OneOf => values(former).iter().all(|value| values(limit).contains(value)),
        Format | Pattern | Rule => false,
    };
    matches!(limit.keyword, MinLength | MinItems | MinProperties) && bound == 0.0
        || old.iter().any(|former| replaces(limit, former) && implies(former))
}

fn values(limit: &Limit) -> Vec<String> {
    serde_json::from_str::<Vec<Value>>(&limit.value).unwrap_or_default().iter().map(Value::to_string).collect()
}

/// As a schema spells it.
fn show(Limit { of_items, keyword, value }: &Limit) -> String {
    let limit = match keyword {
        Keyword::Rule => format!("rule {}", on_one_line(value)),
        Keyword::OneOf => excerpt(&format!("enum: {value}")),
        _ => {
            let name = format!("{keyword:?}");
            excerpt(&format!("{}{}: {value}", name[..1].to_ascii_lowercase(), &name[1..]))
        }
    };
    if *of_items { format!("{limit} for each item") } else { limit }
}
