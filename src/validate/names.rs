//! The forms that Kubernetes allows for names, keys and the values of labels.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameForm {
    DnsLabel,
    /// A DNS label that starts with a letter, as in RFC 1035.
    StrictDnsLabel,
    DnsSubdomain,
    /// The key of a label or an annotation, or a finalizer.
    Qualified,
    LabelValue,
    PathSegment,
}

impl NameForm {
    pub fn accepts(self, name: &str) -> bool {
        match self {
            Self::DnsLabel => name.len() <= 63 && is_dns_part(name),
            Self::StrictDnsLabel => Self::DnsLabel.accepts(name) && name.starts_with(char::is_alphabetic),
            Self::DnsSubdomain => name.len() <= 253 && name.split('.').all(is_dns_part),
            Self::Qualified => match name.split_once('/') {
                Some((prefix, name)) => Self::DnsSubdomain.accepts(prefix) && is_word(name),
                None => is_word(name),
            },
            Self::LabelValue => name.is_empty() || is_word(name),
            Self::PathSegment => !matches!(name, "." | "..") && !name.contains(['/', '%']),
        }
    }

    /// Whether the server accepts a `generateName`. It puts one letter in place of a final `-` and the character before.
    pub fn accepts_prefix(self, prefix: &str) -> bool {
        match prefix.strip_suffix('-').and_then(|rest| rest.get(..rest.len().checked_sub(1)?)) {
            _ if self == Self::PathSegment => !prefix.contains(['/', '%']),
            Some(start) => self.accepts(&format!("{start}a")),
            None => self.accepts(prefix),
        }
    }

    /// What follows "must be" in a message.
    pub fn demand(self) -> &'static str {
        match self {
            Self::DnsLabel => "up to 63 lower-case letters, digits and `-`, with a letter or a digit at each end",
            Self::StrictDnsLabel => "up to 63 letters, digits and `-`, starting with a letter and not ending in `-`",
            Self::DnsSubdomain => {
                "up to 253 lower-case letters, digits, `-` and `.`, with a letter or a digit at each end of each part"
            }
            Self::Qualified => {
                "up to 63 letters, digits, `-`, `_` and `.`, with a letter or a digit at each end, \
                 maybe after a domain and `/`"
            }
            Self::LabelValue => {
                "empty, or up to 63 letters, digits, `-`, `_` and `.`, with a letter or a digit at each end"
            }
            Self::PathSegment => "a name without `/` and `%`, other than `.` and `..`",
        }
    }
}

fn is_dns_part(part: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    part.bytes().all(is_allowed) && has_alphanumeric_ends(part)
}

fn is_word(word: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    word.len() <= 63 && word.bytes().all(is_allowed) && has_alphanumeric_ends(word)
}

fn has_alphanumeric_ends(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric)
}
