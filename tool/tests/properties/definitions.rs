//! Generates definitions of either family.

use std::collections::{BTreeMap, BTreeSet};

use tool::definition::{Constraints, Format, Shape};
use tool::{InputDefinition, OutputDefinition, Ref};

use crate::fixture::{Figure, Folder, SECRET, Size, Tree, User};
use crate::harness::Tape;

const FORMATS: [Format; 6] =
    [Format::Text, Format::Date, Format::DateTime, Format::Email, Format::Uri, Format::Uuid];

/// What the two families have in common, which the library keeps apart on purpose.
pub trait Family: Sized {
    const IS_OUTPUT: bool;

    /// A required value that nests up to `depth` levels.
    fn generate(tape: &mut Tape, name: &str, depth: u8) -> Self;
    /// A tool's inputs or outputs, or a map's fields.
    fn fields(tape: &mut Tape, depth: u8) -> Vec<Self>;
    fn name(&self) -> &str;
    fn shape(&self) -> Shape<Self>;
    fn constraints(&self) -> &Constraints;
    fn is_required(&self) -> bool;
    fn is_sensitive(&self) -> bool;
}

macro_rules! family {
    ($family:ident, is_output: $is_output:literal, own: $own:expr) => {
        impl Family for $family {
            const IS_OUTPUT: bool = $is_output;

            fn generate(tape: &mut Tape, name: &str, depth: u8) -> Self {
                let text = || Self::new::<String>(name, "A text.");
                let (low, span) = (tape.below(3), tape.below(3));
                match tape.below(if depth == 0 { 12 } else { 24 }) {
                    0 => text(),
                    1 => Self::new::<bool>(name, "A flag."),
                    2 => Self::new::<i64>(name, "An integer."),
                    3 => Self::new::<u8>(name, "A byte."),
                    4 => Self::new::<i32>(name, "A range.").min(-(low as i32)).max(span as i32),
                    5 => Self::new::<f64>(name, "A float.").min(low as f64 - 0.5).max(2),
                    6 => text().min_length(low).max_length(low + span),
                    7 => text().format(tape.pick(&FORMATS)),
                    8 => text().pattern(tape.pick(&["^[a-z]+$", "[0-9]{2}"])).pattern("[a1]"),
                    9 => text().choices(["red", "dark_red", "12", "true"][low..].iter().copied()),
                    10 => Self::new::<Ref<User>>(name, "A user."),
                    11 => Self::new::<serde_json::Value>(name, "Anything."),
                    12 => Self::new::<BTreeSet<Size>>(name, "A set."),
                    13 => Self::new::<BTreeMap<String, Option<i8>>>(name, "A dictionary."),
                    14 => Self::new::<Folder>(name, "A recursive map."),
                    15 => Self::new::<Figure>(name, "A tagged map."),
                    16 => Self::new::<BTreeMap<String, Vec<Figure>>>(name, "Figures by name."),
                    17 | 18 => {
                        let item = Self::generate(tape, "", depth - 1);
                        let item = if tape.one_in(4) { item.optional() } else { item };
                        Self::list(name, "A list.", item).min_items(low).max_items(low + span)
                    }
                    19 | 20 => Self::map(name, "A map.", Self::fields(tape, depth - 1)),
                    _ => $own(tape, name, depth),
                }
            }

            fn fields(tape: &mut Tape, depth: u8) -> Vec<Self> {
                let names = &["alpha", "beta", "gamma"][..1 + tape.below(3)];
                let field = |name: &&str| match tape.below(12) {
                    0..6 => Self::generate(tape, name, depth),
                    6 | 7 => Self::generate(tape, name, depth).optional(),
                    8 => Self::generate(tape, name, depth).sensitive(),
                    9 => Self::new::<u8>(name, "Has a default.").max(9).with_default(3),
                    10 => Self::new::<Option<Option<Size>>>(name, "May be null."),
                    _ => Self::new::<String>(name, "A key.")
                        .with_default(SECRET)
                        .with_example(SECRET)
                        .sensitive(),
                };
                names.iter().map(field).collect()
            }

            fn name(&self) -> &str {
                self.name()
            }

            fn shape(&self) -> Shape<Self> {
                self.shape()
            }

            fn constraints(&self) -> &Constraints {
                self.constraints()
            }

            fn is_required(&self) -> bool {
                self.is_required()
            }

            fn is_sensitive(&self) -> bool {
                self.is_sensitive()
            }
        }
    };
}

family!(InputDefinition, is_output: false, own: mixed);
family!(OutputDefinition, is_output: true, own: rows);

fn mixed(tape: &mut Tape, name: &str, depth: u8) -> InputDefinition {
    let forms = (0..2 + tape.below(2)).map(|_| InputDefinition::generate(tape, "form", depth - 1));
    let forms: Vec<_> = forms.filter(|form| form.data_type() != "mixed").collect();
    if forms.is_empty() || tape.one_in(4) {
        return InputDefinition::new::<Tree>(name, "A recursive mixed value.");
    }
    InputDefinition::mixed(name, "A mixed value.", forms)
}

fn rows(tape: &mut Tape, name: &str, depth: u8) -> OutputDefinition {
    let row = OutputDefinition::map("", "", OutputDefinition::fields(tape, depth - 1));
    OutputDefinition::list(name, "Rows.", row)
}
