//! Generates values for a definition: most fit, and the others only just miss.

use serde_json::json;
use tool::definition::{Constraints, Format, Shape};
use tool::{Ref, Value};

use crate::definitions::Family;
use crate::fixture::{SECRET, User};
use crate::harness::Tape;

pub struct Values<'a> {
    tape: &'a mut Tape,
    /// How many more mistakes may be made. With one, nothing else can hide it.
    slips: u8,
    /// Whether what is sensitive is spelt with [`SECRET`], even if it then does not fit.
    marks_secrets: bool,
    is_secret: bool,
    /// A value may take an earlier form than it was made for, in which it is no secret.
    is_in_form: bool,
    depth: u8,
}

impl<'a> Values<'a> {
    pub fn new(tape: &'a mut Tape) -> Self {
        let slips = tape.pick(&[0, 1, 1, 3]);
        Self { tape, slips, marks_secrets: false, is_secret: false, is_in_form: false, depth: 0 }
    }

    pub fn marking_secrets(self) -> Self {
        Self { marks_secrets: true, ..self }
    }

    fn slip(&mut self, one_in: usize) -> bool {
        let slips = self.slips > 0 && self.tape.one_in(one_in);
        self.slips -= u8::from(slips);
        slips
    }

    pub fn map<D: Family>(&mut self, fields: &[D]) -> Value {
        let mut entries = Vec::new();
        for field in fields {
            let is_skipped = !field.is_required() && (self.depth > 4 || self.tape.one_in(3));
            let name = field.name().to_owned();
            if is_skipped || self.slip(24) {
                entries.extend(self.tape.one_in(2).then_some((name, Value::Null)));
            } else {
                let name = if self.slip(24) { name + "s" } else { name };
                entries.push((name, self.value(field)));
            }
        }
        entries.extend(self.slip(24).then(|| ("site".to_owned(), "south".into())));
        Value::Map(entries)
    }

    fn value<D: Family>(&mut self, definition: &D) -> Value {
        let outer = (self.is_secret, self.is_in_form, self.depth);
        self.is_secret |= self.marks_secrets && !self.is_in_form && definition.is_sensitive();
        self.depth += 1;
        let value = self.shaped(definition);
        (self.is_secret, self.is_in_form, self.depth) = outer;
        if !self.slip(5) {
            return value;
        }
        // The ways in which models and forms get a type wrong.
        match (self.tape.below(6), value) {
            (0, value) => Value::List(vec![value]),
            (1, _) => self.anything(),
            (2, Value::List(items)) => items.into_iter().next().into(),
            (2 | 3, Value::String(text)) => format!(" {}", text.to_uppercase()).into(),
            (_, value) => value.to_string().into(),
        }
    }

    fn shaped<D: Family>(&mut self, definition: &D) -> Value {
        let rules = definition.constraints();
        match definition.shape() {
            Shape::Integer | Shape::Float if self.is_secret => SECRET.parse().unwrap(),
            Shape::String | Shape::Any if self.is_secret => SECRET.into(),
            Shape::Entity { .. } => {
                let id = if self.is_secret { SECRET } else { "7" };
                if D::IS_OUTPUT { Ref::new(User(id.into())).into() } else { id.into() }
            }
            Shape::Any => self.anything(),
            Shape::Boolean => self.tape.one_in(2).into(),
            Shape::Integer => self.number(rules, 1.0),
            Shape::Float => self.number(rules, 0.25),
            Shape::String => self.text(rules).into(),
            Shape::List(item) => {
                let most = if self.depth > 4 { 0 } else { 2 };
                let count = self.size(rules.min_items, rules.max_items.or(Some(most)));
                (0..count).map(|_| self.value(&item)).collect()
            }
            Shape::Map(fields) => self.map(&fields),
            Shape::Dictionary(item) => {
                let keys = [if self.is_secret { SECRET } else { "type" }, "", "é.ü"];
                Value::map(keys[..self.tape.below(4)].iter().map(|key| (*key, self.value(&item))))
            }
            Shape::Tagged { variants, .. } => self.one_of(&variants),
            Shape::Mixed(forms) => {
                self.is_in_form = true;
                self.one_of(&forms)
            }
            _ => unreachable!("a shape that has no generator"),
        }
    }

    fn one_of<D: Family>(&mut self, among: &[D]) -> Value {
        let position = if self.depth > 4 { 0 } else { self.tape.below(among.len()) };
        self.shaped(&among[position])
    }

    fn anything(&mut self) -> Value {
        let all = json!([0, 1, -1, 1.5, 2.0, 300, true, null, "", "null", "a", [], {}, [1, "a"]]);
        Value::from(&self.tape.pick(all.as_array().unwrap()))
    }

    /// At a published bound, or a step to either side of it.
    fn number(&mut self, rules: &Constraints, step: f64) -> Value {
        let [min, max] = [(rules.min, -1e6), (rules.max, 1e6)].map(|(bound, otherwise)| {
            bound.filter(|it| !it.is_machine_limit()).map_or(otherwise, |it| it.as_f64())
        });
        let number = match self.slip(3) {
            true => self.tape.pick(&[min - step, max + step, min + step / 2.0]),
            false => self.tape.pick(&[min, max, max.min(min + step)]),
        };
        let is_plain = number.fract() == 0.0 && !self.tape.one_in(4);
        if is_plain { (number as i64).into() } else { number.into() }
    }

    fn size(&mut self, min: Option<usize>, max: Option<usize>) -> usize {
        let min = min.unwrap_or(0);
        let max = max.unwrap_or(3).max(min);
        match self.slip(4) {
            true => self.tape.pick(&[min.saturating_sub(1), max + 1]),
            false => min + self.tape.below(max - min + 1),
        }
    }

    fn text(&mut self, rules: &Constraints) -> String {
        if let Some(choices) = &rules.choices {
            let choice = self.tape.pick(choices).value;
            return if self.slip(6) { choice.replace('_', "-").to_uppercase() } else { choice };
        }
        let (good, bad): (&[&str], &[&str]) = match (rules.format, rules.patterns.first()) {
            (Some(Format::Date), _) => {
                (&["2024-02-29", "2000-02-29"], &["2100-02-29", "2024-04-31", "2024-1-01"])
            }
            (Some(Format::DateTime), _) => (
                &["2024-02-29T23:59:59Z", "2024-01-01t00:00:00.5-01:30"],
                &["2024-01-01T10:00:00", "2024-01-01T24:00:00Z", "2023-02-29T10:00:00Z"],
            ),
            (Some(Format::Email), _) => {
                (&["a@b.org", "a.b+c@d-e.org"], &["a@", "a..b@c.org", "a b@c.org", "a@-b.org"])
            }
            (Some(Format::Uri), _) => {
                (&["https://a.org/b?c#d", "urn:a:b"], &["/a", "https://a.org/b c", "a:%zz"])
            }
            (Some(Format::Uuid), _) => {
                (&["0192f0c1-7a3b-7c4d-8e5f-0A1B2C3D4E5F"], &["0192f0c17a3b7c4d8e5f0a1b2c3d4e5f"])
            }
            (_, Some(it)) if it.as_str().starts_with('^') => (&["a", "bar"], &["a\n", "b", "aé"]),
            (_, Some(_)) => (&["12", "a00"], &["1", "00", "a١٢"]),
            _ if rules.max_length.is_none() => (&["a", "", "null", "12", "[1]", " a "], &["b"]),
            _ => {
                let count = self.size(rules.min_length, rules.max_length);
                return self.tape.pick(&["a", "1", " ", "é", "😀"]).repeat(count);
            }
        };
        let among = if self.slip(2) { bad } else { good };
        self.tape.pick(among).to_owned()
    }
}
