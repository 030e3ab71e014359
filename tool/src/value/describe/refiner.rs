//! Calls the function that `#[input(refine = ..)]` names, whichever signature it has.
//!
//! The macro knows only the refiner's dependencies. These traits find out what else the function
//! takes, and whether it is async.

use std::future::ready;

use crate::{Context, Inject, InputDefinition, Result};

/// The future of a refiner, with its type erased.
#[doc(hidden)]
pub struct Refining<'a>(pub(super) super::tables::Refining<'a>);

/// What a refiner returns. `Marker` only keeps the implementations from overlapping.
#[doc(hidden)]
pub trait Refined<'a, Marker> {
    fn erase(self) -> Refining<'a>;
}

impl<'a> Refined<'a, ()> for InputDefinition {
    fn erase(self) -> Refining<'a> {
        Ok(self).erase()
    }
}

impl<'a> Refined<'a, ()> for Result<InputDefinition> {
    fn erase(self) -> Refining<'a> {
        Refining(Box::pin(ready(self.map(|refined| refined.0))))
    }
}

impl<'a, F: Future<Output: Refined<'a, ()>> + Send + 'a> Refined<'a, [(); 1]> for F {
    fn erase(self) -> Refining<'a> {
        Refining(Box::pin(async {
            let refining = self.await.erase();
            refining.0.await
        }))
    }
}

/// A function that takes a definition, then the tuple `Dependencies`, then the tuple `Injected`.
#[diagnostic::on_unimplemented(
    message = "this function's signature does not fit a refiner with the dependencies `{Dependencies}`",
    label = "take each dependency by value, with exactly the type of the tool's parameter",
    note = "a refiner takes the `InputDefinition`, then its dependencies, then up to three of `State<T>` and `&Context`",
    note = "it returns `InputDefinition` or `tool::Result<InputDefinition>`, and may be async"
)]
#[doc(hidden)]
pub trait RefinerFn<'a, Dependencies, Injected, Marker> {
    fn refine(self, input: InputDefinition, given: Dependencies, cx: &'a Context) -> Refining<'a>;
}

macro_rules! signatures {
    ($([$($dependency:ident)*])*) => {$(
        signatures!($($dependency)*;);
        signatures!($($dependency)*; X);
        signatures!($($dependency)*; X Y);
        signatures!($($dependency)*; X Y Z);
    )*};
    ($($dependency:ident)*; $($injected:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<'a, Function, Returned, Marker, $($dependency,)* $($injected: Inject<'a>,)*>
            RefinerFn<'a, ($($dependency,)*), ($($injected,)*), Marker> for Function
        where
            Function: FnOnce(InputDefinition, $($dependency,)* $($injected,)*) -> Returned,
            Returned: Refined<'a, Marker>,
        {
            #[allow(non_snake_case, reason = "each variable is named after its type")]
            fn refine(
                self,
                input: InputDefinition,
                ($($dependency,)*): ($($dependency,)*),
                _cx: &'a Context,
            ) -> Refining<'a> {
                $(let $injected = match $injected::inject(_cx) {
                    Ok(injected) => injected,
                    Err(error) => return Result::<InputDefinition>::Err(error).erase(),
                };)*
                self(input, $($dependency,)* $($injected,)*).erase()
            }
        }
    };
}

signatures!([] [A] [A B] [A B C] [A B C D] [A B C D E] [A B C D E F] [A B C D E F G] [A B C D E F G H]);
