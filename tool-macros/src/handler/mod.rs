//! A handler: a documented function that the runtime calls with validated inputs.
//!
//! This module covers the function's description, parameters and return value. The attribute's own
//! options belong to the macro that uses it, such as `#[tool]`.

mod expand;
mod model;
mod validate;

pub use self::expand::{expand, expand_with, strip_attributes, supported_type};
pub use self::model::Handler;
pub use self::validate::validate;
