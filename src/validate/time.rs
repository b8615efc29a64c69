//! Dates, times and durations, as the API server reads them.

use chrono::{DateTime, FixedOffset, NaiveDate, TimeDelta};

use super::pattern;

const SECOND: i128 = 1_000_000_000;

/// The short names of each unit, the start of its long name, and its nanoseconds.
const UNITS: [(&[&str], &str, i128); 8] = [
    (&["ns"], "nano", 1),
    (&["us", "µs"], "micro", 1_000),
    (&["ms"], "milli", 1_000_000),
    (&["s"], "sec", SECOND),
    (&["m"], "min", 60 * SECOND),
    (&["h", "hr"], "hour", 3_600 * SECOND),
    (&["d"], "day", 86_400 * SECOND),
    (&["w", "wk"], "week", 604_800 * SECOND),
];

pub fn date(text: &str) -> Option<NaiveDate> {
    let fits = |(index, byte): (usize, u8)| if matches!(index, 4 | 7) { byte == b'-' } else { byte.is_ascii_digit() };
    if text.len() != 10 || !text.bytes().enumerate().all(fits) {
        return None;
    }
    NaiveDate::from_ymd_opt(text[..4].parse().ok()?, text[5..7].parse().ok()?, text[8..].parse().ok()?)
}

/// The format `date-time`, which is looser than RFC 3339.
pub fn is_date_time(text: &str) -> bool {
    let clock = r"^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?([zZ]|[+-]\d\d:\d\d)$";
    let mut parts = text.split(['t', 'T']);
    parts.next().and_then(date).is_some() && parts.next().is_some_and(|time| pattern::is_match(clock, time) == Ok(true))
}

/// The moment of a `date-time`, or the start of a `date`.
pub fn timestamp(text: &str) -> Option<DateTime<FixedOffset>> {
    let start_of_day = || Some(date(text)?.and_hms_opt(0, 0, 0)?.and_utc().fixed_offset());
    rfc3339(text).or_else(start_of_day)
}

/// Go takes neither a space nor a lower-case letter in it.
pub fn rfc3339(text: &str) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_rfc3339(text).ok().filter(|_| !text.contains([' ', 't', 'z']))
}

/// A duration of Go, such as `1h30m` or `-1.5s`.
pub fn go_duration(text: &str) -> Option<TimeDelta> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(TimeDelta::zero());
    }
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total: i128 = 0;
    loop {
        let (number, after) = rest.split_at(rest.find(|character| !is_numeric(character))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let unit = if unit == "μs" { "us" } else { unit };
        let &(_, _, size) = UNITS[..6].iter().find(|(names, ..)| unit != "hr" && names.contains(&unit))?;
        number.parse::<f64>().ok()?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let whole = i128::from(format!("0{whole}").parse::<u64>().ok()?);
        let fraction = (format!("0.{fraction}0").parse::<f64>().ok()? * size as f64).round() as i128;
        total = total.checked_add(whole * size + fraction)?;
        rest = after;
        if rest.is_empty() {
            return Some(TimeDelta::nanoseconds(if text.starts_with('-') { -total } else { total }.try_into().ok()?));
        }
    }
}

/// The format `duration`: that of Go, or any text in which a number has a unit, such as `3 days`.
pub fn duration(text: &str) -> Option<TimeDelta> {
    go_duration(text).or_else(|| {
        let amounts = |regex: &regex_automata::meta::Regex| -> Vec<_> {
            regex.find_iter(text).map(|found| &text[found.range()]).collect()
        };
        let mut total = None;
        for amount in pattern::with_regex(r"\d+\s*[A-Za-zµ]+", text, amounts).ok()? {
            let (count, unit) = amount.split_at(amount.find(|character: char| !character.is_ascii_digit())?);
            let (count, unit) = (count.parse::<i64>().ok()?, unit.trim().to_lowercase());
            for (_, _, size) in
                UNITS.iter().filter(|(names, long, _)| names.contains(&&*unit) || unit.starts_with(long))
            {
                total = Some(total.unwrap_or(0_i64).wrapping_add(count.wrapping_mul(*size as i64)));
            }
        }
        total.map(TimeDelta::nanoseconds)
    })
}
