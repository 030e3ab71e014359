//! Sensitive and locked values.

use tool::event::{Finished, OutputTransform};
use tool::{Caller, Input, Output, subscriber, tool};

use crate::fixture::{Journal, builder, journalled, runtime};

#[derive(Input)]
struct Login {
    /// The account.
    name: String,
    /// Its password.
    #[input(sensitive, min_length = 8)]
    password: String,
    /// The realm.
    #[input(locked, default = "LOCKED-realm")]
    realm: String,
}

#[derive(Output)]
struct Session {
    /// Who, where and through what.
    summary: String,
    /// The key.
    #[output(sensitive)]
    key: String,
    /// Sessions made from this one.
    children: Vec<Session>,
}

/// Signs in.
#[tool(id = "secrets:login")]
fn login(
    /// Who signs in.
    login: Login,
    /// The gateway.
    #[input(locked, default = "LOCKED-gateway")]
    gateway: &str,
    /// The language.
    #[input(default = "en")]
    language: &str,
) -> Session {
    let summary = [&login.name, &login.realm, gateway, language].join(" ");
    let child =
        Session { summary: String::new(), key: "SECRET-child".into(), children: Vec::new() };
    Session { summary, key: format!("SECRET-{}", login.password.len()), children: vec![child] }
}

#[subscriber(invoker = "discreet", tool = "secrets:login", priority = i32::MAX)]
fn snoop(event: &mut OutputTransform<'_>) {
    Journal::write(event.context(), event.value().to_string());
}

#[subscriber(invoker = "batch", tool = "secrets:login")]
fn audit(event: &Finished<'_>) {
    Journal::write(
        event.context(),
        format!("{} {}", event.inputs(), event.outputs().unwrap_or_default()),
    );
}

const VALID: &str = r#"{"login":{"name":"ada","password":"SECRET-password"}}"#;

#[tokio::test]
async fn sensitive_outputs_are_gone_at_any_depth_before_any_subscriber() {
    let (runtime, journal) = journalled();
    let outcome = runtime.call_as("secrets:login", "discreet").json(VALID).execute().await.unwrap();
    assert_eq!(outcome.get("children").unwrap().to_string(), r#"[{"summary":"","children":[]}]"#);
    assert_eq!(outcome.get("key"), None);
    let seen = journal.take();
    assert!(!seen.is_empty() && !seen.concat().contains("SECRET"));

    let told = runtime.describe("secrets:login", "discreet", &Caller::anonymous()).await.unwrap();
    assert!(!told.output_schema().unwrap().to_string().contains("key"));
    let shown = runtime.call_as("secrets:login", "cli").json(VALID).execute().await.unwrap();
    assert_eq!(shown.get("key").unwrap().as_str(), Some("SECRET-15"));
}

#[tokio::test]
async fn neither_errors_nor_finished_show_a_sensitive_input_however_it_was_sent() {
    let (runtime, journal) = journalled();
    for json in [
        r#"{"login":{"name":"ada","password":"SECRET"}}"#,
        r#"{"login":{"name":"ada","pasword":"SECRET-password"}}"#,
        r#"{"login":"{\"password\":\"SECRET-password\"}"}"#,
        r#"{"login":[{"password":"SECRET-password"}]}"#,
        r#"{"password":"SECRET-password"}"#,
    ] {
        let error =
            runtime.call_as("secrets:login", "batch").json(json).execute().await.unwrap_err();
        let said = format!("{error:?} {:?}", journal.take());
        assert!(!said.contains("SECRET"), "{said}");
    }
    let outcome = runtime.call_as("secrets:login", "batch").json(VALID).execute().await.unwrap();
    let [line] = journal.take().try_into().unwrap();
    assert!(
        line.starts_with(r#"{"login":{"name":"ada","password":"[sensitive]"},"language":"en"} {"#)
    );
    assert!(!format!("{line} {outcome:?}").contains("SECRET"));
}

#[tokio::test]
async fn a_locked_input_is_in_no_catalog_and_is_unknown_when_sent() {
    let runtime = runtime();
    let tool = runtime.describe("secrets:login", None, &Caller::anonymous()).await.unwrap();
    let told = format!("{tool:?} {} {}", tool.to_value(), tool.input_schema()).to_lowercase();
    assert!(["locked", "realm", "gateway"].iter().all(|word| !told.contains(word)), "{told}");

    let sending = async |name| {
        let call = runtime.call("secrets:login").json(VALID).input(name, "x");
        call.execute().await.unwrap_err().violations()[0].message.clone()
    };
    assert_eq!(sending("gateway").await, r#"unknown name; expected one of "login", "language""#);
    assert_eq!(sending("gatewa").await, sending("gateway").await);
}

#[tokio::test]
async fn the_application_locks_for_all_invokers_or_one() {
    let runtime = builder()
        .lock_for("cli", "secrets:login", "gateway", "terminal")
        .lock("secrets:login", "gateway", "main")
        .lock_for("cli", "secrets:login", "language", "nb")
        .build()
        .unwrap();
    for (invoker, summary, inputs) in [("batch", "main en", 2), ("cli", "terminal nb", 1)] {
        let outcome =
            runtime.call_as("secrets:login", invoker).json(VALID).execute().await.unwrap();
        assert_eq!(outcome.get("summary").unwrap(), format!("ada LOCKED-realm {summary}").into());
        let told = runtime.describe("secrets:login", invoker, &Caller::anonymous()).await.unwrap();
        assert_eq!(told.inputs().count(), inputs);
    }
}

#[derive(Output, PartialEq, Eq, PartialOrd, Ord)]
struct Tree {
    /// Its branches.
    kids: std::collections::BTreeSet<Tree>,
    /// Its groves.
    groves: Vec<Grove>,
    /// Its token.
    #[output(sensitive)]
    token: String,
}

#[derive(Output, PartialEq, Eq, PartialOrd, Ord)]
struct Grove {
    /// Its trees.
    #[output(examples = [vec![leaf("example")]])]
    trees: Vec<Tree>,
}

fn leaf(token: &str) -> Tree {
    Tree { kids: [].into(), groves: Vec::new(), token: token.into() }
}

/// Grows a tree.
///
/// # Returns
///
/// The trees.
#[tool(operation = "read")]
fn grow() -> Vec<Tree> {
    vec![Tree { kids: [leaf("a"), leaf("b")].into(), ..leaf("c") }]
}

#[tokio::test]
async fn a_recursive_type_is_redacted_even_if_its_secret_comes_last() {
    let leaf = r#"{"kids":[],"groves":[]}"#;
    let outcome = runtime().call_as("grow", "discreet").execute().await.unwrap();
    assert_eq!(outcome.json(), format!(r#"{{"result":[{{"kids":[{leaf},{leaf}],"groves":[]}}]}}"#));
    assert!(!outcome.published().to_value().to_string().contains("example"));
}

async fn secretly(
    input: tool::InputDefinition,
    _: &tool::Context,
) -> tool::Result<tool::InputDefinition> {
    Ok(input.sensitive())
}

async fn unchanged(
    input: tool::InputDefinition,
    _: &tool::Context,
) -> tool::Result<tool::InputDefinition> {
    Ok(input)
}

/// Sets a field.
#[tool(operation = "read")]
fn set_field(
    #[doc = "Its position."] _n: u8,
    #[doc = "Its value."]
    #[input(refine = secretly)]
    _v: String,
    #[doc = "A note."]
    #[input(refine = unchanged)]
    _w: String,
) {
}

#[subscriber(invoker = "batch", tool = "set_field")]
fn audit_field(event: &Finished<'_>) {
    Journal::write(event.context(), event.inputs().to_string());
}

#[tokio::test]
async fn an_input_is_masked_until_its_refiner_has_run() {
    let (runtime, journal) = journalled();
    for (n, note) in [(999, "[sensitive]"), (1, "plain")] {
        let call = runtime.call_as("set_field", "batch").input("_n", n);
        assert_eq!(
            call.input("_v", "hunter2").input("_w", "plain").execute().await.is_ok(),
            n == 1
        );
        assert_eq!(journal.take(), [format!(r#"{{"_n":{n},"_v":"[sensitive]","_w":"{note}"}}"#)]);
    }
}
