//! The tools that both fuzz targets call. None of them can fail, so any internal error is a bug in
//! the framework.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use tool::invoker::Capability;
use tool::store::Memory;
use tool::{
    Caller, Context, Entity, Input, InputDefinition, Invoker, Operation, Ref, Runtime, tool,
};

/// Runs the calls on the fuzzer's own thread.
pub static EXECUTOR: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap());

/// Builds a runtime with the tools below, and an invoker that has repair and paging but no handles.
pub fn runtime() -> Runtime {
    let pager = Invoker::new("pager").with(Capability::Repair).with(Capability::Reduction);
    let builder = Runtime::builder().invoker(pager.with_budget(100));
    // Small, or the pages of a long run would pass for a leak.
    builder.store(Memory::with_capacity(1 << 20, 1 << 20)).build().unwrap()
}

/// An entity for which every numeric id exists. Access to id 13 is denied.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct User(u32);

impl Entity for User {
    const TYPE: &'static str = "user";

    fn id(&self) -> Option<String> {
        Some(self.0.to_string())
    }

    async fn load(id: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(id.parse().ok().map(Self))
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        self.0 != 13
    }
}

#[derive(Input, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Small,
    ExtraLarge,
}

#[derive(Input, Debug)]
#[expect(dead_code, reason = "read by `Debug`")]
struct Line {
    /// A bounded integer.
    #[input(min = 1, max = 9, default = 1)]
    qty: u8,
    /// A secret.
    #[input(sensitive, min_length = 2)]
    key: Option<String>,
    /// A locked field.
    #[input(locked, default = "north")]
    site: String,
    /// An entity.
    user: Option<Ref<User>>,
    /// Recursion.
    #[input(max_items = 3)]
    lines: Option<Vec<Line>>,
}

#[derive(Input, Debug)]
enum Figure {
    Dot,
    Circle {
        /// A float.
        radius: f32,
    },
    Group {
        /// Recursion through a tag.
        parts: Vec<Figure>,
        /// A mixed value within a variant.
        mixed: Option<Box<Mixed>>,
    },
}

#[derive(Input, Debug)]
#[input(mixed)]
enum Mixed {
    Few(#[input(max = 10)] u8),
    Flag(bool),
    Email(#[input(format = "email")] String),
    Short(#[input(max_items = 2)] Vec<Mixed>),
    Sizes(BTreeSet<Size>),
    Figure(Figure),
    Line(Line),
    Named(BTreeMap<String, Mixed>),
    User(Ref<User>),
}

/// Takes each kind of scalar.
///
/// # Returns
///
/// The inputs.
#[tool(operation = "read")]
async fn scalars(
    #[doc = "Signed."] int: Option<i64>,
    #[doc = "Unsigned."] big: Option<u64>,
    #[doc = "Floats."] float: Option<[f64; 2]>,
    #[doc = "Null is a value."] flag: Option<Option<bool>>,
    #[doc = "A pattern."]
    #[input(pattern = "^[a-z]+$", max_length = 5, default = "a")]
    word: &str,
    #[doc = "A moment."]
    #[input(each(format = "date-time"))]
    times: Option<Vec<String>>,
    #[doc = "An address."]
    #[input(format = "uri")]
    uri: Option<&str>,
) -> String {
    format!("{int:?} {big:?} {float:?} {flag:?} {word:?} {times:?} {uri:?}")
}

/// Takes each kind of list and map.
///
/// # Returns
///
/// The inputs.
#[tool(operation = "read")]
async fn nested(
    #[doc = "Maps."] lines: Option<Vec<Line>>,
    #[doc = "Tagged."] figure: Option<Figure>,
    #[doc = "Mixed."] mixed: Option<Mixed>,
    #[doc = "Sets."] sets: Option<BTreeSet<BTreeSet<i8>>>,
    #[doc = "Choices."] sizes: Option<BTreeSet<Size>>,
    #[doc = "A dictionary."] users: Option<BTreeMap<String, Vec<Ref<User>>>>,
) -> String {
    format!("{lines:?} {figure:?} {mixed:?} {sets:?} {sizes:?} {users:?}")
}

async fn kinds(kind: InputDefinition, _: &Context) -> tool::Result<InputDefinition> {
    Ok(kind.choices(["any", "int", "lines", "figure", "mixed", "user"]))
}

async fn typed(value: InputDefinition, kind: &str, _: &Context) -> tool::Result<InputDefinition> {
    Ok(match kind {
        "int" => value.with_type::<i8>(),
        "lines" => value.with_type::<Vec<Line>>(),
        "figure" => value.with_type::<Figure>(),
        "mixed" => value.with_type::<Mixed>(),
        "user" => value.with_type::<Ref<User>>(),
        _ => value,
    })
}

/// Takes a value whose type another input names.
///
/// # Returns
///
/// That value.
#[tool(operation = "read")]
async fn refined(
    #[doc = "The value."]
    #[input(refine = typed(kind))]
    value: serde_json::Value,
    #[doc = "Its type."]
    #[input(refine = kinds(), default = "any")]
    kind: &str,
) -> serde_json::Value {
    serde_json::json!({kind: value})
}

/// Must be confirmed, and reports its progress.
#[tool(destructive)]
async fn erase(#[doc = "What."] _line: Option<Line>, cx: &Context) {
    cx.progress(1, Some(2), "Erasing");
}
