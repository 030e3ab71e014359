//! [`Input`] and [`Output`] for numbers, booleans and text.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::definition::{Field, Kind, Number};
use crate::value::{Input, Invalid, Output, Reader, Tables, Token, Value, Writer};

/// Implements both traits for a type that has the same definition as an input and as an output.
macro_rules! both {
    (
        $ty:ty as $base:ty,
        describe: $describe:expr,
        read: |$value:ident| $read:expr,
        to_value: |$this:ident| $to_value:expr
        $(, write: |$written:ident, $out:ident| $write:expr)? $(,)?
    ) => {
        #[diagnostic::do_not_recommend]
        impl Input for $ty {
            type Base = $base;

            const MAY_FLATTEN: bool = false;
            const IS_FORM_FIELD: bool = true;

            #[inline]
            fn read($value: Reader<'_>) -> Result<Self, Invalid> {
                $read
            }

            fn to_value(&self) -> Value {
                let $this = self;
                $to_value.into()
            }

            fn describe(tables: &mut Tables) -> Field {
                let describe: fn(&mut Tables) -> Field = $describe;
                describe(tables).constant_type_default(true)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Output for $ty {
            type Base = $base;

            const MAY_FLATTEN: bool = false;

            #[inline]
            fn write(&self, out: Writer<'_>) {
                both!(@write self, out $(, |$written, $out| $write)?)
            }

            fn describe(tables: &mut Tables) -> Field {
                let describe: fn(&mut Tables) -> Field = $describe;
                describe(tables).constant_type_default(true)
            }
        }
    };
    (@write $this:expr, $writer:expr) => {
        $writer.value(&$this.to_value())
    };
    (@write $this:expr, $writer:expr, |$written:ident, $out:ident| $write:expr) => {{
        let ($written, $out) = ($this, $writer);
        $write
    }};
}

#[allow(unused_imports, reason = "only optional features have foreign types")]
pub(super) use both;

fn bounded(kind: Kind, min: Number, max: Number) -> Field {
    let mut field = Field::new(kind);
    (field.constraints.min, field.constraints.max) = (Some(min), Some(max));
    field
}

macro_rules! integers {
    ($token:ident as $wide:ty: $($ty:ty)*) => {$(
        both! {
            $ty as Self,
            describe: |_| {
                let (min, max) = (<$ty>::MIN as $wide, <$ty>::MAX as $wide);
                bounded(Kind::Integer, min.into(), max.into())
            },
            read: |value| {
                let integer = value.token().as_integer().and_then(|n| n.try_into().ok());
                integer.ok_or_else(|| value.invalid("expected an integer"))
            },
            to_value: |this| *this,
            write: |this, out| out.put(Token::$token(*this as $wide)),
        }
    )*};
}

integers!(Signed as i64: i8 i16 i32 i64 isize);
integers!(Unsigned as u64: u8 u16 u32 u64 usize);

both! {
    f64 as Self,
    describe: |_| Field::new(Kind::Float),
    read: |value| match value.token() {
        Token::Float(float) | Token::Rounded(float) => Ok(float),
        Token::Signed(integer) => Ok(integer as f64),
        Token::Unsigned(integer) => Ok(integer as f64),
        _ => Err(value.invalid("expected a number")),
    },
    to_value: |this| *this,
    write: |this, out| out.put(Token::Float(*this)),
}

both! {
    f32 as Self,
    describe: |_| bounded(Kind::Float, f64::from(f32::MIN).into(), f64::from(f32::MAX).into()),
    read: |value| f64::read(value).map(|float| float as f32),
    to_value: |this| *this,
}

both! {
    bool as Self,
    describe: |_| Field::new(Kind::Boolean),
    read: |value| match value.token() {
        Token::Bool(bool) => Ok(bool),
        _ => Err(value.invalid("expected true or false")),
    },
    to_value: |this| *this,
    write: |this, out| out.put(Token::Bool(*this)),
}

both! {
    String as Self,
    describe: |_| Field::new(Kind::String),
    read: |value| value.text().map(str::to_owned),
    to_value: |this| this,
    write: |this, out| out.text(this),
}

both! {
    PathBuf as String,
    describe: |_| Field::new(Kind::String),
    read: |value| value.text().map(PathBuf::from),
    // A path that is not UTF-8 becomes null and fails validation. A lossy conversion would name
    // another file.
    to_value: |this| this.to_str(),
}

macro_rules! borrowed_text {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Output for $ty {
            type Base = String;

            const MAY_FLATTEN: bool = false;

            fn write(&self, out: Writer<'_>) {
                out.text(self);
            }
        }
    )*};
}

borrowed_text!(&str, Cow<'_, str>);

#[diagnostic::do_not_recommend]
impl Output for () {
    type Base = Self;

    fn write(&self, out: Writer<'_>) {
        out.map();
    }

    fn describe(_: &mut Tables) -> Field {
        Field::record(Vec::new())
    }
}
