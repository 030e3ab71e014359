//! The types that both servers use, unchanged.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    /// What is to be done.
    #[serde(alias = "name")]
    #[schemars(length(max = 40))]
    pub title: String,
    /// When it is to be done.
    #[serde(default)]
    pub due_at: Due,
}

#[derive(Clone, Default, Deserialize, Serialize, JsonSchema)]
pub enum Due {
    #[default]
    SomeDay,
    InDays(u8),
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct TaskId {
    /// The task's number.
    pub id: usize,
}
