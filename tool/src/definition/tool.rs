//! Everything that defines a tool apart from its inputs and outputs.

use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use super::field::Field;
use super::{Operation, Role, text};

/// The data behind the getters of `ToolDefinition`, which document each field.
#[derive(Clone)]
pub(crate) struct ToolInfo {
    pub id: String,
    pub wire_name: String,
    /// For an alias, the id of the original tool, followed by the ids of any aliases in between.
    pub origins: Vec<String>,
    pub label: String,
    pub description: String,
    pub location: &'static Location<'static>,
    pub operation: Operation,
    pub permission: Option<String>,
    pub timeout: Option<Duration>,
    pub open_world: Option<bool>,
    pub icon: Option<String>,
    pub meta: Option<serde_json::Value>,
    /// The `ask` inputs, if they are hidden from the caller.
    pub questions: Vec<Arc<Field>>,
    pub role: Role,
    pub uri: Option<&'static str>,
    pub media_type: Option<&'static str>,
    pub flags: Flags,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    pub destructive: bool,
    pub skips_confirmation: bool,
    pub additive: bool,
    pub idempotent: bool,
    pub concurrent: bool,
    pub never_attaches: bool,
    pub sensitive_attachments: bool,
    pub shows_errors: bool,
    pub blocking: bool,
    pub annotated: bool,
    pub uses_roots: bool,
    pub requires_roots: bool,
}

impl ToolInfo {
    pub fn new(id: &str, description: String, location: &'static Location<'static>) -> Self {
        Self {
            id: id.to_owned(),
            wire_name: id.replace(':', "__"),
            origins: Vec::new(),
            label: text::label(&id.replace(['-', '.'], "_")),
            description,
            location,
            operation: Operation::Write,
            permission: None,
            timeout: None,
            open_world: None,
            icon: None,
            meta: None,
            questions: Vec::new(),
            role: Role::Tool,
            uri: None,
            media_type: None,
            flags: Flags::default(),
        }
    }

    /// Makes this a prompt or a resource. Its id is `prompt:name` or `resource:name`, so that the
    /// builder and subscribers can tell it from a tool of the same name.
    pub fn set_role(&mut self, role: Role) {
        let name = self.id.split_once(':').map_or(&*self.id, |(_, name)| name);
        self.label = text::label(&name.replace(['-', '.'], "_"));
        (self.wire_name, self.role, self.operation) = (name.to_owned(), role, Operation::Read);
    }

    /// Whether this is the tool `id` or an alias of that tool. In both cases, the locks and subscribers for `id` apply.
    pub fn is_or_aliases(&self, id: &str) -> bool {
        self.id == id || self.origins.iter().any(|origin| origin == id)
    }
}
