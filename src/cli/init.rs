//! `k8sgen init`.

use super::args::{ChartArgs, PackageArgs};
use super::exit::{CommandResult, Exit};
use super::printer::Printer;
use crate::config::FILE_NAME;
use crate::diagnostic::listed;
use crate::event::{Event, Reason};
use crate::project::init::{DEFAULT_SOURCE, Initialized, NextStep, Readiness, init};

/// How many paths one line names.
const MOST_LISTED: usize = 5;

const EXAMPLES: &str = "\
Examples:
  k8sgen init                          Find the CRDs below this folder
  k8sgen init crds/ --name acme --lang nodejs
  k8sgen init helm:cert-manager --repo https://charts.jetstack.io --set crds.enabled=true
  k8sgen init kubernetes:builtin";

#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("languages", |arg| arg.help(format!("A language to generate; repeatable [default: those of the Pulumi projects here, else {}]", crate::lang::default().name()))),
    mut_arg("name", |arg| arg.long_help(None))
)]
pub struct Args {
    /// Where the schemas are [default: those found below this folder]
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,

    /// A `helm:` source whose values get types, in the module charts.<name>; repeatable
    #[arg(long = "chart", value_name = "SOURCE")]
    typed_charts: Vec<String>,

    #[command(flatten)]
    package: PackageArgs,

    /// Replace an existing k8sgen.toml
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    charts: ChartArgs,
}

pub fn run(args: &Args, printer: &Printer) -> CommandResult {
    let (options, overrides) = (args.charts.options(), args.package.overrides());
    let initialized = init(&args.sources, &args.typed_charts, &options, &overrides, args.force, printer.progress())?;
    let Initialized { package, sources, readiness, passed_over, alternatives, diagnostics, next } = &initialized;
    if !printer.is_json() {
        printer.diagnostics(diagnostics);
    }
    let builds = match readiness {
        Readiness::Builds | Readiness::BuildsWithWarnings => Some(true),
        Readiness::Fails => Some(false),
        Readiness::Untried | Readiness::Empty => None,
    };
    let event =
        Event::Initialized { package, sources, builds, passed_over, alternatives, wiring: &next.commands, diagnostics };
    printer.event_or_lines(&event, [summary(&initialized), omissions(&initialized), closing_lines(next)].concat());
    Ok(Exit::Done)
}

fn summary(Initialized { sources, readiness, .. }: &Initialized) -> Vec<String> {
    let wrote = format!("wrote {FILE_NAME} and .gitattributes");
    let verdict = match readiness {
        Readiness::Empty => {
            return vec![format!(
                "{wrote}; no CRD is here yet, so put yours in {DEFAULT_SOURCE}/ (hidden folders were not searched)"
            )];
        }
        Readiness::Untried => None,
        Readiness::Builds => Some("a trial build gave no warning"),
        Readiness::BuildsWithWarnings => Some("a trial build gave the warnings above"),
        Readiness::Fails => Some("it does not build yet: see the errors above"),
    };
    let wrote = format!("{wrote}, for the schemas in {}", listed(sources, MOST_LISTED));
    [wrote].into_iter().chain(verdict.map(String::from)).collect()
}

fn omissions(Initialized { passed_over, alternatives, .. }: &Initialized) -> Vec<String> {
    let mut lines = Vec::new();
    if !passed_over.is_empty() {
        lines.extend(["", "Passed over:"].map(String::from));
    }
    for group in passed_over.chunk_by(|left, right| left.reason == right.reason) {
        let what = match group[0].reason {
            Reason::Copy => "copies",
            Reason::DifferentCopy => "copies that differ",
            Reason::Fixture => "tests, examples and vendored files",
            Reason::NotInKustomization => "not in the kustomization",
            Reason::Template => "templates",
            Reason::Unreadable => "cannot be read",
        };
        let paths: Vec<String> = group.iter().map(|passed| passed.path.clone()).collect();
        lines.push(format!("  {what}: {}", listed(&paths, MOST_LISTED)));
    }
    if !alternatives.is_empty() {
        lines
            .extend([String::new(), format!("You could also name as a source: {}", listed(alternatives, MOST_LISTED))]);
    }
    lines
}

fn closing_lines(NextStep { wirable, without_sdk, remaining_commands, can_wire, .. }: &NextStep) -> Vec<String> {
    let mut lines = Vec::new();
    let mut add = |sentence: String, commands: &[String]| {
        lines.extend([String::new(), sentence]);
        lines.extend((!commands.is_empty()).then(String::new));
        lines.extend(commands.iter().map(|command| format!("  {command}")));
    };
    if !without_sdk.is_empty() {
        let place =
            if without_sdk == &["."] { "here".into() } else { format!("in {}", listed(without_sdk, MOST_LISTED)) };
        add(format!("There is no SDK to wire {place}: a Pulumi YAML program names each resource by its type."), &[]);
    }
    if !remaining_commands.is_empty() {
        add(
            "Generate the SDK, and add it to a program:".into(),
            &[&["k8sgen build".into()], &remaining_commands[..]].concat(),
        );
    }
    let programs: Vec<String> = wirable.iter().map(|(folder, language)| format!("{folder} ({language})")).collect();
    let sentence = match &wirable[..] {
        [] if !can_wire => return lines,
        [] => "Or, once a Pulumi project is here or below, have that done and the SDK kept fresh:".into(),
        [(folder, _)] if folder == "." => "Generate the SDK, and wire it into this Pulumi project:".into(),
        _ => format!("Generate the SDK, and wire it into {}:", listed(&programs, MOST_LISTED)),
    };
    add(sentence, &["k8sgen wire".into()]);
    lines
}
