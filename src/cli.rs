//! The command line.

mod args;
mod bar;
mod build;
mod check;
mod clean;
mod crd2pulumi;
mod daemon;
mod diff;
mod explain;
mod init;
mod printer;
mod update;
mod vendor;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::printer::Printer;
use crate::diagnostic::Diagnostic;

const EXAMPLES: &str = "\
Examples:
  k8sgen init                                 Write a k8sgen.toml for the CRDs in this folder
  k8sgen build crds/                          Generate a Python SDK in sdk/python
  k8sgen build crds/ --lang nodejs --lang go  Generate other languages
  k8sgen build kubernetes:builtin             Generate the Kubernetes API itself
  k8sgen watch                                Keep the packages of k8sgen.toml fresh";

#[derive(Parser)]
#[command(name = "k8sgen", version, about, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON object a line on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Bring the SDK up to date, once
    Build(build::Args),

    /// Build, then rebuild on every change
    Watch(watch::Args),

    /// Keep the SDK fresh from the background
    Daemon(daemon::Args),

    /// Write a k8sgen.toml for the schemas in this folder
    Init(init::Args),

    /// Write nothing, and exit with 1 if the SDK on disk is stale
    Check(check::Args),

    /// Say what changes for the SDK's users, and exit with 1 if something breaks
    Diff(diff::Args),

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

/// How a command ends, when it has said all that there is to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    /// The SDK is stale, a change breaks its users, or no daemon runs.
    Negative = 1,
    Failed = 2,
}

/// Errors that a command has not printed yet.
type Outcome = Result<Exit, Vec<Diagnostic>>;

/// Runs the `k8sgen` command. The first argument is the name of the program.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = match Cli::try_parse_from(crd2pulumi::with_implied_command(args)) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let printer = Printer::new(cli.json);
    let outcome = match cli.command {
        Command::Build(args) => build::run(&args, &printer),
        Command::Watch(args) => watch::run(&args, &printer),
        Command::Daemon(args) => daemon::run(&args, &printer),
        Command::Init(args) => init::run(&args, &printer),
        Command::Check(args) => check::run(&args, &printer),
        Command::Diff(args) => diff::run(&args, &printer),
        Command::Explain(args) => explain::run(&args, &printer),
        Command::Update(args) => update::run(&args, &printer),
        Command::Vendor(args) => vendor::run(&args, &printer),
        Command::Clean(args) => clean::run(&args, &printer),
        Command::Crd2pulumi(args) => crd2pulumi::run(&args, &printer),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "k8sgen", &mut script);
            printer.line(String::from_utf8_lossy(&script).trim_end());
            Ok(Exit::Done)
        }
    };
    let exit = outcome.unwrap_or_else(|errors| {
        printer.failure(&errors);
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}
