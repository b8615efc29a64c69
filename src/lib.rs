//! k8sgen turns Kubernetes schemas into typed Pulumi SDKs, and keeps them fresh.
//!
//! Its interface is the command line. `docs/architecture.md` maps the modules; each uses only those above it here.

// Values
#[warn(clippy::disallowed_methods)]
mod config;
#[warn(clippy::disallowed_methods)]
mod diagnostic;
#[warn(clippy::disallowed_methods)]
mod digest;
#[warn(clippy::disallowed_methods)]
mod event;
#[warn(clippy::disallowed_methods)]
mod model;
#[warn(clippy::disallowed_methods)]
mod progress;

// Read
#[warn(clippy::disallowed_methods)]
mod schema;

// Transform
#[warn(clippy::disallowed_methods)]
mod diff;
#[warn(clippy::disallowed_methods)]
mod lang;
#[warn(clippy::disallowed_methods)]
mod lower;
#[warn(clippy::disallowed_methods)]
mod names;
#[warn(clippy::disallowed_methods)]
mod plan;
#[warn(clippy::disallowed_methods)]
mod validate;

// Memoize
#[warn(clippy::disallowed_methods)]
mod db;
#[doc(hidden)]
#[warn(clippy::disallowed_methods)]
pub mod pipeline;

// World
mod cache;
mod output;
mod paths;
mod platform;
mod source;
mod stamp;

// Drive
mod build;
mod daemon;
mod project;
mod watch;

// Talk
mod cli;

#[cfg(test)]
mod testing;

pub use cli::run;
