//! The types that no builder can make, and tools to hang definitions on.

use tool::{
    Caller, Context, DynamicTool, Entity, Input, InputDefinition, Operation, Output,
    OutputDefinition, Ref, Reply, Value,
};

/// Texts that no model may be sent.
pub const LOCKED: &str = "l0cked";
pub const SECRET: &str = "7357357";

/// Every id is a user's.
#[derive(Clone)]
pub struct User(pub String);

impl Entity for User {
    const TYPE: &'static str = "user";

    fn id(&self) -> Option<String> {
        Some(self.0.clone())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(Some(Self(id.to_owned())))
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        true
    }
}

#[derive(Input, Output, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Small,
    ExtraLarge,
}

#[derive(Input, Output)]
pub struct Folder {
    /// Its owner.
    owner: Option<Ref<User>>,
    /// What opens it.
    #[input(sensitive)]
    #[output(sensitive)]
    key: Option<String>,
    /// Where it is kept.
    #[input(locked, default = "l0cked")]
    site: String,
    /// Those within it.
    #[input(max_items = 2)]
    folders: Option<Vec<Folder>>,
}

#[derive(Input, Output)]
pub enum Figure {
    Dot,
    Circle {
        /// How large.
        #[input(min = 0, default = 1.5)]
        radius: f64,
        /// What opens it.
        #[input(sensitive)]
        #[output(sensitive)]
        key: String,
    },
    Group {
        /// Those within it.
        parts: Vec<Figure>,
    },
}

#[derive(Input)]
#[input(mixed)]
pub enum Tree {
    Leaf(#[input(max = 10)] u8),
    Size(Size),
    Branch(#[input(max_items = 2)] Vec<Tree>),
}

/// The tool `echo`, which attaches the inputs as its body got them. In a message, the sensitive
/// ones would be masked.
pub fn echo(inputs: impl IntoIterator<Item = InputDefinition>) -> DynamicTool {
    let body = async |inputs: Value, _| {
        Ok(Reply::new(Value::Null).attach(tool::Media::new("application/json", inputs.to_string())))
    };
    inputs.into_iter().fold(DynamicTool::new("echo", "Echoes.", body), DynamicTool::input)
}

/// The tool `give`, which returns `value`.
pub fn give(outputs: impl IntoIterator<Item = OutputDefinition>, value: Value) -> DynamicTool {
    let body = move |_, _| std::future::ready(Ok(value.clone()));
    outputs.into_iter().fold(DynamicTool::new("give", "Gives.", body), DynamicTool::output)
}

pub fn validator(schema: &serde_json::Value) -> jsonschema::Validator {
    jsonschema::draft202012::options().should_validate_formats(true).build(schema).unwrap()
}
