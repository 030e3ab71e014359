use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use super::Server;
use crate::Signal;
use crate::connect::interrupt::interrupt;
use crate::connect::unless;

impl Server {
    /// Serves `router` until Ctrl-C or SIGTERM, and then lets running calls finish.
    /// A second signal ends the wait.
    pub fn serve(&self, listener: TcpListener, router: Router) -> impl Future<Output = ()> + use<> {
        let (this, first, stopping) = (self.clone(), interrupt(), Signal::new());
        async move {
            let second = async {
                first.await;
                stopping.cancel();
                interrupt().await;
            };
            unless(second, this.serve_until(listener, router, stopping.raised())).await;
        }
    }

    /// Serves `router` until `stop` ends, and then lets running calls finish.
    // Not `axum::serve`, which waits for a request's head for ever.
    pub async fn serve_until(&self, mut listener: TcpListener, router: Router, stop: impl Future) {
        // Builds each route's service now, and not for each request.
        let router = router.with_state(());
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
        unless::<()>(stop, accept).await;

        drop(listener);
        let closed = tokio::spawn(connections.shutdown());
        self.runner.drain().await;
        // The answers are ready; a client that does not read its own cannot hold the exit.
        let _ = tokio::time::timeout(self.request_timeout, closed).await;
        self.runner.drain().await;
    }
}
