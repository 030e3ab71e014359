//! Re-exports the macros with their reference documentation.
//!
//! The documentation is here, not in the macro crate, so that its links and examples can use `tool`.

/// Defines a tool from a function or a [method](#methods), which can still be called directly.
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
/// | Option | Meaning | Default |
/// |---|---|---|
/// | `id = "prefix:name"` | The name that callers use. Models see `:` as `__`. Up to 64 letters, digits, `_`, `-` and `.`. | the function's name |
/// | `label = ".."` | The name that people see. | derived from the id |
/// | `operation = ".."` | `explain`, `read` or `transform`, which change nothing; or `trigger` or `write`. | `write` |
/// | `destructive` | The tool's effect is hard to undo, so some invokers ask a person to confirm each call. Not for a read-only operation. | |
/// | `confirm = false` | The tool is still published as destructive, but no confirmation is requested. Requires `destructive`. | `true` |
/// | `additive` | The tool only adds, and never changes or removes anything. Not with `destructive` or a read-only operation. | |
/// | `idempotent` | Repeating a call with the same inputs has no further effect. | |
/// | `open_world = false` | Whether the tool reaches systems outside the application. | not stated |
/// | `icon = "https://.."` | The URL of the tool's icon. | none |
/// | `meta = json!({..})` | A JSON object that MCP clients receive as the tool's `_meta`. | none |
/// | `concurrent` | The tool may run at the same time as other writes on one stdio connection. | writes run in arrival order |
/// | `attaches = false` | The tool's [`Reply`](crate::Reply) never has [attachments](#attachments). | `true` if it returns `Reply` or `Media` |
/// | `permission = ".."` | The permission that a [`Caller`](crate::Caller) needs to see and call the tool. | none is needed |
/// | `errors = "shown"` | The caller sees the text of any [error](#errors) that the tool returns. | `"masked"` |
/// | `prefix = ".."` | The prefix for an id that has none. | none |
/// | `timeout = "30s"` | The deadline for a call through a connector, in `ms`, `s`, `m` or `h`, or as a constant `Duration`. | the connector's deadline |
/// | `capability = ..` | Makes the tool part of a [`Capability`](crate::invoker::Capability), like `read_more`. Exactly the invokers with that capability have the tool, regardless of [`only`](crate::Builder::only). | every invoker has the tool |
/// | `crate = path` | The path of this crate, if it was renamed. | `::tool` |
///
/// Except for `operation` and `errors`, a value may be a constant instead of a literal.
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
/// `additive`, `idempotent` and `open_world` are hints for clients, which the runtime does not
/// verify:
///
/// ```
/// /// Adds the current page to the reading list.
/// #[tool::tool(additive, idempotent, concurrent, open_world = false)]
/// fn bookmark() {}
///
/// /// Empties the scratch folder.
/// #[tool::tool(
///     destructive,
///     confirm = false,
///     icon = "https://example.org/bin.png",
///     meta = serde_json::json!({"example.org/group": "files"})
/// )]
/// fn empty_scratch() {}
/// ```
///
/// # Description
///
/// The tool's description is its doc comment up to the first level-one heading, so a section such as
/// `# Notes` never reaches a model. Deeper sections before that are kept, except `Examples`, `Errors`,
/// `Panics`, `Safety` and `Returns`.
///
/// # Methods
///
/// `#[tool]` on an `impl` block makes tools of the methods that have `#[tool]` too. `&self` is the
/// value that was given to [`Builder::state`](crate::Builder::state). The block takes `permission`,
/// `errors`, `prefix` and `crate`, as defaults for its methods.
///
/// ```
/// struct Notes {
///     folder: std::path::PathBuf,
/// }
///
/// #[tool::tool(prefix = "notes", errors = "shown")]
/// impl Notes {
///     /// Reads today's note. Its id is `notes:today`.
///     ///
///     /// # Returns
///     ///
///     /// The note.
///     #[tool(operation = "read")]
///     #[output(rename = "text")]
///     fn today(&self) -> std::io::Result<String> {
///         std::fs::read_to_string(self.folder.join("today.md"))
///     }
/// }
/// ```
///
/// # Errors
///
/// By default, the caller sees only the errors that [`Error`](crate::Error)'s constructors make.
/// With `errors = "shown"`, any other error that the function returns, including through `?`, has
/// the kind `Failed`, and the caller sees its `Display` text. Panics and sensitive values stay
/// masked. To choose by the error's type instead, use
/// [`Builder::map_error`](crate::Builder::map_error).
///
/// # Inputs
///
/// A parameter with a doc comment is an input. Its type is [`Input`](trait@crate::Input), `&str` or
/// `Option<&str>`, and it takes the [options of a field](derive@Input). A parameter without a doc
/// comment is injected, and must be [`State<T>`](crate::State), [`&Context`](crate::Context),
/// [`Roots`](crate::Roots) or another type that implements [`Inject`](crate::Inject).
///
/// To take a struct's fields as the inputs, write [`#[input(flatten)]`](derive@Input#flattening) on the
/// parameter instead of a doc comment.
///
/// # Questions
///
/// `#[input(ask)]` makes a parameter an input that a person answers. Models cannot see or send it.
/// Its doc comment is the question, which is asked before the function is called, so the body runs
/// once. A [refiner](derive@Input#refiners) can use other inputs and answers to narrow the input or
/// reword the question.
///
/// ```
/// /// Reserves a book.
/// #[tool::tool]
/// fn reserve(
///     /// The book's title.
///     title: &str,
///     /// At which desk will you pick it up?
///     #[input(ask, min = 1, max = 3)]
///     desk: u8,
/// ) {}
/// ```
///
/// The parameter's type must be text, a number, a boolean or a unit enum, or a struct of those,
/// whose fields are asked for together in one form. No part of the value may be `sensitive`. A
/// default is the answer that the form suggests. If the person declines or cannot be asked, an
/// `Option` parameter is `None`; with any other type, the tool does not run. For the command line,
/// the explorer and workflow platforms, the parameter is an ordinary input.
///
/// # Outputs
///
/// The function returns an [`Output`](trait@crate::Output), a [`Reply`](crate::Reply) that wraps an
/// `Output`, or a `Result` of either whose error is `Into<tool::Error>`. A struct's fields are the
/// outputs, and `()` has none. Any other type is one output named `result`, which the `# Returns`
/// section describes. To `rename` that output, or to give it constraints, examples, `sensitive` or
/// `skip_access_check`, put `#[output(..)]` after `#[tool]`:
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
///
/// # Attachments
///
/// A tool attaches images, sounds and files by returning [`Media`](crate::Media), a `Vec` of them, or a
/// `Reply`. An MCP result with attachments has no structured content, so such a tool publishes no output
/// schema to MCP clients. If a tool returns `Reply` only for its message, declare `attaches = false` to keep
/// the schema. A call that attaches something anyway then fails. On a tool that returns `Media`,
/// `attaches = false` is a compile error.
///
/// ```
/// /// Empties the cache.
/// #[tool::tool(attaches = false)]
/// fn clear_cache() -> tool::Reply<()> {
///     tool::Reply::new(()).message("The cache is empty.")
/// }
/// ```
pub use tool_macros::tool;

/// Subscribes a function to one [event](crate::event), for the calls of the given invokers.
///
/// The parameter's type selects the event. The function may be sync or async, may return
/// `Result<()>`, and may be defined in any linked crate.
///
/// ```
/// use tool::event::{InputTransform, PostInvoke};
/// use tool::invoker::{AI_AGENTS, Capability};
/// use tool::subscriber;
///
/// /// Reads "dozen" for any invoker that has its inputs repaired.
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
/// | Option | Meaning | Default |
/// |---|---|---|
/// | `invoker = ..` | An id or a constant, a list of those, or `"*"` for every call. | required |
/// | `capability = ..` | Only invokers that have this [`Capability`](crate::invoker::Capability). | every invoker in `invoker` |
/// | `tool = ..` | A tool's id, or a list of ids. | every tool |
/// | `priority = 10` | Higher runs first. Ties are ordered by the function's path. | 0 |
/// | `data_type = ".."` | Only values of this [type](crate::InputDefinition::data_type). For `PreInvoke` and `PostInvoke`, only calls that can contain such a value, which includes every tool with a refiner. `entity` and `entity:node` also match their bundles. | every value |
/// | `invalid_only` | For `InputTransform`: only values that validation would refuse. | valid values too |
/// | `keeps_shape` | For `PostInvoke`: promises that the outputs still match their schema, which the runtime checks. | the outputs are not promised to match |
/// | `crate = path` | The path of this crate, if it was renamed. | `::tool` |
pub use tool_macros::subscriber;

/// Derives [`Input`](trait@crate::Input), so that a struct or an enum can be a tool's input.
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
/// /// On the wire, a newtype is the value that it holds.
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
/// default. Null is treated as a missing value, except that `Option<Option<T>>` distinguishes them.
///
/// | Option | Applies to | Meaning |
/// |---|---|---|
/// | `default = expr`, `default` | any | The [default](#defaults) for a missing value. A text type accepts a `&str`, and a `Vec` accepts an array. |
/// | `examples = [..]` | any | Example values for models and forms. |
/// | `rename = ".."`, `label = ".."` | any | The name on the wire, and the name that people see. |
/// | `alias = ".."`, `alias = [..]` | any, and variants | Other names that are accepted, but not published. |
/// | `flatten` | structs, maps | The value's fields [take its place](#flattening). |
/// | `sensitive` | any | The value never appears in an error or a log. |
/// | `locked` | any | Callers cannot see or send the field. It takes its default, or the value that the application [locks in](crate::Builder::lock). |
/// | `min`, `max` | numbers | Inclusive bounds, within those of the type. |
/// | `exclusive_min`, `exclusive_max` | numbers | Bounds that the number must not reach. |
/// | `multiple_of` | numbers | A positive number that divides the value. |
/// | `min_length`, `max_length` | text | Bounds on the number of characters. |
/// | `pattern = ".."` | text | A [`Pattern`](crate::definition::Pattern) that must match somewhere in the text. |
/// | `message = ".."` | text | What the `pattern` expects, in words. An error says this instead of quoting the pattern. |
/// | `format = ".."` | text | `date`, `date-time`, `email`, `uri`, `uuid`, or `text` for long text. |
/// | `min_items`, `max_items` | lists | Bounds on the number of items. |
/// | `each(..)` | lists | Constraints on the items. |
/// | `access = "read"` | entities | The operation that the entity must allow, instead of the tool's operation. |
/// | `raw_ids` | entities | An id is accepted even from an invoker that uses handles. |
/// | `ask` | a tool's parameters | A person answers it as a [question](macro@crate::tool#questions), and models cannot see or send it. |
/// | `refine = f(other)` | a tool's parameters | A [refiner](#refiners) narrows the parameter's definition. |
///
/// Bounds and patterns may be constants, which [`build`](crate::Builder::build) checks. On the
/// type itself, `#[input(crate = path)]` gives the path of this crate, if it was renamed.
///
/// serde's `rename`, `rename_all`, `rename_all_fields`, `alias`, `flatten`, `tag`, `untagged`, `skip`,
/// `skip_deserializing` and a field's `default` are honoured. Any other serde attribute that would
/// change what is read is a compile error.
///
/// # Flattening
///
/// The fields of a flattened struct become fields of the enclosing struct, or inputs of the tool, so the
/// flattened value needs no doc comment. A flattened map takes every key that belongs to no field.
/// `sensitive` and `locked` on a flattened value apply to all of its contents.
/// [`build`](crate::Builder::build) reports names that collide. An enum or an `Option` cannot be flattened.
///
/// ```
/// /// On the wire: {"name": "web", "tier": "front", "zone": "north"}.
/// #[derive(tool::Input)]
/// struct Service {
///     /// The service's name.
///     #[input(alias = "id", pattern = "^[a-z]+$", message = "lowercase letters")]
///     name: String,
///     #[input(flatten)]
///     labels: std::collections::BTreeMap<String, String>,
/// }
///
/// /// Starts a service.
/// #[tool::tool]
/// fn start(#[input(flatten)] service: Service) {}
/// ```
///
/// # Enums of integers
///
/// With `integer`, an enum's values are its discriminants. Only the numbers are published, so say
/// what they mean in the description of the input.
///
/// ```
/// #[derive(tool::Input)]
/// #[input(integer)]
/// enum Rotation {
///     Quarter = 90,
///     Half = 180,
/// }
/// ```
///
/// # Defaults
///
/// A constant default is published in the schema. Any other default is computed for each call and
/// never published, because a published value would go out of date.
///
/// | Default | Published |
/// |---|---|
/// | Literals, constants, operators and constructors: `-1`, `LIMIT * 2`, `Some(Size::Large)` | yes |
/// | Standard containers and conversions of those: `Vec::new()`, `"a".to_owned()`, `vec![1]`, `json!({})` | yes |
/// | A `const` block: `const { page_size() }` | yes |
/// | An expression with any other call: `today()`, `Uuid::new_v4()`, `#[serde(default = "path")]` | no |
/// | A bare `default` or `#[serde(default)]`, which uses the type's `Default` | only for a number, `bool`, `String`, `Option`, a collection, or an enum with a `#[default]` variant |
///
/// ```
/// # fn today() -> String { "2030-01-31".to_owned() }
/// #[derive(tool::Input)]
/// struct Report {
///     /// How many rows to show.
///     #[input(default = 20)]
///     rows: u32,
///     /// The day to report on. The default is today.
///     #[input(default = today(), format = "date")]
///     day: String,
/// }
/// ```
///
/// # Mixed inputs
///
/// An enum with `#[input(mixed)]` accepts a value in several forms, one for each variant. A value
/// is read as the first form whose type and constraints it satisfies as it was sent. If it
/// satisfies none, repair is tried for each form in turn. An entity accepts any text or integer, so
/// put entity forms last.
///
/// A form holds one value or named fields. `#[serde(untagged)]` means the same as `mixed`, and also
/// allows a unit variant, which is null. Unlike in serde, a map with an unknown key fits no form.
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
/// A refiner is a function that narrows an input. It takes the input's definition, then up to eight
/// parameters that it depends on (by value, validated, with their entities loaded), and then up to
/// three [injected](crate::Inject) values such as `State<T>` and `&Context`. It returns the new
/// definition or a `Result` of it. It may be async, and must not block.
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
/// A refiner that depends on no other input is written `refine = function`.
pub use tool_macros::Input;

/// Derives [`Output`](trait@crate::Output), so that a struct or an enum can be a tool's output.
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
/// A field takes the [options of an input](derive@Input) as `#[output(..)]`, except `alias`, `locked`, `ask`,
/// `access`, `raw_ids`, `refine` and `mixed`. A flattened output may be an `Option`, which makes its
/// fields optional. An enum takes `#[output(integer)]`. A `sensitive` output is also hidden from models. A value that
/// breaks its constraints fails the call with an internal error.
///
/// The runtime checks that the caller may read each entity that a tool returns. If the caller may
/// not, a read-only call fails. A modifying call has already taken effect, so it succeeds with only
/// the entity's id and logs a warning. `#[output(skip_access_check)]` turns the check off for one
/// output, which must be an entity, or a list or map of entities.
///
/// serde's `rename`, `rename_all`, `rename_all_fields`, `flatten`, `tag`, `untagged`, `skip`,
/// `skip_serializing` and `skip_serializing_if` are honoured. Any other serde attribute that would
/// change what is written is a compile error.
pub use tool_macros::Output;

/// Makes a function a prompt: messages that the user of an MCP host can start a conversation with.
///
/// ```standalone_crate
/// use tool::definition::Role;
/// use tool::{Message, Runtime};
///
/// /// Asks for a review of a book.
/// #[tool::prompt]
/// fn review(
///     /// The book's title.
///     title: &str,
/// ) -> String {
///     format!("Review {title} in three sentences.")
/// }
///
/// # #[tokio::main]
/// # async fn main() -> tool::Result<()> {
/// let call = Runtime::builder().build()?.call_to(Role::Prompt, "review", None);
/// let outcome = call.input("title", "Odes").execute().await?;
/// assert_eq!(outcome.messages(), [Message::user("Review Odes in three sentences.")]);
/// # Ok(())
/// # }
/// ```
///
/// The function is a free function, sync or async. Its doc comment and parameters are those of a
/// [tool](macro@crate::tool). It returns a `String` or a `&str`, which is one message from the user,
/// a [`Message`](crate::Message), a `Vec<Message>`, or a `Result` of one of these.
///
/// | Option | Meaning |
/// |---|---|
/// | `name = "code-review"` | The name that clients use. The default is the function's name. |
/// | `label`, `icon`, `meta`, `permission`, `errors`, `timeout`, `crate` | As for a tool. |
///
/// The builder and subscribers know the prompt by the id `prompt:NAME`.
pub use tool_macros::prompt;

/// Makes a function a resource: content that an MCP client reads by its URI.
///
/// ```standalone_crate
/// use tool::Runtime;
/// use tool::definition::Role;
///
/// /// A shelf's label.
/// #[tool::resource(uri = "library://shelves/{number}", media_type = "text/plain")]
/// fn shelf(
///     /// The shelf's number.
///     number: u32,
/// ) -> String {
///     format!("Shelf {number}")
/// }
///
/// # #[tokio::main]
/// # async fn main() -> tool::Result<()> {
/// let call = Runtime::builder().build()?.call_to(Role::Resource, "library://shelves/7", None);
/// assert_eq!(call.execute().await?.media()[0].text(), Some("Shelf 7"));
/// # Ok(())
/// # }
/// ```
///
/// The function is a free function, sync or async. Its doc comment and parameters are those of a
/// [tool](macro@crate::tool), and the compiler checks that its inputs are the variables of the URI,
/// apart from those marked `locked` or `ask`.
///
/// | It returns | The contents are |
/// |---|---|
/// | `String`, `&str` | text, by default `text/plain` |
/// | `Vec<u8>`, `&[u8]` | bytes, by default `application/octet-stream` |
/// | [`Media`](crate::Media), `Vec<Media>` | one or several parts, each with its own media type |
/// | an `Option` of one of these | the same; `None` means that the resource does not exist |
/// | a `Result` of one of these | the same |
///
/// | Option | Meaning |
/// |---|---|
/// | `uri = "notes://{id}"` | The URI, or a template. `{id}` matches text without `/`, `?` or `#`, and `{+path}` matches any text. |
/// | `media_type = "text/markdown"` | The media type in the list of resources, and of returned text or bytes. |
/// | `name = "today"` | The name in the list. The default is the function's name. |
/// | `label`, `icon`, `meta`, `permission`, `errors`, `timeout`, `crate` | As for a tool. |
///
/// A variable's value is percent-decoded, so any variable can contain `/`. A value that is empty,
/// starts with a slash or a backslash, or has a `..` segment does not match. If several resources
/// match a URI, a resource without variables is chosen first, and then the template with the most
/// literal text.
///
/// The builder and subscribers know the resource by the id `resource:NAME`.
pub use tool_macros::resource;
