//! The values of `format` that the API server checks. It passes over all others.

use std::net::{IpAddr, Ipv4Addr};

use super::uri::Uri;
use super::{pattern, time};

pub struct Format {
    /// What follows "must be" in a message.
    pub demand: &'static str,
    pub accepts: fn(&str) -> bool,
}

impl Format {
    /// The server ignores the hyphens in the name of a format.
    pub fn named(name: &str) -> Option<Self> {
        let (demand, accepts): (_, fn(&str) -> bool) = match &*name.replace('-', "") {
            "bsonobjectid" => ("24 hexadecimal digits", |text| text.len() == 24 && is_hex(text)),
            "byte" => ("base64", is_base64),
            "cidr" => ("a network such as 10.0.0.0/8", is_cidr),
            "creditcard" => ("the number of a credit card", is_card_number),
            "date" => ("a date such as 2030-01-31", |text| time::date(text).is_some()),
            "datetime" => ("a time such as 2030-01-31T12:00:00Z", time::is_date_time),
            "duration" => ("a duration such as 1h30m", |text| time::duration(text).is_some()),
            "email" => ("an email address", is_email),
            "hexcolor" => ("a colour such as #ff0000", |text| matches("^#?([[:xdigit:]]{3}){1,2}$", text)),
            "hostname" => ("a host name", is_hostname),
            "ipv4" => ("an IPv4 address", |text| text.contains('.') && sloppy_address(text).is_some()),
            "ipv6" => ("an IPv6 address", |text| text.contains(':') && text.parse::<IpAddr>().is_ok()),
            "isbn" => ("an ISBN", |text| is_isbn10(text) || is_isbn13(text)),
            "isbn10" => ("an ISBN of 10 digits", is_isbn10),
            "isbn13" => ("an ISBN of 13 digits", is_isbn13),
            "mac" => ("a MAC address", is_mac),
            "password" => ("a password", |_| true),
            "rgbcolor" => ("a colour such as rgb(255,0,0)", is_rgb),
            "ssn" => ("a social security number", |text| matches(r"^\d{3}[- ]\d\d[- ]\d{4}$", text)),
            "uri" => ("an absolute URI or path", |text| Uri::parse(text).is_some()),
            "uuid" => ("a UUID", |text| uuid_digits(text).is_some()),
            "uuid3" => ("a UUID of version 3", |text| uuid_digits(text).is_some_and(|digits| digits[12] == b'3')),
            "uuid4" => ("a UUID of version 4", |text| is_uuid_with_variant(text, b'4')),
            "uuid5" => ("a UUID of version 5", |text| is_uuid_with_variant(text, b'5')),
            _ => return None,
        };
        Some(Self { demand, accepts })
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    pattern::is_match(pattern, text) == Ok(true)
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The server refuses the empty string too.
pub fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    !text.is_empty() && text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit)
}

/// Reads an address whose numbers may have leading zeros, as they could before Go 1.17.
fn sloppy_address(text: &str) -> Option<IpAddr> {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        "" if !part.is_empty() => "0".to_owned(),
        rest => rest.to_owned(),
    };
    let groups = text.split(':').map(|group| group.split('.').map(without_zeros).collect::<Vec<_>>().join("."));
    groups.collect::<Vec<_>>().join(":").parse().ok()
}

fn is_cidr(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/') else { return false };
    let Some(address) = sloppy_address(address) else { return false };
    let most = if address.is_ipv4() { Ipv4Addr::BITS } else { 128 };
    !length.starts_with('+') && length.parse::<u32>().is_ok_and(|length| length <= most)
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        let are_groups = text.split(separator).all(|group| group.len() == width && is_hex(group));
        are_groups && matches!(text.split(separator).count() * width / 2, 6 | 8 | 20)
    })
}

/// A single label may have a hyphen only as its second character, and the last of several has only letters.
fn is_hostname(text: &str) -> bool {
    let sign = r"[0-9\pS\pL]";
    let form = format!(r"^({sign}-?{sign}*|({sign}([-0-9\pS\pL]*{sign})?\.)+\pL{{2,}})$");
    text.len() <= 255 && text.split('.').all(|label| label.len() <= 63) && matches(&form, text)
}

/// Names, comments and groups around an address are not looked into.
fn is_email(text: &str) -> bool {
    let atoms = r#"[^\x00-\x20"(),.:;<>@\[\\\]]+"#;
    let address = format!(r#"({atoms}(\.{atoms})*|".+")@\s*({atoms}(\.{atoms})*|\[.+\])"#);
    matches(&format!(r"^\s*{address}\s*(\(.*)?$|<\s*{address}>|:\s*{address}\s*;"), text)
}

fn is_rgb(text: &str) -> bool {
    let Some(levels) = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')) else { return false };
    let is_level = |level: &str| level.parse::<u8>().is_ok_and(|number| number.to_string() == level);
    levels.split(',').count() == 3 && levels.split(',').map(str::trim_ascii).all(is_level)
}

/// Each hyphen may be left out.
fn uuid_digits(text: &str) -> Option<Vec<u8>> {
    let is_uuid = matches("^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){4}[[:xdigit:]]{8}$", text);
    is_uuid.then(|| text.to_ascii_lowercase().replace('-', "").into_bytes())
}

fn is_uuid_with_variant(text: &str, version: u8) -> bool {
    uuid_digits(text).is_some_and(|digits| digits[12] == version && b"89ab".contains(&digits[16]))
}

/// The digits of an ISBN, where a final `X` is 10.
fn isbn_digits(text: &str) -> Option<Vec<u32>> {
    let signs = text.chars().filter(|sign| *sign != '-' && !sign.is_ascii_whitespace());
    let digits: Vec<u32> =
        signs.map(|sign| sign.to_digit(10).or((sign == 'X').then_some(10))).collect::<Option<_>>()?;
    (!digits.iter().rev().skip(1).any(|&digit| digit == 10)).then_some(digits)
}

fn is_isbn10(text: &str) -> bool {
    let sum = |digits: Vec<u32>| digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>();
    isbn_digits(text).is_some_and(|digits| digits.len() == 10 && sum(digits).is_multiple_of(11))
}

fn is_isbn13(text: &str) -> bool {
    let sum = |digits: Vec<u32>| digits.iter().zip([1, 3].iter().cycle()).map(|(digit, by)| digit * by).sum::<u32>();
    isbn_digits(text).is_some_and(|digits| digits.len() == 13 && digits[12] < 10 && sum(digits).is_multiple_of(10))
}

/// Checks the length and Luhn's sum, but not the prefix of the issuer.
fn is_card_number(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().rev().filter_map(|sign| sign.to_digit(10)).collect();
    let weighted = digits.iter().zip([1, 2].iter().cycle()).map(|(digit, by)| digit * by / 10 + digit * by % 10);
    (13..=19).contains(&digits.len()) && weighted.sum::<u32>().is_multiple_of(10)
}
