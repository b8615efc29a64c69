//! Runs templates on every value at once: each branch is taken, and each loop goes round once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::functions;
use super::syntax::{Action, Body, Branch, Control, Operand, Pipeline, Term};
use super::value::{Heap, Meaning, Meanings};
use crate::schema::chart::kinds::Kinds;
use crate::schema::limits;

/// No template is included from deeper than this many bodies and groups, so that the stack holds out.
const DEEPEST_INCLUDE: usize = 100;

pub struct Runner<'a> {
    pub heap: Heap,
    definitions: &'a FxHashMap<&'a str, &'a Body<'a>>,
    /// The named templates that have run, each with its argument.
    included: FxHashSet<(&'a str, Meanings)>,
    pub reached: FxHashSet<&'a str>,
    /// Whether some text of the user's is run as a template.
    pub runs_values: bool,
    running: Vec<&'a str>,
    depth: usize,
}

/// The variables of one template. Each name has a stack of meanings, whose last is the innermost.
#[derive(Default)]
struct Variables<'a> {
    by_name: FxHashMap<&'a str, Vec<Meanings>>,
    declared: Vec<&'a str>,
}

impl<'a> Variables<'a> {
    fn declare(&mut self, name: &'a str, meanings: Meanings) {
        self.by_name.entry(name).or_default().push(meanings);
        self.declared.push(name);
    }

    fn get(&mut self, name: &str) -> Option<&mut Meanings> {
        self.by_name.get_mut(name)?.last_mut()
    }

    /// Forgets all but the first `count` declarations.
    fn truncate(&mut self, count: usize) {
        for name in self.declared.drain(count..) {
            self.by_name.get_mut(name).and_then(Vec::pop);
        }
    }
}

impl<'a> Runner<'a> {
    pub fn new(heap: Heap, definitions: &'a FxHashMap<&'a str, &'a Body<'a>>) -> Self {
        let (included, reached) = Default::default();
        Self { heap, definitions, included, reached, runs_values: false, running: Vec::new(), depth: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.heap.steps > limits::TEMPLATE_STEPS || self.heap.usage.size() > limits::CHART_KEYS
    }

    pub fn run(&mut self, body: &Body, context: &Meanings) {
        let mut variables = Variables::default();
        variables.declare("", context.clone());
        self.body(body, context, &mut variables);
    }

    fn body<'t>(&mut self, body: &Body<'t>, dot: &Meanings, variables: &mut Variables<'t>) {
        self.depth += 1;
        for action in body {
            match action {
                Action::Pipeline(pipeline) => {
                    let result = self.assigned(pipeline, dot, variables);
                    if pipeline.variables.is_empty() {
                        self.heap.print(&result);
                    }
                }
                Action::Branches(branches) => {
                    let outer = variables.declared.len();
                    branches.iter().for_each(|branch| self.branch(branch, dot, variables));
                    variables.truncate(outer);
                }
            }
        }
        self.depth -= 1;
    }

    fn branch<'t>(&mut self, branch: &Branch<'t>, dot: &Meanings, variables: &mut Variables<'t>) {
        let Branch { control, pipeline, body } = branch;
        let inner = match control {
            Control::If => {
                self.assigned(pipeline, dot, variables);
                dot.clone()
            }
            Control::With => self.assigned(pipeline, dot, variables),
            Control::Range => {
                let collection = self.pipeline(pipeline, dot, variables);
                let element = self.heap.element(&collection);
                // A loop that takes no keys is nearly always meant for a list.
                self.heap.expect(&collection, Kinds::LIST.when(pipeline.variables.len() < 2));
                let bound = [element.clone(), self.heap.keys(&collection)];
                pipeline.variables.iter().rev().zip(bound).for_each(|(name, each)| variables.declare(name, each));
                element
            }
        };
        let outer = variables.declared.len();
        self.body(body, &inner, variables);
        variables.truncate(outer);
    }

    /// The result of a pipeline, which also goes into its variable. A variable keeps its earlier meanings, since the
    /// assignment may stand in a branch.
    fn assigned<'t>(&mut self, pipeline: &Pipeline<'t>, dot: &Meanings, variables: &mut Variables<'t>) -> Meanings {
        let result = self.pipeline(pipeline, dot, variables);
        for name in &pipeline.variables {
            match variables.get(name).filter(|_| pipeline.reassigns) {
                Some(earlier) => *earlier = self.heap.union([&*earlier, &result]),
                None => variables.declare(name, result.clone()),
            }
        }
        result
    }

    fn pipeline<'t>(&mut self, pipeline: &Pipeline<'t>, dot: &Meanings, variables: &mut Variables<'t>) -> Meanings {
        if self.is_exhausted() {
            return Meanings::other();
        }
        self.depth += 1;
        let mut result = None;
        for command in &pipeline.commands {
            self.heap.steps += command.len();
            let Some((first, rest)) = command.split_first() else { continue };
            let mut arguments: Vec<Meanings> = rest.iter().map(|each| self.operand(each, dot, variables)).collect();
            arguments.extend(result);
            result = Some(match first.term {
                Term::Word(name) if !arguments.is_empty() => self.call(name, &arguments, pipeline.variables == ["_"]),
                // With arguments this is a method, such as `.Files.Get`.
                _ => {
                    arguments.iter().for_each(|argument| self.heap.print(argument));
                    self.operand(first, dot, variables)
                }
            });
        }
        self.depth -= 1;
        result.unwrap_or_default()
    }

    fn operand<'t>(&mut self, operand: &Operand<'t>, dot: &Meanings, variables: &mut Variables<'t>) -> Meanings {
        let start = match &operand.term {
            Term::Dot => dot.clone(),
            Term::Variable(name) => variables.get(name).cloned().unwrap_or_default(),
            Term::Text(text) => Meaning::Literal((*text).into()).into(),
            Term::Word(number) if number.parse::<usize>().is_ok() => Meaning::Literal((*number).into()).into(),
            Term::Word(name) => self.call(name, &[], false),
            Term::Group(pipeline) => self.assigned(pipeline, dot, variables),
        };
        operand.fields.split('.').filter(|name| !name.is_empty()).fold(start, |at, name| self.heap.field(&at, name))
    }

    fn call(&mut self, name: &str, arguments: &[Meanings], is_discarded: bool) -> Meanings {
        match (name, arguments) {
            ("include", [names, argument]) => match names.literals() {
                Some(names) => names.into_iter().for_each(|name| self.include(name, argument)),
                None => self.heap.lose(argument),
            },
            ("tpl", [text, context]) => {
                self.runs_values |= text.literals().is_none();
                self.heap.expect(text, Kinds::STRING);
                self.heap.print(text);
                self.heap.note_within(context, |value| value.is_passed_on |= !value.is_root);
                for text in text.literals().into_iter().flatten() {
                    self.run_text(text, context);
                }
            }
            _ => return functions::call(&mut self.heap, name, arguments, is_discarded),
        }
        Meanings::other()
    }

    /// Runs a text that may be handed to `tpl`.
    pub fn run_text(&mut self, text: &str, context: &Meanings) {
        self.heap.steps += text.len() / 16;
        if let Some(template) = super::syntax::parse(text).ok().filter(|_| self.depth < DEEPEST_INCLUDE) {
            self.run(&template.body, context);
        }
    }

    pub fn include(&mut self, name: &str, argument: &Meanings) {
        let can_follow = self.depth < DEEPEST_INCLUDE && !self.running.contains(&name);
        let Some((&name, &body)) = self.definitions.get_key_value(name).filter(|_| can_follow) else {
            return self.heap.lose(argument);
        };
        if self.included.insert((name, argument.clone())) {
            self.reached.insert(name);
            self.running.push(name);
            self.run(body, argument);
            self.running.pop();
        }
    }
}
