//! Parses Go templates, and keeps only their actions. Judging a template is left to Helm, so a fault here is passed
//! over.

use crate::diagnostic::{Code, Diagnostic};
use crate::schema::limits;

pub type Body<'a> = Vec<Action<'a>>;

pub enum Action<'a> {
    /// A pipeline whose result is printed, unless it goes into variables.
    Pipeline(Pipeline<'a>),
    /// An `if`, a `with` or a `range`, with each of its `else` branches.
    Branches(Vec<Branch<'a>>),
}

pub struct Branch<'a> {
    pub control: Control,
    pub pipeline: Pipeline<'a>,
    pub body: Body<'a>,
}

#[derive(Clone, Copy)]
pub enum Control {
    If,
    With,
    Range,
}

#[derive(Default)]
pub struct Pipeline<'a> {
    pub variables: Vec<&'a str>,
    /// Whether the variables exist already, as with `=` and not `:=`.
    pub reassigns: bool,
    /// Each is a function with its arguments, or a single operand.
    pub commands: Vec<Vec<Operand<'a>>>,
}

pub struct Operand<'a> {
    pub term: Term<'a>,
    /// The fields that are read from the term, such as `.image.tag`.
    pub fields: &'a str,
}

pub enum Term<'a> {
    Dot,
    Variable(&'a str),
    /// A function, or a constant such as `true` or `1`.
    Word(&'a str),
    /// A string, with its escapes as they are written.
    Text(&'a str),
    Group(Pipeline<'a>),
}

#[derive(Default)]
pub struct Template<'a> {
    pub body: Body<'a>,
    pub definitions: Vec<(&'a str, Body<'a>)>,
}

pub fn parse(text: &str) -> Result<Template<'_>, Diagnostic> {
    let mut parser = Parser { rest: text, definitions: Vec::new(), depth: 0, too_deep_at: None };
    let mut body = Body::new();
    while !parser.rest.is_empty() {
        body.extend(parser.body().0);
    }
    if let Some(left) = parser.too_deep_at {
        let message = format!("this template nests deeper than the limit of {} levels", limits::DEPTH);
        return Err(Diagnostic::error(Code::Limit, message).at_offset(text, text.len() - left).help("flatten it"));
    }
    Ok(Template { body, definitions: parser.definitions })
}

struct Parser<'a> {
    rest: &'a str,
    definitions: Vec<(&'a str, Body<'a>)>,
    depth: usize,
    /// How much text was left where the limit was passed.
    too_deep_at: Option<usize>,
}

/// What ends a body. After `Else`, the rest of that action is still to be read.
enum End {
    End,
    Else,
}

impl<'a> Parser<'a> {
    fn body(&mut self) -> (Body<'a>, End) {
        let mut body = Body::new();
        while self.open_action() {
            let before = self.rest;
            match self.word() {
                "end" => {
                    self.pipeline();
                    break;
                }
                "else" => return (body, End::Else),
                word if let Some(control) = control(word) => body.push(self.nested(|parser| parser.branches(control))),
                word @ ("define" | "block" | "template") => body.extend(self.named_template(word)),
                _ => {
                    self.rest = before;
                    body.push(Action::Pipeline(self.pipeline()));
                }
            }
        }
        (body, End::End)
    }

    /// Reads the action that defines a named template, that runs one, or that does both.
    fn named_template(&mut self, keyword: &str) -> Option<Action<'a>> {
        self.rest = self.rest.trim_start();
        let (name, argument) = (self.operand()?, self.pipeline());
        if let (Term::Text(name), "define" | "block") = (&name.term, keyword) {
            let body = self.nested(|parser| parser.body().0);
            self.definitions.push((name, body));
        }
        let [include, argument] =
            [Term::Word("include"), Term::Group(argument)].map(|term| Operand { term, fields: "" });
        let call = Pipeline { commands: vec![vec![include, name, argument]], ..Pipeline::default() };
        (keyword != "define").then_some(Action::Pipeline(call))
    }

    fn branches(&mut self, mut control: Control) -> Action<'a> {
        let mut branches = Vec::new();
        loop {
            let pipeline = self.pipeline();
            let (body, end) = self.body();
            branches.push(Branch { control, pipeline, body });
            match end {
                End::End => return Action::Branches(branches),
                End::Else => control = self::control(self.word()).unwrap_or(Control::If),
            }
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == limits::DEPTH {
            self.too_deep_at.get_or_insert(self.rest.len());
            self.rest = "";
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Moves into the next action that is no comment, and returns whether there is one.
    fn open_action(&mut self) -> bool {
        loop {
            let mut braces = memchr::memchr_iter(b'{', self.rest.as_bytes());
            let Some(start) = braces.find(|&start| self.rest[start..].starts_with("{{")) else {
                self.rest = "";
                return false;
            };
            let inside = &self.rest[start + 2..];
            let trimmed = inside.strip_prefix('-').filter(|rest| rest.starts_with(char::is_whitespace));
            self.rest = trimmed.unwrap_or(inside).trim_start();
            let Some(comment) = self.rest.strip_prefix("/*") else { return true };
            self.rest = comment.split_once("*/").map_or("", |(_, rest)| rest);
        }
    }

    /// Reads up to the end of the action or of the group, and takes that too.
    fn pipeline(&mut self) -> Pipeline<'a> {
        let (mut pipeline, mut command) = (Pipeline::default(), Vec::<Operand>::new());
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.take("}}") || self.take("-}}") || self.take(")") {
                break;
            } else if self.take("|") {
                pipeline.commands.push(std::mem::take(&mut command));
            } else if let Some(sign) = [":=", "="].into_iter().find(|sign| self.take(sign)) {
                let name =
                    |operand: Operand<'a>| if let Term::Variable(name) = operand.term { Some(name) } else { None };
                pipeline.variables = command.drain(..).filter_map(name).collect();
                pipeline.reassigns = sign == "=";
            } else {
                command.extend(self.operand());
            }
        }
        pipeline.commands.extend((!command.is_empty()).then_some(command));
        pipeline
    }

    /// Takes at least one character, and gives nothing for one that starts no operand, such as a comma.
    fn operand(&mut self) -> Option<Operand<'a>> {
        let first = self.rest.chars().next()?;
        let term = match first {
            '.' => Term::Dot,
            _ if is_word_character(first) => Term::Word(self.word()),
            _ => {
                self.rest = &self.rest[first.len_utf8()..];
                match first {
                    '$' => Term::Variable(self.take_while(is_word_character)),
                    '(' => Term::Group(self.nested(Self::pipeline)),
                    '"' | '\'' | '`' => Term::Text(self.text(first)),
                    _ => return None,
                }
            }
        };
        let has_fields = self.rest.starts_with('.');
        Some(Operand { term, fields: self.take_while(|each| has_fields && (each == '.' || is_word_character(each))) })
    }

    fn text(&mut self, quote: char) -> &'a str {
        let mut is_escaped = false;
        let text = self.take_while(|character| {
            let goes_on = is_escaped || character != quote;
            is_escaped = !is_escaped && character == '\\' && quote != '`';
            goes_on
        });
        self.rest = self.rest.get(1..).unwrap_or_default();
        text
    }

    fn word(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.take_while(is_word_character)
    }

    fn take_while(&mut self, mut fits: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|each| !fits(each)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }
}

fn control(word: &str) -> Option<Control> {
    match word {
        "if" => Some(Control::If),
        "with" => Some(Control::With),
        "range" => Some(Control::Range),
        _ => None,
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
