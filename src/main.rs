//! The `k8sgen` command.

use std::process::ExitCode;

// A build makes millions of small values on every core. glibc's allocator keeps up with that, in less memory.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    k8sgen::run(std::env::args_os())
}
