//! The way from an object to one of its values, which costs nothing until it is displayed.

use std::fmt;

#[derive(Clone, Copy)]
pub struct Path<'p>(Option<(&'p Path<'p>, Step<'p>)>);

#[derive(Clone, Copy)]
enum Step<'p> {
    Key(&'p str),
    Index(usize),
    /// Several steps, as they are displayed.
    Written(&'p str),
}

impl<'p> Path<'p> {
    pub const ROOT: Path<'static> = Path(None);

    pub fn key(&'p self, key: &'p str) -> Self {
        Self(Some((self, Step::Key(key))))
    }

    pub fn index(&'p self, index: usize) -> Self {
        Self(Some((self, Step::Index(index))))
    }

    pub fn written(&'p self, steps: &'p str) -> Self {
        Self(Some((self, Step::Written(steps))))
    }

    pub fn is_root(self) -> bool {
        self.0.is_none()
    }

    /// The path as the subject of a sentence.
    pub fn subject(self) -> String {
        if self.is_root() { "the object".into() } else { self.to_string() }
    }

    /// Whether the path leads through a field of this name.
    pub fn passes(self, name: &str) -> bool {
        self.0.is_some_and(|(parent, step)| matches!(step, Step::Key(key) if key == name) || parent.passes(name))
    }
}

/// Such as `spec.ports[0].name` or `metadata.labels["example.com/tier"]`.
impl fmt::Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some((parent, step)) = self.0 else { return Ok(()) };
        let is_word =
            |key: &str| !key.is_empty() && key.chars().all(|sign| sign.is_alphanumeric() || "_-$".contains(sign));
        match step {
            Step::Index(index) => write!(formatter, "{parent}[{index}]"),
            Step::Key(key) if !is_word(key) => write!(formatter, "{parent}[{}]", serde_json::Value::from(key)),
            Step::Key(text) | Step::Written(text) if parent.is_root() => formatter.write_str(text),
            Step::Key(text) | Step::Written(text) => write!(formatter, "{parent}.{text}"),
        }
    }
}
