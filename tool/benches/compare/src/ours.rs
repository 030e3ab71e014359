//! The shop served by `tool`, with validation and authentication on.

use anyhow::{Result, anyhow};
use tokio::net::TcpListener;
use tool::http::{Auth, Server};
use tool::mcp::Mcp;
use tool::{Caller, Runtime, invoker, tool};

use crate::shop::{self, Address, Line, Receipt, Rows, Shipping, Sum};

/// The bearer token for HTTP. It is not a secret, since it guards only these tools on loopback.
pub const TOKEN: &str = "a-bearer-token-for-the-comparison";

/// Defines the async and the sync tools from the same source, so that their constraints are equal.
macro_rules! tools {
    ($add:ident, $create_order:ident, $list_rows:ident $(, $kind:tt)?) => {
        /// Adds two numbers.
        #[tool(operation = "transform")]
        $($kind)? fn $add(
            /// One number.
            a: i64,
            /// The other.
            b: i64,
        ) -> Sum {
            shop::add(a, b)
        }

        /// Prices an order.
        // rmcp does not order writes, so this tool does not either.
        #[tool(concurrent)]
        $($kind)? fn $create_order(
            /// Where it goes.
            address: Address,
            /// How it goes.
            shipping: Shipping,
            /// What is ordered.
            #[input(min_items = 1)]
            items: Vec<Line>,
        ) -> Receipt {
            shop::create_order(address, shipping, items)
        }

        /// Lists rows.
        #[tool(operation = "read")]
        $($kind)? fn $list_rows(
            /// How many.
            #[input(max = 10_000)]
            count: u64,
        ) -> Rows {
            shop::list_rows(count)
        }
    };
}

tools!(add, create_order, list_rows, async);
tools!(add_sync, create_order_sync, list_rows_sync);

pub fn runtime() -> Result<Runtime> {
    Ok(Runtime::builder().build()?)
}

pub async fn call(runtime: &Runtime, name: &str, arguments: &[u8]) -> Vec<u8> {
    let result = runtime.call_as(name, invoker::MCP).json(arguments).execute().await;
    tool::mcp::call_result(&result).into_bytes()
}

pub async fn serve_stdio() -> Result<()> {
    Ok(Mcp::new().serve_stdio(runtime()?, Caller::new("client")).await?)
}

pub async fn serve_http(listener: TcpListener) -> Result<()> {
    let auth = Auth::secrets([(invoker::MCP, TOKEN.to_owned(), Caller::new("client"))]);
    let server = Server::new(runtime()?, auth.map_err(|why| anyhow!("{why}"))?);
    server.serve(listener, Mcp::new().router(&server)).await;
    Ok(())
}
