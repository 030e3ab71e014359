//! The tools mounted in an rmcp server, as rmcp's client sees them in both eras.
#![expect(deprecated, reason = "2026-07-28 deprecates logging, but still has it")]

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientConfig, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationCapability, ErrorCode, ListToolsResult, LoggingLevel,
    LoggingMessageNotificationParam, PaginatedRequestParams, ProgressNotificationParam,
    ProtocolVersion, RequestMetaObject, ServerCapabilities, ServerConfig, SetLevelRequestParams,
};
use rmcp::service::{
    ClientLifecycleMode, ClientServiceExt, NotificationContext, RequestContext, RunningService,
};
use rmcp::{ClientHandler, ErrorData, RoleClient, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::watch;
use tool::mcp::{Mcp, Mount};
use tool::{Caller, Context, LogLevel, Media, Reply, Runtime, State, tool};

const ERAS: [ProtocolVersion; 2] = [ProtocolVersion::V_2025_11_25, ProtocolVersion::V_2026_07_28];

/// Counts up to a number, and reports each step.
///
/// # Returns
///
/// The last number.
#[tool(operation = "read")]
fn count(
    /// The number to stop at.
    to: u64,
    cx: &Context,
) -> Reply<u64> {
    (1..=to).for_each(|done| cx.progress(done, Some(to), "Counting"));
    cx.log(LogLevel::Debug, "Counted");
    cx.log(LogLevel::Notice, format_args!("Reached {to}"));
    Reply::new(to).attach(Media::new("image/png", *b"\x89PNG\r\n\x1a\n\0\0\0\r"))
}

/// Stands for any destructive tool.
///
/// # Returns
///
/// How many times the tool has run.
#[tool(destructive)]
fn wipe(wipes: State<AtomicU32>) -> u32 {
    wipes.fetch_add(1, SeqCst) + 1
}

/// Needs a permission that the caller lacks.
#[tool(permission = "audit")]
fn audit() {}

struct Server(Mount, Caller);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_logging().enable_tools().build())
    }

    async fn set_level(
        &self,
        request: SetLevelRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.0.set_level(&request);
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        cx: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.0.list_tools(&self.1, &cx).await
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        cx: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.0.call_tool(request, &self.1, &cx).await
    }
}

struct Person {
    can_be_asked: bool,
    agrees: AtomicBool,
    progress: watch::Sender<Vec<ProgressNotificationParam>>,
    lines: watch::Sender<Vec<Value>>,
}

impl ClientHandler for Person {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.protocol_version = ProtocolVersion::V_2025_11_25;
        info.capabilities.elicitation = self.can_be_asked.then(ElicitationCapability::new);
        info
    }

    async fn create_elicitation(
        &self,
        _: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let content = json!({"ok": self.agrees.load(SeqCst)});
        Ok(ElicitResult::new(ElicitationAction::Accept).with_content(content))
    }

    async fn on_logging_message(
        &self,
        it: LoggingMessageNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.lines.send_modify(|all| all.push(it.data));
    }

    async fn on_progress(&self, it: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        self.progress.send_modify(|all| all.push(it));
    }
}

type Client = RunningService<RoleClient, Person>;

async fn connect(version: &ProtocolVersion, can_be_asked: bool) -> Client {
    let runtime = Runtime::builder().state(AtomicU32::new(0)).build().unwrap();
    let server = Server(Mcp::new().mount(runtime), Caller::new("ada"));
    let (near, far) = tokio::io::duplex(4096);
    tokio::spawn(async move { server.serve(far).await.unwrap().waiting().await });
    let lifecycle = match *version == ProtocolVersion::V_2025_11_25 {
        true => ClientLifecycleMode::Initialize,
        false => ClientLifecycleMode::Discover { preferred_versions: vec![version.clone()] },
    };
    let person = Person {
        can_be_asked,
        agrees: false.into(),
        progress: Default::default(),
        lines: Default::default(),
    };
    let client = person.serve_with_lifecycle(near, lifecycle).await.unwrap();
    assert_eq!(client.peer_info().unwrap().protocol_version, *version);
    client
}

async fn call(client: &Client, tool: &'static str, arguments: Value) -> Value {
    let arguments = arguments.as_object().unwrap().clone();
    let request = CallToolRequestParams::new(tool).with_arguments(arguments);
    // Without the handshake, a capability that the client lacks is a JSON-RPC error.
    client.call_tool(request).await.map_or_else(
        |error| json!({"isError": true, "content": [{"text": error.to_string()}]}),
        |result| json!(result),
    )
}

#[track_caller]
fn assert_refused(result: &Value, words: &str) {
    assert_eq!(result["isError"], true, "{result}");
    assert!(result["content"][0]["text"].as_str().unwrap().contains(words), "{result}");
}

#[tokio::test]
async fn the_list_holds_what_the_caller_may_use() {
    for version in &ERAS {
        let tools = json!(connect(version, true).await.list_all_tools().await.unwrap());
        let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| &tool["name"]).collect();
        assert_eq!(names, ["count", "wipe"]);
        assert_eq!(tools[0]["inputSchema"]["required"], json!(["to"]));
        assert!(tools[0].get("outputSchema").is_none(), "`count` can attach");
        assert_eq!(tools[1]["outputSchema"]["required"], json!(["result"]));
        assert_eq!(tools[1]["annotations"]["destructiveHint"], true);
    }
}

#[tokio::test]
async fn a_call_gives_its_outputs_and_media_or_an_error() {
    for version in &ERAS {
        let client = connect(version, true).await;
        let result = call(&client, "count", json!({"to": 3})).await;
        assert!(result.get("structuredContent").is_none());
        let image = json!({"type": "image", "data": "iVBORw0KGgoAAAAN", "mimeType": "image/png"});
        assert_eq!(result["content"], json!([{"type": "text", "text": r#"{"result":3}"#}, image]));
        assert_refused(&call(&client, "count", json!({})).await, "invalid input: to");
        let unknown = client.call_tool(CallToolRequestParams::new("nothing")).await.unwrap_err();
        assert!(
            matches!(&unknown, rmcp::ServiceError::McpError(it) if it.code == ErrorCode::INVALID_PARAMS),
            "{unknown}"
        );
    }
}

#[tokio::test]
async fn the_last_step_of_progress_reaches_the_client() {
    for version in &ERAS {
        let client = connect(version, true).await;
        call(&client, "count", json!({"to": 3})).await;
        let mut progress = client.service().progress.subscribe();
        let arrived = progress.wait_for(|all| all.iter().any(|it| it.progress == 3.0));
        let all = tokio::time::timeout(Duration::from_secs(10), arrived).await.unwrap().unwrap();
        assert_eq!((all[0].total, all[0].message.as_deref()), (Some(3.0), Some("Counting")));
    }
}

#[tokio::test]
async fn log_lines_reach_a_client_at_the_level_that_it_asked_for() {
    for version in &ERAS {
        let client = connect(version, true).await;
        call(&client, "count", json!({"to": 1})).await;
        let arguments = json!({"to": 2}).as_object().unwrap().clone();
        let mut request = CallToolRequestParams::new("count").with_arguments(arguments);
        if *version == ProtocolVersion::V_2025_11_25 {
            client.set_level(SetLevelRequestParams::new(LoggingLevel::Info)).await.unwrap();
        } else {
            request
                .meta
                .get_or_insert_with(RequestMetaObject::default)
                .set_log_level(LoggingLevel::Info);
        }
        client.call_tool(request).await.unwrap();
        let mut lines = client.service().lines.subscribe();
        let arrived = lines.wait_for(|all| !all.is_empty());
        let all = tokio::time::timeout(Duration::from_secs(10), arrived).await.unwrap().unwrap();
        assert_eq!(*all, ["Reached 2"]);
    }
}

#[tokio::test]
async fn a_destructive_tool_runs_once_and_only_if_confirmed() {
    for version in &ERAS {
        let client = connect(version, true).await;
        assert_refused(&call(&client, "wipe", json!({})).await, "did not confirm");
        client.service().agrees.store(true, SeqCst);
        assert_eq!(call(&client, "wipe", json!({})).await["structuredContent"]["result"], 1);

        let without_forms = connect(version, false).await;
        assert_refused(&call(&without_forms, "wipe", json!({})).await, "cannot be asked");
    }
}
