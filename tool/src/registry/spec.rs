//! The constant data that `#[tool]` and `#[subscriber]` register, and the tools made from it.

use std::panic::Location;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::context::inject::Need;
use crate::definition::{Field, Kind, Role, ToolInfo, text};
use crate::event::Step;
use crate::event::subscriber::SubscriberSpec;
use crate::invoker::Capability;
use crate::value::describe::spec::FieldSpec;
use crate::value::{Definition, Invalid, Reader, Returned, ToolData};
use crate::{Context, Error, Operation, Result, ToolDefinition};

// The name of a linkme slice is global to the binary, so each name includes the crate's name and version.
#[doc(hidden)]
#[linkme::distributed_slice]
pub static TOOL_API_0_1_TOOLS: [ToolSpec];

#[doc(hidden)]
#[linkme::distributed_slice]
pub static TOOL_API_0_1_SUBSCRIBERS: [SubscriberSpec];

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
    pub needs: &'static [fn() -> Option<Need>],
    pub output: FieldSpec,
    pub run: for<'a> fn(Reader<'a>, &'a Context) -> Started<'a>,
}

/// One option of `#[tool(..)]`, `#[prompt(..)]` or `#[resource(..)]`.
#[derive(Debug)]
#[doc(hidden)]
pub enum ToolOpt {
    Label(&'static str),
    Operation(Operation),
    Destructive,
    Permission(&'static str),
    Timeout(Duration),
    Additive,
    Idempotent,
    OpenWorld(bool),
    Icon(&'static str),
    Meta(fn() -> serde_json::Value),
    Confirm(bool),
    Concurrent,
    Attaches(bool),
    ShowErrors,
    /// The prefix for an id that has none.
    Prefix(&'static str),
    Prompt,
    Resource {
        uri: &'static str,
        media_type: Option<&'static str>,
    },
}

/// The result of reading a tool's parameters and calling its function.
pub type Started<'a> = Result<Step<'a, Result<Returned>>, ParameterError>;

/// Why a parameter could not be created, so that the function was not called.
#[doc(hidden)]
pub enum ParameterError {
    Input(Invalid),
    Injected(Error),
}

impl From<Invalid> for ParameterError {
    fn from(invalid: Invalid) -> Self {
        Self::Input(invalid)
    }
}

impl From<Error> for ParameterError {
    fn from(error: Error) -> Self {
        Self::Injected(error)
    }
}

/// Calls the function of an annotated or a dynamic tool.
pub(crate) type Body = Arc<dyn for<'a> Fn(Reader<'a>, &'a Context) -> Started<'a> + Send + Sync>;

/// A tool's definition and function, as its author declared them. The registry's copy also has the
/// adjustments, such as locks, that apply to every invoker.
#[derive(Clone)]
pub(crate) struct Declared {
    pub definition: ToolDefinition,
    pub body: Body,
    /// Whether the outputs are the fields of the value that the function returns.
    pub returns_struct: bool,
    /// The capability that an invoker needs for this tool to exist.
    pub capability: Option<Capability>,
    pub needs: &'static [fn() -> Option<Need>],
}

/// Every `#[tool]` function in the program. They never change, so they are described only once.
pub(super) static ANNOTATED: LazyLock<Vec<Declared>> =
    LazyLock::new(|| TOOL_API_0_1_TOOLS.iter().map(ToolSpec::declare).collect());

impl ToolSpec {
    fn declare(&self) -> Declared {
        let prefixed = self.options.iter().find_map(|option| match option {
            ToolOpt::Prefix(prefix) if !self.id.contains(':') => {
                Some(format!("{prefix}:{}", self.id))
            }
            _ => None,
        });
        let id = prefixed.as_deref().unwrap_or(self.id);
        let mut info = ToolInfo::new(id, text::description(self.doc), self.location);
        info.flags.annotated = true;
        (info.flags.blocking, info.flags.never_attaches) = (!self.is_async, !self.attaches);
        self.options.iter().for_each(|option| option.apply(&mut info));
        for need in self.needs.iter().filter_map(|needs| needs()) {
            if let Need::Roots { is_required } = need {
                info.flags.uses_roots = true;
                info.flags.requires_roots |= is_required;
            }
        }

        let inputs = Definition::new(|it| Field::record(FieldSpec::build_all(self.inputs, it)));
        let mut returns_struct = false;
        let outputs = Definition::new(|tables| {
            let mut returned = self.output.build_unnamed(tables);
            info.flags.sensitive_attachments = returned.policy.sensitive;
            // A sensitive struct stays one output, so that it can be left out as a whole.
            returned.policy.sensitive &=
                !matches!(returned.kind, Kind::Record(_)) || !tables.members(&returned).is_empty();
            returns_struct = matches!(returned.kind, Kind::Record(_))
                && self.output.name == "result"
                && returned.required
                && !returned.policy.sensitive;
            if returns_struct {
                return returned;
            }
            Field::record([Arc::new(returned.named(self.output.name, text::returns(self.doc)))])
        });
        let definition = ToolData::new(info, inputs, outputs).share();
        let Self { run, capability, needs, .. } = *self;
        Declared { definition, body: Arc::new(run), returns_struct, capability, needs }
    }
}

impl ToolOpt {
    fn apply(&self, info: &mut ToolInfo) {
        match *self {
            Self::Label(label) => info.label = label.to_owned(),
            Self::Operation(operation) => info.operation = operation,
            Self::Destructive => info.flags.destructive = true,
            Self::Permission(permission) => info.permission = Some(permission.to_owned()),
            Self::Timeout(timeout) => info.timeout = Some(timeout),
            Self::Additive => info.flags.additive = true,
            Self::Idempotent => info.flags.idempotent = true,
            Self::OpenWorld(is_open) => info.open_world = Some(is_open),
            Self::Icon(url) => info.icon = Some(url.to_owned()),
            Self::Meta(meta) => info.meta = Some(meta()),
            Self::Confirm(confirm) => info.flags.skips_confirmation = !confirm,
            Self::Concurrent => info.flags.concurrent = true,
            Self::Attaches(attaches) => info.flags.never_attaches = !attaches,
            Self::ShowErrors => info.flags.shows_errors = true,
            Self::Prefix(_) => {}
            Self::Prompt => info.set_role(Role::Prompt),
            Self::Resource { uri, media_type } => {
                info.set_role(Role::Resource);
                (info.uri, info.media_type) = (Some(uri), media_type);
            }
        }
    }
}
