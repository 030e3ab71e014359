//! How doc comments become descriptions.

use tool::{Input, tool};

use crate::{definition, fields};

/// Finds **things**, by `name`.
///
/// - one
///   - within
///
/// ```sh
/// # not a heading
/// find "a\b"
/// ```
///
/// # Errors
///
/// Never reaches a model.
///
/// # Returns
///
/// Whether it *found* any.
///
/// # Examples
///
/// Nor does this.
#[tool]
#[doc(alias = "search")]
fn markdown(
    /// One of:
    ///
    /// 1. a [link](https://example.org)
    _name: String,
    /** In a block. */
    _other: String,
) -> bool {
    true
}

#[test]
fn markdown_is_kept() {
    let tool = definition("markdown");
    let description = "Finds **things**, by `name`.\n\n- one\n  - within\n\n\
                       ```sh\n# not a heading\nfind \"a\\b\"\n```";
    assert_eq!(tool.description(), description);
    let inputs: Vec<_> = tool.inputs().collect();
    assert_eq!(inputs[0].description(), "One of:\n\n1. a [link](https://example.org)");
    assert_eq!(inputs[1].description(), "In a block.");
    assert_eq!(tool.outputs().next().unwrap().description(), "Whether it *found* any.");
}

#[derive(Input)]
struct Included {
    #[doc = include_str!("included.md")]
    _field: u8,
}

#[doc = include_str!("included.md")]
#[tool]
fn included(#[doc = include_str!("included.md")] _input: Included) -> u8 {
    1
}

/// Starts here,
/// and goes on.
///
#[doc = include_str!("included.md")]
#[tool]
fn partly_included() -> u8 {
    1
}

#[test]
fn files_are_included() {
    let (tool, text) = (definition("included"), "Comes from a file.\n\n    indented code");
    assert_eq!(tool.description(), text);
    assert_eq!(tool.inputs().next().unwrap().description(), text);
    assert_eq!(fields::<Included>()[0].description(), text);
    assert_eq!(tool.outputs().next().unwrap().description(), "Always one.");

    let joined = format!("Starts here,\nand goes on.\n\n{text}");
    assert_eq!(definition("partly_included").description(), joined);
}

/// Searches.
///
/// ## Examples
///
/// ### A private one
///
/// ## When to use
///
/// Often.
///
/// ## Returns
///
/// A count.
///
/// ### Limits
///
/// Up to nine.
///
/// # Notes
///
/// ## Private too
#[tool]
fn headings() -> u8 {
    1
}

#[test]
fn deeper_headings_are_kept() {
    let tool = definition("headings");
    assert_eq!(tool.description(), "Searches.\n\n## When to use\n\nOften.");
    let output = tool.outputs().next().unwrap();
    assert_eq!(output.description(), "A count.\n\n### Limits\n\nUp to nine.");
}
