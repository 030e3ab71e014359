//! Parameters that the runtime supplies, and that no caller sees.

use super::call_context::Context;
use super::error::{Error, Result};
use super::roots::Roots;
use super::state::{State, StateKey};

/// A type that a tool can take as a parameter without a doc comment. The runtime creates the value
/// from the [`Context`] just before the tool runs.
///
/// [`State<T>`], `&Context` and [`Roots`] implement it, and so can your own types:
///
/// ```
/// use tool::{Context, Error, Inject};
///
/// /// The name of a caller who has signed in.
/// struct SignedIn<'a>(&'a str);
///
/// impl<'a> Inject<'a> for SignedIn<'a> {
///     fn inject(cx: &'a Context) -> tool::Result<Self> {
///         match cx.caller().name() {
///             "" => Err(Error::denied("sign in first")),
///             name => Ok(Self(name)),
///         }
///     }
/// }
///
/// /// Records that the caller was here.
/// #[tool::tool]
/// fn check_in(user: SignedIn<'_>) {}
/// ```
#[diagnostic::on_unimplemented(
    message = "this parameter has no description",
    label = "add a doc comment above it: `/// What this input is for.`",
    note = "if no caller should send it, write its type as `State<T>` or `&Context`, which take none",
    note = "if it is a struct whose fields are the tool's inputs, write `#[input(flatten)]` before it instead of a doc comment"
)]
pub trait Inject<'a>: Sized {
    /// Set this if `inject` uses an `Option<Roots>`, so that the client is asked for its [`Roots`].
    const USES_ROOTS: bool = false;

    /// Creates the parameter's value.
    ///
    /// # Errors
    ///
    /// An error ends the call, and the tool does not run.
    fn inject(cx: &'a Context) -> Result<Self>;

    #[doc(hidden)]
    fn needs() -> Option<Need> {
        Self::USES_ROOTS.then_some(Need::Roots { is_required: false })
    }
}

/// What the runtime must provide before it can create a parameter.
#[derive(Debug)]
pub enum Need {
    State(StateKey),
    Roots { is_required: bool },
}

#[diagnostic::do_not_recommend]
impl<'a> Inject<'a> for &'a Context {
    fn inject(cx: &'a Context) -> Result<Self> {
        Ok(cx)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + 'static> Inject<'_> for State<T> {
    fn inject(cx: &Context) -> Result<Self> {
        cx.states.get().cloned()
    }

    fn needs() -> Option<Need> {
        Some(Need::State(StateKey::of::<T>()))
    }
}

#[diagnostic::do_not_recommend]
impl Inject<'_> for Roots {
    fn inject(cx: &Context) -> Result<Self> {
        let message = "this tool needs the roots of an MCP client, and this caller has none";
        cx.roots.clone().ok_or_else(|| Error::failed(message))
    }

    fn needs() -> Option<Need> {
        Some(Need::Roots { is_required: true })
    }
}

/// Only [`Roots`] implements this. With a plain impl for `Option<Roots>`, the compiler would suggest
/// that type for every optional parameter that lacks its doc comment.
pub trait IsRoots: From<Roots> {}

impl IsRoots for Roots {}

#[diagnostic::do_not_recommend]
impl<T: IsRoots> Inject<'_> for Option<T> {
    const USES_ROOTS: bool = true;

    fn inject(cx: &Context) -> Result<Self> {
        Ok(cx.roots.clone().map(T::from))
    }
}
