//! The macros, and their manuals.

/// Offers a function as a tool. It stays callable as written.
///
/// ```
/// use tool::{Context, Output, State, tool};
///
/// struct Warehouse;
///
/// #[derive(Output)]
/// struct Scrapped {
///     /// How many are left.
///     left: u32,
/// }
///
/// /// Writes off damaged stock.
/// #[tool(
///     id = "stock:scrap",
///     label = "Scrap stock",
///     operation = "write",
///     destructive,
///     permission = "scrap",
///     timeout = "30s"
/// )]
/// async fn scrap(
///     /// The article.
///     sku: &str,
///     /// How many to write off.
///     #[input(default = 1, min = 1)]
///     count: u32,
///     warehouse: State<Warehouse>,
///     cx: &Context,
/// ) -> tool::Result<Scrapped> {
///     Ok(Scrapped { left: 0 })
/// }
/// ```
///
/// | Option | Means | Without it |
/// |---|---|---|
/// | `id = "prefix:name"` | What callers name it by. Models see `:` as `__`. Up to 64 letters, digits and underscores. | the function's name |
/// | `label = ".."` | Its name for people. | made from the id |
/// | `operation = ".."` | `explain`, `read` or `transform`, which change nothing; or `trigger` or `write`. | `write` |
/// | `destructive` | Hard to undo, so that some invokers ask first. | |
/// | `permission = ".."` | What a [`Caller`](crate::Caller) needs to see and call it. | anyone may |
/// | `timeout = "30s"` | Its deadline under a connector: `ms`, `s`, `m` or `h`, or a constant `Duration`. | the connector's |
/// | `capability = ..` | Makes it part of a [`Capability`](crate::invoker::Capability), as `read_more` is: it exists for the invokers that have that, whatever [`only`](crate::Builder::only) says, and for no others. | all invokers have it |
/// | `crate = path` | Where this crate is, if it was renamed. | `::tool` |
///
/// ```
/// use tool as tools;
///
/// /// Explains the tables in this server's results.
/// #[tools::tool(crate = tools, operation = "explain", capability = tools::invoker::Capability::Reduction)]
/// fn explain_tables() -> tools::Reply<()> {
///     tools::Reply::new(()).message("The first line names the columns.")
/// }
/// ```
///
/// # Description
///
/// The doc comment up to its first heading, so `# Examples` never reaches a model.
///
/// # Inputs
///
/// A parameter with a doc comment is an input. Its type is [`Input`](trait@crate::Input), `&str` or
/// `Option<&str>`, and it takes the [options of a field](derive@Input). A parameter without one is
/// injected, and must be [`State<T>`](crate::State) or [`&Context`](crate::Context).
///
/// # Outputs
///
/// The function returns an [`Output`](trait@crate::Output) or a [`Reply`](crate::Reply) of one, or
/// a `Result` of either whose error is `Into<tool::Error>`. A struct's fields are the outputs, and
/// `()` has none. Anything else is one output, `result`, which the `# Returns` section describes.
/// An `#[output(..)]` after `#[tool]` gives it constraints, examples or `sensitive`:
///
/// ```
/// /// Makes up a PIN.
/// ///
/// /// # Returns
/// ///
/// /// Four digits.
/// #[tool::tool(operation = "transform")]
/// #[output(sensitive, pattern = r"^\d{4}$")]
/// fn new_pin() -> String {
///     "0417".to_owned()
/// }
/// ```
pub use tool_macros::tool;

/// Runs a function at one [event](crate::event) of the calls that some invokers make.
///
/// The parameter's type picks the event. The function may be sync or async, may return
/// `Result<()>`, and may live in any linked crate.
///
/// ```
/// use tool::event::{InputTransform, PostInvoke};
/// use tool::invoker::{AI_AGENTS, Capability};
/// use tool::subscriber;
///
/// /// Reads "dozen" for any invoker that wants its mistakes mended.
/// #[subscriber(invoker = "*", capability = Capability::Repair, data_type = "integer", invalid_only)]
/// fn dozen(event: &mut InputTransform<'_>) {
///     if event.value().as_str() == Some("dozen") {
///         event.set(12);
///     }
/// }
///
/// #[subscriber(invoker = [AI_AGENTS, "batch"], tool = "stock:scrap", priority = 10, keeps_shape, crate = tool)]
/// async fn remind(event: &mut PostInvoke<'_>) -> tool::Result<()> {
///     event.add_hint("Tell the buyer.");
///     Ok(())
/// }
/// ```
///
/// | Option | Means | Without it |
/// |---|---|---|
/// | `invoker = ..` | An id or a constant, a list of those, or `"*"` for every call. | required |
/// | `capability = ..` | Only invokers that have this [`Capability`](crate::invoker::Capability). | all those named |
/// | `tool = ..` | A tool's id, or a list of ids. | every tool |
/// | `priority = 10` | Higher runs first. Ties go by the function's path. | 0 |
/// | `data_type = ".."` | Only values of this [type](crate::InputDefinition::data_type); for `PreInvoke` and `PostInvoke`, only calls that can have one, as any with a refiner can. `entity` and `entity:node` cover their bundles. | every value |
/// | `invalid_only` | For `InputTransform`: only values that validation would refuse. | valid ones too |
/// | `keeps_shape` | For `PostInvoke`: the outputs still fit their schema, which is checked. | no schema is promised |
/// | `crate = path` | Where this crate is, if it was renamed. | `::tool` |
pub use tool_macros::subscriber;

/// Makes a struct or an enum a tool's input.
///
/// ```
/// use tool::{Input, Ref};
/// # struct Customer;
/// # impl tool::Entity for Customer {
/// #     const TYPE: &'static str = "customer";
/// #     fn id(&self) -> Option<String> { None }
/// #     async fn load(_: &str, _: &tool::Context) -> tool::Result<Option<Self>> { Ok(None) }
/// #     fn allows(&self, _: &tool::Caller, _: tool::Operation) -> bool { true }
/// # }
///
/// /// A newtype travels as what it holds.
/// #[derive(Input)]
/// #[input(crate = tool)]
/// struct Sku(#[input(pattern = "^[A-Z][0-9]+$")] String);
///
/// /// On the wire: "by_air", "sea".
/// #[derive(Input)]
/// enum Freight {
///     ByAir,
///     #[input(rename = "sea")]
///     BySea,
/// }
///
/// /// On the wire: {"type": "invoice", "days": 30}.
/// #[derive(Input)]
/// enum Payment {
///     Cash,
///     Invoice {
///         /// When it falls due.
///         #[input(min = 1, max = 90, examples = [30])]
///         days: u8,
///     },
/// }
///
/// #[derive(Input)]
/// struct Order {
///     /// What is ordered.
///     #[input(rename = "skus", label = "Articles", min_items = 1, max_items = 50)]
///     articles: Vec<Sku>,
///     /// Who orders it.
///     #[input(access = "read", raw_ids)]
///     customer: Ref<Customer>,
///     /// Who gets a receipt.
///     #[input(each(format = "email"))]
///     copies_to: Option<Vec<String>>,
///     /// How it travels.
///     #[input(default = Freight::BySea)]
///     freight: Freight,
///     /// How it is paid.
///     payment: Payment,
///     /// A voucher's code.
///     #[input(sensitive, min_length = 8, max_length = 8)]
///     voucher: Option<String>,
///     /// The shop that takes the order.
///     #[input(locked, default = "web")]
///     shop: String,
/// }
/// ```
///
/// Every named field needs a doc comment. A field is required unless it is an `Option` or has a
/// default. Null counts as left out, except that `Option<Option<T>>` tells the two apart.
///
/// | Option | Applies to | Means |
/// |---|---|---|
/// | `default = expr`, `default` | any | What stands in when it is left out, evaluated each time, and published unless it changes. Text types take a `&str`, and a `Vec` an array. |
/// | `examples = [..]` | any | Samples for models and forms. |
/// | `rename = ".."`, `label = ".."` | any | Its name on the wire, and for people. |
/// | `sensitive` | any | It shows in no error or log. |
/// | `locked` | any | No caller sees it or can send it. It takes its default, or what the application [locks in](crate::Builder::lock). |
/// | `min`, `max` | numbers | Inclusive bounds, within those of the type. |
/// | `min_length`, `max_length` | text | In characters. |
/// | `pattern = ".."` | text | A [`Pattern`](crate::definition::Pattern) that must match somewhere. |
/// | `format = ".."` | text | `date`, `date-time`, `email`, `uri`, `uuid`, or `text` for long text. |
/// | `min_items`, `max_items` | lists | How many items. |
/// | `each(..)` | lists | Constraints on the items. |
/// | `access = "read"` | entities | The operation that the entity must allow, in place of the tool's. |
/// | `raw_ids` | entities | An id is accepted even from an invoker that uses handles. |
/// | `refine = f(other)` | a tool's parameters | A [refiner](#refiners) narrows its definition. |
///
/// Bounds and patterns may be constants, which [`build`](crate::Builder::build) checks. On the
/// type itself, `#[input(crate = path)]` says where this crate is, if it was renamed.
///
/// serde's `rename`, `rename_all`, `rename_all_fields`, `tag`, `skip`, `skip_deserializing` and a
/// field's `default` are honoured. Any other that would change what is read is a compile error.
///
/// # Mixed inputs
///
/// A value takes the first form whose type and constraints it fits as it was sent. Only if none
/// fits is it repaired, as each form in turn. Any text or integer fits an entity, so put those last.
///
/// ```
/// #[derive(tool::Input)]
/// #[input(mixed)]
/// enum Who {
///     /// A staff number.
///     Number(u64),
///     Email(#[input(format = "email")] String),
/// }
/// ```
///
/// # Refiners
///
/// A refiner is an async function that narrows an input. It gets the input's definition, then the
/// parameters that it names, valid and loaded, and then the context.
///
/// ```
/// use tool::{Context, InputDefinition, tool};
///
/// async fn sizes_of(size: InputDefinition, sku: &str, _: &Context) -> tool::Result<InputDefinition> {
///     Ok(size.choices(if sku.starts_with("HAT") { ["S", "L"] } else { ["38", "39"] }))
/// }
///
/// /// Orders one.
/// #[tool]
/// fn order(
///     /// The article.
///     sku: &str,
///     /// One of its sizes.
///     #[input(refine = sizes_of(sku))]
///     size: &str,
/// ) {
/// }
/// ```
///
/// One that depends on no other input is written `refine = function`.
pub use tool_macros::Input;

/// Makes a struct or an enum a tool's output.
///
/// ```
/// #[derive(tool::Output)]
/// #[output(crate = tool)]
/// struct Shipment {
///     /// When it should arrive. Left out if it is `None`.
///     #[output(format = "date", examples = ["2030-01-31"])]
///     due: Option<String>,
///     /// Opens the parcel locker.
///     #[output(sensitive)]
///     code: String,
/// }
/// ```
///
/// It takes the [options of an input](derive@Input) as `#[output(..)]`, but for `locked`, `access`,
/// `raw_ids`, `refine` and `mixed`. A `sensitive` output is also kept from models. A value that breaks
/// its constraints fails the call with an internal error.
///
/// serde's `rename`, `rename_all`, `rename_all_fields`, `tag`, `skip`, `skip_serializing` and
/// `skip_serializing_if` are honoured. Any other that would change what is written is a compile
/// error.
pub use tool_macros::Output;
