//! The shapes of type that can be derived.

use serde_json::json;
use tool::definition::Shape;
use tool::{Input, InputDefinition, Output, tool};

use crate::{call, definition, fields, refused};

/// Declares a tool that returns its input as `result`.
macro_rules! echo {
    ($name:ident: $ty:ty) => {
        /// Gives the value back.
        ///
        /// # Returns
        ///
        /// The value.
        #[tool::tool]
        fn $name(
            /// A value.
            value: $ty,
        ) -> $ty {
            value
        }
    };
}
pub(crate) use echo;

#[derive(Input, Output)]
struct Page<T, Unsent = (), const N: usize = 2>
where
    T: Clone,
{
    /// The items.
    #[input(max_items = 2)]
    items: Vec<T>,
    /// The first and last place.
    span: [u8; N],
    #[serde(skip)]
    _unsent: std::marker::PhantomData<Unsent>,
}

echo!(numbers: Page<u8>);
echo!(words: Page<String, std::fs::File, 1>);

#[test]
fn generic_structs_have_a_definition_for_each_argument() {
    let (numbers, words) =
        (json!({"items": [1], "span": [0, 1]}), json!({"items": ["a"], "span": [0]}));
    assert_eq!(call("numbers", json!({"value": numbers})), numbers);
    assert_eq!(call("words", json!({"value": words})), words);
    assert_eq!(refused("numbers", json!({"value": words})), ["value.items[0]", "value.span"]);
}

#[derive(Input, Output)]
struct Slug(#[input(pattern = "^[a-z]+$")] String);

#[derive(Input, Output)]
struct Note(Option<String>);

#[derive(Input, Output)]
struct Post {
    /// Its address.
    #[input(max_length = 3)]
    slug: Slug,
    /// A remark.
    note: Note,
}

#[derive(Input, Output)]
struct Wrapped<T>(T);

/// Gives the post back.
#[tool]
fn newtypes(
    /// A post.
    #[input(examples = [Wrapped(Post { slug: Slug("a".into()), note: Note(None) })])]
    post: Wrapped<Post>,
) -> Wrapped<Post> {
    post
}

#[test]
fn newtypes_travel_as_what_they_hold() {
    assert_eq!(fields::<Post>()[0].data_type(), "string");
    let post = json!({"slug": "abc", "note": "Hi"});
    assert_eq!(call("newtypes", json!({"post": post})), post);
    for slug in ["abcd", "A"] {
        assert_eq!(refused("newtypes", json!({"post": {"slug": slug}})), ["post.slug"]);
    }
}

#[test]
fn a_newtype_of_none_is_left_out() {
    let post = json!({"slug": "a"});
    assert_eq!(call("newtypes", json!({"post": post})), post);
    assert_eq!(definition("newtypes").input("post").unwrap().examples(), [post]);
}

#[derive(Input, Output)]
struct Tree<T> {
    /// What it holds.
    leaf: T,
    /// What grows from it.
    #[input(max_items = 2)]
    branches: Option<Vec<Tree<T>>>,
    /// What grows beside it.
    next: Option<Box<Self>>,
}

echo!(tree: Tree<u8>);

#[test]
fn types_can_hold_themselves() {
    let tree = json!({"leaf": 1, "branches": [{"leaf": 2, "next": {"leaf": 3}}]});
    assert_eq!(call("tree", json!({"value": tree})), tree);
    let wrong = json!({"leaf": 1, "branches": [{"leaf": 2, "next": {}}]});
    assert_eq!(refused("tree", json!({"value": wrong})), ["value.branches[0].next.leaf"]);
}

#[derive(Input, Output)]
enum Priority {
    /// Can wait.
    Low = 1,
    VeryHigh = 9,
}

echo!(priority: Priority);

#[test]
fn unit_enums_are_choices() {
    let input = InputDefinition::new::<Priority>("priority", "How urgent.");
    let choices = input.constraints().choices.iter().flatten();
    let choices: Vec<_> = choices.map(|it| (&*it.value, &*it.description)).collect();
    assert_eq!(choices, [("low", "Can wait."), ("very_high", "")]);
    assert_eq!(call("priority", json!({"value": "very_high"})), json!({"result": "very_high"}));
    assert_eq!(refused("priority", json!({"value": "VeryHigh"})), ["value"]);
}

#[derive(Input, Output)]
enum Filter {
    All,
    AtLeast {
        /// The least.
        #[input(min = 1)]
        count: u8,
    },
    Not {
        /// What must not match.
        filter: Box<Filter>,
    },
}

echo!(filter: Filter);

#[test]
fn enums_with_fields_are_tagged() {
    let shape = InputDefinition::new::<Filter>("filter", "What matches.").shape();
    assert!(
        matches!(shape, Shape::Tagged { tag, variants } if tag == "type" && variants.len() == 3)
    );
    let not = json!({"type": "not", "filter": {"type": "at_least", "count": 1}});
    for filter in [json!({"type": "all"}), not] {
        assert_eq!(call("filter", json!({"value": filter})), json!({"result": filter}));
    }
    let none = json!({"type": "at_least", "count": 0});
    assert_eq!(refused("filter", json!({"value": none})), ["value.count"]);
}

#[derive(Input, Output)]
struct Unit;

echo!(unit: Unit);

#[test]
fn unit_structs_are_empty_maps() {
    assert_eq!(definition("unit").outputs().count(), 0);
    assert_eq!(call("unit", json!({"value": {}})), json!({}));
    assert_eq!(refused("unit", json!({"value": {"more": 1}})), ["value.more"]);
}
