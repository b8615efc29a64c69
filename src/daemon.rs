//! A watcher in the background, one for a project, that answers on a socket.

mod client;
mod home;
mod launch;
pub mod log;
mod owner;
mod protocol;
mod server;
mod service;

pub use self::client::Client;
pub use self::home::Home;
pub use self::launch::Launch;
pub use self::owner::Owner;
pub use self::protocol::{Greeting, Status, Terms};
pub use self::server::serve;
pub use self::service::Service;
