//! The facts about a file that only some systems keep.

use cap_std::fs::Metadata;

/// A time of change in nanoseconds that no program can set back, and a number that tells the file from others.
#[cfg(unix)]
pub fn change_time_and_inode(metadata: &Metadata) -> (u64, u64) {
    use cap_std::fs::MetadataExt;

    ((metadata.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec() as u64), metadata.ino())
}

/// The nearest that Windows has: the times of the last write and of creation.
#[cfg(not(unix))]
pub fn change_time_and_inode(metadata: &Metadata) -> (u64, u64) {
    let nanoseconds = |time: std::io::Result<cap_std::time::SystemTime>| {
        Some(time.ok()?.into_std().duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos() as u64)
    };
    (nanoseconds(metadata.modified()).unwrap_or(0), nanoseconds(metadata.created()).unwrap_or(0))
}

/// Whether the file has hard links, of which an event names only one.
#[cfg(unix)]
pub fn has_other_names(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

/// Rust cannot tell on Windows.
#[cfg(not(unix))]
pub fn has_other_names(_: &std::fs::Metadata) -> bool {
    false
}
