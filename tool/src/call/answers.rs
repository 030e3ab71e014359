//! Keeps a person's answers from one round of a call to the next.
//!
//! A call is prepared again from the start after each answer, so the earlier answers must be stored.

use crate::{Roots, Value};

/// The answers that a call has received for its `ask` inputs.
#[derive(Clone, Default)]
pub(super) struct Answers {
    /// Each answer by the name of its input. Null means that the person gave no value.
    values: Vec<(String, Value)>,
    /// The inputs whose answers come from an earlier request. The text of a later question may depend on
    /// those answers, so an answer changes only if its input is asked for again.
    restored: Vec<String>,
    /// How many answers in a row were not valid.
    pub invalid: u64,
    /// Whether these answers were shown in a confirmation question. After that, the call must not ask for any
    /// of them again.
    pub are_final: bool,
}

impl Answers {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: Value) {
        if self.restored.iter().any(|known| known == name) {
            return;
        }
        self.remove(name);
        self.values.push((name.to_owned(), value));
    }

    pub fn remove(&mut self, name: &str) {
        self.values.retain(|(known, _)| known != name);
        self.restored.retain(|known| known != name);
    }

    /// Writes the answers and the roots as one line of JSON.
    pub fn to_text(&self, roots: Option<&Roots>) -> String {
        let paths = roots.map(|it| it.iter().filter_map(|path| path.to_str()).collect::<Value>());
        let entries = [
            ("values", Value::Map(self.values.clone())),
            ("invalid", self.invalid.into()),
            ("final", self.are_final.into()),
            ("roots", paths.into()),
        ];
        Value::map(entries).to_string()
    }

    /// Reads what [`to_text`](Self::to_text) wrote. Any other text gives an empty set of answers.
    pub fn from_text(text: &str) -> (Self, Option<Roots>) {
        let stored: Value = text.parse().unwrap_or_default();
        let values = stored["values"].as_map().unwrap_or_default();
        let answers = Self {
            values: values.to_vec(),
            restored: values.iter().map(|(name, _)| name.clone()).collect(),
            invalid: stored["invalid"].as_u64().unwrap_or_default(),
            are_final: stored["final"].as_bool().unwrap_or_default(),
        };
        let paths = stored["roots"].as_list();
        (answers, paths.map(|paths| Roots::new(paths.iter().filter_map(Value::as_str))))
    }
}
