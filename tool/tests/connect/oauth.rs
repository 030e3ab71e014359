//! `Auth::oauth`, with an issuer on loopback.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use axum::Router;
use axum::http::{StatusCode, Uri};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tool::http::{Auth, Claims, Server};
use tool::mcp::Mcp;
use tool::orchestration::Orchestration;
use tool::{Caller, invoker, tool};

use crate::fixture::builder;
use crate::site::{Site, read, send};

const PUBLIC_URL: &str = "https://tools.test/site/mcp";
const METADATA_URL: &str = "https://tools.test/.well-known/oauth-protected-resource/site/mcp";
const RFC_8414: &str = "/.well-known/oauth-authorization-server/realm";

/// Seals the archive.
#[tool(permission = "seal")]
fn seal_archive() {}

/// The archive's index.
#[tool::resource(uri = "archive://{year}", permission = "browse")]
fn archive(
    /// The year.
    year: u16,
) -> String {
    year.to_string()
}

/// Asks about the archive.
#[tool::prompt(permission = "inquire")]
fn inquiry() -> &'static str {
    "What is in the archive?"
}

struct Key {
    id: &'static str,
    private: EncodingKey,
}

impl Key {
    fn new(id: &'static str) -> Self {
        let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
        Self { id, private: EncodingKey::from_ec_der(pair.to_pkcs8v1().unwrap().as_ref()) }
    }

    fn public(&self) -> Value {
        let mut jwk = Jwk::from_encoding_key(&self.private, Algorithm::ES256).unwrap();
        jwk.common.key_id = Some(self.id.to_owned());
        json!(jwk)
    }

    fn sign(&self, claims: &Value) -> String {
        let mut header = Header::new(Algorithm::ES256);
        header.kid = Some(self.id.to_owned());
        jsonwebtoken::encode(&header, claims, &self.private).unwrap()
    }
}

/// An issuer, and a server that trusts it.
struct Deployment {
    issuer: String,
    key: Key,
    /// The issuer's documents by path, and how often its keys were downloaded.
    published: Arc<Mutex<(Value, usize)>>,
    server: Server,
    site: Site,
}

impl Deployment {
    async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let issuer = format!("http://{}/realm", listener.local_addr().unwrap());
        let key = Key::new("first");
        let documents = json!({
            RFC_8414: {"issuer": issuer, "jwks_uri": format!("{issuer}/keys")},
            "/realm/keys": {"keys": [{"kty": "future"}, 7, key.public()]},
        });
        let published = Arc::new(Mutex::new((documents, 0)));
        let shared = published.clone();
        let app = Router::new().fallback(async move |uri: Uri| {
            let (documents, downloads) = &mut *shared.lock().unwrap();
            *downloads += usize::from(uri.path() == "/realm/keys");
            documents.get(uri.path()).map(Value::to_string).ok_or(StatusCode::NOT_FOUND)
        });
        tokio::spawn(async { axum::serve(listener, app).await });

        let secrets = [invoker::ORCHESTRATION, invoker::MCP]
            .map(|invoker| (invoker, format!("{invoker}-secret"), Caller::new("flows")));
        let auth = Auth::secrets(secrets).unwrap().with_oauth(&issuer, PUBLIC_URL).unwrap();
        let runtime = builder().0.only_tools(&["erase", "seal_archive"]).build().unwrap();
        let server = Server::new(runtime, auth).allow_origin("https://app.test");
        let router = Mcp::new().router(&server).merge(Orchestration::new(&server).router());
        Self { issuer, key, published, site: Site::start(server.clone(), router).await, server }
    }

    /// Returns valid claims, except for `changes`, in which null removes a claim.
    fn claims(&self, changes: Value) -> Value {
        let expiry = get_current_timestamp() + 300;
        let mut claims =
            json!({"iss": self.issuer, "aud": PUBLIC_URL, "sub": "ada", "exp": expiry});
        let map = claims.as_object_mut().unwrap();
        map.extend(changes.as_object().unwrap().clone());
        map.retain(|_, value| !value.is_null());
        claims
    }

    fn token(&self, changes: Value) -> String {
        self.key.sign(&self.claims(changes))
    }

    fn publish(&self, path: &str, document: Value) {
        self.published.lock().unwrap().0[path] = document;
    }

    fn withdraw(&self, path: &str) -> Value {
        self.published.lock().unwrap().0.as_object_mut().unwrap().remove(path).unwrap()
    }

    fn downloads(&self) -> usize {
        self.published.lock().unwrap().1
    }

    fn request(&self, method: &str, params: Value) -> RequestBuilder {
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.site.client.post(self.site.url("/mcp")).json(&message)
    }

    fn ping(&self) -> RequestBuilder {
        self.request("ping", json!({}))
    }

    async fn status(&self, token: &str) -> u16 {
        send(self.ping().bearer_auth(token)).await.0
    }

    async fn caller(&self, token: &str) -> Caller {
        let request =
            axum::http::Request::get("/").header("Authorization", format!("Bearer {token}"));
        let request = request.body(axum::body::Body::empty()).unwrap();
        self.server.admit(invoker::MCP, request).await.unwrap().caller
    }
}

async fn challenge(request: RequestBuilder) -> (u16, String) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.headers()["www-authenticate"].to_str().unwrap().into())
}

#[tokio::test]
async fn a_client_without_a_token_is_led_to_the_issuer() {
    let it = Deployment::start().await;
    let expected = format!(r#"Bearer resource_metadata="{METADATA_URL}", scope="erase seal""#);
    assert_eq!(challenge(it.ping()).await, (401, expected.clone()));
    let basic = it.ping().basic_auth("ada", Some(it.token(json!({}))));
    assert_eq!(challenge(basic).await, (401, expected));
    for path in ["", "/site/mcp"] {
        let url = format!("http://{}/.well-known/oauth-protected-resource{path}", it.site.address);
        let response = it.site.client.get(url).send().await.unwrap();
        assert_eq!(response.headers()["access-control-allow-origin"], "*");
        let metadata = json!({
            "resource": PUBLIC_URL,
            "authorization_servers": [it.issuer],
            "bearer_methods_supported": ["header"],
            "scopes_supported": ["erase", "seal"],
        });
        assert_eq!(read(response).await, (200, metadata));
    }
    let from_page = it.ping().header("Origin", "https://app.test").send().await.unwrap();
    let exposed = from_page.headers()["access-control-expose-headers"].to_str().unwrap();
    assert!(exposed.contains("www-authenticate"));
    assert_eq!(it.downloads(), 0);
}

#[tokio::test]
async fn each_claim_is_validated() {
    let (it, now) = (Deployment::start().await, get_current_timestamp());
    for accepted in [json!({}), json!({"aud": ["other", PUBLIC_URL]}), json!({"nbf": now + 5})] {
        assert_eq!(it.status(&it.token(accepted)).await, 200);
    }
    for (changes, why) in [
        (json!({"exp": now - 60}), "has expired"),
        (json!({"nbf": now + 120}), "is not valid yet"),
        (json!({"nbf": "soon"}), "is malformed"),
        (json!({"aud": "https://tools.test/other"}), "is for another audience"),
        (json!({"aud": []}), "is for another audience"),
        (json!({"iss": format!("{}/", it.issuer)}), "is from another issuer"),
        (json!({"aud": null}), "must have the claims"),
        (json!({"iss": null}), "must have the claims"),
        (json!({"exp": null}), "must have the claims"),
        (json!({"sub": null}), "has no subject"),
        (json!({"sub": ""}), "has no subject"),
        (json!({"cnf": {"jkt": "thumbprint"}}), "is bound to a key"),
    ] {
        let (status, header) = challenge(it.ping().bearer_auth(it.token(changes))).await;
        assert!(status == 401 && header.starts_with(r#"Bearer error="invalid_token""#), "{header}");
        assert!(header.contains(why) && header.contains(METADATA_URL), "{why}: {header}");
    }
    assert_eq!(it.downloads(), 1);
}

#[tokio::test]
async fn only_the_issuers_asymmetric_signing_keys_are_trusted() {
    let (it, encryption) = (Deployment::start().await, Key::new("encryption"));
    let mut for_encryption = encryption.public();
    for_encryption["use"] = json!("enc");
    let symmetric = json!({"kty": "oct", "k": "c2VjcmV0"});
    it.publish("/realm/keys", json!({"keys": [symmetric, for_encryption, it.key.public()]}));
    let claims = it.claims(json!({}));
    let secret = EncodingKey::from_base64_secret("c2VjcmV0").unwrap();
    let valid = it.key.sign(&claims);
    for token in [
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &secret).unwrap(),
        // The header is `{"alg":"none"}`.
        format!("eyJhbGciOiJub25lIn0.{}.", valid.split('.').nth(1).unwrap()),
        Key::new(it.key.id).sign(&claims),
        encryption.sign(&claims),
        "opaque".to_owned(),
    ] {
        assert_eq!(it.status(&token).await, 401, "{token}");
    }
    let without_id = jsonwebtoken::encode(&Header::new(Algorithm::ES256), &claims, &it.key.private);
    assert_eq!(it.status(&without_id.unwrap()).await, 200);
}

#[tokio::test]
async fn scopes_become_permissions_and_claims_become_data() {
    let it = Deployment::start().await;
    for mut changes in
        [json!({"scope": "a * b"}), json!({"scp": "a b *"}), json!({"scp": ["*", "a", "b"]})]
    {
        changes["email"] = json!("ada@example.org");
        let caller = it.caller(&it.token(changes)).await;
        assert_eq!(caller.name(), format!("{}#ada", it.issuer));
        assert!(caller.has("a") && caller.has("b") && !caller.has("erase"));
        let claims = caller.get::<Claims>().unwrap();
        assert_eq!(claims.get("email").unwrap(), "ada@example.org");
        assert!(!format!("{caller:?} {claims:?}").contains("example.org"));
    }
}

#[tokio::test]
async fn a_call_that_lacks_a_scope_is_challenged() {
    let it = Deployment::start().await;
    let call = |name, scope| {
        let token = it.token(json!({"scope": scope}));
        it.request("tools/call", json!({"name": name, "arguments": {}})).bearer_auth(token)
    };
    let (status, header) = challenge(call("erase", "* openid")).await;
    let expected = format!(
        r#"Bearer error="insufficient_scope", resource_metadata="{METADATA_URL}", scope="erase","#
    );
    assert!(status == 403 && header.starts_with(&expected), "{header}");
    // The challenge repeats the scopes that the token has, so that the client keeps them.
    assert!(challenge(call("erase", "seal")).await.1.contains(r#"scope="erase seal""#));
    assert_eq!(send(call("erase", "erase")).await.0, 200);
    assert_eq!(send(call("unknown", "")).await.1["error"]["code"], -32602);
}

#[tokio::test]
async fn a_token_opens_only_mcp_and_mcp_takes_only_tokens() {
    let it = Deployment::start().await;
    let services = |token: &str| {
        send(it.site.client.get(it.site.url("/orchestration/services")).bearer_auth(token))
    };
    assert_eq!(services(&it.token(json!({}))).await.0, 401);
    assert_eq!(services("orchestration-secret").await.0, 200);
    assert_eq!(it.status("mcp-secret").await, 401);
}

#[tokio::test]
async fn the_public_host_and_origin_are_accepted() {
    let it = Deployment::start().await;
    for (name, value, status) in [
        ("Host", "tools.test", 200),
        ("Origin", "https://tools.test", 200),
        ("Origin", "https://other.test", 403),
    ] {
        let request = it.ping().bearer_auth(it.token(json!({}))).header(name, value);
        assert_eq!(send(request).await.0, status, "{name}: {value}");
    }
}

#[tokio::test]
async fn a_new_key_works_at_once_and_replaces_the_old_one() {
    let (it, second) = (Deployment::start().await, Key::new("second"));
    let old = it.token(json!({}));
    assert_eq!(it.status(&old).await, 200);
    it.publish("/realm/keys", json!({"keys": [second.public()]}));
    assert_eq!(it.status(&second.sign(&it.claims(json!({})))).await, 200);
    assert_eq!(it.status(&old).await, 401);
}

#[tokio::test]
async fn a_token_that_was_accepted_still_expires() {
    let it = Deployment::start().await;
    // The allowance of 30 seconds for clock skew is nearly used up.
    let token = it.token(json!({"exp": get_current_timestamp() - 27}));
    assert_eq!(it.status(&token).await, 200);
    tokio::time::sleep(Duration::from_secs(4)).await;
    assert_eq!(it.status(&token).await, 401);
}

#[tokio::test]
async fn a_withdrawn_key_expires_from_the_cache() {
    let it = Deployment::start().await;
    let token = it.token(json!({}));
    it.caller(&token).await;
    it.publish("/realm/keys", json!({"keys": []}));
    it.caller(&token).await;
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(601)).await;
    tokio::time::resume();
    assert_eq!(it.status(&token).await, 401);
}

#[tokio::test]
async fn unknown_keys_cause_at_most_one_download_a_second() {
    let (it, start) = (Deployment::start().await, Instant::now());
    let token = Key::new("unknown").sign(&it.claims(json!({})));
    for _ in 0..2 {
        let requests: JoinSet<_> = (0..25).map(|_| send(it.ping().bearer_auth(&token))).collect();
        assert!(requests.join_all().await.iter().all(|(status, _)| *status == 401));
    }
    assert!(it.downloads() as u64 <= start.elapsed().as_secs() + 1 && it.downloads() < 10);
}

#[tokio::test]
async fn an_issuer_that_is_down_gives_503_unless_the_key_is_cached() {
    let it = Deployment::start().await;
    let (token, metadata) = (it.token(json!({})), it.withdraw(RFC_8414));
    let response = it.ping().bearer_auth(&token).send().await.unwrap();
    assert!(response.status() == 503 && response.headers().contains_key("retry-after"));
    it.publish(RFC_8414, metadata);
    assert_eq!(it.status(&token).await, 200);
    it.withdraw("/realm/keys");
    assert_eq!(it.status(&Key::new("second").sign(&it.claims(json!({})))).await, 503);
    assert_eq!(it.status(&token).await, 200);
}

#[tokio::test]
async fn openid_discovery_is_tried_at_both_paths() {
    for path in
        ["/.well-known/openid-configuration/realm", "/realm/.well-known/openid-configuration"]
    {
        let it = Deployment::start().await;
        it.publish(path, it.withdraw(RFC_8414));
        assert_eq!(it.status(&it.token(json!({}))).await, 200, "{path}");
    }
}

#[tokio::test]
async fn metadata_of_another_issuer_or_of_excessive_size_is_not_used() {
    for (field, value) in
        [("issuer", "https://other.test".into()), ("padding", "x".repeat(1 << 20))]
    {
        let it = Deployment::start().await;
        let mut metadata = it.withdraw(RFC_8414);
        metadata[field] = json!(value);
        it.publish(RFC_8414, metadata);
        assert_eq!((it.status(&it.token(json!({}))).await, it.downloads()), (503, 0), "{field}");
    }
}

#[test]
fn unsafe_configurations_are_refused() {
    for (issuer, public_url, why) in [
        ("http://id.test", PUBLIC_URL, "the issuer must start with https://"),
        ("http://localhost.id.test", PUBLIC_URL, "the issuer must start with https://"),
        ("id.test", PUBLIC_URL, "the issuer is not a URL"),
        ("https://id.test#a", PUBLIC_URL, "the issuer must not have"),
        ("https://id.test\n", PUBLIC_URL, "the issuer must not contain whitespace"),
        ("https://id.test", "http://tools.test/mcp", "the public URL must start with https://"),
        ("https://id.test", "https://tools.test/mcp?a", "the public URL must not have"),
    ] {
        let error = Auth::oauth(issuer, public_url).unwrap_err().to_string();
        assert!(error.starts_with(why), "{error}");
    }
    assert!(Auth::oauth("http://[::1]:1", "http://localhost:2").is_ok());
    assert!(Auth::disabled(Caller::new("a")).with_oauth("https://id.test", PUBLIC_URL).is_err());
}

#[tokio::test]
async fn prompts_and_resources_ask_for_their_scopes() {
    let it = Deployment::start().await;
    let runtime = it.server.runtime();
    let builder = runtime.to_builder().only_tools(&["prompt:inquiry", "resource:archive"]);
    runtime.replace(&builder.build().unwrap());
    assert!(challenge(it.ping()).await.1.contains(r#"scope="browse inquire""#));

    let completion = json!({
        "ref": {"type": "ref/resource", "uri": "archive://{year}"},
        "argument": {"name": "year", "value": ""},
    });
    for (method, params, scope, is_served) in [
        ("prompts/get", json!({"name": "inquiry"}), "inquire", true),
        ("resources/read", json!({"uri": "archive://1999"}), "browse", true),
        ("completion/complete", completion, "browse", true),
        // This one also needs a session.
        ("resources/subscribe", json!({"uri": "archive://1999"}), "browse", false),
    ] {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let request = |scope: &str| {
            it.ping().body(body.to_string()).bearer_auth(it.token(json!({"scope": scope})))
        };
        let (status, header) = challenge(request("")).await;
        assert!(status == 403 && header.contains(&format!(r#"scope="{scope}""#)), "{header}");
        assert_eq!(send(request(scope)).await.1["result"].is_object(), is_served, "{method}");
    }
}
