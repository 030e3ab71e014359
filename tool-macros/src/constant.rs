//! Tells a constant default, which is published, from one that is computed for each call.

use proc_macro2::{TokenStream, TokenTree};

/// Lower-case names that cannot make an expression's value vary.
const PURE: [&str; 8] = ["true", "false", "null", "vec", "json", "to_owned", "to_string", "into"];

/// Standard types whose `new` and `from` always return the same value for the same arguments.
const PURE_TYPES: [&str; 7] =
    ["String", "PathBuf", "Vec", "BTreeMap", "BTreeSet", "HashMap", "HashSet"];

/// Whether `expression` is built only from literals, constants, constructors and conversions, or is
/// a `const` block. Any other function call could return a different value each time.
pub fn is_constant(expression: TokenStream) -> bool {
    let tokens: Vec<_> = expression.into_iter().collect();
    let text = |at: usize| tokens.get(at).map(ToString::to_string).unwrap_or_default();
    let is_pure = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => is_constant(group.stream()),
        TokenTree::Ident(_) => {
            let name = text(at);
            name.starts_with(char::is_uppercase)
                || PURE.contains(&name.as_str())
                // A module in a path, a field in a struct literal, or a cast.
                || text(at + 1) == ":"
                || (name == "as" || text(at.wrapping_sub(1)) == "as")
                || PURE_TYPES.contains(&text(at.wrapping_sub(3)).as_str())
        }
        TokenTree::Punct(_) | TokenTree::Literal(_) => true,
    };
    (tokens.len() == 2 && text(0) == "const") || tokens.iter().enumerate().all(is_pure)
}
