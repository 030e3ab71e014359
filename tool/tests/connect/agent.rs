//! `Agent`: declarations, calls and answers in each provider's format.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc;

use serde_json::{Value, json};
use tool::agent::{Agent, Provider};
use tool::{Caller, DynamicTool, Input, InputDefinition, Media, Reply, State, tool};

use crate::fixture::{Shared, builder, imported, runtime};

const PROVIDERS: [Provider; 4] =
    [Provider::OpenAi, Provider::OpenAiResponses, Provider::Anthropic, Provider::Gemini];

fn ada() -> Caller {
    Caller::new("ada").grant("*")
}

/// Returns a message with these calls. Each call's id is its position.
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

/// Wraps a message in a whole response, which says whether the model ran out of tokens.
fn response(provider: Provider, mut message: Value, is_cut_off: bool) -> Value {
    let reason = |normal, cut_off| if is_cut_off { cut_off } else { normal };
    match provider {
        Provider::OpenAi => {
            json!({"choices": [{"message": message, "finish_reason": reason("tool_calls", "length"), "stop_reason": 7}]})
        }
        Provider::OpenAiResponses => {
            json!({"output": message, "status": reason("completed", "incomplete")})
        }
        Provider::Anthropic => {
            message["id"] = "msg".into();
            message["stop_reason"] = reason("tool_use", "max_tokens").into();
            message
        }
        _ => {
            json!({"candidates": [{"content": message, "finishReason": reason("STOP", "MAX_TOKENS")}], "modelVersion": "gemini-3-pro"})
        }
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
        let whole = response(provider, message(provider, &calls), false);
        assert_eq!(answer(&agent, &whole).await, expected);
        for other in PROVIDERS.into_iter().filter(|other| *other != provider) {
            let whole = response(other, message(other, &calls), false);
            assert!(agent.answer(&whole).await.is_err(), "{provider:?} {other:?}");
        }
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
async fn a_question_goes_to_the_application_and_never_to_the_model() {
    let desk = InputDefinition::new::<u8>("desk", "Which desk?").max(3).ask();
    let pick_up =
        DynamicTool::new("pick_up", "Picks up a book.", |inputs: tool::Value, _| async move {
            Ok(Reply::new(tool::Value::Null).message(format!("At {}.", inputs["desk"])))
        });
    let runtime = builder().0.tool(pick_up.input(desk)).build().unwrap();
    let (agent, calls) = (Agent::new(runtime, Provider::OpenAi, ada()), [("pick_up", json!({}))]);
    assert!(texts(&agent, &calls).await[0].contains("cannot run without the user's answer"));
    let agent = agent.ask(async |text, input| {
        assert_eq!(input.name(), "desk");
        Some(if text.contains("not valid") { 2 } else { 9 }.into())
    });
    assert!(texts(&agent, &calls).await[0].contains("At 2."));
    assert!(!texts(&agent, &[("pick_up", json!({"desk": 1}))]).await[0].contains("At "));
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

#[tokio::test]
async fn the_last_call_of_a_response_that_ran_out_of_tokens_does_not_run() {
    let (builder, control) = builder();
    let runtime = builder.build().unwrap();
    let calls = [("mirror", json!({"data": 1})), ("mirror", json!({"data": 2}))];
    for provider in PROVIDERS {
        let agent = Agent::new(runtime.clone(), provider, ada());
        let whole = response(provider, message(provider, &calls), true);
        let choice = whole.pointer("/choices/0").or(whole.pointer("/candidates/0"));
        for given in [&whole].into_iter().chain(choice) {
            assert!(answer(&agent, given).await.to_string().contains("cut off"), "{given}");
            assert_eq!(control.writes.swap(0, SeqCst), 1);
        }
    }
    let blocked = json!({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]});
    let error = Agent::new(runtime, Provider::Gemini, ada()).answer(&blocked).await.unwrap_err();
    assert!(error.to_string().contains("MALFORMED_FUNCTION_CALL"), "{error}");
}

#[tokio::test]
async fn empty_arguments_run_only_if_nothing_can_be_missing() {
    for (provider, place) in
        [(Provider::OpenAi, "/tool_calls/0/function"), (Provider::OpenAiResponses, "/1")]
    {
        let agent = Agent::new(runtime(), provider, ada());
        let is_cut_off = async |given| answer(&agent, &given).await.to_string().contains("cut off");
        for arguments in [json!(""), json!(" "), json!(null)] {
            let call = |name| {
                let mut message = message(provider, &[(name, json!({}))]);
                message.pointer_mut(place).unwrap()["arguments"] = arguments.clone();
                message
            };
            // Every input of this tool is optional.
            assert!(is_cut_off(call("demo__form")).await);
            assert!(!is_cut_off(response(provider, call("demo__form"), false)).await);
            assert!(!is_cut_off(call("picture")).await);
        }
    }
}

#[tokio::test]
async fn a_deferred_tool_runs_in_the_namespace_of_its_own_name() {
    let mut output = message(Provider::OpenAiResponses, &[("mirror", json!({"data": 1}))]);
    output[1]["namespace"] = "mirror".into();
    let agent = Agent::new(runtime(), Provider::OpenAiResponses, ada());
    assert_eq!(answer(&agent, &output).await[0]["output"], r#"{"result":1}"#);
}

#[test]
fn a_replayed_turn_is_unchanged_except_for_broken_arguments() {
    let calls = [("mirror", json!({"data": u64::MAX}))];
    for provider in PROVIDERS {
        let agent = Agent::new(runtime(), provider, ada());
        let sent = message(provider, &calls);
        let replayed = json!(agent.replay(&response(provider, sent.clone(), false)).unwrap());
        assert_eq!(replayed, if sent.is_array() { sent } else { json!([sent]) });
    }
    for (provider, place, replayed_place) in [
        (
            Provider::OpenAi,
            "/tool_calls/0/function/arguments",
            "/0/tool_calls/0/function/arguments",
        ),
        (Provider::OpenAiResponses, "/1/arguments", "/1/arguments"),
    ] {
        let agent = Agent::new(runtime(), provider, ada());
        for (arguments, expected) in [
            (r#"{"data": "#, "{}"),
            ("", "{}"),
            ("[1]", "{}"),
            (r#"{"data": "\ud800"}"#, "{}"),
            (r#""{\"data\":1}""#, r#"{"data":1}"#),
        ] {
            let mut sent = message(provider, &calls);
            *sent.pointer_mut(place).unwrap() = arguments.into();
            let replayed = json!(agent.replay(&sent).unwrap());
            assert_eq!(replayed.pointer(replayed_place).unwrap(), expected);
        }
    }
}

/// Returns the header of a PNG, padded to `length` bytes.
fn png(height: u32, length: usize) -> Vec<u8> {
    let mut bytes = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x01".to_vec();
    bytes.extend(height.to_be_bytes());
    bytes.resize(length, 0);
    bytes
}

/// Returns the answer, as JSON, to a call of a tool that attaches `media`.
async fn attach(provider: Provider, model: Option<&str>, media: &[Media]) -> String {
    let reply = media.iter().cloned().fold(Reply::new(tool::Value::Null), Reply::attach);
    let body = move |_, _| std::future::ready(Ok(reply.clone()));
    let runtime = builder().0.tool(DynamicTool::new("attach", "Attaches.", body)).build().unwrap();
    let mut response = response(provider, message(provider, &[("attach", json!({}))]), false);
    response["modelVersion"] = json!(model);
    answer(&Agent::new(runtime, provider, ada()), &response).await.to_string()
}

#[tokio::test]
async fn an_image_is_sent_only_if_the_provider_accepts_it_and_is_otherwise_named() {
    use Provider::{Anthropic, Gemini, OpenAi, OpenAiResponses};

    let image = |bytes| Media::new("image/png", bytes);
    let gif = Media::new("image/gif", *b"GIF89a\x01\0\x01\0\0\0\0");
    for (provider, model, media, is_sent) in [
        (OpenAi, None, image(png(1, 99)), false),
        (OpenAiResponses, None, image(png(9000, 6_000_000)), true),
        (OpenAiResponses, None, image(png(1, 20_000_000)), false),
        (OpenAiResponses, None, image(b"<html>Not found</html>".to_vec()), false),
        (OpenAiResponses, None, gif.clone(), false),
        (Anthropic, None, gif, true),
        (Anthropic, None, image(png(8000, 3_932_160)), true),
        (Anthropic, None, image(png(8000, 3_932_161)), false),
        (Anthropic, None, image(png(8001, 99)), false),
        (Gemini, Some("gemini-3.1-pro-preview"), image(png(1, 99)), true),
        (Gemini, Some("gemini-2.5-flash"), image(png(1, 99)), false),
        (Gemini, None, image(png(1, 99)), false),
    ] {
        let answer = attach(provider, model, std::slice::from_ref(&media)).await;
        let label = if is_sent { "Attached" } else { "Attached, but cannot be shown here" };
        assert!(answer.contains(&format!("[{label}: {media}]")), "{provider:?} {model:?} {media}");
        assert_eq!(answer.contains("iVBORw0K") || answer.contains("R0lGOD"), is_sent);
    }

    let mislabelled = attach(Anthropic, None, &[Media::new("image/jpeg", png(1, 99))]).await;
    assert!(mislabelled.contains(r#""media_type":"image/png""#), "{mislabelled}");
    for (count, length, sent) in [(21, 99, 20), (5, 3_000_000, 4)] {
        let answer = attach(Anthropic, None, &vec![image(png(1, length)); count]).await;
        assert_eq!(answer.matches("media_type").count(), sent);
    }
}

/// Returns the declaration of a tool that has one input.
async fn declare(provider: Provider, strict: bool, input: InputDefinition) -> Value {
    let probe = DynamicTool::new("probe", "Does nothing.", async |_, _| Ok(tool::Value::Null));
    let runtime = builder().0.only(|tool| tool.id() == "probe").tool(probe.input(input));
    let agent = Agent::new(runtime.build().unwrap(), provider, ada()).strict(strict);
    let tools = agent.declarations().await.unwrap().tools;
    let tools = tools.iter().map(|tool| tool.get("function").unwrap_or(tool).to_json());
    tools.into_iter().find(|tool| tool["name"] == "probe").unwrap()
}

#[tokio::test]
async fn a_choice_that_openai_rejects_is_not_declared_strict() {
    for (choice, is_strict) in [("27 inch", true), ("27\" monitor", false), ("two\nlines", false)] {
        let item = InputDefinition::new::<String>("", "").choices([choice]);
        let input = InputDefinition::list("items", "The items.", item);
        let declared = declare(Provider::OpenAiResponses, true, input.clone()).await;
        assert_eq!(declared["strict"], is_strict, "{choice}");
        assert_eq!(declare(Provider::Anthropic, true, input).await["strict"], true);
    }
}

#[tokio::test]
async fn openai_compatible_servers_are_told_of_constraints_in_the_description() {
    for provider in [Provider::OpenAi, Provider::OpenAiResponses] {
        let input = InputDefinition::new::<String>("code", "A code.").pattern("[A-Z]");
        assert_eq!(
            declare(provider, false, input).await["parameters"]["properties"]["code"],
            json!({"type": "string", "description": r#"A code. (pattern: "[A-Z]")"#})
        );
    }
}

#[derive(Input)]
struct Outline {
    /// The parts.
    parts: Vec<Outline>,
}

#[tokio::test]
async fn a_recursive_type_is_named_for_its_tool_and_is_strict_only_for_openai() {
    let input = || InputDefinition::new::<Outline>("outline", "An outline.");
    let schema = &declare(Provider::OpenAi, false, input()).await["parameters"];
    assert_eq!(schema["properties"]["outline"]["$ref"], "#/$defs/probe.Outline");
    assert!(jsonschema::is_valid(schema, &json!({"outline": {"parts": [{"parts": []}]}})));
    assert!(!jsonschema::is_valid(schema, &json!({"outline": {"parts": [{"parts": 1}]}})));
    assert_eq!(declare(Provider::OpenAi, true, input()).await["strict"], true);
    assert_eq!(declare(Provider::Anthropic, true, input()).await["strict"], Value::Null);
}

#[tokio::test]
async fn an_approved_call_runs_with_the_default_that_its_question_showed() {
    static LAST: AtomicUsize = AtomicUsize::new(1000);

    /// Voids an invoice.
    ///
    /// # Returns
    ///
    /// The invoice's number.
    #[tool(destructive, permission = "void")]
    fn void_invoice(
        /// The invoice's number.
        #[input(default = LAST.fetch_add(1, SeqCst))]
        number: usize,
    ) -> usize {
        number
    }

    let (questions, asked) = mpsc::channel();
    let agent = Agent::new(runtime(), Provider::OpenAi, ada())
        .approve(move |question| std::future::ready(questions.send(question).is_ok()));
    let said = texts(&agent, &[("void_invoice", json!({}))]).await;
    let number = said[0].parse::<Value>().unwrap()["result"].to_string();
    let asked: Vec<_> = asked.try_iter().collect();
    assert!(asked.len() == 1 && asked[0].contains(&number), "{asked:?} {number}");
}

#[tokio::test]
async fn a_model_sees_safe_names_and_the_tool_receives_its_own() {
    let runtime = builder().0.only_tools(&["http.get-page"]).tool(imported()).build().unwrap();
    for provider in PROVIDERS {
        let agent = Agent::new(runtime.clone(), provider, ada()).strict(true);
        let declared = json!(agent.declarations().await.unwrap().tools).to_string();
        assert!(declared.contains(r#""name":"http_get-page""#), "{declared}");
        assert!(declared.contains("X_Retries") && !declared.contains("X-Retries"), "{declared}");
        assert!(
            declared.contains(r#""enum":[1,3]"#) && declared.contains("multipleOf"),
            "{declared}"
        );

        // In OpenAI's strict mode, a model writes null for an input that it leaves out.
        let call = ("http_get-page", json!({"X_Retries": 3, "step": null}));
        let answer = answer(&agent, &message(provider, &[call])).await.to_string();
        assert!(answer.contains(r#"{\"X-Retries\":3}"#), "{answer}");
    }
}
