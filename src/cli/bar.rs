//! The progress bar, which appears only on a terminal and only for work that takes a while.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

const FRAME: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct Bar {
    pub progress: Arc<Progress>,
    shown: Arc<Mutex<Option<ProgressBar>>>,
}

impl Bar {
    pub fn new() -> Self {
        let bar = Self::default();
        if std::io::stderr().is_terminal() {
            let (progress, shown) = (Arc::downgrade(&bar.progress), bar.shown.clone());
            thread::spawn(move || draw(&progress, &shown));
        }
        bar
    }

    /// Runs `print` with the bar off the screen.
    pub fn hidden(&self, print: impl FnOnce()) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bar) = shown.take() {
            bar.finish_and_clear();
        }
        print();
    }
}

fn draw(progress: &Weak<Progress>, shown: &Mutex<Option<ProgressBar>>) {
    let style = ProgressStyle::with_template("{msg:>10} [{bar:30.cyan}] {pos}/{len}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let mut was_busy = false;
    while let Some(progress) = progress.upgrade() {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        let state = progress.read();
        match state.filter(|_| was_busy) {
            Some((stage, done, total)) => {
                let bar = shown.get_or_insert_with(|| ProgressBar::new(0).with_style(style.clone()));
                bar.set_length(total as u64);
                bar.set_position(done as u64);
                bar.set_message(stage);
            }
            None => shown.take().iter().for_each(ProgressBar::finish_and_clear),
        }
        was_busy = state.is_some();
        drop(shown);
        thread::sleep(FRAME);
    }
}
