//! What `#[tool]` and `#[subscriber]` register.

use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::subscriber::SubscriberSpec;
use crate::context::invoker::Capability;
use crate::context::{Context, Result, StateKey};
use crate::definition::field::{Field, Kind};
use crate::definition::spec::FieldSpec;
use crate::definition::{Operation, ToolData, text};
use crate::value::reply::Returned;
use crate::value::{BoxFuture, Invalid, Reader};

// A slice's name is global to the binary, so it carries the crate's name and version.
#[doc(hidden)]
#[linkme::distributed_slice]
pub static TOOL_API_0_1_TOOLS: [ToolSpec];

#[doc(hidden)]
#[linkme::distributed_slice]
pub static TOOL_API_0_1_SUBSCRIBERS: [SubscriberSpec];

/// What a function gives: its result if it is sync, and its future if not.
#[doc(hidden)]
pub enum Step<'a, T> {
    Ready(T),
    Pending(BoxFuture<'a, T>),
}

#[doc(hidden)]
impl<'a, T> Step<'a, T> {
    pub fn pending<F>(future: F, finish: fn(F::Output) -> T) -> Self
    where
        F: Future + Send + 'a,
        T: 'a,
    {
        Self::Pending(Box::pin(async move { finish(future.await) }))
    }

    pub(crate) async fn get(self) -> T {
        match self {
            Self::Ready(value) => value,
            Self::Pending(future) => future.await,
        }
    }
}

/// Reads the parameters and calls the function.
pub type Run = for<'a> fn(Reader<'a>, &'a Context) -> Result<Step<'a, Result<Returned>>, Invalid>;

/// The same, for a tool of either origin.
pub(super) type Body = Arc<
    dyn for<'a> Fn(Reader<'a>, &'a Context) -> Result<Step<'a, Result<Returned>>, Invalid>
        + Send
        + Sync,
>;

#[derive(Debug)]
#[doc(hidden)]
pub struct ToolSpec {
    pub id: &'static str,
    pub label: Option<&'static str>,
    pub doc: &'static str,
    pub operation: Operation,
    pub destructive: bool,
    pub permission: Option<&'static str>,
    pub capability: Option<Capability>,
    pub timeout: Option<Duration>,
    pub is_async: bool,
    pub location: &'static Location<'static>,
    pub inputs: &'static [FieldSpec],
    pub needs: &'static [fn() -> Option<StateKey>],
    pub output: FieldSpec,
    pub run: Run,
}

impl ToolSpec {
    /// The definition, and whether the outputs are the fields of what the function returns.
    pub(super) fn define(&self) -> (ToolData, bool) {
        let returned = (self.output.describe)().with(self.output.options);
        let is_struct = matches!(returned.kind, Kind::Record(_)) && returned.required;
        let is_struct = is_struct && !returned.sensitive;
        let outputs = if is_struct {
            returned
        } else {
            Field::record(vec![Arc::new(returned.named(self.output.name, text::returns(self.doc)))])
        };
        let plain = ToolData::new(self.id, text::description(self.doc), self.location);
        let data = ToolData {
            label: self.label.map_or(plain.label.clone(), str::to_owned),
            operation: self.operation,
            destructive: self.destructive,
            permission: self.permission.map(str::to_owned),
            timeout: self.timeout,
            is_async: self.is_async,
            is_annotated: true,
            inputs: Arc::new(Field::record(self.inputs.iter().map(FieldSpec::build).collect())),
            outputs: Arc::new(outputs),
            ..plain
        };
        (data, is_struct)
    }
}
