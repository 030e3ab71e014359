//! The authentication, origin checks and limits that all HTTP connectors share.
//!
//! Each connector builds an [`axum::Router`] from a [`Server`]. Nest that router in your own
//! application under any prefix, or pass it to [`Server::serve`].
//!
//! ```no_run
//! # #[cfg(feature = "orchestration")]
//! # async fn example(runtime: tool::Runtime, secret: String) -> tool::Result<()> {
//! use tool::http::{Auth, Server};
//! use tool::orchestration::Orchestration;
//! use tool::{Caller, invoker};
//!
//! let flows = Caller::new("flows").grant("publish");
//! let server = Server::new(runtime, Auth::secrets([(invoker::ORCHESTRATION, secret, flows)])?);
//! let app = axum::Router::new().nest("/api", Orchestration::new(&server).router());
//! server.serve(tokio::net::TcpListener::bind("127.0.0.1:8080").await?, app).await;
//! # Ok(())
//! # }
//! ```

mod admit;
mod auth;
#[cfg(feature = "oauth")]
mod oauth;
mod refusal;
mod response;
mod serve;
mod server;
#[cfg(any(feature = "mcp", feature = "explorer"))]
pub(super) mod stream;

pub use self::admit::Admitted;
pub use self::auth::{Auth, Credentials};
#[cfg(feature = "oauth")]
pub use self::oauth::Claims;
pub use self::refusal::Refusal;
#[cfg(any(feature = "cli", feature = "explorer", feature = "mcp", feature = "orchestration"))]
pub(super) use self::response::json;
pub use self::server::Server;
