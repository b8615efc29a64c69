//! The command line, which only parses and prints. The work is done in `project`, `watch` and `daemon`.
//!
//! Each subcommand has a module with its arguments and its `run`. These modules share the others, and never use
//! each other.

// The subcommands
mod build;
mod check;
mod clean;
mod crd2pulumi;
mod daemon;
mod diff;
mod explain;
mod init;
mod run;
mod update;
mod validate;
mod vendor;
mod watch;
mod wire;

// What they share
mod args;
mod bar;
mod diagnostics;
mod diff_report;
mod exit;
mod line;
mod printer;
mod report;
mod signals;
mod validation_report;

use std::ffi::OsString;
use std::process::ExitCode;

use anstyle::Style;
use clap::{CommandFactory, Parser, Subcommand};

use self::exit::{CommandResult, Exit};
use self::line::{Line, is_control};
use self::printer::Printer;

const EXAMPLES: &str = "\
Examples:
  k8sgen init                                 Write a k8sgen.toml for the CRDs in this folder
  k8sgen wire                                 Generate the SDK, and wire it into the Pulumi project
  k8sgen build crds/                          Generate a Python SDK in sdk/python
  k8sgen build crds/ --lang nodejs --lang go  Generate other languages
  k8sgen build kubernetes:builtin             Generate the Kubernetes API itself
  k8sgen watch                                Keep the packages of k8sgen.toml fresh";

/// What `--version` prints after the name. It is one line, so the version stays the second word for scripts.
const LONG_VERSION: &str =
    concat!(env!("CARGO_PKG_VERSION"), " (kubernetes:builtin is Kubernetes ", env!("K8SGEN_BUILTIN_RELEASE"), ")");

#[derive(Parser)]
#[command(name = "k8sgen", version, long_version = LONG_VERSION, about, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON object a line on standard output
    #[arg(long, global = true)]
    json: bool,
}

// Only the arguments of the subcommand that runs are built, which saves a third of the time to start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Bring the SDK up to date, once
    Build(build::Args),

    /// Build, then rebuild on every change
    Watch(watch::Args),

    /// Keep the SDK fresh from the background
    Daemon(daemon::Args),

    /// Write a k8sgen.toml for the schemas in this folder
    Init(init::Args),

    /// Make the Pulumi programs use the SDK, and keep it fresh for them
    Wire(wire::Args),

    /// Bring the SDK up to date, and then run a command
    Run(run::Args),

    /// Write nothing, and exit with 1 if the SDK on disk is stale
    Check(check::Args),

    /// Say what changes for the SDK's users, and exit with 1 if something breaks
    Diff(diff::Args),

    /// Check manifests or a Pulumi preview as the API server would, and exit with 1 if something is invalid
    Validate(validate::Args),

    /// Say which sources a generated file comes from, and why it last changed
    Explain(explain::Args),

    /// Move the pins in k8sgen.lock to what the sources have now
    Update(update::Args),

    /// Copy the remote sources to a folder that can be committed
    Vendor(vendor::Args),

    /// Remove the generated files and their cache
    Clean(clean::Args),

    /// Do what crd2pulumi does, with its options
    Crd2pulumi(Box<crd2pulumi::Args>),

    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `k8sgen` command. The first argument is the name of the program.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let args = crd2pulumi::with_implied_command(args);
    let cli = match Cli::try_parse_from(&args) {
        Ok(cli) => cli,
        Err(error) => return print_usage(&error, &args).into(),
    };
    let printer = Printer::new(cli.json);
    let exit = run_command(cli.command, &printer).unwrap_or_else(|errors| {
        printer.failure(&errors);
        Exit::Failed
    });
    exit.into()
}

fn run_command(command: Command, printer: &Printer) -> CommandResult {
    match command {
        Command::Build(args) => build::run(&args, printer),
        Command::Watch(args) => watch::run(&args, printer),
        Command::Daemon(args) => daemon::run(&args, printer),
        Command::Init(args) => init::run(&args, printer),
        Command::Wire(args) => wire::run(&args, printer),
        Command::Run(args) => run::run(&args, printer),
        Command::Check(args) => check::run(&args, printer),
        Command::Diff(args) => diff::run(&args, printer),
        Command::Validate(args) => validate::run(&args, printer),
        Command::Explain(args) => explain::run(&args, printer),
        Command::Update(args) => update::run(&args, printer),
        Command::Vendor(args) => vendor::run(&args, printer),
        Command::Clean(args) => clean::run(&args, printer),
        Command::Crd2pulumi(args) => crd2pulumi::run(&args, printer),
        Command::Completions { shell } => print_completions(shell, printer),
    }
}

/// Prints the help, the version or the complaint that the parser gave in place of a command.
fn print_usage(error: &clap::Error, args: &[OsString]) -> Exit {
    // The parser quotes arguments as they are, and a shell's `*` can make any file's name an argument.
    if args.iter().any(|arg| arg.to_string_lossy().contains(is_control)) {
        let printer = Printer::new(false);
        let print = if error.use_stderr() { Printer::note } else { Printer::line };
        error.to_string().lines().for_each(|line| print(&printer, Line::from(line)));
    } else {
        let _ = error.print();
    }
    if error.use_stderr() { Exit::Failed } else { Exit::Done }
}

fn print_completions(shell: clap_complete::Shell, printer: &Printer) -> CommandResult {
    let mut script = Vec::new();
    // The verbs of `daemon` must be there before clap derives `help daemon VERB` from them.
    let with_verbs = |command: clap::Command| match command.get_name() {
        "daemon" => <daemon::Args as clap::Args>::augment_args(command).defer(|command| command),
        _ => command,
    };
    clap_complete::generate(shell, &mut Cli::command().mut_subcommands(with_verbs), "k8sgen", &mut script);
    printer.lines(String::from_utf8_lossy(&script).trim_end().lines().map(|line| Line::code(Style::new(), line)));
    Ok(Exit::Done)
}
