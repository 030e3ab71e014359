//! Sensitive values and forbidden entities do not reach a caller or a log by any side door.

use std::sync::{Arc, Mutex};

use tool::event::{OutputTransform, PostInvoke};
use tool::{Context, DynamicTool, Error, ErrorKind, Media, Output, Ref, Reply, Value};
use tool::{Input, InputDefinition, Operation, OutputDefinition, subscriber, tool};

use crate::fixture::{User, builder, echo, repaired, runtime};

/// Draws a sign-in code.
#[tool(operation = "read")]
#[output(sensitive)]
fn qr_code() -> Media {
    Media::new("image/png", "pixels")
}

/// Issues a key, and a picture of it.
///
/// # Returns
///
/// The key.
#[tool]
#[output(sensitive)]
fn key_with_picture() -> Reply<String> {
    Reply::new("k-12345678".to_owned()).message("Issued k-12345678.").attach(qr_code())
}

#[tokio::test]
async fn sensitive_attachments_are_left_out_like_any_sensitive_output() {
    for tool in ["qr_code", "key_with_picture"] {
        assert_eq!(runtime().call(tool).execute().await.unwrap().media().len(), 1);
        let redacted = runtime().call_as(tool, "discreet").execute().await.unwrap();
        assert_eq!((redacted.media(), redacted.json()), (&[][..], "{}"));
        assert!(!redacted.text().contains("k-12345678"), "{}", redacted.text());
    }
}

const PASSWORD: &str = "p@ss \"wörd\"/1";

/// Signs in, and quotes its secrets in the way that it is told to.
#[tool(operation = "read")]
fn sign_in(
    /// The password.
    #[input(sensitive)]
    password: &str,
    /// The application's key.
    #[input(sensitive, locked, default = "locked-api-key")]
    key: &str,
    /// A card's number.
    #[input(sensitive, default = 4111111111111111)]
    card: u64,
    /// Where to quote them.
    way: &str,
    /// Another spelling of the password.
    #[input(default = "")]
    spelling: &str,
    cx: &Context,
) -> tool::Result<Reply<()>> {
    let text = format!("GET /?p={password}&key={key}&card={card} {password:?} {spelling}.");
    cx.progress(1, None, &text);
    match way {
        "failed" => Err(Error::failed(text)),
        "invalid" => Err(Error::invalid("way", text)),
        "cause" => Err(anyhow::anyhow!(text).context("the request failed").into()),
        "panic" => panic!("{text}"),
        _ => Ok(Reply::new(()).message(text)),
    }
}

#[subscriber(invoker = "batch", tool = "sign_in", keeps_shape)]
fn hint_at_the_key(event: &mut PostInvoke<'_>) {
    event.add_hint("Try locked-api-key.");
}

#[tokio::test]
async fn quoted_secrets_are_masked_in_errors_messages_hints_and_progress() {
    let spellings = [
        r#"p@ss \"w\u00f6rd\"\/1"#,
        "p%40ss%20%22w%C3%B6rd%22%2F1",
        "p@ss%20%22w%c3%b6rd%22/1",
        "p%40ss+%22w%C3%B6rd%22%2F1",
    ];
    let masked =
        r#"GET /?p=[sensitive]&key=[sensitive]&card=[sensitive] "[sensitive]" [sensitive]."#;
    for way in ["failed", "invalid", "cause", "panic", "message"] {
        for spelling in spellings {
            let progress = Arc::new(Mutex::new(String::new()));
            let call = runtime().call_as("sign_in", "batch").input("password", PASSWORD);
            let call = call.input("way", way).input("spelling", spelling).on_progress({
                let progress = Arc::clone(&progress);
                move |report| progress.lock().unwrap().push_str(report.message)
            });
            let said = match call.execute().await {
                Ok(outcome) => outcome.text(),
                // `Debug` prints what is logged.
                Err(error) => format!("{error:?} {:?}", error.violations()),
            };
            assert!(said.contains(masked), "{way}: {said}");
            assert!(!said.contains("api-key") && !said.contains("4111"), "{way}: {said}");
            assert_eq!(*progress.lock().unwrap(), masked);
        }
    }
}

#[tokio::test]
async fn a_short_secret_does_not_mask_ordinary_words() {
    let call = runtime().call("sign_in").input("password", "GET").input("way", "message");
    assert!(call.execute().await.unwrap().message().starts_with("GET /?p=GET&key=[sensitive]"));
}

#[derive(Output)]
struct Found {
    /// Who was found.
    users: Vec<Ref<User>>,
    /// Who to ask for access.
    #[output(skip_access_check)]
    contact: Ref<User>,
}

fn found(id: u32) -> Found {
    Found { users: vec![Ref::new(User(Some(id)))], contact: Ref::new(User(Some(13))) }
}

/// Finds a user without asking who may see them.
#[tool(operation = "read")]
fn careless_search(
    /// The user's id.
    id: u32,
) -> Found {
    found(id)
}

/// Creates a user.
#[tool]
fn careless_create(
    /// The user's id.
    id: u32,
) -> Found {
    found(id)
}

#[subscriber(invoker = "batch", tool = "careless_create", data_type = "entity")]
fn expand_user(event: &mut OutputTransform<'_>) {
    if let Some(user) = event.value().as_entity::<User>().filter(|_| event.path() != "contact") {
        event.set(format!("all about {user:?}"));
    }
}

#[tokio::test]
async fn a_read_only_tool_cannot_return_an_entity_that_the_caller_may_not_read() {
    let search = |id| runtime().call("careless_search").input("id", id).execute();
    assert_eq!(search(7).await.unwrap().json(), r#"{"users":["7"],"contact":"13"}"#);
    let error = search(13).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Internal);
    assert!(format!("{error:?}").contains("`users[0]`"), "{error:?}");

    let body = async |_, _| Ok(Value::map([("free", [Ref::new(User(Some(13)))])]));
    let tool = DynamicTool::new("free", "Hides a user in a free value.", body)
        .operation(Operation::Read)
        .output(OutputDefinition::new::<serde_json::Value>("free", "Anything."));
    assert!(builder().tool(tool).build().unwrap().call("free").execute().await.is_err());
}

#[tokio::test]
async fn a_write_that_returns_a_forbidden_entity_succeeds_with_the_bare_reference() {
    let create = |id| runtime().call_as("careless_create", "batch").input("id", id).execute();
    let allowed = create(7).await.unwrap();
    assert_eq!(allowed.json(), r#"{"users":["all about User(Some(7))"],"contact":"13"}"#);
    assert_eq!(create(13).await.unwrap().json(), r#"{"users":["13"],"contact":"13"}"#);
}

#[test]
fn a_misspelt_invoker_is_refused_after_a_swap_too() {
    let tool = || DynamicTool::new("added", "Was added.", async |_, _| Ok(Value::Null));
    let swapped = || builder().tool(tool()).build().unwrap().to_builder().without_dynamic_tools();
    for builder in [swapped(), swapped().tool(tool())] {
        let hidden = builder.clone().hide("mpc", "added");
        for wrong in [hidden, builder.clone().lock_for("mpc", "added", "x", 1)] {
            assert!(wrong.build().unwrap_err().to_string().contains(r#"no invoker "mpc""#));
        }
        assert!(builder.hide("mcp", "added").build().is_ok());
    }
}

/// The error of a tool that takes `sent` as a sensitive `T`, and fails with `text`.
async fn failure<T: Input>(sent: impl Into<Value>, text: &str) -> String {
    let text = text.to_owned();
    let body = move |_, _| std::future::ready(Err::<Value, _>(Error::failed(&text)));
    let secret = InputDefinition::new::<T>("secret", "A secret.").sensitive();
    let runtime = builder().tool(DynamicTool::new("fail", "Fails.", body).input(secret)).build();
    runtime.unwrap().call("fail").input("secret", sent).execute().await.unwrap_err().to_string()
}

#[tokio::test]
async fn a_secret_is_masked_under_several_encodings() {
    let cases = [
        ("BEGIN KEY\nMIIEvQ", r"BEGIN KEY\\nMIIEvQ"),
        ("hunter\"2hunter", r#"hunter\\\"2hunter"#),
        ("p@ss/word+1", "p%2540ss%252Fword%252B1"),
        ("hunter\"2 hunter", "hunter%5C%222+hunter"),
        ("hunter\"2hunter", "hunter%255C%25222hunter"),
        ("it's a secret", r"it\'s a secret"),
        ("blåbærsyltetøy", r"bl\xc3\xa5b\xc3\xa6rsyltet\xc3\xb8y"),
        ("my pass%41word", "my%20pass%41word"),
    ];
    for (secret, spelling) in cases {
        assert_eq!(
            failure::<String>(secret, &format!("a%20<{spelling}>")).await,
            "a%20<[sensitive]>"
        );
    }
}

#[cfg(all(feature = "url", feature = "uuid"))]
#[tokio::test]
async fn a_secret_is_masked_as_its_type_prints_it() {
    for sent in [
        "https://API.example.org?key=hunter2hunter2",
        "https://app:hunter2hunter2@db.example.org:443/x",
    ] {
        let url: url::Url = sent.parse().unwrap();
        assert_eq!(failure::<url::Url>(sent, &format!("no {url}")).await, "no [sensitive]");
        let debug = failure::<Vec<url::Url>>([sent], &format!("{url:?}")).await;
        assert!(debug.contains("[sensitive]") && !debug.contains("hunter2"), "{debug}");
    }
    let sent = "67E55044-10B1-426F-9247-BB680E5FE0C8";
    assert_eq!(failure::<uuid::Uuid>(sent, &sent.to_lowercase()).await, "[sensitive]");
}

#[tokio::test]
async fn the_keys_of_a_sensitive_dictionary_are_masked_but_field_names_are_not() {
    #[derive(Input)]
    struct Account {
        /// The balance of each card.
        balances: std::collections::BTreeMap<String, u8>,
    }
    let sent = serde_json::json!({"balances": {"4111111111111111": 1}});
    assert_eq!(
        failure::<Account>(sent, "balances of 4111111111111111").await,
        "balances of [sensitive]"
    );
}

/// Downloads a file.
///
/// # Returns
///
/// The account.
#[tool(operation = "read")]
fn download(
    #[doc = "A key."]
    #[input(sensitive)]
    key: &str,
    #[doc = "An account."]
    #[input(sensitive)]
    account: String,
) -> Reply<String> {
    let file =
        |uri: &str| Media::new("text/plain", "").with_uri(format!("https://example.org/{uri}"));
    Reply::new(account).attach(file(&format!("?key={key}"))).attach(file("public"))
}

#[subscriber(invoker = "batch", tool = "download", keeps_shape)]
fn summarize_download(event: &mut PostInvoke<'_>) {
    event.set_text("hunter2hunter2 opens account-7");
}

#[tokio::test]
async fn a_subscribers_text_and_an_attachments_uri_reveal_no_more_than_the_outputs() {
    let call = runtime().call_as("download", "batch").input("key", "hunter2hunter2");
    let outcome = call.input("account", "account-7").execute().await.unwrap();
    assert_eq!(outcome.text(), "[sensitive] opens account-7");
    let uris: Vec<_> = outcome.media().iter().map(Media::uri).collect();
    assert_eq!(uris, [None, Some("https://example.org/public")]);
}

#[tokio::test]
async fn a_path_in_the_log_does_not_quote_the_start_of_a_long_secret() {
    let secret = "hunter2-".repeat(40);
    let body = async |inputs: Value, _| {
        let owners = Value::map([(inputs["key"].as_str().unwrap(), Ref::new(User(Some(13))))]);
        Ok(Value::map([("owners", owners)]))
    };
    let tool = DynamicTool::new("owners", "Finds owners.", body)
        .operation(Operation::Read)
        .input(InputDefinition::new::<String>("key", "A key.").sensitive())
        .output(OutputDefinition::new::<serde_json::Value>("owners", "The owner of each key."));
    let call = builder().tool(tool).build().unwrap().call("owners").input("key", secret);
    let logged = format!("{:?}", call.execute().await.unwrap_err());
    assert!(logged.contains("[sensitive]") && !logged.contains("hunter2"), "{logged}");
}

#[tokio::test]
async fn skipping_the_access_check_covers_everything_within_an_output() {
    let user = OutputDefinition::new::<Ref<User>>("user", "A user.");
    let free = OutputDefinition::new::<serde_json::Value>("found", "Anything.");
    for output in [OutputDefinition::map("found", "A map.", [user]), free] {
        let found = || Value::map([("user", Ref::new(User(Some(13))))]);
        let body = move |_, _| std::future::ready(Ok(Value::map([("found", found())])));
        let tool = DynamicTool::new("find", "Finds.", body).operation(Operation::Read);
        let runtime = builder().tool(tool.output(output.skip_access_check())).build().unwrap();
        let outcome = runtime.call("find").execute().await.unwrap();
        assert_eq!(outcome.json(), r#"{"found":{"user":"13"}}"#);
    }
}

#[tokio::test]
async fn the_access_of_a_map_applies_to_the_entities_within_it() {
    #[derive(Input)]
    struct Team {
        /// Its leader.
        leader: Ref<User>,
        /// Its subteams.
        teams: Option<Vec<Team>>,
    }
    let team = |name| InputDefinition::new::<Option<Team>>(name, "A team.");
    let runtime = echo([team("read"), team("changed").with_access(Operation::Write)]);
    let read = r#"{"read":{"leader":"7"}}"#;
    assert_eq!(repaired(&runtime, read).await, read);
    let error = repaired(&runtime, r#"{"changed":{"leader":"7"}}"#).await;
    assert!(error.contains("changed.leader"), "{error}");
}
