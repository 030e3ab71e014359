//! Parameters that the runtime supplies, and that no caller sees.

use super::call_context::Context;
use super::error::Result;
use super::state::{State, StateKey};

/// A type that a tool can take as a parameter without a doc comment. The runtime creates the value
/// from the [`Context`] just before the tool runs.
///
/// [`State<T>`] and `&Context` implement it, and so can your own types:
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
    /// Creates the parameter's value.
    ///
    /// # Errors
    ///
    /// An error ends the call, and the tool does not run.
    fn inject(cx: &'a Context) -> Result<Self>;

    #[doc(hidden)]
    fn needs() -> Option<StateKey> {
        None
    }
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

    fn needs() -> Option<StateKey> {
        Some(StateKey::of::<T>())
    }
}
