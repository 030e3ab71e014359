//! The tools that every connector is tested with.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use tokio::sync::Semaphore;
use tool::{
    Builder, Caller, Context, Entity, Error, Input, Media, Operation, Output, Ref, Runtime, State,
    tool,
};

/// Lets a test hold calls open, and count what happened.
pub struct Control {
    pub started: Semaphore,
    pub release: Semaphore,
    pub writes: AtomicUsize,
    pub loads: AtomicUsize,
}

pub type Shared = State<Control>;

pub fn builder() -> (Builder, Shared) {
    let (started, release) = (Semaphore::new(0), Semaphore::new(0));
    let control = State::new(Control { started, release, writes: 0.into(), loads: 0.into() });
    (Runtime::builder().state(control.clone()), control)
}

pub fn runtime() -> Runtime {
    builder().0.build().unwrap()
}

/// Articles 1 to 9999 exist. Only its owner, `ada`, may have number 13.
#[derive(Clone, Debug)]
pub struct Article(pub u32);

impl Entity for Article {
    const TYPE: &'static str = "node";
    const BUNDLE: Option<&'static str> = Some("article");

    fn id(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(id.parse().ok().filter(|id| (1..10_000).contains(id)).map(Self))
    }

    async fn load_many(ids: &[String], cx: &Context) -> tool::Result<HashMap<String, Self>> {
        cx.state::<Shared>()?.loads.fetch_add(1, SeqCst);
        let mut found = HashMap::new();
        for id in ids {
            found.extend(Self::load(id, cx).await?.map(|article| (id.clone(), article)));
        }
        Ok(found)
    }

    fn allows(&self, caller: &Caller, _: Operation) -> bool {
        self.0 != 13 || caller.name() == "ada"
    }
}

#[derive(Input, Output)]
pub enum Size {
    Small,
    ExtraLarge,
}

#[derive(Input, Output)]
pub struct Slot {
    /// What fills it.
    #[output(skip_access_check)]
    article: Ref<Article>,
}

/// Defines a tool that gives back its inputs.
macro_rules! echo {
    ($(#[$attribute:meta])* fn $name:ident($($(#[$option:meta])* $input:ident: $ty:ty,)*) -> $output:ident) => {
        #[derive(Output)]
        struct $output {
            $(#[doc = "As it was sent."] $input: $ty,)*
        }

        $(#[$attribute])*
        #[expect(clippy::too_many_arguments, reason = "each is an input")]
        async fn $name($(#[doc = "An input."] $(#[$option])* $input: $ty,)*) -> $output {
            $output { $($input,)* }
        }
    };
}

echo! {
    /// Has an input of each kind.
    #[tool(id = "demo:form", label = "a form", operation = "read")]
    fn form(
        #[input(default = true)] checked: bool,
        tristate: Option<bool>,
        #[input(min = 1, max = 9)] count: Option<u8>,
        ratio: Option<f64>,
        #[input(format = "date-time")] at: Option<String>,
        #[input(format = "date")] day: Option<String>,
        size: Option<Size>,
        sizes: Option<Vec<Size>>,
        clearable: Option<Option<Size>>,
        #[input(default = ["a"])] words: Vec<String>,
        article: Option<Ref<Article>>,
        slots: Option<Vec<Slot>>,
    ) -> Form
}

/// Fails as it is told.
#[tool(operation = "read")]
async fn fail(
    /// How.
    how: &str,
    /// Never seen.
    #[input(locked, default = "LOCKED")]
    _locked: &str,
) -> tool::Result<()> {
    match how {
        "failed" => Err(Error::failed("Out of paper.")),
        "slow" => std::future::pending().await,
        _ => panic!("SECRET"),
    }
}

/// Blocks its thread until it is released, and then writes.
#[tool]
fn hold(control: State<Shared>) {
    control.started.add_permits(1);
    while control.release.try_acquire().map(|permit| permit.forget()).is_err() {
        std::thread::sleep(Duration::from_millis(1));
    }
    control.writes.fetch_add(1, SeqCst);
}

/// Erases an article.
#[tool(permission = "erase", destructive)]
async fn erase(
    /// The article.
    #[input(raw_ids)]
    _article: Ref<Article>,
    control: State<Shared>,
) {
    control.writes.fetch_add(1, SeqCst);
}

/// Lists articles.
///
/// # Returns
///
/// The first so many.
#[tool(operation = "read")]
async fn slots(#[doc = "How many."] count: u32) -> Vec<Slot> {
    (1..=count).map(|id| Slot { article: Ref::new(Article(id)) }).collect()
}

/// Gives back any JSON.
///
/// # Returns
///
/// That JSON.
#[tool]
async fn mirror(
    #[doc = "The JSON."] data: serde_json::Value,
    control: State<Shared>,
) -> serde_json::Value {
    control.writes.fetch_add(1, SeqCst);
    data
}

/// Draws a picture, and says how far it is.
#[tool(operation = "read")]
async fn picture(cx: &Context) -> Media {
    for done in [0, 1, 1, 2] {
        cx.progress(done, Some(2), "Drawing");
        tokio::time::sleep(Duration::from_millis(60)).await;
    }
    Media::new("image/png", *b"\x89PNG\r\n\x1a\n\0\0\0\r")
}

/// Waits to be cancelled or released, and counts a write in the second case.
#[tool]
async fn wait(control: State<Shared>, cx: &Context) {
    cx.log(tool::LogLevel::Debug, "Starting");
    cx.log(tool::LogLevel::Info, "Waiting");
    control.started.add_permits(1);
    tokio::select! {
        () = cx.cancelled() => {}
        _ = control.release.acquire() => drop(control.writes.fetch_add(1, SeqCst)),
    }
    control.started.add_permits(1);
}

/// A tool with names that providers refuse. Its message is the inputs that it received.
pub fn imported() -> tool::DynamicTool {
    let schema = serde_json::json!({
        "properties": {
            "X-Retries": {"description": "How often to try.", "enum": [1, 3]},
            "step": {"description": "A step.", "type": "number", "multipleOf": 0.5},
        },
        "additionalProperties": false,
    });
    let body = async |inputs: tool::Value, _| {
        Ok(tool::Reply::new(tool::Value::Null).message(inputs.to_string()))
    };
    tool::DynamicTool::new("http.get-page", "Fetches a page.", body).input_schema(&schema)
}
