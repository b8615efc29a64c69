//! A watcher in the background, one for a project, that answers on a socket.

mod client;
mod home;
mod launch;
pub mod log;
mod protocol;
mod server;
mod service;

pub use self::client::Client;
pub use self::home::Home;
pub use self::launch::Launch;
pub use self::protocol::Status;
pub use self::server::serve;
pub use self::service::Service;
