//! An [`Alternative`] is one way to satisfy a schema. Its methods report which types, values and
//! properties it allows.

use std::fmt::Display;

use serde_json::Value as Json;

use crate::definition::constraints::is_equal;

/// An error message that names a keyword and its path.
pub(super) type Result<T> = std::result::Result<T, String>;

/// A schema within the imported document.
#[derive(Clone)]
pub(super) struct Subschema<'s> {
    pub json: &'s Json,
    /// The schema's location in the document: `#` followed by a JSON Pointer.
    pub path: String,
}

impl<'s> Subschema<'s> {
    /// Returns the schema under a key or an index.
    pub fn child(&self, step: impl serde_json::value::Index + Display) -> Option<Self> {
        let token = step.to_string().replace('~', "~0").replace('/', "~1");
        Some(Self { json: self.json.get(step)?, path: format!("{}/{token}", self.path) })
    }

    /// Returns each schema in the list or map under `keyword`.
    pub fn children(&self, keyword: &str) -> Vec<Self> {
        let Some(all) = self.child(keyword) else { return Vec::new() };
        match all.json {
            Json::Object(map) => map.keys().filter_map(|key| all.child(key)).collect(),
            _ => (0..).map_while(|index| all.child(index)).collect(),
        }
    }

    pub fn error(&self, keyword: &str, problem: impl Display) -> String {
        format!("`{keyword}` at `{}` {problem}", self.path)
    }
}

/// The types that a value can have. Each value has exactly one of these types, whereas in JSON Schema an
/// integer is also a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    String,
    Integer,
    /// A number that is not whole.
    Fraction,
    Boolean,
    Array,
    Object,
    Null,
}

impl Type {
    pub const ALL: &[Self] = {
        use Type::{Array, Boolean, Fraction, Integer, Null, Object, String};
        &[String, Integer, Fraction, Boolean, Array, Object, Null]
    };

    /// Returns the types that a name covers. Function definitions written for Python use `float`,
    /// `tuple`, `dict` and `any`, whose meaning is clear.
    pub fn named(name: &Json) -> Option<&'static [Self]> {
        Some(match name.as_str()? {
            "string" => &[Self::String],
            "integer" => &[Self::Integer],
            "number" | "float" => &[Self::Integer, Self::Fraction],
            "boolean" => &[Self::Boolean],
            "array" | "tuple" => &[Self::Array],
            "object" | "dict" => &[Self::Object],
            "null" => &[Self::Null],
            "any" => Self::ALL,
            _ => return None,
        })
    }

    pub fn of(value: &Json) -> Self {
        match value {
            Json::String(_) => Self::String,
            Json::Number(n) if n.as_f64().is_some_and(|n| n.fract() == 0.0) => Self::Integer,
            Json::Number(_) => Self::Fraction,
            Json::Bool(_) => Self::Boolean,
            Json::Array(_) => Self::Array,
            Json::Object(_) => Self::Object,
            Json::Null => Self::Null,
        }
    }
}

/// Returns the items of a list. Any other value is returned as a slice of one item.
pub(super) fn one_or_many(value: &Json) -> &[Json] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A set of schemas, all of which a value must satisfy. Their `$ref`, `allOf`, `anyOf` and `oneOf` have been
/// followed already, so only their other keywords apply.
#[derive(Clone, Default)]
pub(super) struct Alternative<'s> {
    pub parts: Vec<Subschema<'s>>,
    /// The schemas to read annotations from. Unlike `parts`, this includes schemas that describe
    /// the value without restricting it, such as a draft-07 schema with `$ref`.
    pub annotations: Vec<Subschema<'s>>,
    /// Each schema whose `oneOf` led here, and the position of the branch that was taken.
    pub branches: Vec<(Subschema<'s>, usize)>,
}

impl<'s> Alternative<'s> {
    /// Returns the value of `keyword` in each part that has it.
    pub fn all(&self, keyword: &str) -> impl Iterator<Item = &'s Json> {
        self.parts.iter().filter_map(move |part| part.json.get(keyword))
    }

    /// Returns the types that `type` allows.
    pub fn declared_types(&self) -> Vec<Type> {
        let allows = |names: &Json, wanted: &Type| {
            one_or_many(names).iter().filter_map(Type::named).any(|types| types.contains(wanted))
        };
        let is_allowed = |it: &Type| self.all("type").all(|names| allows(names, it));
        Type::ALL.iter().copied().filter(is_allowed).collect()
    }

    /// Returns the values that `enum` and `const` allow, or `None` if neither keyword is present.
    pub fn values(&self) -> Option<Vec<&'s Json>> {
        let mut lists =
            self.all("enum").map(one_or_many).chain(self.all("const").map(std::slice::from_ref));
        let mut values: Vec<_> = lists.next()?.iter().collect();
        for list in lists {
            values.retain(|value| list.iter().any(|it| is_equal(it, value)));
        }
        Some(values)
    }

    /// Returns the types that a valid value can have.
    pub fn types(&self) -> Vec<Type> {
        let mut types = self.declared_types();
        if let Some(values) = self.values() {
            types.retain(|it| values.iter().any(|value| Type::of(value) == *it));
        }
        types
    }

    pub fn required(&self) -> impl Iterator<Item = &'s str> {
        self.all("required").flat_map(one_or_many).filter_map(Json::as_str)
    }

    /// Returns the names in `properties` and `required`.
    pub fn names(&self) -> Vec<&'s str> {
        let listed = self.all("properties").filter_map(Json::as_object).flat_map(|it| it.keys());
        let mut names: Vec<_> = listed.map(String::as_str).chain(self.required()).collect();
        // serde_json sorts keys by default, but the schema's `required` list still has its names in
        // declaration order.
        if self.all("properties").filter_map(Json::as_object).all(|it| it.keys().is_sorted()) {
            names.splice(..0, self.required());
        }
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(*name));
        names
    }

    /// Returns the schemas that apply to the property `name`.
    pub fn property(&self, name: &str) -> Vec<Subschema<'s>> {
        let of = |part: &Subschema<'s>| {
            let listed = part.child("properties").and_then(|all| all.child(name));
            listed.or_else(|| part.child("additionalProperties"))
        };
        self.parts.iter().filter_map(of).collect()
    }

    /// Returns the schema under `keyword` in each part that has one.
    pub fn subschemas(&self, keyword: &str) -> Vec<Subschema<'s>> {
        self.parts.iter().filter_map(|part| part.child(keyword)).collect()
    }
}
