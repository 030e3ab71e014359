//! What `#[tool]` and `#[subscriber]` register.

use std::panic::Location;
use std::sync::Arc;

use super::subscriber::SubscriberSpec;
use crate::context::invoker::Capability;
use crate::context::{Context, Result, StateKey};
use crate::definition::field::{Field, Kind};
use crate::definition::spec::{FieldSpec, ToolOpt};
use crate::definition::{ToolData, text};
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
    pub doc: &'static str,
    pub options: &'static [ToolOpt],
    pub attaches: bool,
    pub capability: Option<Capability>,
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
        let sensitive_attachments = returned.sensitive;
        let is_struct = is_struct && (!returned.sensitive || returned.fields().is_empty());
        let outputs = if is_struct {
            Field { sensitive: false, ..returned }
        } else {
            Field::record(vec![Arc::new(returned.named(self.output.name, text::returns(self.doc)))])
        };
        let plain = ToolData::new(self.id, text::description(self.doc), self.location);
        let mut data = ToolData {
            attaches: self.attaches,
            sensitive_attachments,
            is_async: self.is_async,
            is_annotated: true,
            inputs: Arc::new(Field::record(self.inputs.iter().map(FieldSpec::build).collect())),
            outputs: Arc::new(outputs),
            ..plain
        };
        for option in self.options {
            match *option {
                ToolOpt::Label(label) => data.label = label.to_owned(),
                ToolOpt::Operation(operation) => data.operation = operation,
                ToolOpt::Destructive => data.destructive = true,
                ToolOpt::Permission(permission) => data.permission = Some(permission.to_owned()),
                ToolOpt::Timeout(timeout) => data.timeout = Some(timeout),
                ToolOpt::Additive => data.additive = true,
                ToolOpt::Idempotent => data.idempotent = true,
                ToolOpt::OpenWorld(is_open) => data.open_world = Some(is_open),
                ToolOpt::Icon(url) => data.icon = Some(url.to_owned()),
                ToolOpt::Meta(meta) => data.meta = Some(meta()),
                ToolOpt::Confirm(confirm) => data.confirm = confirm,
                ToolOpt::Concurrent => data.concurrent = true,
                ToolOpt::Attaches(attaches) => data.attaches = attaches,
            }
        }
        (data, is_struct)
    }
}
