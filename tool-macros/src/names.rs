//! Names on the wire.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::LitStr;
use syn::ext::IdentExt;

use crate::errors::Errors;

pub const RULE: &str = "up to 64 ASCII letters, digits and underscores, not starting with a digit";

pub fn is_wire_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A name, and the tokens that gave it.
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

impl ToTokens for Name {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        LitStr::new(&self.text, self.span).to_tokens(tokens);
    }
}

impl Name {
    pub fn check(&self, errors: &mut Errors) {
        if !is_wire_name(&self.text) {
            let text = &self.text;
            errors.at(
                self,
                format!("model providers refuse the name `{text}`; `rename` it, using {RULE}"),
            );
        }
    }
}

/// Reports each name that an earlier one has taken.
pub fn check_distinct<'a>(names: impl IntoIterator<Item = &'a Name>, errors: &mut Errors) {
    let mut seen = std::collections::HashSet::new();
    for name in names.into_iter().filter(|name| !seen.insert(&name.text)) {
        errors.at(name, format!("the wire name `{}` is taken; `rename` one of the two", name.text));
    }
}

/// `HTTPServer` becomes `http_server`.
pub fn snake_case(name: &str) -> String {
    let chars: Vec<_> = name.chars().collect();
    let mut snake = String::new();
    for (at, char) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| chars[before]).filter(|before| *before != '_');
        let ends_acronym = chars.get(at + 1).is_some_and(|after| after.is_lowercase());
        if char.is_uppercase()
            && before.is_some_and(|before| !before.is_uppercase() || ends_acronym)
        {
            snake.push('_');
        }
        snake.extend(char.to_lowercase());
    }
    snake
}

/// A `rename_all`, and the tokens that gave it.
#[derive(Clone, Copy)]
pub struct Rule {
    pub case: Case,
    pub span: Span,
}

impl Rule {
    /// A field's name under this rule. Hyphens are the rule's mistake, however many fields get one.
    pub fn rename(self, name: Name, errors: &mut Errors) -> Name {
        let text = self.case.of_field(&name.text);
        if text.contains('-') {
            let message = "model providers refuse a hyphen in a field's name; write `snake_case` or `camelCase`";
            errors.push(syn::Error::new(self.span, message));
            return name;
        }
        Name { text, ..name }
    }
}

/// A case of serde's `rename_all`, which must give the very names that serde does.
#[derive(Clone, Copy)]
pub enum Case {
    Lower,
    Upper,
    Pascal,
    Camel,
    Separated { by: char, upper: bool },
}

impl Case {
    pub const ALL: [(&str, Self); 8] = [
        ("lowercase", Self::Lower),
        ("UPPERCASE", Self::Upper),
        ("PascalCase", Self::Pascal),
        ("camelCase", Self::Camel),
        ("snake_case", Self::Separated { by: '_', upper: false }),
        ("SCREAMING_SNAKE_CASE", Self::Separated { by: '_', upper: true }),
        ("kebab-case", Self::Separated { by: '-', upper: false }),
        ("SCREAMING-KEBAB-CASE", Self::Separated { by: '-', upper: true }),
    ];

    pub fn of_field(self, name: &str) -> String {
        let pascal = name.split('_').map(|word| recase_first(word, char::to_ascii_uppercase));
        match self {
            Self::Lower => name.to_owned(),
            _ => self.apply(name, name, &pascal.collect::<String>()),
        }
    }

    pub fn of_variant(self, name: &str) -> String {
        let mut snake = String::new();
        for (at, char) in name.char_indices() {
            snake.extend((at > 0 && char.is_uppercase()).then_some('_'));
            snake.push(char.to_ascii_lowercase());
        }
        self.apply(name, &snake, name)
    }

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
