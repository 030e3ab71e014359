//! Accepts HTTP/1.1 connections for a [`Server`], and shuts down gracefully.

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use super::server::Server;
use crate::Signal;
use crate::connect::future::run_until;
use crate::connect::interrupt::interrupt;

impl Server {
    /// Serves `router` until Ctrl-C or SIGTERM, and then lets running calls finish.
    /// A second signal stops waiting for them.
    pub fn serve(&self, listener: TcpListener, router: Router) -> impl Future<Output = ()> + use<> {
        let (server, first_signal, stopping) = (self.clone(), interrupt(), Signal::new());
        async move {
            let second_signal = async {
                first_signal.await;
                stopping.cancel();
                interrupt().await;
            };
            run_until(second_signal, server.serve_until(listener, router, stopping.raised())).await;
        }
    }

    /// Serves `router` until `stop` completes, and then lets running calls finish.
    // `axum::serve` is not used because it has no timeout for reading a request's headers.
    pub async fn serve_until(&self, mut listener: TcpListener, router: Router, stop: impl Future) {
        // This builds each route's service once. Otherwise axum would build it for each request.
        let router = router.with_state(());
        #[cfg(feature = "oauth")]
        let router = match self.auth.oauth {
            Some(_) => self.oauth_metadata().fallback_service(router).with_state(()),
            None => router,
        };
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(self.request_timeout);
        let connections = GracefulShutdown::new();
        let accept = async {
            loop {
                let (stream, _) = Listener::accept(&mut listener).await;
                let _ = stream.set_nodelay(true);
                let service = TowerToHyperService::new(router.clone());
                tokio::spawn(
                    connections.watch(http.serve_connection(TokioIo::new(stream), service)),
                );
            }
        };
        run_until::<()>(stop, accept).await;

        drop(listener);
        let closed = tokio::spawn(connections.shutdown());
        self.runner().drain().await;
        // The responses are ready now. The timeout keeps a client that never reads its response
        // from blocking the shutdown.
        let _ = tokio::time::timeout(self.request_timeout, closed).await;
        self.runner().drain().await;
    }
}
