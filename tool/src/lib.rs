//! Give Rust functions to AI agents, MCP clients and workflow platforms.
//!
//! Write [`#[tool]`](macro@tool) on a function, and its doc comments and types become a definition
//! that the compiler checks. A [`#[subscriber]`](subscriber) function, in any crate, can then change
//! the inputs and outputs for one kind of caller, called an [invoker], without the tool knowing.
//!
//! ```standalone_crate
//! use tool::event::PostInvoke;
//! use tool::{Invoker, Output, Runtime, subscriber, tool};
//!
//! #[derive(Output)]
//! struct Forecast {
//!     /// The highest temperature, in degrees Celsius.
//!     high: i8,
//!     /// The outlook in words.
//!     outlook: String,
//! }
//!
//! /// Forecasts the weather in a city.
//! #[tool(operation = "read")]
//! async fn forecast(
//!     /// The city's name.
//!     city: &str,
//!     /// How many days ahead.
//!     #[input(default = 1, max = 7)]
//!     days: u8,
//! ) -> Forecast {
//!     Forecast { high: 18, outlook: format!("Fair in {city} for {days} days.") }
//! }
//!
//! /// A dashboard has no room for words.
//! #[subscriber(invoker = "dashboard")]
//! fn figures_only(event: &mut PostInvoke<'_>) {
//!     event.remove("outlook");
//! }
//!
//! # #[tokio::main]
//! # async fn main() -> tool::Result<()> {
//! let runtime = Runtime::builder().invoker(Invoker::new("dashboard")).build()?;
//!
//! let call = runtime.call("forecast").json(r#"{"city":"Oslo","days":2}"#);
//! assert_eq!(call.execute().await?.json(), r#"{"high":18,"outlook":"Fair in Oslo for 2 days."}"#);
//!
//! let call = runtime.call_as("forecast", "dashboard").input("city", "Oslo");
//! assert_eq!(call.execute().await?.json(), r#"{"high":18}"#);
//!
//! let call = runtime.call("forecast").input("city", "Oslo").input("days", 9);
//! let error = call.execute().await.unwrap_err();
//! assert_eq!(error.to_string(), "invalid input: days: expected 0 to 7, got 9");
//! # Ok(())
//! # }
//! ```
//!
//! If you leave out a description, the compiler points at the place where it belongs:
//!
//! ```text
//! error[E0277]: this parameter has no description
//!   |
//! 9 |     city: &str,
//!   |           ^^^^ add a doc comment above it: `/// What this input is for.`
//! ```
//!
//! # Where to go next
//!
//! - [`#[tool]`](macro@tool), [`Input`](derive@Input) and [`Output`](derive@Output) list every option.
//! - [`#[prompt]`](macro@prompt) and [`#[resource]`](macro@resource) define what else an MCP server offers.
//! - [`Entity`] lets a tool take a record, which is loaded and checked before the tool runs.
//! - [`event`] lists what subscribers can do, and [`invoker`] lists the kinds of caller.
//! - [`Error`] explains which messages reach the caller and which are only logged.
//!
//! # Features
//!
//! No feature is on by default. Without features, this crate does not depend on any async executor.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | `tool::cli::main`, a command line that lists, runs and serves a program's tools |
//! | `oauth` | `Auth::oauth` in `tool::http`, which identifies MCP clients by OAuth access tokens |
//! | `orchestration` | `tool::orchestration`, for workflow platforms such as Activepieces |
//! | `mcp` | `tool::mcp`: an MCP server on stdio, and with `http` on Streamable HTTP |
//! | `rmcp` | `tool::mcp::Mount`, which offers the tools within a server made with rmcp |
//! | `agent` | `tool::agent`: tool calling for OpenAI, Anthropic and Gemini |
//! | `explorer` | `tool::explorer`: a page on which to see and try every tool |
//! | `store` | `tool::store`, and the `Handles` and `Reduction` capabilities; `agent` and `mcp` enable it |
//! | `redis` | `tool::store::Redis`, which replicas share |
//! | `http` | `tool::http`: the authentication and limits that connectors on HTTP share |
//! | `catalog` | `tool::catalog`, which finds the changes that would break a saved workflow |
//! | `runner` | `tool::Runner`: deadlines and a limit on concurrent calls, for a connector of your own |
//! | `schemars` | `tool::Json`, for any type that has serde's traits and a JSON Schema |
//! | `uuid`, `url`, `jiff`, `chrono`, `rust_decimal`, `indexmap` | those crates' types as inputs and outputs |
//! | `full` | all of these but `rmcp` |
#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the built-in subscribers use the macros as any crate does.
extern crate self as tool;

mod macros;

// The layers. Each imports only from those above it.
pub mod definition;

mod context;

pub mod value;

pub mod schema;

pub mod event;

mod registry;

mod call;

mod transform;

mod connect;

pub use crate::call::prepare::{Preparation, Prepared, Question};
pub use crate::call::request::Call;
pub use crate::call::runtime::Runtime;
pub use crate::call::topic::{Answer, Topic};
#[cfg(feature = "runner")]
pub use crate::connect::Runner;
#[cfg(feature = "agent")]
pub use crate::connect::agent;
#[cfg(feature = "catalog")]
pub use crate::connect::catalog;
#[cfg(feature = "cli")]
pub use crate::connect::cli;
#[cfg(feature = "explorer")]
pub use crate::connect::explorer;
#[cfg(feature = "http")]
pub use crate::connect::http;
#[cfg(feature = "mcp")]
pub use crate::connect::mcp;
#[cfg(feature = "orchestration")]
pub use crate::connect::orchestration;
pub use crate::context::call_context::{Context, Progress};
pub use crate::context::call_error::CallError;
pub use crate::context::caller::Caller;
pub use crate::context::diagnostics;
pub use crate::context::error::{Error, ErrorKind, Result, Violation};
pub use crate::context::inject::Inject;
pub use crate::context::invoker::{self, Invoker};
pub use crate::context::log_level::LogLevel;
pub use crate::context::roots::Roots;
pub use crate::context::signal::Signal;
pub use crate::context::state::State;
#[cfg(feature = "store")]
pub use crate::context::store;
pub use crate::definition::{InputDefinition, Operation, OutputDefinition, ToolDefinition};
pub use crate::macros::{Input, Output, prompt, resource, subscriber, tool};
pub use crate::registry::builder::Builder;
pub use crate::registry::dynamic::DynamicTool;
pub use crate::registry::error::{BuildError, BuildProblem, BuildProblemKind};
#[cfg(feature = "schemars")]
pub use crate::schema::json::Json;
pub use crate::value::outcome::Outcome;
pub use crate::value::{Entity, Input, Media, Message, Output, Ref, Reply, Value};

/// The items that the macros' output refers to. They are not public API.
#[doc(hidden)]
pub mod __private {
    pub use linkme;

    pub use crate::definition::constraints::Constraint;
    pub use crate::definition::field::Field;
    pub use crate::event::step::Step;
    pub use crate::event::subscriber::{
        Event, Handled, PerValue, Reshapes, SeesInvalid, SubscriberSpec,
    };
    pub use crate::registry::spec::{
        TOOL_API_0_1_SUBSCRIBERS as SUBSCRIBERS, TOOL_API_0_1_TOOLS as TOOLS, ToolOpt, ToolSpec,
    };
    pub use crate::value::content::{NO_OUTPUTS, PromptReturn, ResourceReturn};
    pub use crate::value::describe::refiner::RefinerFn;
    pub use crate::value::describe::spec::{
        BodySpec, FieldSpec, FormSpec, Opt, TypeSpec, VariantSpec, number,
    };
    pub use crate::value::describe::tables::Tables;
    pub use crate::value::input::{Argument, integer, record, tag};
    pub use crate::value::marker::{
        Entities, Fields, InputLiteral, Listed, Numeric, OutputLiteral, Textual,
    };
    pub use crate::value::reply::{Return, rename_output};
}
