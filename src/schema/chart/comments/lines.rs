//! Tells the comments of a YAML file from its content, which the parser does not report.

pub enum Line<'a> {
    Blank,
    Comment(Comment<'a>),
    /// `trailing` is the comment at its end.
    Content {
        indent: usize,
        trailing: Option<&'a str>,
    },
}

pub struct Comment<'a> {
    /// The column at which the text would stand without the `# ` before it.
    pub indent: usize,
    pub text: &'a str,
    /// The text with the indentation that it has after the `# `.
    pub indented_text: &'a str,
}

impl<'a> Line<'a> {
    pub fn comment(&self) -> Option<&Comment<'a>> {
        if let Self::Comment(comment) = self { Some(comment) } else { None }
    }
}

pub fn classify(text: &str) -> Vec<Line<'_>> {
    // While a block scalar lasts, this is the indentation of its key, and a deeper `#` is part of its text.
    let mut block_indent = None;
    let mut lines = Vec::new();
    for line in text.split('\n').map(str::trim_end) {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        lines.push(if content.is_empty() {
            Line::Blank
        } else if block_indent.is_some_and(|outer| indent > outer) {
            Line::Content { indent, trailing: None }
        } else if content.starts_with('#') {
            block_indent = None;
            Line::Comment(comment(content, indent))
        } else {
            let (content, trailing) = split_trailing(content);
            block_indent = opens_block_scalar(content).then_some(indent);
            Line::Content { indent, trailing }
        });
    }
    lines
}

fn comment(content: &str, column: usize) -> Comment<'_> {
    let after_marks = content.trim_start_matches('#');
    let indented_text = after_marks.strip_prefix(' ').unwrap_or(after_marks);
    let text = indented_text.trim_start_matches(' ');
    Comment { indent: column + indented_text.len() - text.len(), text, indented_text }
}

fn split_trailing(content: &str) -> (&str, Option<&str>) {
    let (mut quote, mut previous) = (None, ' ');
    for (offset, character) in content.char_indices() {
        match (quote, character) {
            (None, '#') if previous == ' ' => {
                return (content[..offset].trim_end(), Some(content[offset..].trim_start_matches('#').trim()));
            }
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (Some(open), _) if open == character && previous != '\\' => quote = None,
            _ => {}
        }
        previous = character;
    }
    (content, None)
}

fn opens_block_scalar(content: &str) -> bool {
    let last_word = content.rsplit(' ').next().unwrap_or_default();
    last_word.strip_prefix(['|', '>']).is_some_and(|rest| rest.chars().all(|each| "+-123456789".contains(each)))
}
