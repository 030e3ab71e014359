//! Marker traits that let the compiler check that an option fits its type.
//!
//! The macros put these trait bounds on a type's `Input::Base`, not on the type itself, so the
//! checks also work for aliases and newtypes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::convert::Infallible;
use std::path::PathBuf;

use super::document::{Document, ROOT};
use super::input::Argument;
use super::{Input, Output, Ref};

macro_rules! marker {
    ($name:ident, $message:literal, $note:literal: $([$($generics:tt)*] $ty:ty),*) => {
        #[diagnostic::on_unimplemented(message = $message, label = "does not fit the type", note = $note)]
        #[doc(hidden)]
        pub trait $name {
            const FITS: () = ();
        }

        #[diagnostic::do_not_recommend]
        impl<T: $name> $name for Option<T> {}

        $(
            #[diagnostic::do_not_recommend]
            impl<$($generics)*> $name for $ty {}
        )*
    };
}

marker! {
    Numeric,
    "`min`, `max`, their exclusive forms and `multiple_of` apply to numbers, not to `{Self}`",
    "a text takes `min_length` and `max_length`; a list takes `min_items`, `max_items` and `each(..)`":
    [] i8, [] i16, [] i32, [] i64, [] isize, [] u8, [] u16, [] u32, [] u64, [] usize, [] f32, [] f64
}

marker! {
    Textual,
    "`min_length`, `max_length`, `pattern` and `format` apply to text, not to `{Self}`",
    "a number takes `min` and `max`; a list takes `min_items`, `max_items` and `each(..)`":
    [] String
}

marker! {
    Entities,
    "`access`, `raw_ids` and `skip_access_check` apply to entities, not to `{Self}`",
    "put the option on the parameter or field whose type is `Ref<E>`, or a list or map of those":
    [E] Ref<E>, [T: Entities] Vec<T>, [T: Entities] BTreeMap<String, T>
}

#[diagnostic::on_unimplemented(
    message = "`min_items`, `max_items` and `each` apply to lists, not to `{Self}`",
    label = "does not fit the type",
    note = "a text takes `min_length` and `max_length`; a number takes `min` and `max`"
)]
#[doc(hidden)]
pub trait Listed {
    const FITS: () = ();
    type Item;
}

#[diagnostic::do_not_recommend]
impl<T> Listed for Vec<T> {
    type Item = T;
}

#[diagnostic::do_not_recommend]
impl<T: Listed> Listed for Option<T> {
    type Item = T::Item;
}

// This impl lets the macros write a type `T` as `<[T] as Listed>::Item`. They can give that path
// any span, so that a compile error points at the option. The impl does not affect which types
// count as lists, because a `Base` is never a slice.
#[diagnostic::do_not_recommend]
impl<T> Listed for [T] {
    type Item = T;
}

/// A return type whose fields describe the outputs, so that the tool needs no `# Returns` section.
#[diagnostic::on_unimplemented(
    message = "the output `result` has no description",
    label = "this is not a struct, so it is one output, named `result`",
    note = "end the function's doc comment with `/// # Returns` and a line that says what this is",
    note = "or return a struct that derives `tool::Output`: its fields are then the outputs"
)]
#[doc(hidden)]
pub trait Fields {
    const FITS: () = ();
}

#[diagnostic::do_not_recommend]
impl Fields for () {}

/// Declares the trait for the types that can be written as a default or an example of `T`.
macro_rules! literal {
    ($name:ident: $family:ident, |$value:ident| $json:expr) => {
        #[diagnostic::on_unimplemented(
            message = "a default or example of `{T}` cannot be `{Self}`",
            label = "write a value of the type `{T}`"
        )]
        #[doc(hidden)]
        pub trait $name<T> {
            fn json(self) -> serde_json::Value;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $family> $name<T> for T {
            fn json(self) -> serde_json::Value {
                let $value = &self;
                $json
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: $family> $name<Option<T>> for T {
            fn json(self) -> serde_json::Value {
                <T as $name<T>>::json(self)
            }
        }

        // The macros give the items of an empty `[]` this type.
        #[diagnostic::do_not_recommend]
        impl<T> $name<T> for Infallible {
            fn json(self) -> serde_json::Value {
                match self {}
            }
        }

        literal!(@lists $name: Vec<T>, BTreeSet<T>, HashSet<T>);
        literal!(@lists $name: Option<Vec<T>>, Option<BTreeSet<T>>, Option<HashSet<T>>);
    };
    (@lists $name:ident: $($list:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, U: $name<T>, const N: usize> $name<$list> for [U; N] {
            fn json(self) -> serde_json::Value {
                self.into_iter().map(U::json).collect()
            }
        }
    )*};
}

literal!(InputLiteral: Input, |value| value.to_value().to_json());

literal!(OutputLiteral: Output, |value| {
    let mut document = Document::outputs();
    value.write(document.root_entries().entry(""));
    document.value(document.entry(ROOT, "")).to_json()
});

#[diagnostic::do_not_recommend]
impl<'a, T: Argument<'a, Base: Textual>> InputLiteral<T> for &str {
    fn json(self) -> serde_json::Value {
        self.into()
    }
}

#[diagnostic::do_not_recommend]
impl InputLiteral<Option<&str>> for Option<&str> {
    fn json(self) -> serde_json::Value {
        self.into()
    }
}

macro_rules! whole_floats {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl InputLiteral<$ty> for i32 {
            fn json(self) -> serde_json::Value {
                self.into()
            }
        }
    )*};
}

whole_floats!(f32, f64, Option<f32>, Option<f64>);

// `&str` is an `Output` itself, so a single impl for all string types would overlap those above.
macro_rules! text_outputs {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl OutputLiteral<$ty> for &str {
            fn json(self) -> serde_json::Value {
                self.into()
            }
        }
    )*};
}

text_outputs!(String, Option<String>, Cow<'_, str>, Option<Cow<'_, str>>, PathBuf, Option<PathBuf>);
