//! The shop served by rmcp in its fastest set-up. It checks no constraints and no credentials.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use axum::serve::ListenerExt;
use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::{CallToolRequestParams, CallToolResponse, RequestId};
use rmcp::service::{RequestContext, serve_directly};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::net::TcpListener;

use crate::shop::{self, Address, Line, Receipt, Rows, Shipping, Sum};

pub type Context = RequestContext<RoleServer>;

#[derive(Deserialize, JsonSchema)]
struct Terms {
    a: i64,
    b: i64,
}

#[derive(Deserialize, JsonSchema)]
struct Order {
    address: Address,
    shipping: Shipping,
    items: Vec<Line>,
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    count: u64,
}

struct Shop;

// By default, rmcp builds the router again for each call.
static ROUTER: LazyLock<ToolRouter<Shop>> = LazyLock::new(Shop::tool_router);

// rmcp runs sync tools on the executor, which saves the box around an async tool's future.
#[tool_router]
impl Shop {
    /// Adds two numbers.
    #[tool]
    fn add(&self, Parameters(Terms { a, b }): Parameters<Terms>) -> Json<Sum> {
        Json(shop::add(a, b))
    }

    /// Prices an order.
    #[tool]
    fn create_order(&self, Parameters(order): Parameters<Order>) -> Json<Receipt> {
        Json(shop::create_order(order.address, order.shipping, order.items))
    }

    /// Lists rows.
    #[tool]
    fn list_rows(&self, Parameters(Query { count }): Parameters<Query>) -> Json<Rows> {
        Json(shop::list_rows(count))
    }
}

#[tool_handler(router = ROUTER)]
impl ServerHandler for Shop {}

/// The router needs a request context, which needs a peer, and only a running service has a peer.
pub async fn context() -> Result<Context> {
    let service = serve_directly(Shop, (tokio::io::empty(), tokio::io::sink()), None);
    let context = Context::new(RequestId::Number(1), service.peer().clone());
    service.cancel().await?;
    Ok(context)
}

pub async fn call(context: Context, name: &'static str, arguments: &[u8]) -> Result<Vec<u8>> {
    let params =
        CallToolRequestParams::new(name).with_arguments(serde_json::from_slice(arguments)?);
    match ROUTER.call(ToolCallContext::new(&Shop, params, context)).await? {
        CallToolResponse::Complete(result) => Ok(serde_json::to_vec(&result)?),
        other => bail!("the call did not complete: {other:?}"),
    }
}

pub async fn serve_stdio() -> Result<()> {
    Shop.serve(rmcp::transport::io::stdio_pipes()).await?.waiting().await?;
    Ok(())
}

pub async fn serve_http(listener: TcpListener) -> Result<()> {
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(|| Ok(Shop), sessions, config);
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?)
}
