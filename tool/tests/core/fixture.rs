use std::collections::HashMap;
use std::sync::Mutex;

use tool::invoker::Capability;
use tool::{
    Builder, Caller, Context, DynamicTool, Entity, InputDefinition, Invoker, Media, Operation,
    Reply, Runtime, Value,
};

/// What loaders and subscribers have done, in order.
#[derive(Default)]
pub struct Journal(std::sync::Arc<Mutex<Vec<String>>>);

impl Journal {
    pub fn write(cx: &Context, line: impl Into<String>) {
        cx.state::<Self>().unwrap().0.lock().unwrap().push(line.into());
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

pub fn builder() -> Builder {
    Runtime::builder()
        .state(Journal::default())
        .invoker(Invoker::new("batch"))
        .invoker(Invoker::new("traced").with(Capability::Repair))
        .invoker(Invoker::new("discreet").with(Capability::Redaction))
}

pub fn runtime() -> Runtime {
    builder().build().unwrap()
}

pub fn journalled() -> (Runtime, Journal) {
    let journal = Journal::default();
    (builder().state(Journal(journal.0.clone())).build().unwrap(), journal)
}

/// Users 1 to 99 exist. Anyone may read them but 13, and only `user N` may change user N.
#[derive(Clone, Debug, PartialEq)]
pub struct User(pub Option<u32>);

impl Entity for User {
    const TYPE: &'static str = "user";

    fn id(&self) -> Option<String> {
        self.0.map(|id| id.to_string())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        assert_ne!(id, "panic", "the loader's secret");
        Ok(id.parse().ok().filter(|id| (1..100).contains(id)).map(|id| Self(Some(id))))
    }

    async fn load_many(ids: &[String], cx: &Context) -> tool::Result<HashMap<String, Self>> {
        Journal::write(cx, format!("load users {}", ids.join(",")));
        let mut found = HashMap::new();
        for id in ids {
            found.extend(Self::load(id, cx).await?.map(|user| (id.clone(), user)));
        }
        Ok(found)
    }

    fn allows(&self, caller: &Caller, operation: Operation) -> bool {
        let is_self = self.0.is_none_or(|id| caller.name() == format!("user {id}"));
        self.0 != Some(13) && (operation.is_read_only() || is_self)
    }

    fn label(&self) -> Option<String> {
        Some(format!("User No. {}", self.0?))
    }
}

/// The users with even ids.
#[derive(Clone, Debug)]
pub struct Staff(pub u32);

impl Entity for Staff {
    const TYPE: &'static str = "user";
    const BUNDLE: Option<&'static str> = Some("staff");

    fn id(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    async fn load(id: &str, cx: &Context) -> tool::Result<Option<Self>> {
        Ok(User::load(id, cx).await?.and_then(|user| user.0).filter(|id| id % 2 == 0).map(Self))
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        true
    }
}

/// A runtime whose tool `echo` has these inputs, and attaches them as its body received them.
pub fn echo(inputs: impl IntoIterator<Item = InputDefinition>) -> Runtime {
    let body = async |inputs: Value, _| {
        Ok(Reply::new(Value::Null).attach(Media::new("application/json", inputs.to_string())))
    };
    let tool = DynamicTool::new("echo", "Echoes.", body).operation(Operation::Read);
    builder().tool(inputs.into_iter().fold(tool, DynamicTool::input)).build().unwrap()
}

/// What [`echo`] receives from an invoker that has `Repair`, or else the error.
pub async fn repaired(runtime: &Runtime, arguments: &str) -> String {
    match runtime.call_as("echo", "orchestration").json(arguments).execute().await {
        Ok(outcome) => outcome.media()[0].text().unwrap().to_owned(),
        Err(error) => error.to_string(),
    }
}
