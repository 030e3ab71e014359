//! Raw identifiers, aliases and renames.

use serde_json::json;
use tool::{Input, Output, tool};

use crate::{call, definition, input_names, refused};

#[derive(Input, Output)]
#[expect(non_camel_case_types)]
enum Keyword {
    r#fn,
}

#[derive(Input, Output)]
struct Token {
    /// A keyword.
    r#in: Keyword,
}

/// Gives the token back.
#[tool]
fn r#match(
    /// A token.
    r#type: Token,
) -> Token {
    r#type
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    assert_eq!(definition("match").label(), "Match");
    assert_eq!(call("match", json!({"type": {"in": "fn"}})), json!({"in": "fn"}));
}

mod aliased {
    use std::option::Option as Maybe;

    use tool::Context as Surroundings;

    type Limit = Maybe<u8>;
    type Text<'a> = &'a str;
    type Answer<T> = tool::Result<tool::Reply<T>>;

    // These types share their names with types that the macros treat specially, and nothing else.
    #[derive(tool::Input)]
    struct Option(u8);

    #[derive(tool::Input)]
    struct Context(u8);

    #[derive(tool::Output)]
    struct Result {
        /// The sum.
        sum: usize,
    }

    /// Adds everything up.
    #[tool::tool]
    fn aliased(
        /// A number.
        #[input(max = 5)]
        limit: Limit,
        /// A text.
        #[input(max_length = 3)]
        text: Text<'_>,
        /// A number.
        option: Option,
        /// A number.
        context: Context,
        _: &Surroundings,
    ) -> Answer<Result> {
        let sum = usize::from(limit.unwrap_or(0) + option.0 + context.0) + text.len();
        Ok(tool::Reply::new(Result { sum }))
    }
}

#[test]
fn traits_decide_what_a_type_means() {
    assert_eq!(input_names("aliased"), ["limit", "text", "option", "context"]);
    assert_eq!(
        call("aliased", json!({"text": "ab", "option": 1, "context": 1})),
        json!({"sum": 4})
    );
    let wrong = json!({"limit": 6, "text": "abcd"});
    assert_eq!(refused("aliased", wrong), ["context", "limit", "option", "text"]);
}

#[derive(Input, Output)]
enum Protocol {
    HTTPServer,
    #[input(rename = "in")]
    #[output(rename = "out")]
    Other,
}

#[derive(Output)]
struct Renamed {
    /// The protocol.
    #[output(rename = "used", label = "Protocol used")]
    protocol: Protocol,
}

/// Gives the protocol back.
#[tool(id = "names:renamed")]
fn renamed(
    /// A protocol.
    #[input(rename = "wanted", label = "Protocol wanted")]
    protocol: Protocol,
) -> Renamed {
    Renamed { protocol }
}

#[test]
fn each_family_renames_for_itself() {
    let tool = definition("names:renamed");
    assert_eq!(tool.wire_name(), "names__renamed");
    assert_eq!(tool.input("wanted").unwrap().label(), "Protocol wanted");
    assert_eq!(tool.outputs().next().unwrap().label(), "Protocol used");
    assert_eq!(call(tool.id(), json!({"wanted": "in"})), json!({"used": "out"}));
    assert_eq!(call(tool.id(), json!({"wanted": "http_server"})), json!({"used": "http_server"}));
}
