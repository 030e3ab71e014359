//! The connectors, over real loopback sockets.

mod agent;
mod catalog;
mod explorer;
mod fixture;
mod handles;
mod http;
mod mcp;
mod mcp_sessions;
mod oauth;
mod orchestration;
mod reduction;
mod site;
mod stores;
