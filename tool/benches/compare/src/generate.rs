//! The source of the crates whose builds are timed.

use std::path::Path;

pub const PACKAGE: &str = "generated";

const TOKIO: &str = r#"tokio = { version = "1", features = ["macros", "rt-multi-thread"] }"#;

/// Each tool's inputs, as name, type, description and our constraints.
const INPUTS: [(&str, &str, &str, &str); 5] = [
    ("name", "String", "Whose it is.", "#[input(min_length = 1, max_length = 100)]"),
    ("count", "u32", "How many.", "#[input(min = 1, max = 1000)]"),
    ("price", "f64", "The price of one.", "#[input(min = 0)]"),
    ("urgent", "bool", "Whether it is urgent.", ""),
    ("note", "Option<String>", "A remark.", ""),
];

const OUTPUTS: &str = "/// What it costs.\ntotal: f64,\n/// What it is called.\nlabel: String,";

#[derive(Clone, Copy)]
pub enum Framework {
    Rmcp,
    Ours,
}

impl Framework {
    /// The manifest of a stdio server, with only the dependencies that it needs.
    pub fn server_manifest(self) -> String {
        let dependencies = match self {
            Self::Rmcp => r#"serde = { version = "1", features = ["derive"] }
rmcp = { version = "=3.17.1", default-features = false, features = ["macros", "server", "transport-io"] }"#
                .to_owned(),
            Self::Ours => our_dependency(r#""mcp""#),
        };
        manifest(&format!("{dependencies}\n{TOKIO}"))
    }

    /// A stdio server with this many tools.
    pub fn server(self, tools: usize) -> String {
        match self {
            Self::Rmcp => rmcp_server(tools),
            Self::Ours => our_server(tools),
        }
    }
}

pub fn featureless_manifest() -> String {
    manifest(&our_dependency(""))
}

fn our_dependency(features: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    format!("tool-api = {{ path = {path:?}, features = [{features}] }}")
}

fn manifest(dependencies: &str) -> String {
    format!(
        "[package]\nname = \"{PACKAGE}\"\nedition = \"2024\"\n\n[workspace]\n\n\
         [dependencies]\n{dependencies}\n\n\
         # As for a crate from a registry or from git, where ours has a path.\n\
         [profile.dev.package.\"*\"]\nincremental = false\n"
    )
}

fn body(n: usize) -> String {
    format!(
        "Output{n} {{ total: f64::from(count) * price + f64::from(u8::from(urgent)) * {n}.0, \
         label: note.unwrap_or(name) }}"
    )
}

fn our_server(tools: usize) -> String {
    let inputs =
        INPUTS.map(|(name, kind, doc, rules)| format!("/// {doc}\n{rules} {name}: {kind},\n"));
    let inputs = inputs.concat();
    let tool = |n| {
        format!(
            "#[derive(Output)]\nstruct Output{n} {{\n{OUTPUTS}\n}}\n\n\
             /// Prices article {n}.\n#[tool]\n\
             async fn price_{n}(\n{inputs}) -> Output{n} {{\n{}\n}}\n\n",
            body(n)
        )
    };
    let tools: String = (0..tools).map(tool).collect();
    format!(
        "use tool::{{Caller, Output, Runtime, mcp::Mcp, tool}};

{tools}#[tokio::main]
async fn main() -> tool::Result<()> {{
    Ok(Mcp::new().serve_stdio(Runtime::builder().build()?, Caller::new(\"client\")).await?)
}}
"
    )
}

fn rmcp_server(tools: usize) -> String {
    let inputs =
        INPUTS.map(|(name, kind, doc, _)| format!("/// {doc}\n{name}: {kind},\n")).concat();
    let names = INPUTS.map(|(name, ..)| name).join(", ");
    let types = |n| {
        format!(
            "#[derive(serde::Deserialize, schemars::JsonSchema)]\n\
             struct Input{n} {{\n{inputs}}}\n\n\
             #[derive(serde::Serialize, schemars::JsonSchema)]\n\
             struct Output{n} {{\n{OUTPUTS}\n}}\n\n"
        )
    };
    let method = |n| {
        format!(
            "/// Prices article {n}.\n#[tool]\n\
             async fn price_{n}(&self, input: Parameters<Input{n}>) -> Json<Output{n}> {{\n\
             let Input{n} {{ {names} }} = input.0;\nJson({})\n}}\n\n",
            body(n)
        )
    };
    let types: String = (0..tools).map(types).collect();
    let methods: String = (0..tools).map(method).collect();
    format!(
        "use std::sync::LazyLock;

use rmcp::handler::server::tool::ToolRouter;
use rmcp::handler::server::wrapper::{{Json, Parameters}};
use rmcp::{{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router}};

{types}struct Shop;

static ROUTER: LazyLock<ToolRouter<Shop>> = LazyLock::new(Shop::tool_router);

#[tool_router]
impl Shop {{
{methods}}}

#[tool_handler(router = ROUTER)]
impl ServerHandler for Shop {{}}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {{
    Shop.serve(rmcp::transport::io::stdio_pipes()).await?.waiting().await?;
    Ok(())
}}
"
    )
}
