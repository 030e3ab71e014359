//! Runs the official Rust MCP client against the newsroom, with and without the handshake, on stdio
//! and on HTTP.

use std::process::Stdio;
use std::sync::Mutex;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientConfig, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationCapability, ProtocolVersion,
};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt, RequestContext, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{IntoTransport, StreamableHttpClientTransport};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use serde_json::{Value, json};

use crate::newsroom::Newsroom;

const HANDSHAKE: ProtocolVersion = ProtocolVersion::V_2025_11_25;
const STATELESS: ProtocolVersion = ProtocolVersion::V_2026_07_28;

/// A user who declines the first question, and accepts every later one.
#[derive(Default)]
struct Person {
    questions: Mutex<Vec<String>>,
}

impl ClientHandler for Person {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.protocol_version = HANDSHAKE;
        info.capabilities.elicitation = Some(ElicitationCapability::new());
        info
    }

    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let mut questions = self.questions.lock().unwrap();
        questions.push(json!(request)["message"].to_string());
        Ok(match questions.len() {
            1 => ElicitResult::new(ElicitationAction::Decline),
            _ => ElicitResult::new(ElicitationAction::Accept).with_content(json!({"ok": true})),
        })
    }
}

struct Client(RunningService<RoleClient, Person>);

impl Client {
    async fn connect<E: std::error::Error + Send + Sync + 'static, A>(
        transport: impl IntoTransport<RoleClient, E, A>,
        version: ProtocolVersion,
    ) -> Self {
        let lifecycle = match version == HANDSHAKE {
            true => ClientLifecycleMode::Initialize,
            false => ClientLifecycleMode::Discover { preferred_versions: vec![version.clone()] },
        };
        let client = Person::default().serve_with_lifecycle(transport, lifecycle).await.unwrap();
        assert_eq!(client.peer_info().unwrap().protocol_version, version);
        Self(client)
    }

    async fn call(&self, tool: &'static str, arguments: &Value) -> CallToolResult {
        let arguments = arguments.as_object().unwrap().clone();
        self.0.call_tool(CallToolRequestParams::new(tool).with_arguments(arguments)).await.unwrap()
    }

    async fn refusal(&self, tool: &'static str, arguments: &Value) -> String {
        let result = self.call(tool, arguments).await;
        assert_eq!(result.is_error, Some(true), "{result:?}");
        json!(result.content)[0]["text"].to_string()
    }

    /// Finds a node and reads it by its handle. Returns the arguments for that node, and its title.
    async fn round_trip(&self) -> (Value, String) {
        let tools = self.0.list_all_tools().await.unwrap();
        assert!(tools.iter().any(|tool| tool.name == "delete_node"));
        let found = self.call("search_nodes", &json!({})).await.structured_content.unwrap();
        let (node, title) = (&found["nodes"][0]["node"], &found["nodes"][0]["title"]);
        assert!(node.as_str().unwrap().starts_with("handle:node:"));
        let arguments = json!({"node": node});
        let read = self.call("read_node", &arguments).await.structured_content.unwrap();
        assert_eq!((&read["node"], &read["title"]), (node, title));
        assert!(self.refusal("read_node", &json!({"node": "1"})).await.contains("search_nodes"));
        (arguments, title.as_str().unwrap().to_owned())
    }

    async fn reviews(&self, node: &Value, title: &str) {
        let params = json!({"name": "review", "arguments": node});
        let prompt = self.0.get_prompt(serde_json::from_value(params).unwrap()).await.unwrap();
        let embedded = &json!(prompt.messages)[0]["content"]["resource"];
        assert!(embedded["text"].as_str().unwrap().starts_with(&format!("# {title}\n")));
        let params = serde_json::from_value(json!({"uri": embedded["uri"]})).unwrap();
        assert_eq!(json!(self.0.read_resource(params).await.unwrap().contents)[0], *embedded);
    }

    async fn deletes_once_confirmed(&self) {
        let (node, title) = self.round_trip().await;
        self.reviews(&node, &title).await;
        assert!(self.refusal("delete_node", &node).await.contains("did not confirm"));
        assert_eq!(self.call("read_node", &node).await.is_error, None);
        assert_eq!(self.call("delete_node", &node).await.is_error, None);
        self.refusal("read_node", &node).await;
        let questions = self.0.service().questions.lock().unwrap();
        assert!(questions.len() == 2 && questions[1].contains(&title), "{questions:?}");
    }
}

#[tokio::test]
async fn on_stdio_both_eras_pass_a_handle_and_confirm() {
    for version in [HANDSHAKE, STATELESS] {
        let newsroom = Newsroom::new();
        let mut child = tokio::process::Command::from(newsroom.command())
            .args(["mcp", "--as", "chief", "--grant", "*"])
            .stderr(Stdio::inherit())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let pipes = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
        let client = Client::connect(pipes, version).await;
        client.deletes_once_confirmed().await;
        client.0.cancel().await.unwrap();
        assert!(child.wait().await.unwrap().success());
    }
}

#[tokio::test]
async fn on_http_both_eras_pass_a_handle_and_confirm() {
    let newsroom = Newsroom::new();
    let (key, serving) = (newsroom.key(2, "mcp"), newsroom.serve(&[]));
    let transport = || {
        let config = StreamableHttpClientTransportConfig::with_uri(format!("{}/mcp", serving.url));
        StreamableHttpClientTransport::from_config(config.auth_header(&key))
    };
    for version in [HANDSHAKE, STATELESS] {
        Client::connect(transport(), version).await.deletes_once_confirmed().await;
    }
}
