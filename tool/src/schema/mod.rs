//! Converts between a tool's definition and JSON Schema, and exports it as plain data.
//!
//! Connectors publish [`ToolDefinition::input_schema`] and [`ToolDefinition::output_schema`]. Model
//! providers understand only parts of JSON Schema, so [`ToolDefinition::input_schema_for`] takes a
//! [`Dialect`], or [`Options`] for a reader that has no dialect here.

mod data;
mod dialect;
pub(crate) mod import;
#[cfg(feature = "schemars")]
pub(crate) mod json;
mod walk;

pub use self::dialect::{Dialect, Options};
use crate::definition::{Field, Kind};
use crate::{InputDefinition, ToolDefinition, Value};

impl ToolDefinition {
    /// Returns the JSON Schema (2020-12) of the object that holds the inputs.
    ///
    /// The runtime accepts every value that the schema accepts. It also accepts null for an
    /// optional input, and an integer for an entity's id.
    #[must_use]
    pub fn input_schema(&self) -> Value {
        self.input_schema_for(Dialect::Standard)
    }

    /// Returns the input schema in a [`Dialect`], or as [`Options`] describe it.
    ///
    /// A constraint that the reader does not support is written in the description. The runtime
    /// still enforces it.
    #[must_use]
    pub fn input_schema_for(&self, dialect: impl Into<Options>) -> Value {
        walk::schema(&self.0.inputs, dialect.into())
    }

    /// Returns the JSON Schema (2020-12) of the object that holds the outputs, if the tool
    /// [promises](Self::promises_outputs) them.
    #[must_use]
    pub fn output_schema(&self) -> Option<Value> {
        self.promises_outputs().then(|| walk::schema(&self.0.outputs, Options::default()))
    }
}

impl InputDefinition {
    /// Returns the JSON Schema of a form that asks for this input. It is an object with a property
    /// for each field of a struct, or else with one property that has the input's name.
    #[must_use]
    pub fn form_schema(&self, dialect: impl Into<Options>) -> Value {
        let form = match self.0.field.kind {
            Kind::Record(_) => self.0.clone(),
            _ => self.0.inner(&Field::record([self.0.field.clone()]).into()),
        };
        walk::schema(&form, dialect.into())
    }
}
