//! Subscribers: what the macro registers for them, and which of them apply to a call.

use std::fmt;
use std::panic::Location;

use super::step::Step;
use super::{
    Finished, InputNormalize, InputTransform, OutputNormalize, OutputTransform, PostInvoke,
    PreInvoke,
};
use crate::definition::{Field, Kind};
use crate::invoker::Capability;
use crate::value::Definition;
use crate::{Error, Invoker, Result, ToolDefinition};

#[derive(Debug)]
#[doc(hidden)]
pub struct SubscriberSpec {
    pub name: &'static str,
    pub location: &'static Location<'static>,
    pub invokers: &'static [&'static str],
    pub capability: Option<Capability>,
    /// An empty list means every tool.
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
pub struct Subscriber(pub(crate) &'static SubscriberSpec);

impl Subscriber {
    /// The function's path.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The name of its event's type, such as `PreInvoke`.
    pub fn event(self) -> &'static str {
        self.0.event.name()
    }

    /// Its priority. A subscriber with a higher priority runs first.
    pub fn priority(self) -> i32 {
        self.0.priority
    }

    /// Where it is defined in the source code.
    pub fn location(self) -> &'static Location<'static> {
        self.0.location
    }

    /// Whether `name` is this subscriber's full path, or the last segments of that path.
    pub(crate) fn is_named(self, name: &str) -> bool {
        self.name().strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
    }

    pub(crate) fn is_built_in(self) -> bool {
        self.name().starts_with("tool::transform::")
    }

    fn applies(self, tool: &ToolDefinition, invoker: Option<&Invoker>) -> bool {
        let spec = self.0;
        let is_named = |id: &&str| *id == "*" || invoker.is_some_and(|invoker| invoker.id() == *id);
        let values = match spec.event {
            EventKind::InputTransform | EventKind::PreInvoke => Some(&tool.0.inputs),
            EventKind::OutputTransform => Some(&tool.0.outputs),
            _ => None,
        };
        spec.invokers.iter().any(is_named)
            && spec.capability.is_none_or(|needed| invoker.is_some_and(|it| it.has(needed)))
            && (spec.tools.is_empty() || spec.tools.iter().any(|id| tool.0.info.is_or_aliases(id)))
            && values.is_none_or(|values| self.may_find_its_type(values))
    }

    /// Whether `root` could hold a value of this subscriber's `data_type`, if it has one.
    fn may_find_its_type(self, root: &Definition) -> bool {
        // A refiner can give an input any type, and a dynamic tool can put an entity in an output that
        // accepts any JSON.
        let may_match = |field: &Field| {
            self.watches(field)
                || field.is_refined()
                || (self.0.event == EventKind::PostInvoke && matches!(field.kind, Kind::Any))
        };
        self.0.data_type.is_none()
            || root.fields().iter().any(|it| root.tables.contains(it, may_match))
    }

    pub(crate) fn watches(self, field: &Field) -> bool {
        self.0.data_type.is_none_or(|name| field.has_data_type(name))
    }

    pub(crate) async fn notify(self, event: AnyEvent<'_, '_>) -> Result<()> {
        (self.0.run)(event).get().await
    }
}

/// The subscribers that apply to one tool and invoker, grouped by event.
#[derive(Default)]
pub(crate) struct Subscribers(pub [Vec<Subscriber>; EventKind::COUNT]);

impl Subscribers {
    pub fn select(all: &[Subscriber], tool: &ToolDefinition, invoker: Option<&Invoker>) -> Self {
        let mut selected = Self::default();
        for subscriber in all.iter().filter(|subscriber| subscriber.applies(tool, invoker)) {
            selected.0[subscriber.0.event as usize].push(*subscriber);
        }
        // A `PostInvoke` subscriber whose `data_type` is not among the outputs is kept only if another
        // subscriber could add a value of that type.
        let is_needed = |it: &Subscriber| it.may_find_its_type(&tool.0.outputs);
        if selected.on(EventKind::OutputTransform).is_empty()
            && !selected.on(EventKind::PostInvoke).iter().any(is_needed)
        {
            selected.0[EventKind::PostInvoke as usize].clear();
        }
        selected
    }

    #[inline]
    pub fn on(&self, event: EventKind) -> &[Subscriber] {
        &self.0[event as usize]
    }
}

impl fmt::Debug for Subscriber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} at {}", self.name(), self.event(), self.location())
    }
}

/// The type of a subscriber's parameter, which selects its event.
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
        /// The events, in the order in which they fire.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum EventKind {
            $($event,)*
        }

        impl EventKind {
            pub(crate) const COUNT: usize = [$(Self::$event),*].len();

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
                    _ => unreachable!("a subscriber is only called with its own event"),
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
