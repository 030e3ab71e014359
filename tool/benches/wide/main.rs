//! Each feature through its interface, at one size and at ten times that.
//! Run it with `cargo bench -p tool-api --features full --bench wide`.

mod tools;

use std::sync::LazyLock;

use axum::body::{Body, to_bytes};
use axum::http::Request;
use divan::Bencher;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use serde_json::json;
use tool::agent::{Agent, Provider};
use tool::http::{Auth, Server};
use tool::mcp::Mcp;
use tool::orchestration::Orchestration;
use tool::{Caller, Runtime};

/// Reports each benchmark's peak memory as `max alloc`.
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

const SIZES: [usize; 2] = [1000, 10_000];
const TOOLS: [usize; 2] = [200, 2000];

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| tools::builder().build().unwrap());

fn wait<T>(future: impl Future<Output = T>) -> T {
    static EXECUTOR: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
    });
    EXECUTOR.block_on(future)
}

/// `level` is the JSON of each reading's level.
fn readings(count: usize, level: &str) -> String {
    let reading = |n| {
        format!(
            r#"{{"level":{level},"_at":"2027-01-03T04:05:06Z","sensor":"pump-{n}","_remark":"ok \u00e5"}}"#
        )
    };
    format!(
        r#"{{"readings":[{}],"site":"Nord"}}"#,
        (0..count).map(reading).collect::<Vec<_>>().join(",")
    )
}

fn call(bencher: Bencher, tool: &str, invoker: &str, arguments: &str, succeeds: bool) {
    bencher.bench(|| {
        let result = wait(RUNTIME.call_as(tool, invoker).json(arguments).execute());
        assert_eq!(result.is_ok(), succeeds);
        result.map_or_else(|error| error.to_string(), |outcome| outcome.text())
    });
}

#[divan::bench(args = [1, 1000, 10_000])]
fn clean_call_beside_1000_other_subscribers(bencher: Bencher, count: usize) {
    call(bencher, "ingest", "cli", &readings(count, "7"), true);
}

#[divan::bench(args = SIZES)]
fn subscriber_reads_one_input(bencher: Bencher, count: usize) {
    call(bencher, "ingest", "watched", &readings(count, "7"), true);
}

#[divan::bench(args = SIZES)]
fn repair_of_every_row(bencher: Bencher, count: usize) {
    call(bencher, "ingest", "cli", &readings(count, r#""7""#), true);
}

#[divan::bench(args = SIZES)]
fn every_row_invalid(bencher: Bencher, count: usize) {
    call(bencher, "ingest", "cli", &readings(count, "501"), false);
}

#[divan::bench(args = SIZES)]
fn mixed_and_refined(bencher: Bencher, count: usize) {
    let keys: Vec<_> = (0..count)
        .map(|n| if n % 2 == 0 { json!(n) } else { json!(format!("u{n}@example.org")) })
        .collect();
    call(bencher, "look_up", "cli", &json!({"keys": keys, "most": count}).to_string(), true);
}

#[divan::bench(args = SIZES)]
fn handles_given(bencher: Bencher, count: usize) {
    call(bencher, "tickets", "mcp", &json!({"count": count}).to_string(), true);
}

#[divan::bench(args = SIZES)]
fn handles_taken(bencher: Bencher, count: usize) {
    let given = wait(RUNTIME.call_as("tickets", "mcp").input("count", count).execute()).unwrap();
    call(bencher, "close", "mcp", given.json(), true);
}

#[divan::bench(args = SIZES)]
fn rows_whole(bencher: Bencher, count: usize) {
    call(bencher, "log", "cli", &json!({"count": count}).to_string(), true);
}

#[divan::bench(args = SIZES)]
fn rows_redacted(bencher: Bencher, count: usize) {
    call(bencher, "log", "mcp", &json!({"count": count}).to_string(), true);
}

#[divan::bench(args = SIZES)]
fn rows_reduced_and_paged(bencher: Bencher, count: usize) {
    call(bencher, "log", "ai_agents", &json!({"count": count}).to_string(), true);
}

#[divan::bench(args = TOOLS)]
fn start_up(bencher: Bencher, count: usize) {
    bencher.bench(|| tools::crowded(count).build().unwrap());
}

/// Without a socket, which the comparison with rmcp has.
fn request(bencher: Bencher, runtime: Runtime, path: &str, body: Option<String>) {
    let server = Server::new(runtime, Auth::disabled(Caller::anonymous()));
    let router = Mcp::new().router(&server).merge(Orchestration::new(&server).router());
    let service = TowerToHyperService::new(router);
    bencher.bench_local(|| {
        let request = if body.is_some() { Request::post(path) } else { Request::get(path) };
        let request =
            request.header("host", "localhost").header("content-type", "application/json");
        wait(async {
            let response = service
                .call(request.body(Body::from(body.clone().unwrap_or_default())).unwrap())
                .await
                .unwrap();
            assert_eq!(response.status(), 200);
            to_bytes(response.into_body(), usize::MAX).await.unwrap()
        })
    });
}

#[divan::bench(args = TOOLS)]
fn mcp_list(bencher: Bencher, count: usize) {
    let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    request(bencher, tools::crowded(count).build().unwrap(), "/mcp", Some(list.to_string()));
}

#[divan::bench(args = TOOLS)]
fn orchestration_list(bencher: Bencher, count: usize) {
    request(bencher, tools::crowded(count).build().unwrap(), "/orchestration/services", None);
}

#[divan::bench(args = SIZES)]
fn orchestration_call(bencher: Bencher, count: usize) {
    let body = format!(r#"{{"id":"tool::ingest","config":{}}}"#, readings(count, "7"));
    request(bencher, RUNTIME.clone(), "/orchestration/service/execute", Some(body));
}

#[divan::bench(args = TOOLS)]
fn provider_declarations(bencher: Bencher, count: usize) {
    let agent = Agent::new(
        tools::crowded(count).build().unwrap(),
        Provider::OpenAiResponses,
        Caller::anonymous(),
    )
    .strict(true);
    bencher.bench(|| wait(agent.declarations()).unwrap());
}

#[divan::bench(args = SIZES)]
fn provider_call(bencher: Bencher, count: usize) {
    let agent = Agent::new(RUNTIME.clone(), Provider::OpenAi, Caller::anonymous());
    let call =
        json!({"id": "1", "function": {"name": "ingest", "arguments": readings(count, "7")}});
    let message = json!({"role": "assistant", "tool_calls": [call]});
    bencher
        .bench(|| assert!(wait(agent.answer(&message)).unwrap()[0].to_string().contains("result")));
}

fn main() {
    divan::Divan::default().max_time(std::time::Duration::from_secs(1)).config_with_args().main();
}
