//! The keywords of JSON Schema: which are supported, what they must hold, and what they become.

use serde_json::Value as Json;

use super::alternative::{Result, Subschema, Type, one_or_many};
use crate::definition::{Constraint, Constraints, Format, Number};

/// The validation keywords that a definition cannot express.
const UNSUPPORTED: [&str; 15] = [
    "$dynamicRef",
    "$recursiveRef",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "maxProperties",
    "minProperties",
    "not",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// The unsupported keywords that schemars writes for tuples and maps, where serde enforces them.
const ENFORCED_BY_SERDE: [&str; 4] =
    ["patternProperties", "prefixItems", "propertyNames", "unevaluatedProperties"];

/// Checks the keywords of one schema. Returns whether any of them restricts the value directly, as
/// opposed to describing it or leading to other schemas.
pub(super) fn check(schema: &Subschema<'_>, is_for_serde: bool) -> Result<bool> {
    let mut restricts = false;
    for (keyword, value) in schema.json.as_object().into_iter().flatten() {
        let is_strings = || value.as_array().is_some_and(|it| it.iter().all(Json::is_string));
        let (is_well_formed, expected) = match keyword.as_str() {
            // Many generators write this for a map, but it restricts nothing, because keys are always strings.
            "propertyNames" if *value == serde_json::json!({ "type": "string" }) => continue,
            "type" if value == "any" => continue,
            "format" if format(value).is_none() => continue,
            keyword if is_for_serde && ENFORCED_BY_SERDE.contains(&keyword) => (true, ""),
            // schemars writes this for `NonZeroI32` and the like.
            "not" if is_for_serde && *value == serde_json::json!({ "const": 0 }) => continue,
            keyword if UNSUPPORTED.contains(&keyword) => {
                return Err(schema.error(keyword, "is not supported"));
            }
            "items" if value.is_array() => {
                return Err(schema.error(keyword, "is not supported as a list of schemas"));
            }
            "type" => (one_or_many(value).iter().all(|it| Type::named(it).is_some()), "JSON types"),
            "enum" => (value.is_array(), "a list"),
            "required" => (is_strings(), "a list of strings"),
            "properties" => (value.is_object(), "an object"),
            "uniqueItems" => (value.is_boolean(), "true or false"),
            "pattern" => (value.is_string(), "a string"),
            "const" | "format" | "items" | "additionalProperties" => (true, ""),
            "minLength" | "maxLength" | "minItems" | "maxItems" => {
                (count(value).is_some(), "a whole number that is not negative")
            }
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
                (value.is_number(), "a number")
            }
            _ => continue,
        };
        if !is_well_formed {
            return Err(schema.error(keyword, format_args!("must hold {expected}, not {value}")));
        }
        restricts = true;
    }
    Ok(restricts)
}

/// Adds the constraints of `schema` that apply to values of the type `of`.
pub(super) fn constrain(rules: &mut Constraints, schema: &Subschema<'_>, of: Type) -> Result<()> {
    for (keyword, value) in schema.json.as_object().into_iter().flatten() {
        let (is_number, number) =
            (matches!(of, Type::Integer | Type::Fraction), Number::from_json(value));
        let constraint = match (keyword.as_str(), of) {
            ("minimum", _) if is_number => number.map(Constraint::Min),
            ("maximum", _) if is_number => number.map(Constraint::Max),
            ("exclusiveMinimum", _) if is_number => number.map(Constraint::ExclusiveMin),
            ("exclusiveMaximum", _) if is_number => number.map(Constraint::ExclusiveMax),
            ("multipleOf", _) if is_number => number.map(Constraint::MultipleOf),
            ("minLength", Type::String) => count(value).map(Constraint::MinLength),
            ("maxLength", Type::String) => count(value).map(Constraint::MaxLength),
            ("pattern", Type::String) => value.as_str().map(Constraint::Pattern),
            ("format", Type::String) => format(value).map(Constraint::Format),
            ("minItems", Type::Array) => count(value).map(Constraint::MinItems),
            ("maxItems", Type::Array) => count(value).map(Constraint::MaxItems),
            ("uniqueItems", Type::Array) => (*value == true).then_some(Constraint::Unique),
            _ => None,
        };
        constraint.into_iter().for_each(|constraint| rules.add(constraint));
        if let Some(why) = rules.rejected.pop() {
            return Err(schema.error(keyword, format_args!("is not supported: {why}")));
        }
    }
    Ok(())
}

fn count(value: &Json) -> Option<usize> {
    value.as_f64().filter(|it| it.fract() == 0.0 && *it >= 0.0).map(|it| it as usize)
}

/// Returns the format with this name, if the validator enforces it. Other formats are only annotations.
fn format(name: &Json) -> Option<Format> {
    let known = [Format::Date, Format::DateTime, Format::Email, Format::Uri, Format::Uuid];
    known.into_iter().find(|format| name == format.as_str())
}
