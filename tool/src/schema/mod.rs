//! Definitions as JSON: as JSON Schema, in one walk for every [`Dialect`], and as plain data.

mod data;
mod dialect;
mod walk;

pub use self::dialect::Dialect;
use crate::definition::ToolDefinition;
use crate::value::Value;

impl ToolDefinition {
    /// The inputs as a JSON Schema (2020-12) of an object.
    ///
    /// The runtime accepts what the schema accepts, and also null for an optional input and an
    /// integer for an entity's id.
    pub fn input_schema(&self) -> Value {
        self.input_schema_for(Dialect::Standard)
    }

    /// The inputs in a dialect. A constraint that it cannot carry goes into the description, and
    /// is enforced all the same.
    pub fn input_schema_for(&self, dialect: Dialect) -> Value {
        walk::schema(&self.0.inputs, dialect)
    }

    /// The outputs as a JSON Schema (2020-12) of an object, if they are
    /// [promised](Self::promises_outputs).
    pub fn output_schema(&self) -> Option<Value> {
        self.promises_outputs().then(|| walk::schema(&self.0.outputs, Dialect::Standard))
    }
}
