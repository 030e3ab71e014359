//! Tools and types that `macro_rules!` makes.

use serde_json::json;
use tool::{Input, Operation, Output, tool};

use crate::{call, definition, refused};

macro_rules! scale {
    ($name:ident, $id:literal, $doc:expr, $operation:literal, $input:ident: $ty:ty, $max:expr, $by:expr) => {
        #[doc = $doc]
        ///
        /// # Returns
        ///
        #[doc = concat!("The input times ", stringify!($by), ".")]
        #[tool(id = $id, operation = $operation)]
        fn $name(
            #[doc = $doc]
            #[input(max = $max, default = $max, examples = [$by])]
            $input: $ty,
        ) -> $ty {
            $input * $by
        }
    };
}

scale!(double, "scale:double", "Doubles.", "transform", number: u8, 5 + 5, 2);
scale!(halve, "scale:halve", concat!("Hal", "ves."), "read", amount: f64, -0.25, -0.5);

#[test]
fn from_fragments() {
    let tool = definition("scale:double");
    assert_eq!((tool.description(), tool.operation()), ("Doubles.", Operation::Transform));
    assert_eq!(tool.outputs().next().unwrap().description(), "The input times 2.");
    assert_eq!(call("scale:double", json!({})), json!({"result": 20}));
    assert_eq!(refused("scale:double", json!({"number": 11})), ["number"]);
    assert_eq!(definition("scale:halve").description(), "Halves.");
    assert_eq!(call("scale:halve", json!({"amount": -3})), json!({"result": 1.5}));
}

macro_rules! echo {
    ($(#[$outer:meta])* $vis:vis $name:ident($ty:ident { $($(#[$inner:meta])* $field:ident: $of:ty),* })) => {
        #[derive(Input, Output)]
        $vis struct $ty { $($(#[$inner])* $field: $of),* }

        $(#[$outer])*
        #[tool(id = concat!("echo:", stringify!($name)), crate = $crate::generated::path)]
        $vis async fn $name($($(#[$inner])* $field: $of),*) -> $ty {
            $ty { $($field),* }
        }
    };
}

use ::tool as path;

echo! {
    /// Gives the point back.
    pub point(Point {
        /// Across.
        #[input(min = 0)]
        x: i8,
        /// Up.
        y: Option<i8>
    })
}

macro_rules! whole {
    ($item:item) => {
        #[tool]
        $item
    };
}

whole! {
    /// Does nothing.
    fn whole_item() {}
}

#[test]
fn from_attributes_and_items() {
    assert_eq!(definition("echo:point").input("y").unwrap().description(), "Up.");
    assert_eq!(call("echo:point", json!({"x": 1})), json!({"x": 1}));
    assert_eq!(refused("echo:point", json!({"x": -1})), ["x"]);
    assert_eq!(call("whole_item", json!({})), json!({}));
}
