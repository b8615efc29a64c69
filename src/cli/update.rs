//! `k8sgen update`.

use super::args::{PathArgs, UsedByArgs};
use super::diff_report::DiffFormat;
use super::exit::{CommandResult, Exit};
use super::line::{DIM, GOOD, Line};
use super::printer::Printer;
use super::report::print_vendored;
use crate::diagnostic::listed;
use crate::event::{Event, PinnedContent};
use crate::project::diff::PackageDiff;
use crate::project::update::{PackageUpdate, PinUpdate, UnknownPast, title, update};
use crate::source::Pin;

const EXAMPLES: &str = "\
Examples:
  k8sgen update                    Pin every remote source to what it has now
  k8sgen update cert-manager       Only the source of this name, or the sources of this package
  k8sgen update --dry-run          See what would change
  k8sgen update --used-by app/     Exit with 1 if the update breaks these manifests";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source's `name`, a package's, or a part of a source's text that no other has [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    #[command(flatten)]
    paths: PathArgs,

    /// Report the changes, and write nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    objects: UsedByArgs,
}

pub fn run(args: &Args, printer: &Printer) -> CommandResult {
    let updated = update(&args.paths.paths(), &args.names, &args.objects.used_by, args.dry_run, printer.progress())?;
    printer.diagnostics(&updated.warnings);
    for pin in updated.pins.iter().filter(|pin| !pin.is_shared) {
        printer.event_or_lines(&pin_event(pin, args.dry_run), [pin_line(pin, args.dry_run)]);
    }
    for package in &updated.packages {
        print_package(package, printer);
    }
    if let Some(vendored) = &updated.vendored {
        print_vendored(vendored, printer);
    }
    // Without objects, a breaking change is only something to read about.
    let exit = updated.validation.as_ref().map_or(Exit::Done, |report| {
        let breaks = updated.packages.iter().filter_map(|package| package.diff.as_ref()).any(PackageDiff::breaks);
        DiffFormat::default().print_validation(report, printer).max(if breaks { Exit::Negative } else { Exit::Done })
    });
    if !printer.is_json() {
        if updated.pins.is_empty() {
            printer.line("there is nothing to update: every source is on this machine");
        } else if !args.dry_run && updated.pins.iter().any(PinUpdate::has_new_content) {
            printer.line(Line::styled(DIM, "`k8sgen build` brings the SDK up to date"));
        }
    }
    Ok(exit)
}

fn pin_event(update: &PinUpdate, dry_run: bool) -> Event<'_> {
    let PinUpdate { remote, old, new, .. } = update;
    Event::Pinned {
        source: &new.pin.key.source,
        former_source: update.former_source(),
        name: remote.name.as_deref(),
        moved: update.moves(),
        from: old.as_ref().map(pinned_content),
        to: pinned_content(&new.pin),
        dry_run,
    }
}

fn pinned_content(pin: &Pin) -> PinnedContent<'_> {
    PinnedContent { commit: pin.commit.as_deref(), version: pin.version.as_deref(), digest: &pin.digest }
}

fn pin_line(update: &PinUpdate, dry_run: bool) -> Line {
    let (moved, pinned) = if dry_run { ("would move", "would be pinned") } else { ("moved", "pinned") };
    let (is_same, summary) = (update.keeps_all_content(), update.new.pin.summary());
    let change = match &update.old {
        None => format!("{pinned} to {summary}"),
        Some(old) if old.summary() == summary && is_same => format!("stays at {summary}"),
        Some(old) if old.summary() == summary => format!("{moved} to other content under {summary}"),
        Some(old) if is_same => format!("{moved} from {} to {summary}, with the same schemas", old.summary()),
        Some(old) => format!("{moved} from {} to {summary}", old.summary()),
    };
    let former = update.former_source().map(|source| format!(" (was {source})")).unwrap_or_default();
    Line::styled(GOOD, title(&update.remote)) + ": " + change + Line::styled(DIM, former)
}

fn print_package(PackageUpdate { package, diff, unknown_past }: &PackageUpdate, printer: &Printer) {
    if let Some(diff) = diff {
        DiffFormat::default().print(diff, printer);
    }
    let cause = match unknown_past {
        None => return,
        Some(UnknownPast::Unreadable) => "the package cannot be read as it was pinned".into(),
        Some(UnknownPast::Unpinned(sources)) => format!("there was no pin for {}", listed(sources, 3)),
    };
    let effect = if diff.is_some() { "the report is not complete" } else { "no report could be made" };
    printer.note(format!("{package}: {effect}, since {cause}; try `k8sgen diff --base HEAD`"));
}
