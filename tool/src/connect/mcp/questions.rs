//! Puts a call's question to the client, and applies the client's response.
//!
//! If the client uses the `initialize` handshake, the server sends it a request during the call. A
//! stateless client gets that request as the call's result, and repeats the call with its response.

use std::time::Duration;

use super::peer::Peer;
use super::version::Client;
use super::{elicitation, roots};
use crate::connect::parked::ANSWER_TIMEOUT;
use crate::{Answer, Call, Error, ErrorKind, InputDefinition, Question, Result, Topic, Value};

// The names in `inputRequests` and `inputResponses`. The request for an input has the input's name.
const CONFIRM: &str = "confirm";
const ROOTS: &str = "roots";

/// How long a client has to list its roots. The time is short because no person has to answer.
const ROOTS_TIMEOUT: Duration = Duration::from_secs(30);

/// The request that asks a client one question.
pub(super) struct InputRequest {
    topic: Topic,
    method: &'static str,
    params: Value,
    /// The capability that the request needs, if the client did not declare it.
    pub missing_capability: Option<&'static str>,
}

impl InputRequest {
    pub fn new(question: &Question, client: Client) -> Self {
        let form = |input| {
            let params = elicitation::form(question.text(), input, client.version);
            ("elicitation/create", params, (!client.can_elicit).then_some("elicitation"))
        };
        let (method, params, missing_capability) = match question.topic() {
            Topic::Roots => {
                ("roots/list", Value::Map(Vec::new()), (!client.has_roots).then_some("roots"))
            }
            Topic::Input(input) => form(Some(input)),
            _ => form(None),
        };
        Self { topic: question.topic().clone(), method, params, missing_capability }
    }

    /// The error that ends the call if the client lacks the capability.
    pub fn unsupported(&self) -> Error {
        let message = match self.topic {
            Topic::Roots => "this tool needs the client's roots, and this client has none to offer",
            Topic::Input(_) => {
                "this tool has a question for the user, and this client cannot be asked"
            }
            _ => {
                "this tool is destructive, and the call was not confirmed; this client cannot be \
                 asked; if its host has its own approval prompt, start the server with --no-confirm"
            }
        };
        Error::new(ErrorKind::Unconfirmed, message)
    }

    /// Sends the request during the call, and waits for the answer.
    pub async fn send(self, peer: &impl Peer) -> Result<Answer> {
        if self.missing_capability.is_some() {
            return Err(self.unsupported());
        }
        let limit = if let Topic::Roots = self.topic { ROOTS_TIMEOUT } else { ANSWER_TIMEOUT };
        let result = tokio::time::timeout(limit, peer.request(self.method, self.params)).await;
        let result = result.ok().transpose()?.unwrap_or_default();
        match &self.topic {
            // Running without the roots could reach more than the user meant to allow.
            Topic::Roots => roots::read(&result).map(Answer::Roots).ok_or_else(|| {
                Error::failed("the client did not list its roots, so nothing was done")
            }),
            Topic::Input(input) => match elicitation::read_input(input, &result) {
                Some(value) => value.map(Answer::Value),
                None => Err(elicitation::unanswered()),
            },
            _ => elicitation::read_confirmation(&result).ok_or_else(elicitation::unconfirmed)?,
        }
    }

    /// Returns the result that carries the request to a stateless client.
    pub fn into_result(self, state: String) -> Value {
        let name = match &self.topic {
            Topic::Roots => ROOTS,
            Topic::Input(input) => input.name(),
            _ => CONFIRM,
        };
        let request = Value::map([("method", self.method.into()), ("params", self.params)]);
        Value::map([
            ("inputRequests", Value::map([(name, request)])),
            ("requestState", state.into()),
        ])
    }
}

fn asked_inputs(call: &Call) -> Vec<InputDefinition> {
    call.tool().map(|tool| tool.questions().collect()).unwrap_or_default()
}

/// Declines each question that the tool can do without, for a client that cannot be asked.
pub(super) fn decline_optional(call: Call) -> Call {
    let optional = asked_inputs(&call).into_iter().filter(InputDefinition::can_be_declined);
    optional.fold(call, |call, input| call.answer(input.name(), Value::Null))
}

/// Applies the confirmation among `responses`. Also returns the error if the user refused.
pub(super) fn apply_confirmation(call: Call, responses: &Value) -> (Call, Option<Error>) {
    match elicitation::read_confirmation(&responses[CONFIRM]) {
        Some(Ok(_)) => (call.confirmed(), None),
        other => (call, other.and_then(Result::err)),
    }
}

/// Applies the roots and the inputs among `responses`. Also returns the error if the user refused.
pub(super) fn apply_answers(call: Call, responses: &Value) -> (Call, Option<Error>) {
    let mut call = roots::read(&responses[ROOTS]).into_iter().fold(call, Call::roots);
    for input in asked_inputs(&call) {
        match elicitation::read_input(&input, &responses[input.name()]) {
            Some(Ok(value)) => call = call.answer(input.name(), value),
            Some(Err(refusal)) => return (call, Some(refusal)),
            None => {}
        }
    }
    (call, None)
}
