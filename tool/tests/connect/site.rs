//! A server on a loopback port, for the length of a test.

use axum::Router;
use reqwest::{RequestBuilder, Response};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tool::http::{Auth, Server};
use tool::orchestration::Orchestration;
use tool::{Caller, Runtime, Signal, invoker};

pub struct Site {
    pub address: String,
    pub stop: Signal,
    pub serving: JoinHandle<()>,
    pub client: reqwest::Client,
}

/// `ada` may do all, and `bo & co` nothing special. A secret is its connector and its initial.
pub fn server(runtime: Runtime) -> Server {
    let secrets =
        [invoker::ORCHESTRATION, invoker::MCP, invoker::EXPLORER].into_iter().flat_map(|invoker| {
            let callers = [("a", Caller::new("ada").grant("*")), ("b", Caller::new("bo & co"))];
            callers.map(|(initial, caller)| (invoker, format!("{invoker}-{initial}"), caller))
        });
    Server::new(runtime, Auth::secrets(secrets).unwrap())
}

impl Site {
    /// Serves `router` under a prefix.
    pub async fn start(server: Server, router: Router) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, stop) = (listener.local_addr().unwrap().to_string(), Signal::new());
        let (router, stopped) = (Router::new().nest("/site", router), stop.clone());
        let serving =
            tokio::spawn(
                async move { server.serve_until(listener, router, stopped.raised()).await },
            );
        Self {
            address,
            stop,
            serving,
            client: reqwest::Client::builder().no_proxy().build().unwrap(),
        }
    }

    pub async fn orchestration(server: Server) -> Self {
        let router = Orchestration::new(&server).router();
        Self::start(server, router).await
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}/site{path}", self.address)
    }

    /// A request as the Activepieces client makes it.
    pub fn get(&self, path: &str) -> RequestBuilder {
        as_platform(self.client.get(self.url(path)))
    }

    pub fn post(&self) -> RequestBuilder {
        as_platform(self.client.post(self.url("/orchestration/service/execute")))
    }

    pub fn execute(&self, tool: &str, config: Value) -> RequestBuilder {
        self.post().json(&json!({"id": format!("tool::{tool}"), "config": config}))
    }

    /// Sends bytes as they are, and reads until the server closes the connection.
    pub async fn raw(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).await.unwrap();
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).await.unwrap();
        response
    }
}

fn as_platform(request: RequestBuilder) -> RequestBuilder {
    request
        .basic_auth("bo & co", Some("orchestration-b"))
        .header("Accept", "application/vnd.api+json")
}

pub async fn read(response: Response) -> (u16, Value) {
    (response.status().as_u16(), response.json().await.unwrap())
}

pub async fn send(request: RequestBuilder) -> (u16, Value) {
    read(request.send().await.unwrap()).await
}
