//! The names that tools, fields and variants have on the wire, and the case conversions behind them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Expr, LitStr, Result};

use crate::errors::Errors;
use crate::options::{FromOption, RawOption, as_string, ungroup};

/// A wire name, with the span of the tokens that it came from. It expands to a string literal.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl From<&Ident> for Name {
    fn from(ident: &Ident) -> Self {
        Self { text: ident.unraw().to_string(), span: ident.span() }
    }
}

impl From<&LitStr> for Name {
    fn from(string: &LitStr) -> Self {
        Self { text: string.value(), span: string.span() }
    }
}

impl FromOption for Name {
    fn from_option(option: &RawOption) -> Result<Self> {
        option.string().map(Self::from)
    }
}

impl ToTokens for Name {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        LitStr::new(&self.text, self.span).to_tokens(tokens);
    }
}

impl Name {
    /// Converts the text and keeps the span.
    pub fn map(self, convert: impl FnOnce(&str) -> String) -> Self {
        Self { text: convert(&self.text), ..self }
    }

    pub fn validate(&self, errors: &mut Errors) {
        if self.text.is_empty() {
            errors.at(self, "a name cannot be empty; write the name that callers use");
        }
    }
}

/// The value of `alias`: one string literal, or an array of them.
pub struct Aliases(pub Vec<Name>);

impl FromOption for Aliases {
    fn from_option(option: &RawOption) -> Result<Self> {
        let Expr::Array(array) = ungroup(option.value()?) else {
            return Ok(Self(vec![Name::from_option(option)?]));
        };
        let names: Option<_> = array.elems.iter().map(|it| as_string(it).map(Name::from)).collect();
        names.map(Self).ok_or_else(|| option.malformed())
    }
}

/// Reports each name that repeats an earlier one.
pub fn reject_duplicates<'a>(names: impl IntoIterator<Item = &'a Name>, errors: &mut Errors) {
    let mut seen = std::collections::HashSet::new();
    for name in names.into_iter().filter(|name| !seen.insert(&name.text)) {
        errors.at(
            name,
            format!("the wire name `{}` is used twice; `rename` one of the two", name.text),
        );
    }
}

/// The default wire name of a variant. Unlike in serde, `HTTPServer` becomes `http_server`.
pub fn snake_case(name: &str) -> String {
    let chars: Vec<_> = name.chars().collect();
    let mut snake = String::new();
    for (index, char) in chars.iter().enumerate() {
        let before =
            index.checked_sub(1).map(|before| chars[before]).filter(|before| *before != '_');
        let ends_acronym = chars.get(index + 1).is_some_and(|after| after.is_lowercase());
        if char.is_uppercase()
            && before.is_some_and(|before| !before.is_uppercase() || ends_acronym)
        {
            snake.push('_');
        }
        snake.extend(char.to_lowercase());
    }
    snake
}

impl FromOption for Case {
    fn from_option(option: &RawOption) -> Result<Self> {
        option.one_of(&Self::ALL)
    }
}

/// A case that `rename_all` accepts. Each must produce exactly the names that serde produces.
#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    Separated { by: char, upper: bool },
}

impl Case {
    const ALL: [(&str, Self); 8] = [
        ("lowercase", Self::Lower),
        ("UPPERCASE", Self::Upper),
        ("PascalCase", Self::Pascal),
        ("camelCase", Self::Camel),
        ("snake_case", Self::Separated { by: '_', upper: false }),
        ("SCREAMING_SNAKE_CASE", Self::Separated { by: '_', upper: true }),
        ("kebab-case", Self::Separated { by: '-', upper: false }),
        ("SCREAMING-KEBAB-CASE", Self::Separated { by: '-', upper: true }),
    ];

    pub fn apply_to_field(self, name: &str) -> String {
        let pascal = name.split('_').map(|word| recase_first(word, char::to_ascii_uppercase));
        match self {
            Self::Lower => name.to_owned(),
            _ => self.apply(name, name, &pascal.collect::<String>()),
        }
    }

    pub fn apply_to_variant(self, name: &str) -> String {
        let mut snake = String::new();
        for (index, char) in name.char_indices() {
            snake.extend((index > 0 && char.is_uppercase()).then_some('_'));
            snake.push(char.to_ascii_lowercase());
        }
        self.apply(name, &snake, name)
    }

    /// Converts `name`, given its `snake_case` and `PascalCase` spellings.
    fn apply(self, name: &str, snake: &str, pascal: &str) -> String {
        match self {
            Self::Lower => name.to_ascii_lowercase(),
            Self::Upper => name.to_ascii_uppercase(),
            Self::Pascal => pascal.to_owned(),
            Self::Camel => recase_first(pascal, char::to_ascii_lowercase),
            Self::Separated { by, upper } => {
                let name = if upper { snake.to_ascii_uppercase() } else { snake.to_owned() };
                name.replace('_', &by.to_string())
            }
        }
    }
}

fn recase_first(word: &str, recase: fn(&char) -> char) -> String {
    let mut chars = word.chars();
    chars.next().iter().map(recase).chain(chars).collect()
}
