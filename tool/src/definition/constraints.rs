//! The rules that narrow a value, such as a minimum or a pattern.
//!
//! Everything about a constraint is in this file: how it is stored, tightened, published, checked and
//! explained. The schema writer, the validator and the refiners have no code for any particular constraint.

use std::cmp::Ordering::{self, Greater, Less};
use std::fmt::Display;

use serde_json::Value as Json;

use super::{Format, Number, Pattern, text};

/// The rules that a value must meet. Every rule that is published is also enforced.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Constraints {
    /// The smallest number allowed. It starts as the minimum of the Rust type.
    pub min: Option<Number>,
    /// The largest number allowed. It starts as the maximum of the Rust type.
    pub max: Option<Number>,
    /// A number that the value must be greater than.
    pub exclusive_min: Option<Number>,
    /// A number that the value must be less than.
    pub exclusive_max: Option<Number>,
    /// A number that the value must be a multiple of.
    pub multiple_of: Option<Number>,
    /// The fewest characters allowed.
    pub min_length: Option<usize>,
    /// The most characters allowed.
    pub max_length: Option<usize>,
    /// The fewest items allowed in a list.
    pub min_items: Option<usize>,
    /// The most items allowed in a list.
    pub max_items: Option<usize>,
    /// Whether a list's items must differ from each other, as in a set.
    pub unique: bool,
    /// The patterns that a string must match. It must match all of them.
    pub patterns: Vec<Pattern>,
    /// The format of a string.
    pub format: Option<Format>,
    /// The only strings allowed.
    pub choices: Option<Vec<Choice>>,
    /// The only values allowed, for a value that is not a string.
    pub values: Option<Vec<Json>>,
    /// What an error says instead of quoting the patterns.
    pub(crate) pattern_message: Option<String>,
    /// Whether [`check_uncommon`](Self::check_uncommon) has anything to check.
    pub(crate) has_uncommon: bool,
    /// An error message for each constraint that could not be added. `Builder::build` reports these messages.
    pub(crate) rejected: Vec<String>,
}

/// One constraint. The macros emit these as constants.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Constraint<'a> {
    Choices(&'a [Choice]),
    Values(&'a [Json]),
    Min(Number),
    Max(Number),
    ExclusiveMin(Number),
    ExclusiveMax(Number),
    MultipleOf(Number),
    MinLength(usize),
    MaxLength(usize),
    Format(Format),
    /// The source of a pattern, which is compiled when it is added.
    Pattern(&'a str),
    PatternMessage(&'a str),
    MinItems(usize),
    MaxItems(usize),
    Unique,
}

/// The kind of value that a constraint applies to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Any,
    Number,
    Text,
    List,
}

/// The constraint that a value does not meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unmet {
    Range { is_too_small: bool },
    ExclusiveMin,
    ExclusiveMax,
    MultipleOf,
    Value,
    Length,
    Items,
    Choice,
    Format,
    Pattern(u8),
}

impl Constraint<'_> {
    /// Returns the constraint's name in this crate, its JSON Schema keyword, and the kind of value it applies to.
    pub(crate) fn names(self) -> (&'static str, &'static str, Subject) {
        match self {
            Self::Choices(_) => ("choices", "enum", Subject::Text),
            Self::Values(_) => ("values", "enum", Subject::Any),
            Self::ExclusiveMin(_) => ("exclusive_min", "exclusiveMinimum", Subject::Number),
            Self::ExclusiveMax(_) => ("exclusive_max", "exclusiveMaximum", Subject::Number),
            Self::MultipleOf(_) => ("multiple_of", "multipleOf", Subject::Number),
            Self::PatternMessage(_) => ("message", "", Subject::Text),
            Self::Min(_) => ("min", "minimum", Subject::Number),
            Self::Max(_) => ("max", "maximum", Subject::Number),
            Self::MinLength(_) => ("min_length", "minLength", Subject::Text),
            Self::MaxLength(_) => ("max_length", "maxLength", Subject::Text),
            Self::Format(_) => ("format", "format", Subject::Text),
            Self::Pattern(_) => ("patterns", "pattern", Subject::Text),
            Self::MinItems(_) => ("min_items", "minItems", Subject::List),
            Self::MaxItems(_) => ("max_items", "maxItems", Subject::List),
            Self::Unique => ("unique", "uniqueItems", Subject::List),
        }
    }

    /// Returns the value to publish in a schema. Returns `None` for a pattern's error message, and for a
    /// bound that is only the limit of a 64-bit integer or of `f32`.
    pub(crate) fn to_json(self) -> Option<Json> {
        Some(match self {
            Self::Choices(choices) => choices.iter().map(|choice| &*choice.value).collect(),
            Self::Min(bound) | Self::Max(bound) if bound.is_machine_limit() => return None,
            Self::Min(bound) | Self::Max(bound) => bound.to_json(),
            Self::ExclusiveMin(it) | Self::ExclusiveMax(it) | Self::MultipleOf(it) => it.to_json(),
            Self::Values(values) => values.into(),
            Self::PatternMessage(_) => return None,
            Self::MinLength(count) | Self::MaxLength(count) => count.into(),
            Self::MinItems(count) | Self::MaxItems(count) => count.into(),
            Self::Format(format) => format.as_str().into(),
            Self::Pattern(source) => source.into(),
            Self::Unique => true.into(),
        })
    }
}

impl Constraints {
    /// Lists the constraints that are set, in the order in which they are published.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Constraint<'_>> {
        let others = [
            self.choices.as_deref().map(Constraint::Choices),
            self.min.map(Constraint::Min),
            self.max.map(Constraint::Max),
            self.exclusive_min.map(Constraint::ExclusiveMin),
            self.exclusive_max.map(Constraint::ExclusiveMax),
            self.multiple_of.map(Constraint::MultipleOf),
            self.values.as_deref().map(Constraint::Values),
            self.pattern_message.as_deref().map(Constraint::PatternMessage),
            self.min_length.map(Constraint::MinLength),
            self.max_length.map(Constraint::MaxLength),
            self.min_items.map(Constraint::MinItems),
            self.max_items.map(Constraint::MaxItems),
            self.unique.then_some(Constraint::Unique),
            self.format.map(Constraint::Format),
        ];
        let patterns = self.patterns.iter().map(|pattern| Constraint::Pattern(pattern.as_str()));
        others.into_iter().flatten().chain(patterns)
    }

    /// Adds a constraint. The existing ones still hold, so the allowed values can only shrink.
    pub(crate) fn add(&mut self, constraint: Constraint<'_>) {
        match constraint {
            Constraint::Choices(choices) => {
                let old = self.choices.take();
                let was_allowed = |new: &&Choice| {
                    old.as_ref().is_none_or(|old| old.iter().any(|old| old.value == new.value))
                };
                self.choices = Some(choices.iter().filter(was_allowed).cloned().collect());
            }
            Constraint::Min(min) => tighten(&mut self.min, min, Greater),
            Constraint::Max(max) => tighten(&mut self.max, max, Less),
            Constraint::ExclusiveMin(min) => tighten(&mut self.exclusive_min, min, Greater),
            Constraint::ExclusiveMax(max) => tighten(&mut self.exclusive_max, max, Less),
            Constraint::MultipleOf(step) => match self.multiple_of {
                _ if !(step.as_f64() > 0.0 && step.as_f64().is_finite()) => {
                    self.rejected.push("`multiple_of` must be greater than zero".to_owned());
                }
                Some(old) if old.is_multiple_of(step) => {}
                Some(old) if !step.is_multiple_of(old) => {
                    self.rejected
                        .push(format!("it cannot have both {old} and {step} as `multiple_of`"));
                }
                _ => self.multiple_of = Some(step),
            },
            Constraint::Values(values) => {
                let old = self.values.take();
                let was_allowed = |new: &&Json| {
                    old.as_ref().is_none_or(|old| old.iter().any(|it| is_equal(it, new)))
                };
                self.values = Some(values.iter().filter(was_allowed).cloned().collect());
            }
            Constraint::PatternMessage(message) => self.pattern_message = Some(message.to_owned()),
            Constraint::MinLength(min) => tighten(&mut self.min_length, min, Greater),
            Constraint::MaxLength(max) => tighten(&mut self.max_length, max, Less),
            Constraint::MinItems(min) => tighten(&mut self.min_items, min, Greater),
            Constraint::MaxItems(max) => tighten(&mut self.max_items, max, Less),
            Constraint::Unique => self.unique = true,
            Constraint::Format(format) => {
                let old = self.format.replace(format);
                let clash = old.filter(|old| *old != format && *old != Format::Text);
                let why =
                    |old: Format| format!("its type has the format `{}` already", old.as_str());
                self.rejected.extend(clash.map(why));
            }
            Constraint::Pattern(source) if self.patterns.iter().any(|it| it.as_str() == source) => {
            }
            Constraint::Pattern(source) => match Pattern::new(source) {
                Ok(pattern) => self.patterns.push(pattern),
                Err(why) => self.rejected.push(format!("its pattern cannot be used: {why}")),
            },
        }
        let uncommon = self.exclusive_min.or(self.exclusive_max).or(self.multiple_of);
        self.has_uncommon = uncommon.is_some() || self.values.is_some();
    }

    /// Adds all of `other`, without compiling its patterns again.
    pub(crate) fn add_all(&mut self, other: &Self) {
        let is_new = |new: &&Pattern| self.patterns.iter().all(|it| it.as_str() != new.as_str());
        let patterns: Vec<_> = other.patterns.iter().filter(is_new).cloned().collect();
        self.patterns.extend(patterns);
        self.rejected.extend_from_slice(&other.rejected);
        other.iter().for_each(|constraint| self.add(constraint));
    }

    /// Describes each pair of bounds that no value can meet.
    pub(crate) fn crossed_bounds(&self) -> impl Iterator<Item = String> + use<> {
        fn crossed<T: PartialOrd + Display>(
            of: &str,
            min: Option<T>,
            max: Option<T>,
        ) -> Option<String> {
            let (min, max) = min.zip(max).filter(|(min, max)| min > max)?;
            Some(format!("`min{of}` ({min}) is above `max{of}` ({max})"))
        }
        let is_infinite = [self.min, self.max, self.exclusive_min, self.exclusive_max]
            .iter()
            .flatten()
            .any(|it| !it.as_f64().is_finite());
        let leaves_no_room = [
            (self.exclusive_min, self.max),
            (self.min, self.exclusive_max),
            (self.exclusive_min, self.exclusive_max),
        ]
        .iter()
        .any(|(min, max)| min.zip(*max).is_some_and(|(min, max)| min >= max));
        let all = [
            crossed("", self.min, self.max),
            crossed("_length", self.min_length, self.max_length),
            crossed("_items", self.min_items, self.max_items),
            leaves_no_room.then(|| "its exclusive bounds allow no number".to_owned()),
            is_infinite.then(|| "`min` and `max` must be finite".to_owned()),
        ];
        all.into_iter().flatten()
    }

    #[inline(always)]
    pub(crate) fn check_number(&self, number: Number) -> Result<(), Unmet> {
        require(is_within(number, &self.min, &None), Unmet::Range { is_too_small: true })?;
        require(is_within(number, &None, &self.max), Unmet::Range { is_too_small: false })
    }

    /// Checks the rarely used constraints: exclusive bounds, `multiple_of` and `values`. They are checked
    /// separately to keep the common case fast.
    pub(crate) fn check_uncommon(&self, value: &Json) -> Result<(), Unmet> {
        if let Some(number) = Number::from_json(value) {
            require(self.exclusive_min.is_none_or(|min| number > min), Unmet::ExclusiveMin)?;
            require(self.exclusive_max.is_none_or(|max| number < max), Unmet::ExclusiveMax)?;
            require(
                self.multiple_of.is_none_or(|it| number.is_multiple_of(it)),
                Unmet::MultipleOf,
            )?;
        }
        let is_listed = |values: &Vec<Json>| values.iter().any(|it| is_equal(it, value));
        require(self.values.as_ref().is_none_or(is_listed), Unmet::Value)
    }

    #[inline(always)]
    pub(crate) fn check_text(&self, text: &str) -> Result<(), Unmet> {
        // A character takes one to four bytes, so the length in bytes usually decides.
        let surely_fits = self.min_length.is_none_or(|min| text.len().div_ceil(4) >= min)
            && self.max_length.is_none_or(|max| text.len() <= max);
        let fits = || is_within(text.chars().count(), &self.min_length, &self.max_length);
        require(surely_fits || fits(), Unmet::Length)?;
        let is_free = self.choices.is_none() && self.format.is_none() && self.patterns.is_empty();
        if is_free { Ok(()) } else { self.check_content(text) }
    }

    #[inline(never)]
    fn check_content(&self, text: &str) -> Result<(), Unmet> {
        if let Some(choices) = &self.choices {
            require(
                choices.iter().any(|it| it.value == text || it.aliases.iter().any(|it| it == text)),
                Unmet::Choice,
            )?;
        }
        require(self.format.is_none_or(|format| format.allows(text)), Unmet::Format)?;
        let unmatched = self.patterns.iter().position(|pattern| !pattern.allows(text));
        unmatched.map_or(Ok(()), |position| Err(Unmet::Pattern(position as u8)))
    }

    pub(crate) fn check_items(&self, count: usize) -> Result<(), Unmet> {
        require(is_within(count, &self.min_items, &self.max_items), Unmet::Items)
    }

    /// Says what a value must be to meet a constraint, as in "at least 3 characters".
    pub(crate) fn expectation(&self, unmet: Unmet) -> String {
        let show = |number: Option<Number>| number.map(|it| it.to_string()).unwrap_or_default();
        match unmet {
            Unmet::ExclusiveMin => format!("more than {}", show(self.exclusive_min)),
            Unmet::ExclusiveMax => format!("less than {}", show(self.exclusive_max)),
            Unmet::MultipleOf => format!("a multiple of {}", show(self.multiple_of)),
            Unmet::Value => list(self.values.iter().flatten().map(Json::to_string).collect()),
            // The limit of a 64-bit integer or of `f32` is mentioned only if the value is beyond that limit.
            Unmet::Range { is_too_small } => between(
                self.min.filter(|min| is_too_small || !min.is_machine_limit()),
                self.max.filter(|max| !is_too_small || !max.is_machine_limit()),
            ),
            Unmet::Length => counted(self.min_length, self.max_length, "character"),
            Unmet::Items => counted(self.min_items, self.max_items, "item"),
            Unmet::Choice => one_of(self.choices.iter().flatten().map(|it| it.value.as_str())),
            Unmet::Format => self.format.map_or("", Format::expectation).to_owned(),
            Unmet::Pattern(position) => {
                format!("a match for the pattern {}", self.patterns[usize::from(position)].as_str())
            }
        }
    }

    /// Describes the bounds and patterns, for an error that lists the forms of a mixed input.
    pub(crate) fn summary(&self) -> impl Iterator<Item = String> {
        let [min, max] = [self.min, self.max].map(|it| it.filter(|it| !it.is_machine_limit()));
        let bounds = [
            min.or(max).map(|_| between(min, max)),
            self.min_length.or(self.max_length).map(|_| self.expectation(Unmet::Length)),
            self.min_items.or(self.max_items).map(|_| self.expectation(Unmet::Items)),
        ];
        let patterns = self.patterns.iter().map(|pattern| format!("matching {}", pattern.as_str()));
        bounds.into_iter().flatten().chain(patterns)
    }
}

/// Sets `bound` to `new` if `bound` is unset or `new` is stricter. `towards` is `Greater` for a minimum, and
/// `Less` for a maximum.
fn tighten<T: PartialOrd>(bound: &mut Option<T>, new: T, towards: Ordering) {
    if bound.as_ref().is_none_or(|old| new.partial_cmp(old) == Some(towards)) {
        *bound = Some(new);
    }
}

/// Compares two values as JSON Schema does, where `1.0` equals `1`.
pub(crate) fn is_equal(left: &Json, right: &Json) -> bool {
    match (left, right) {
        (Json::Number(_), Json::Number(_)) => Number::from_json(left) == Number::from_json(right),
        (Json::Array(left), Json::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_equal(a, b))
        }
        (Json::Object(left), Json::Object(right)) => {
            let is_in_right = |(key, a)| right.get(key).is_some_and(|b| is_equal(a, b));
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => left == right,
    }
}

fn require(holds: bool, unmet: Unmet) -> Result<(), Unmet> {
    if holds { Ok(()) } else { Err(unmet) }
}

#[inline(always)]
fn is_within<T: PartialOrd>(value: T, min: &Option<T>, max: &Option<T>) -> bool {
    min.as_ref().is_none_or(|min| value >= *min) && max.as_ref().is_none_or(|max| value <= *max)
}

fn between<T: Display + PartialEq>(min: Option<T>, max: Option<T>) -> String {
    match (min, max) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => max.map(|max| format!("at most {max}")).unwrap_or_default(),
    }
}

fn counted(min: Option<usize>, max: Option<usize>, unit: &str) -> String {
    let is_one = max.or(min) == Some(1) && min != Some(0);
    format!("{} {unit}{}", between(min, max), if is_one { "" } else { "s" })
}

/// Lists the allowed names for an error message, up to 50 of them.
pub(crate) fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    list(names.map(text::quote).collect())
}

fn list(names: Vec<String>) -> String {
    const LISTED: usize = 50;
    match names.len() {
        0 => "one of its choices, of which there are none".to_owned(),
        1 => names.concat(),
        2..=LISTED => format!("one of {}", names.join(", ")),
        all => format!("one of {} or {} more", names[..LISTED].join(", "), all - LISTED),
    }
}

/// One of the strings that a value may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The string that callers send.
    pub value: String,
    /// The name that people see.
    pub label: String,
    /// What the choice means. It may be empty.
    pub description: String,
    /// Other spellings that are accepted, but not published.
    pub(crate) aliases: Vec<String>,
}

impl Choice {
    /// Creates a choice with its own label. `Choice::from(value)` derives the label instead.
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            label: label.into(),
            description: String::new(),
            aliases: Vec::new(),
        }
    }
}

impl From<&str> for Choice {
    fn from(value: &str) -> Self {
        Self::new(value, text::label(value))
    }
}

impl From<String> for Choice {
    fn from(value: String) -> Self {
        Self::from(value.as_str())
    }
}
