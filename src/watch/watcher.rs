//! The watcher's loop.
//!
//! A build is prepared during the quiet period after a change, so that the period costs no time. It is applied if
//! nothing else happened meanwhile, and is otherwise dropped, which leaves its package due.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::git::Checkout;
use super::message::{FileEvent, Message, WatcherHandle};
use super::monitor::Monitor;
use super::project::{WatchSetup, WatchedProject};
use super::scope::Impact;
use super::update::{Observer, Update, WatcherStatus};
use crate::diagnostic::Diagnostic;

/// Lets the several events of one save pass before any work starts.
const QUIET_BEFORE_PREPARING: Duration = Duration::from_millis(1);
const QUIET_BEFORE_APPLYING: Duration = Duration::from_millis(10);
/// A stream of writes puts a build off no longer than this.
const LONGEST_DELAY: Duration = Duration::from_secs(2);
/// How often to check whether an unfinished input has been finished.
const INPUT_CHECK_INTERVAL: Duration = Duration::from_millis(100);
/// No event tells that a full disk has room again, so a failed build is tried again, ever more rarely.
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_secs(60);

/// What the watcher does next. The state is never stored but follows from the work that is due, so the watcher cannot
/// be idle while there is any.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WatcherState {
    Stopping,
    Syncing,
    Building,
    /// Each package that is due has an input that is still being written.
    WaitingForInputs,
    Idle,
}

/// What other threads have asked for. A request ends every wait.
enum PendingRequest {
    None,
    /// Each sender belongs to a caller of [`WatcherHandle::sync`].
    Sync(Vec<Sender<Vec<Update>>>),
    Stop,
}

/// What must be done before the next build. Each level includes the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Refresh {
    Nothing,
    ReloadConfig,
    RenewWatches,
}

pub struct Watcher {
    project: WatchedProject,
    monitor: Monitor,
    checkout: Checkout,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    request: PendingRequest,
    refresh: Refresh,
    last_change: Instant,
}

impl Watcher {
    pub fn new(setup: WatchSetup) -> Self {
        let (sender, messages) = mpsc::channel();
        Self {
            monitor: Monitor::new(sender.clone(), setup.poll),
            project: WatchedProject::new(setup, sender.clone()),
            checkout: Checkout::around(Path::new(".")),
            sender,
            messages,
            request: PendingRequest::None,
            refresh: Refresh::RenewWatches,
            last_change: Instant::now(),
        }
    }

    pub fn handle(&self) -> WatcherHandle {
        WatcherHandle::new(self.sender.clone())
    }

    /// Lets other processes name this one as the daemon of `project`.
    pub fn set_daemon_project(&mut self, project: &Path) {
        self.project.claims.daemon_project = Some(project.into());
    }

    /// Fails if another process watches one of the outputs with other settings. [`Self::run`] would only report that.
    pub fn claim_outputs(&mut self) -> Result<(), Vec<Diagnostic>> {
        self.project.claim_outputs()
    }

    /// Builds whatever changes, until [`WatcherHandle::stop`] is called.
    pub fn run(&mut self, observer: &mut dyn Observer) {
        loop {
            match self.state() {
                WatcherState::Stopping => break,
                WatcherState::Syncing => self.sync(observer),
                WatcherState::Building => self.build_due_packages(observer),
                WatcherState::WaitingForInputs => self.wait_for_inputs(),
                WatcherState::Idle => self.wait_for_work(observer),
            }
            self.publish_status(observer);
        }
        self.project.claims.release();
    }

    fn state(&self) -> WatcherState {
        let must_refresh = self.refresh != Refresh::Nothing || self.project.has_unwatched_output();
        match self.request {
            PendingRequest::Stop => WatcherState::Stopping,
            PendingRequest::Sync(_) => WatcherState::Syncing,
            PendingRequest::None if must_refresh || self.project.next_to_build(0).is_some() => WatcherState::Building,
            PendingRequest::None if self.project.has_due_package() => WatcherState::WaitingForInputs,
            PendingRequest::None => WatcherState::Idle,
        }
    }

    fn publish_status(&mut self, observer: &mut dyn Observer) {
        self.receive_pending();
        observer.status(WatcherStatus {
            is_idle: self.state() == WatcherState::Idle,
            is_polling: self.monitor.is_polling(),
            last_updates: self.project.last_updates(),
        });
    }

    /// Builds every package from a new scan and answers the callers. It trusts no event, and waits for nothing.
    fn sync(&mut self, observer: &mut dyn Observer) {
        let PendingRequest::Sync(callers) = std::mem::replace(&mut self.request, PendingRequest::None) else { return };
        self.require(Refresh::ReloadConfig);
        self.refresh(observer);
        let updates = self.project.rebuild_all(observer);
        for caller in callers {
            let _ = caller.send(updates.clone());
        }
    }

    /// Gives each package that is due one turn, so that one that keeps changing holds up no other.
    fn build_due_packages(&mut self, observer: &mut dyn Observer) {
        let deadline = Instant::now() + LONGEST_DELAY;
        if self.project.has_unwatched_output() {
            self.require(Refresh::RenewWatches);
        }
        let mut first = 0;
        while !self.has_request() {
            self.wait_for_quiet(self.quiet_before_preparing(), deadline);
            self.refresh(observer);
            let Some(index) = self.project.next_to_build(first) else { return };
            if self.try_build(index, deadline, observer) {
                first = index + 1;
            }
        }
    }

    /// Preparing puts files in the output folder, which would upset whoever is just removing that folder.
    fn quiet_before_preparing(&self) -> Duration {
        let may_disturb = self.refresh != Refresh::Nothing || self.project.has_touched_output();
        if may_disturb { QUIET_BEFORE_APPLYING } else { QUIET_BEFORE_PREPARING }
    }

    /// Builds one package. Returns false if something changed meanwhile, so that the build must begin again.
    fn try_build(&mut self, index: usize, deadline: Instant, observer: &mut dyn Observer) -> bool {
        let is_overdue = deadline <= Instant::now();
        let build = self.project.packages[index].prepare();
        self.wait_for_quiet(QUIET_BEFORE_APPLYING, deadline);
        if self.monitor.is_polling() {
            self.poll();
        }

        let must_refresh = self.refresh != Refresh::Nothing;
        let package = &mut self.project.packages[index];
        // Making the output folder is itself a change, which would put the first build off for ever.
        let is_outdated = (must_refresh || package.has_changed_since_preparing()) && !build.has_made_folder();
        if matches!(self.request, PendingRequest::Stop) || (is_outdated && !is_overdue) {
            return false;
        }
        package.apply_or_wait(build, self.monitor.is_polling(), observer);
        true
    }

    fn wait_for_inputs(&mut self) {
        self.sleep_while(WatcherState::WaitingForInputs, Some(Instant::now() + INPUT_CHECK_INTERVAL));
        for package in &mut self.project.packages {
            package.stop_waiting_if_finished(self.monitor.is_polling());
        }
    }

    /// Returns once there is work. Meanwhile it retries what has failed, and the status goes on saying so.
    fn wait_for_work(&mut self, observer: &mut dyn Observer) {
        let mut pause = FIRST_RETRY;
        loop {
            let retry_at = self.project.is_failing().then(|| Instant::now() + pause);
            self.sleep_while(WatcherState::Idle, retry_at);
            if self.state() != WatcherState::Idle {
                return;
            }
            self.project.mark_failed_packages_due();
            self.require(Refresh::ReloadConfig);
            self.build_due_packages(observer);
            self.publish_status(observer);
            pause = LONGEST_RETRY.min(pause * 2);
        }
    }

    fn require(&mut self, refresh: Refresh) {
        self.refresh = self.refresh.max(refresh);
    }

    fn refresh(&mut self, observer: &mut dyn Observer) {
        let refresh = std::mem::replace(&mut self.refresh, Refresh::Nothing);
        if refresh == Refresh::Nothing {
            return;
        }
        let has_new_package = self.project.reload(observer);
        if has_new_package || refresh == Refresh::RenewWatches {
            self.renew_watches(observer);
        }
    }

    /// Watches the folders as they are now. No event tells of what happened while the watches were being replaced, so
    /// the folders and the configuration are read once more, and every package is due.
    fn renew_watches(&mut self, observer: &mut dyn Observer) {
        self.project.measure_scopes();
        if let Some(warning) = self.monitor.watch(&self.project.scopes()) {
            observer.update(&Update::Warning(warning));
        }
        let has_new_folder = self.project.measure_scopes();
        let has_new_package = self.project.reload(observer);
        if has_new_folder || has_new_package {
            self.require(Refresh::RenewWatches);
        }
        for package in &mut self.project.packages {
            package.distrust_events();
        }
    }

    fn poll(&mut self) {
        let has_new_folder = self.project.measure_scopes();
        let has_changed_file = self.monitor.poll(&self.project.scopes());
        if has_new_folder || has_changed_file {
            self.on_message(Message::Rescan);
        }
    }

    fn has_request(&self) -> bool {
        !matches!(self.request, PendingRequest::None)
    }

    /// Receives messages, and polls when that is due, until the state is another or `deadline` has passed.
    fn sleep_while(&mut self, state: WatcherState, deadline: Option<Instant>) {
        while self.state() == state && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let poll_at = self.monitor.next_poll();
            if Instant::now() < poll_at {
                self.receive_one(deadline.map_or(poll_at, |deadline| deadline.min(poll_at)));
            } else {
                if self.monitor.take_saw_young_file() {
                    self.require(Refresh::RenewWatches);
                }
                self.poll();
            }
        }
    }

    /// Returns once nothing has changed for `period` and git is not at work, with every message received.
    fn wait_for_quiet(&mut self, period: Duration, deadline: Instant) {
        loop {
            self.receive_pending();
            let now = Instant::now();
            let quiet_at =
                if self.checkout.is_in_progress() { now + QUIET_BEFORE_APPLYING } else { self.last_change + period };
            let end = quiet_at.min(deadline);
            if end <= now || self.has_request() {
                return;
            }
            self.receive_one(end);
        }
    }

    fn receive_one(&mut self, deadline: Instant) {
        if let Ok(message) = self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            self.on_message(message);
        }
    }

    fn receive_pending(&mut self) {
        while let Ok(message) = self.messages.try_recv() {
            self.on_message(message);
        }
    }

    fn on_message(&mut self, message: Message) {
        match message {
            Message::File(event) => self.on_file_event(&event),
            Message::RemoteSourceChanged => self.on_unknown_change(),
            Message::Rescan => {
                self.require(Refresh::RenewWatches);
                self.on_unknown_change();
            }
            Message::Sync(caller) => match &mut self.request {
                PendingRequest::None => self.request = PendingRequest::Sync(vec![caller]),
                PendingRequest::Sync(callers) => callers.push(caller),
                PendingRequest::Stop => {}
            },
            Message::Stop => self.request = PendingRequest::Stop,
        }
    }

    fn on_file_event(&mut self, event: &FileEvent) {
        let mut impact = self.project.config_impact(event);
        if impact != Impact::None {
            self.require(Refresh::ReloadConfig);
        }
        for package in &mut self.project.packages {
            impact = impact.max(package.on_file_event(event));
        }
        if impact == Impact::Folders {
            self.require(Refresh::RenewWatches);
        }
        if impact != Impact::None {
            self.last_change = self.last_change.max(event.time);
        }
    }

    /// Any input of any package may have changed.
    fn on_unknown_change(&mut self) {
        self.last_change = Instant::now();
        for package in &mut self.project.packages {
            package.on_input_change(self.last_change, None);
        }
    }
}
