//! The server, written for rmcp.

use std::sync::Mutex;

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

use crate::types::{Task, TaskId};

#[derive(Default)]
pub struct Tasks(Mutex<Vec<Task>>);

#[tool_router]
impl Tasks {
    /// Adds a task.
    #[tool(name = "add-task", annotations(destructive_hint = false))]
    async fn add(&self, Parameters(task): Parameters<Task>) -> Json<TaskId> {
        let mut tasks = self.0.lock().unwrap();
        tasks.push(task);
        Json(TaskId { id: tasks.len() - 1 })
    }

    /// Returns a task.
    #[tool(name = "get-task", annotations(read_only_hint = true))]
    async fn get(&self, Parameters(task): Parameters<TaskId>) -> Result<Json<Task>, String> {
        let found = self.0.lock().unwrap().get(task.id).cloned();
        found.map(Json).ok_or_else(|| format!("There is no task {}.", task.id))
    }

    /// Lists the titles.
    #[tool(annotations(read_only_hint = true))]
    async fn titles(&self) -> String {
        self.0.lock().unwrap().iter().map(|task| format!("- {}\n", task.title)).collect()
    }
}

#[tool_handler]
impl ServerHandler for Tasks {}
