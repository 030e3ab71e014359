//! The same server, written for `tool`.

use std::sync::Mutex;

use tool::{Json, Runtime, tool};

use crate::types::{Task, TaskId};

#[derive(Default)]
pub struct Tasks(Mutex<Vec<Task>>);

#[tool(errors = "shown")]
impl Tasks {
    /// Adds a task.
    #[tool(id = "add-task", additive)]
    async fn add(&self, #[input(flatten)] Json(task): Json<Task>) -> Json<TaskId> {
        let mut tasks = self.0.lock().unwrap();
        tasks.push(task);
        Json(TaskId { id: tasks.len() - 1 })
    }

    /// Returns a task.
    #[tool(id = "get-task", operation = "read")]
    async fn get(&self, #[input(flatten)] Json(task): Json<TaskId>) -> Result<Json<Task>, String> {
        let found = self.0.lock().unwrap().get(task.id).cloned();
        found.map(Json).ok_or_else(|| format!("There is no task {}.", task.id))
    }

    /// Lists the titles.
    ///
    /// # Returns
    ///
    /// A Markdown list.
    #[tool(operation = "read")]
    async fn titles(&self) -> String {
        self.0.lock().unwrap().iter().map(|task| format!("- {}\n", task.title)).collect()
    }
}

pub fn runtime() -> tool::Result<Runtime> {
    Ok(Runtime::builder().state(Tasks::default()).build()?)
}
