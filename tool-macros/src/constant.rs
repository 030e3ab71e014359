//! Decides whether a default value is constant. A constant default is published in the schema, and
//! any other default is computed for each call.
//!
//! A macro sees only syntax, so the answer is conservative: an expression is constant only if
//! every part of it is known to be. An author can wrap anything else in `const { .. }`.

use proc_macro2::TokenTree;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Macro, Path, Token, token};

/// Methods that only convert their receiver.
const CONVERSIONS: &[&str] = &["into", "to_owned", "to_string", "to_vec"];

/// Standard types whose `new`, `default` and `from` depend only on their arguments.
const CONTAINERS: &[&str] =
    &["Box", "BTreeMap", "BTreeSet", "HashMap", "HashSet", "PathBuf", "String", "Vec"];

/// Standard macros that expand to a literal.
const LITERAL_MACROS: &[&str] = &["cfg", "concat", "env", "include_str", "stringify"];

/// Whether `expr` is built only from literals, constants, operators, constructors and conversions.
pub fn is_constant(expr: &Expr) -> bool {
    match expr {
        // No local variable is in scope, so a path names a constant, a static or a unit variant.
        Expr::Lit(_) | Expr::Path(_) | Expr::Const(_) => true,
        Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Repeat(syn::ExprRepeat { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. }) => is_constant(expr),
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Index(index) => is_constant(&index.expr) && is_constant(&index.index),
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().all(is_constant)
        }
        Expr::Struct(literal) => {
            literal.fields.iter().all(|field| is_constant(&field.expr))
                && literal.rest.as_deref().is_none_or(is_constant)
        }
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(function) if is_constructor(&function.path))
                && call.args.iter().all(is_constant)
        }
        Expr::MethodCall(call) => {
            CONVERSIONS.iter().any(|name| call.method == name) && is_constant(&call.receiver)
        }
        Expr::Macro(call) => is_constant_macro(&call.mac),
        _ => false,
    }
}

/// Whether `path` names a tuple struct, a tuple variant or a standard container's constructor.
fn is_constructor(path: &Path) -> bool {
    let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
    match names.next().unwrap_or_default().as_str() {
        "new" | "default" | "from" => names.next().is_some_and(|ty| CONTAINERS.contains(&&*ty)),
        name => name.starts_with(char::is_uppercase),
    }
}

fn is_constant_macro(call: &Macro) -> bool {
    match call.path.segments.last().map(|last| last.ident.to_string()).as_deref() {
        Some("vec" | "json") => are_constant_items.parse2(call.tokens.clone()).unwrap_or(false),
        name => name.is_some_and(|name| LITERAL_MACROS.contains(&name)),
    }
}

/// Parses the body of `vec!` or `json!`: expressions, separators, and nested brackets or braces.
fn are_constant_items(input: ParseStream<'_>) -> syn::Result<bool> {
    let mut are_constant = true;
    while !input.is_empty() {
        if input.peek(Token![,]) || input.peek(Token![:]) || input.peek(Token![;]) {
            input.parse::<TokenTree>()?;
        } else if input.peek(token::Bracket) || input.peek(token::Brace) {
            let TokenTree::Group(group) = input.parse()? else { return Ok(false) };
            are_constant &= are_constant_items.parse2(group.stream())?;
        } else {
            are_constant &= is_constant(&input.parse()?);
        }
    }
    Ok(are_constant)
}
