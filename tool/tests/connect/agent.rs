use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};
use tool::agent::{Agent, Provider};
use tool::{Caller, State, tool};

use crate::fixture::{Shared, builder, runtime};

const PROVIDERS: [Provider; 4] =
    [Provider::OpenAi, Provider::OpenAiResponses, Provider::Anthropic, Provider::Gemini];

fn ada() -> Caller {
    Caller::new("ada").grant("*")
}

/// A message with these calls, whose ids are their positions.
fn message(provider: Provider, calls: &[(&str, Value)]) -> Value {
    let calls = calls.iter().enumerate().map(|(id, (name, arguments))| {
        let (id, text) = (id.to_string(), arguments.to_string());
        match provider {
            Provider::OpenAi => json!({"id": id, "type": "function", "function": {"name": name, "arguments": text}}),
            Provider::OpenAiResponses => json!({"type": "function_call", "id": "fc", "call_id": id, "name": name, "arguments": text}),
            Provider::Anthropic => json!({"type": "tool_use", "id": id, "name": name, "input": arguments}),
            _ => json!({"functionCall": {"id": id, "name": name, "args": arguments}, "thoughtSignature": "x"}),
        }
    });
    let with = |other: Value| [other].into_iter().chain(calls.clone()).collect::<Value>();
    match provider {
        Provider::OpenAi => {
            json!({"role": "assistant", "content": null, "tool_calls": calls.collect::<Value>()})
        }
        Provider::OpenAiResponses => with(json!({"type": "reasoning", "id": "rs", "summary": []})),
        Provider::Anthropic => {
            json!({"role": "assistant", "content": with(json!({"type": "text", "text": "So."}))})
        }
        _ => json!({"role": "model", "parts": with(json!({"text": "So."}))}),
    }
}

async fn answer(agent: &Agent, message: &Value) -> Value {
    json!(agent.answer(message).await.unwrap())
}

async fn texts(agent: &Agent, calls: &[(&str, Value)]) -> Vec<String> {
    let answers = agent.answer(&message(Provider::OpenAi, calls)).await.unwrap();
    answers.iter().map(|answer| answer["content"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn each_provider_is_answered_in_its_own_form_and_no_other_is_read() {
    let (good, bad) = (r#"{"result":1}"#, "Error: Out of paper.");
    let expected = [
        json!([{"role": "tool", "tool_call_id": "0", "content": good}, {"role": "tool", "tool_call_id": "1", "content": bad}]),
        json!([{"type": "function_call_output", "call_id": "0", "output": good}, {"type": "function_call_output", "call_id": "1", "output": bad}]),
        json!([{"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": "0", "content": good, "is_error": false},
            {"type": "tool_result", "tool_use_id": "1", "content": bad, "is_error": true},
        ]}]),
        json!([{"role": "user", "parts": [
            {"functionResponse": {"id": "0", "name": "mirror", "response": {"output": good}}},
            {"functionResponse": {"id": "1", "name": "fail", "response": {"error": bad}}},
        ]}]),
    ];
    let calls = [("mirror", json!({"data": 1})), ("fail", json!({"how": "failed"}))];
    for (provider, expected) in PROVIDERS.into_iter().zip(expected) {
        let agent = Agent::new(runtime(), provider, ada());
        assert_eq!(answer(&agent, &message(provider, &calls)).await, expected);
        assert_eq!(answer(&agent, &message(provider, &[])).await, json!([]));
        for other in PROVIDERS.into_iter().filter(|other| *other != provider) {
            assert!(agent.answer(&message(other, &calls)).await.is_err(), "{provider:?} {other:?}");
        }
        let picture =
            answer(&agent, &message(provider, &[("picture", json!({}))])).await.to_string();
        assert!(picture.contains("image/png, 3 bytes"));
        assert_eq!(picture.contains("UE5H"), provider != Provider::OpenAi);
    }
}

#[tokio::test]
async fn a_mistake_becomes_a_result_that_says_what_to_do() {
    let agent = Agent::new(runtime(), Provider::OpenAi, ada());
    let calls = [
        ("demo_form", json!({})),
        ("demo__form", json!({"count": 10})),
        ("fail", json!({"how": "panic"})),
    ];
    let said = texts(&agent, &calls).await;
    assert_eq!(said[0], r#"Error: no tool "demo_form"; did you mean "demo__form"?"#);
    assert_eq!(said[1], "Error: invalid input: count: expected 1 to 9, got 10");
    assert!(said[2].starts_with("Error: internal error") && !said[2].contains("SECRET"));

    let mut broken = message(Provider::OpenAi, &calls[1..2]);
    broken["tool_calls"][0]["function"]["arguments"] = r#"{"count": "#.into();
    assert!(answer(&agent, &broken).await.to_string().contains("cannot be read as JSON"));
}

/// Waits for a neighbour, and counts the writes so far.
///
/// # Returns
///
/// The count.
#[tool(operation = "read")]
async fn meet(#[doc = "Whether to lead."] leads: bool, control: State<Shared>) -> usize {
    let (ours, theirs) = if leads {
        (&control.started, &control.release)
    } else {
        (&control.release, &control.started)
    };
    ours.add_permits(1);
    theirs.acquire().await.unwrap().forget();
    control.writes.load(SeqCst)
}

#[tokio::test]
async fn reads_run_at_once_and_never_pass_a_write() {
    let pair = [("meet", json!({"leads": true})), ("meet", json!({"leads": false}))];
    let calls = [&pair[..], &[("mirror", json!({"data": 9}))], &pair].concat();
    let said = texts(&Agent::new(runtime(), Provider::OpenAi, ada()), &calls).await;
    assert_eq!(said, [0, 0, 9, 1, 1].map(|result| format!(r#"{{"result":{result}}}"#)));
}

#[tokio::test]
async fn a_destructive_tool_runs_only_when_approved() {
    let (builder, control) = builder();
    let agent = Agent::new(builder.build().unwrap(), Provider::OpenAi, ada());
    let calls = [("erase", json!({"_article": "1"})), ("erase", json!({"_article": "2"}))];
    assert!(texts(&agent, &calls).await.iter().all(|said| said.contains("not approved")));
    let agent = agent.approve(async |question| question.contains("article 2"));
    let said = texts(&agent, &calls).await;
    assert!(said[0].contains("not approved") && said[1] == "Erase succeeded.");
    assert_eq!(control.writes.load(SeqCst), 1);
}

#[tokio::test]
async fn a_tool_that_cannot_be_strict_is_declared_whole_and_named() {
    let runtime = builder()
        .0
        .only(|tool| ["demo:form", "mirror", "slots"].contains(&tool.id()))
        .build()
        .unwrap();
    let declare = async |provider| {
        Agent::new(runtime.clone(), provider, ada()).strict(true).declarations().await.unwrap()
    };
    let free = "mirror is not strict: it takes a free-form value or map";
    let openai = declare(Provider::OpenAiResponses).await;
    assert_eq!(openai.notes, ["demo__form is not strict: an input tells null from absent", free]);
    let strict: Vec<_> =
        openai.tools.iter().map(|tool| tool["strict"].as_bool().unwrap()).collect();
    assert_eq!(strict, [false, false, true, true]);

    let anthropic = declare(Provider::Anthropic).await;
    assert_eq!(anthropic.notes, [free]);
    assert_eq!(
        anthropic.tools[0]["input_schema"]["properties"]["count"].to_string(),
        r#"{"type":"integer","description":"An input. (minimum: 1; maximum: 9)"}"#
    );
}

#[tokio::test]
async fn every_schema_is_valid_and_a_result_fits_its_own() {
    let runtime = runtime();
    for (provider, strict) in PROVIDERS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let agent = Agent::new(runtime.clone(), provider, ada()).strict(strict);
        for tool in json!(agent.declarations().await.unwrap().tools).as_array().unwrap() {
            let places =
                ["/function/parameters", "/parameters", "/input_schema", "/parametersJsonSchema"];
            let schema = places.iter().find_map(|place| tool.pointer(place)).unwrap();
            jsonschema::draft202012::meta::validate(schema).unwrap();
        }
    }
    let sent = json!({"count": 2, "sizes": ["small"], "clearable": null, "day": "2027-01-03", "slots": [{"article": "7"}]});
    for invoker in runtime.invokers() {
        let told = runtime.describe("demo:form", invoker.id(), &ada()).await.unwrap();
        let call = runtime.call_as("demo:form", invoker.id()).by_person().json(sent.to_string());
        let given = call.execute().await.unwrap().outputs().to_json();
        jsonschema::validate(&told.input_schema().to_json(), &sent).unwrap();
        jsonschema::validate(&told.output_schema().unwrap().to_json(), &given).unwrap();
    }
}

#[tokio::test]
async fn a_call_that_was_cut_off_or_is_in_a_namespace_does_not_run() {
    let (builder, control) = builder();
    let (runtime, calls) = (
        builder.build().unwrap(),
        [("mirror", json!({"data": 1})), ("mirror", json!({"data": 2}))],
    );
    for (provider, place, key, value, said) in [
        (Provider::Anthropic, "", "stop_reason", "max_tokens", "cut off"),
        (Provider::OpenAiResponses, "/1", "status", "incomplete", "cut off"),
        (Provider::OpenAiResponses, "/1", "namespace", "crm", "no tool"),
    ] {
        let mut message = message(provider, &calls);
        message.pointer_mut(place).unwrap()[key] = value.into();
        assert!(
            answer(&Agent::new(runtime.clone(), provider, ada()), &message)
                .await
                .to_string()
                .contains(said)
        );
        assert_eq!(control.writes.swap(0, SeqCst), 1);
    }
}
