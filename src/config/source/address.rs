//! Addresses that may hold credentials, and how to show them without.

use std::fmt;

use crate::digest::Digest;

/// Advice on how to write a source that is invalid.
pub type Help = &'static str;

/// A URL, or whatever else git and helm take in the place of one. Only [`Self::secret`] gives its credentials away.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Address(String);

impl Address {
    pub fn new(text: &str) -> Self {
        Self(text.into())
    }

    pub fn of_web(text: &str) -> Result<Self, Help> {
        match url::Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Self::new(url.as_str())),
            Ok(_) => {
                Err("a URL starts with `https://` or `http://`; put `git+` before a repository, `helm:` before a chart")
            }
            Err(_) => Err("write a URL like `https://example.com/crds.yaml`, with a password in it percent-encoded"),
        }
    }

    /// The address without a user, a password or a query, as generated code may hold it.
    pub fn public(&self) -> String {
        let shown = self.to_string();
        shown.split(['?', '#']).next().unwrap_or_default().to_owned()
    }

    pub fn secret(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&without_credentials(&self.0))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// The text, with no user or password in any of its URLs. A query may be a signature or may choose the content, so
/// a short digest takes its place.
pub fn without_credentials(text: &str) -> String {
    let mut shown = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("://") {
        let (url, tail) = after.split_at(after.find(['"', ' ', '\n']).unwrap_or(after.len()));
        let authority = url.split(['/', '?', '#']).next().unwrap_or_default();
        // A password with a bare `/` makes the start of it look like a port.
        let has_odd_port = !authority.ends_with(']')
            && authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err());
        let user_end = authority.rfind('@').or_else(|| url.find('@').filter(|_| has_odd_port));
        let is_ssh_account = |&end: &usize| before.ends_with("ssh") && !url[..end].contains(':');
        let url = user_end.filter(|end| !is_ssh_account(end)).map_or(url, |end| &url[end + 1..]);
        shown += &match url.split_once('?') {
            Some((url, query)) => format!("{before}://{url}?{:.8}", Digest::of_bytes(query.as_bytes()).to_string()),
            None => format!("{before}://{url}"),
        };
        rest = tail;
    }
    shown + rest
}

#[cfg(test)]
mod tests {
    use super::without_credentials;

    #[test]
    fn only_credentials_are_dropped() {
        for (text, shown) in [
            ("https://me:s3cret@example.com/a@v1", "https://example.com/a@v1"),
            ("https://me:s3@cret@example.com:8443/a", "https://example.com:8443/a"),
            ("https://me:s3/cret@example.com/a", "https://example.com/a"),
            ("no \"http://s3cret@a/b\", nor http://s3cret@[::1]/c", "no \"http://a/b\", nor http://[::1]/c"),
            ("https://[::1]/a@v1", "https://[::1]/a@v1"),
            ("ssh://git@example.com/a", "ssh://git@example.com/a"),
            ("ssh://git:s3cret@example.com/a", "ssh://example.com/a"),
        ] {
            assert_eq!(without_credentials(text), shown);
        }
    }

    #[test]
    fn a_query_is_hidden_and_still_tells_urls_apart() {
        let [first, second] = ["https://a/b?key=s3cret", "https://a/b?key=other"].map(without_credentials);
        assert!(first.starts_with("https://a/b?") && !first.contains("s3cret"));
        assert_ne!(first, second);
    }
}
