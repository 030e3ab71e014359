use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::json;
use tool::http::{Auth, Server};
use tool::{Caller, Runner};

use crate::fixture::{builder, runtime};
use crate::site::{Site, read, send, server};

const SERVICES: &str = "/orchestration/services";

#[tokio::test]
async fn a_secret_opens_its_own_connector_only_and_is_never_echoed() {
    let server = server(runtime());
    assert!(!format!("{server:?}").contains("orchestration-"));
    let site = Site::orchestration(server).await;
    let get = || site.client.get(site.url(SERVICES));
    for (request, status) in [
        (get().bearer_auth("orchestration-a"), 200),
        (get().header("Authorization", "bEARER  orchestration-a"), 200),
        (get().basic_auth("ada", Some("orchestration-a")), 200),
        (get(), 401),
        (get().bearer_auth("mcp-a"), 401),
        (get().bearer_auth("orchestration-"), 401),
        (get().basic_auth("ada", Some("orchestration-b")), 401),
        (get().header("Authorization", "Basic !"), 401),
    ] {
        let response = request.send().await.unwrap();
        assert_eq!(response.headers().contains_key("www-authenticate"), status == 401);
        let (got, body) = read(response).await;
        assert!(got == status && !body.to_string().contains("orchestration-"), "{got} {body}");
    }
}

#[tokio::test]
async fn the_applications_own_routes_and_fallback_are_served_as_they_are() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let app = axum::Router::new().route("/health", axum::routing::get(async || "mine"));
    let serving = tokio::spawn(server(runtime()).serve(listener, app.fallback(async || "page")));
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    for (path, text) in [("/health", "mine"), ("/any", "page")] {
        assert_eq!(
            client.get(url.clone() + path).send().await.unwrap().text().await.unwrap(),
            text
        );
    }
    serving.abort();
}

#[test]
fn blank_and_shared_secrets_are_refused() {
    let refusal = |secrets: [&str; 2]| {
        let secrets = ["mcp", "explorer"].into_iter().zip(secrets);
        Auth::secrets(secrets.map(|(invoker, secret)| (invoker, secret.into(), Caller::new("a"))))
            .unwrap_err()
    };
    assert_eq!(refusal(["a", " "]).to_string(), "the secret for explorer is blank");
    assert_eq!(
        refusal(["a", "a"]).to_string(),
        "mcp and explorer have the same secret; give each its own"
    );
}

#[tokio::test]
async fn an_authenticators_failure_is_masked() {
    let auth = Auth::custom(async |request, invoker| {
        assert!(request.uri.query().is_none(), "SECRET");
        Ok(Some(Caller::new(invoker)))
    });
    let site = Site::orchestration(Server::new(runtime(), auth)).await;
    assert_eq!(send(site.get("/jsonapi/user/user")).await.1["data"][0]["id"], "orchestration");
    let (status, body) = send(site.get("/jsonapi/user/user?panic")).await;
    assert!(status == 500 && !body.to_string().contains("SECRET"));
}

#[tokio::test]
async fn foreign_origins_are_refused_and_foreign_hosts_without_authentication() {
    let open = Site::orchestration(
        Server::new(runtime(), Auth::disabled(Caller::new("a"))).allow_host("tools.test"),
    )
    .await;
    let closed = Site::orchestration(server(runtime()).allow_origin("https://app.test/")).await;
    for (site, header, value, status) in [
        (&open, "Host", "rebound.test", 403),
        (&open, "Host", "localhost.rebound.test", 403),
        (&open, "Host", "[::1]:80", 200),
        (&open, "Host", "tools.test:8080", 200),
        (&open, "Origin", "null", 403),
        (&closed, "Host", "proxied.test", 200),
        (&closed, "Origin", "http://127.0.0.1:1", 403),
        (&closed, "Origin", &format!("http://{}", closed.address), 200),
    ] {
        assert_eq!(send(site.get(SERVICES).header(header, value)).await.0, status, "{value}");
    }
    let allowed = closed.get(SERVICES).header("Origin", "https://app.test").send().await.unwrap();
    assert_eq!(allowed.headers()["access-control-allow-origin"], "https://app.test");
    assert_eq!(allowed.status(), 200);
}

#[tokio::test]
async fn a_body_is_json_within_the_limits() {
    let site =
        Site::orchestration(server(builder().0.max_bytes(1000).max_depth(3).build().unwrap()))
            .await;
    let call = r#"{"id":"tool::demo:form","config":{"words":"blåbær"}}"#;
    let post = |content_type: &str, body: String| {
        send(site.post().header("Content-Type", content_type).body(body))
    };
    let (_, body) = post("Application/JSON; charset=UTF-8", format!("\u{feff}{call}\r\n")).await;
    assert_eq!(body["outputs"]["words"], json!(["blåbær"]));
    assert_eq!(post("text/plain", call.into()).await.0, 415);
    assert_eq!(post("application/json", format!("{call}{}", " ".repeat(20 << 20))).await.0, 413);
    assert_eq!(send(site.execute("demo:form", json!({"words": [[[1]]]}))).await.0, 400);
    assert_eq!(send(site.get("/orchestration/service/execute")).await.0, 405);

    let chunk = format!("3e9\r\n{}\r\n0\r\n\r\n", " ".repeat(1001));
    assert!(
        site.raw(&format!("{HEAD}Transfer-Encoding: chunked\r\n\r\n{chunk}"))
            .await
            .starts_with("HTTP/1.1 413")
    );
}

const HEAD: &str = "POST /site/orchestration/service/execute HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\
    Authorization: Bearer orchestration-a\r\nContent-Type: application/json\r\n";

#[tokio::test]
async fn a_slow_sender_is_let_go() {
    let site =
        Site::orchestration(server(runtime()).request_timeout(Duration::from_millis(200))).await;
    assert_eq!(site.raw(HEAD).await, "");
    assert!(
        site.raw(&format!("{HEAD}Content-Length: 9\r\n\r\n{{")).await.starts_with("HTTP/1.1 408")
    );
}

#[tokio::test]
async fn each_caller_has_a_rate_of_their_own() {
    let site = Site::orchestration(server(runtime()).rate(1.try_into().unwrap())).await;
    assert_eq!(send(site.get(SERVICES)).await.0, 200);
    let refused = site.get(SERVICES).send().await.unwrap();
    assert!(refused.status() == 429 && refused.headers().contains_key("retry-after"));
    assert_eq!(
        send(site.client.get(site.url(SERVICES)).bearer_auth("orchestration-a")).await.0,
        200
    );
}

#[tokio::test]
async fn slow_tools_delay_no_other_until_the_server_is_full_and_finish_when_it_stops() {
    let (builder, control) = builder();
    let site = Site::orchestration(
        server(builder.build().unwrap()).with_runner(Runner::new().max_calls(2)),
    )
    .await;
    let hold = || tokio::spawn(send(site.execute("hold", json!({}))));
    let started = async || control.started.acquire().await.unwrap().forget();
    let answered = hold();
    started().await;
    assert_eq!(send(site.execute("demo:form", json!({}))).await.0, 200);
    let abandoned = hold();
    started().await;
    abandoned.abort();
    let busy = site.execute("demo:form", json!({})).send().await.unwrap();
    assert!(busy.status() == 503 && busy.headers()["retry-after"] == "1");

    site.stop.cancel();
    while tokio::net::TcpStream::connect(&site.address).await.is_ok() {
        tokio::task::yield_now().await;
    }
    assert!(!site.serving.is_finished());
    control.release.add_permits(2);
    assert_eq!(answered.await.unwrap().0, 200);
    site.serving.await.unwrap();
    assert_eq!(control.writes.load(SeqCst), 2, "the write whose client left finished too");
}
