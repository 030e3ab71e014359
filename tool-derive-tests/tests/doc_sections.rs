//! The sections of a doc comment, which the macros and `Builder::build` find with the same code.
//!
//! This is a program of its own, because its invalid tools make every `build` fail.

#![allow(clippy::empty_docs, reason = "an empty doc comment is one of the cases")]

use tool::{Runtime, tool};

/// Declares a test of one rule, and a tool for each case. `concat!` hides the doc comment from
/// `#[tool]`, which leaves the check to `build`.
macro_rules! cases {
    ($rule:ident, $returned:ty; $($id:ident: $doc:literal => $is_valid:literal,)*) => {
        $(
            #[doc = concat!($doc)]
            #[tool]
            fn $id() -> $returned {
                Default::default()
            }
        )*

        #[test]
        fn $rule() {
            let errors = Runtime::builder().build().unwrap_err().to_string();
            for (id, is_valid) in [$((stringify!($id), $is_valid)),*] {
                assert_eq!(!errors.contains(&format!("`{id}`")), is_valid, "`build`, on {id}");
            }
        }
    };
}

cases! {
    has_description, ();
    plain: " Does." => true,
    empty: "" => false,
    blank: " \n\t\n" => false,
    after_blank_lines: "\n\n Does." => true,
    heading_first: " # Examples\n\n None." => false,
    deeper_heading_first: " ## Errors\n\n None." => false,
    heading_after_byte_order_mark: "\u{feff}# Examples\n\nNone." => false,
    hash_without_space: " #1 of all." => true,
    indented_code: "     # code\n\n # Examples" => true,
}

cases! {
    has_returns_section, u8;
    section: " Does.\n\n # Returns\n\n One." => true,
    no_section: " Does." => false,
    empty_section: " Does.\n\n # Returns\n" => false,
    empty_before_another: " Does.\n # Returns\n # Errors\n None." => false,
    after_another: " Does.\n # Errors\n None.\n # Returns\n One." => true,
    other_case_and_level: " Does.\n ## RETURNS \n One." => true,
    longer_title: " Does.\n # Returns one\n One." => false,
    in_backticks: " Does.\n ```\n # Returns\n One.\n ```" => false,
    in_tildes: " Does.\n ~~~\n # Returns\n One.\n ~~~" => false,
    after_code: " Does.\n ```\n # hidden\n ```\n # Returns\n One." => true,
    in_indented_code: " Does.\n\n     # Returns\n One." => false,
    only_code: " Does.\n # Returns\n ```\n # one\n ```" => true,
}
