//! URIs as Go reads those of requests. The `url` crate follows browsers, which accept others and rewrite them.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uri {
    pub scheme: String,
    /// The host with its port.
    pub host: String,
    pub path: String,
    pub query: String,
}

impl Uri {
    /// Reads an absolute URI or an absolute path.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_with(text, false)
    }

    /// Reads it as a link, which may have a fragment, and a host without a scheme.
    pub fn parse_link(text: &str) -> Option<Self> {
        Self::parse_with(text.split('#').next()?, !text.starts_with("///"))
    }

    fn parse_with(text: &str, allows_bare_host: bool) -> Option<Self> {
        if text.contains(|character: char| character.is_ascii_control()) {
            return None;
        }
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && has_only(scheme, "+-.")
                && scheme.is_ascii()
        };
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut uri = Self { scheme: scheme.to_ascii_lowercase(), query: query.into(), ..Self::default() };
        let path = match rest.strip_prefix("//").filter(|_| allows_bare_host || !scheme.is_empty()) {
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                uri.host = host_of(authority)?.into();
                path
            }
            None if rest.starts_with('/') || text == "*" => rest,
            None => return (!scheme.is_empty()).then_some(uri),
        };
        has_sound_escapes(path).then(|| Self { path: path.into(), ..uri })
    }

    pub fn hostname_and_port(&self) -> (&str, &str) {
        let split = self.host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
        let (name, port) = split.unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }
}

fn host_of(authority: &str) -> Option<&str> {
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let port = match host.strip_prefix('[') {
        Some(bracketed) => bracketed.rsplit_once(']')?.1,
        None => host.rfind(':').map_or("", |colon| &host[colon..]),
    };
    let is_port = port.is_empty() || port.strip_prefix(':')?.bytes().all(|byte| byte.is_ascii_digit());
    let is_user = user.is_ascii() && has_only(user, "-._:~!$&'()*+,;=%@");
    (is_port && is_user && has_only(host, "-._~!$&'()*+,;=:[]<>\"%") && has_sound_escapes(authority)).then_some(host)
}

/// Whether each character of ASCII in a text is a letter, a digit or one of `signs`.
fn has_only(text: &str, signs: &str) -> bool {
    text.chars().all(|character| !character.is_ascii() || character.is_alphanumeric() || signs.contains(character))
}

fn has_sound_escapes(text: &str) -> bool {
    let starts_with_hex = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(starts_with_hex)
}
