//! All that differs between operating systems. Windows has no daemon, so its functions for one only fail.

mod metadata;
#[cfg(not(unix))]
mod other;
mod rename;
#[cfg(unix)]
mod unix;

pub use self::metadata::{change_time_and_inode, has_other_names};
#[cfg(not(unix))]
pub use self::other::*;
pub use self::rename::{exchange, rename_new, retry_while_scanned};
#[cfg(unix)]
pub use self::unix::*;

pub const HAS_DAEMON: bool = cfg!(unix);
pub const HAS_LAUNCHD: bool = cfg!(target_os = "macos");
pub const HAS_INOTIFY: bool = cfg!(target_os = "linux");
pub const MAY_IGNORE_CASE: bool = cfg!(not(target_os = "linux"));

#[derive(Clone, Copy)]
pub enum Signal {
    /// This signal only tests that the process exists.
    Probe,
    Terminate,
    Kill,
}
