//! Give Rust functions to AI agents, MCP clients and workflow platforms.
#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the built-in subscribers use the macros as any crate does.
extern crate self as tool;

// Each module imports only from those above it.
pub mod definition;

mod context;

pub mod value;

pub mod schema;

mod runtime;

mod transform;

mod connect;

pub use tool_macros::{Input, Output, subscriber, tool};

#[cfg(feature = "runner")]
pub use crate::connect::Runner;
#[cfg(feature = "cli")]
pub use crate::connect::cli;
pub use crate::context::invoker::{self, Invoker};
pub use crate::context::{
    CallError, Caller, Context, Error, ErrorKind, Result, Signal, State, Violation,
};
pub use crate::definition::{InputDefinition, Operation, OutputDefinition, ToolDefinition};
pub use crate::runtime::{BuildError, Builder, Call, Outcome, Runtime, event};
pub use crate::value::{Entity, Input, Output, Ref, Reply, Value};

/// What the macros' output refers to. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use linkme;

    pub use crate::context::{Inject, StateKey};
    pub use crate::definition::field::Field;
    pub use crate::definition::spec::{BodySpec, FieldSpec, Opt, TypeSpec, VariantSpec, number};
    pub use crate::runtime::registry::{
        Step, TOOL_API_0_1_SUBSCRIBERS as SUBSCRIBERS, TOOL_API_0_1_TOOLS as TOOLS, ToolSpec,
    };
    pub use crate::runtime::subscriber::{
        Event, Handled, PerValue, Reshapes, SeesInvalid, SubscriberSpec,
    };
    pub use crate::value::input::{Argument, record, tag};
    pub use crate::value::marker::{
        Entities, Fields, InputLiteral, Listed, Numeric, OutputLiteral, Textual,
    };
    pub use crate::value::reply::Return;
}
