//! Subscribers, and how a parameter's type picks its event.

use std::fmt;
use std::panic::Location;

use super::event::{
    Finished, InputNormalize, InputTransform, OutputNormalize, OutputTransform, PostInvoke,
    PreInvoke,
};
use super::registry::Step;
use crate::context::invoker::{Capability, Invoker};
use crate::context::{Error, Result};
use crate::definition::ToolDefinition;
use crate::definition::field::{Field, Kind};

#[derive(Debug)]
#[doc(hidden)]
pub struct SubscriberSpec {
    pub name: &'static str,
    pub location: &'static Location<'static>,
    pub invokers: &'static [&'static str],
    pub capability: Option<Capability>,
    /// Empty for every tool.
    pub tools: &'static [&'static str],
    pub priority: i32,
    pub data_type: Option<&'static str>,
    pub invalid_only: bool,
    pub keeps_shape: bool,
    /// Holds compile-time proofs that the options fit the event.
    pub fits: &'static [()],
    pub event: EventKind,
    pub run: for<'e, 'a> fn(AnyEvent<'e, 'a>) -> Step<'e, Result<()>>,
}

/// A function marked [`#[subscriber]`](crate::subscriber), as
/// [`Runtime::subscribers`](crate::Runtime::subscribers) lists it.
#[derive(Clone, Copy)]
pub struct Subscriber(pub(super) &'static SubscriberSpec);

impl Subscriber {
    /// The function's path.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The name of its event's type, such as `PreInvoke`.
    pub fn event(self) -> &'static str {
        self.0.event.name()
    }

    /// Higher runs first.
    pub fn priority(self) -> i32 {
        self.0.priority
    }

    /// Where it is defined.
    pub fn location(self) -> &'static Location<'static> {
        self.0.location
    }

    pub(super) fn applies(self, tool: &ToolDefinition, invoker: Option<&Invoker>) -> bool {
        let spec = self.0;
        let is_named = |id: &&str| *id == "*" || invoker.is_some_and(|invoker| invoker.id() == *id);
        let watched = match spec.event {
            EventKind::InputTransform | EventKind::PreInvoke => Some(&tool.0.inputs),
            EventKind::OutputTransform => Some(&tool.0.outputs),
            _ => None,
        };
        spec.invokers.iter().any(is_named)
            && spec.capability.is_none_or(|needed| invoker.is_some_and(|it| it.has(needed)))
            && (spec.tools.is_empty() || spec.tools.iter().any(|id| tool.0.answers_to(id)))
            && watched.is_none_or(|root| self.finds_work(root))
    }

    /// Whether it has no `data_type`, or one of the values within `root` is of that type.
    pub(super) fn finds_work(self, root: &Field) -> bool {
        self.0.data_type.is_none()
            || root
                .fields()
                .iter()
                .any(|field| field.refiner.is_some() || field.contains(|field| self.watches(field)))
            // A tool that is made at run time can put an entity in a free value.
            || (self.0.event == EventKind::PostInvoke
                && root.contains(|field| matches!(field.kind, Kind::Any)))
    }

    pub(super) fn watches(self, field: &Field) -> bool {
        self.0.data_type.is_none_or(|name| field.has_data_type(name))
    }

    pub(super) async fn notify(self, event: AnyEvent<'_, '_>) -> Result<()> {
        (self.0.run)(event).get().await
    }
}

impl fmt::Debug for Subscriber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} at {}", self.name(), self.event(), self.location())
    }
}

/// A subscriber's parameter.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    label = "write `&mut PreInvoke<'_>`, or a reference to another type of `tool::event`",
    note = "the events are InputNormalize, OutputNormalize, InputTransform, PreInvoke, OutputTransform, PostInvoke and Finished"
)]
#[doc(hidden)]
pub trait Event<'e, 'a> {
    const KIND: EventKind;
    type Base;
    fn pick(event: AnyEvent<'e, 'a>) -> Self;
}

macro_rules! events {
    ($($event:ident)*) => {
        /// In the order in which a catalog is built and a call runs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum EventKind {
            $($event,)*
        }

        impl EventKind {
            pub(super) const COUNT: usize = [$(Self::$event),*].len();

            fn name(self) -> &'static str {
                match self {
                    $(Self::$event => stringify!($event),)*
                }
            }
        }

        #[derive(Debug)]
        pub enum AnyEvent<'e, 'a> {
            $($event(&'e mut $event<'a>),)*
        }

        $(
            events!(@pick $event, &'e mut $event<'a>, 'e, 'a);
            events!(@pick $event, &'e $event<'a>, 'e, 'a);
        )*
    };
    (@pick $event:ident, $parameter:ty, $e:lifetime, $a:lifetime) => {
        #[diagnostic::do_not_recommend]
        impl<$e, $a> Event<$e, $a> for $parameter {
            const KIND: EventKind = EventKind::$event;
            type Base = $event<'static>;

            fn pick(event: AnyEvent<$e, $a>) -> Self {
                match event {
                    AnyEvent::$event(event) => event,
                    _ => unreachable!("a subscriber is filed under its own event"),
                }
            }
        }
    };
}

events!(InputNormalize OutputNormalize InputTransform PreInvoke OutputTransform PostInvoke Finished);

macro_rules! event_option {
    ($name:ident, $message:literal: $($event:ident)*) => {
        #[diagnostic::on_unimplemented(message = $message, label = "remove this, or change the event")]
        #[doc(hidden)]
        pub trait $name {
            const FITS: () = ();
        }

        $(
            #[diagnostic::do_not_recommend]
            impl $name for $event<'_> {}
        )*
    };
}

event_option! {
    PerValue, "`data_type` does not apply to `{Self}`":
    InputNormalize OutputNormalize InputTransform PreInvoke OutputTransform PostInvoke
}
event_option!(SeesInvalid, "`invalid_only` applies to `InputTransform`, not to `{Self}`": InputTransform);
event_option!(Reshapes, "`keeps_shape` applies to `PostInvoke`, not to `{Self}`": PostInvoke);

/// A subscriber's return type.
#[diagnostic::on_unimplemented(
    message = "a subscriber cannot return `{Self}`",
    label = "return nothing, or `tool::Result<()>`",
    note = "a subscriber makes its changes on the event"
)]
#[doc(hidden)]
pub trait Handled {
    fn into_result(self) -> Result<()>;
}

#[diagnostic::do_not_recommend]
impl Handled for () {
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<E: Into<Error>> Handled for Result<(), E> {
    fn into_result(self) -> Result<()> {
        self.map_err(Into::into)
    }
}
