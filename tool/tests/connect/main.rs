//! The connectors, over real loopback sockets.

mod catalog;
mod fixture;
mod http;
mod orchestration;
mod site;
