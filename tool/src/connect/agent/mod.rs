//! Tool calling for OpenAI, Anthropic and Gemini, as the invoker `ai_agents`.
//!
//! An [`Agent`] writes the tool declarations for a request, runs the calls in the model's response,
//! and writes the messages that answer them. The application sends the HTTP requests.
//!
//! ```standalone_crate
//! use serde_json::json;
//! use tool::agent::{Agent, Provider};
//!
//! /// Tells the time.
//! ///
//! /// # Returns
//! ///
//! /// The hour.
//! #[tool::tool(operation = "read")]
//! fn hour() -> u8 {
//!     12
//! }
//!
//! # #[tokio::main]
//! # async fn main() -> tool::Result<()> {
//! let runtime = tool::Runtime::builder().build()?;
//! let agent = Agent::new(runtime, Provider::Anthropic, tool::Caller::new("ada"));
//! let request = json!({"tools": agent.declarations().await?.tools});
//! assert_eq!(request["tools"][0]["name"], "hour");
//!
//! let call = json!({"type": "tool_use", "id": "toolu_1", "name": "hour", "input": {}});
//! let answers = agent.answer(&json!({"role": "assistant", "content": [call]})).await?;
//! assert_eq!(answers[0]["content"][0]["content"].as_str(), Some(r#"{"result":12}"#));
//! # Ok(())
//! # }
//! ```

mod answers;
mod calls;
mod declarations;
mod images;
mod provider;
mod replay;
mod strict;
mod turn;

use std::sync::Arc;
use std::{fmt, iter, mem};

use serde::Serialize;
use tokio::task::JoinSet;

use self::calls::ToolCall;
pub use self::declarations::Declarations;
use self::images::Images;
pub use self::provider::Provider;
use self::turn::Turn;
use crate::connect::future::BoxFuture;
use crate::invoker::AI_AGENTS;
use crate::{
    Answer, Call, CallError, Caller, Error, InputDefinition, Outcome, Question, Result, Runner,
    Runtime, Topic, Value,
};

/// The most read-only calls of one message that run concurrently.
const MAX_CONCURRENT: usize = 32;

const CUT_OFF: &str = "this call was cut off before its end, and did not run; send it again, or send less (for no arguments, send {})";

type Approve = dyn Fn(String) -> BoxFuture<'static, bool> + Send + Sync;
type Ask = dyn Fn(String, InputDefinition) -> BoxFuture<'static, Option<Value>> + Send + Sync;

/// Offers one caller's tools to one provider's models. Cloning it is cheap.
#[derive(Clone)]
#[must_use]
pub struct Agent {
    runtime: Runtime,
    provider: Provider,
    caller: Caller,
    runner: Runner,
    strict: bool,
    conversation: Option<Arc<str>>,
    approve: Option<Arc<Approve>>,
    ask: Option<Arc<Ask>>,
}

impl Agent {
    /// Creates an agent that acts for `caller`. It runs no tool that needs confirmation until
    /// [`approve`](Self::approve) is set.
    pub fn new(runtime: Runtime, provider: Provider, caller: Caller) -> Self {
        let runner = Runner::new();
        Self {
            runtime,
            provider,
            caller,
            runner,
            strict: false,
            conversation: None,
            approve: None,
            ask: None,
        }
    }

    /// Uses strict mode for each tool that fits its limits. [`Declarations::notes`] names the
    /// other tools.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Makes entity handles and page cursors valid only in this conversation, as well as only for
    /// this caller.
    pub fn conversation(self, id: impl Into<Arc<str>>) -> Self {
        Self { conversation: Some(id.into()), ..self }
    }

    /// Sets the runner, which limits the duration of a call and the number of concurrent calls.
    pub fn with_runner(self, runner: Runner) -> Self {
        Self { runner, ..self }
    }

    /// Lets a destructive tool run when `approve` returns true for its confirmation question. The
    /// question is asked only after the call has passed every other check.
    pub fn approve<F>(self, approve: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self { approve: Some(Arc::new(move |question| Box::pin(approve(question)))), ..self }
    }

    /// Sets the function that asks a person for the value of each `#[input(ask)]` input. It
    /// receives the question's text and the input's definition, and returns the value, or `None` if
    /// the person declines. If the value is invalid, the question is asked again. Without this
    /// function, every such question is declined.
    pub fn ask<F>(self, ask: impl Fn(String, InputDefinition) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Option<Value>> + Send + 'static,
    {
        Self { ask: Some(Arc::new(move |text, input| Box::pin(ask(text, input)))), ..self }
    }

    /// Returns the declarations of the caller's tools, in the provider's format.
    ///
    /// # Errors
    ///
    /// If there are more tools than the provider accepts, or if [`Runtime::catalog`] fails.
    pub async fn declarations(&self) -> Result<Declarations, CallError> {
        let tools = self.runtime.catalog(AI_AGENTS, &self.caller).await?;
        let mut declared = declarations::declare(&tools, self.provider, self.strict)?;
        declared.notes.extend(self.runtime.unsupplied(AI_AGENTS, &self.caller));
        Ok(declared)
    }

    /// Runs the calls in a model's response, and returns the messages that answer them. The list
    /// is empty if the model made no calls.
    ///
    /// | Provider | `response` is the whole response, or | Returns |
    /// |---|---|---|
    /// | `OpenAi` | a choice, or its `message` | a `tool` message for each call |
    /// | `OpenAiResponses` | its `output` | a `function_call_output` for each call |
    /// | `Anthropic` | its `role` and `content` | one `user` message |
    /// | `Gemini` | a candidate, or its `content` | one `user` content |
    ///
    /// Prefer the whole response. It says whether the model's last call was cut off, and whether a
    /// Gemini model accepts images.
    ///
    /// Calls run in order, except that adjacent read-only calls run concurrently. A call that
    /// fails becomes a result that the model can act on.
    ///
    /// # Errors
    ///
    /// If `response` has none of these forms.
    pub async fn answer(&self, response: &impl Serialize) -> Result<Vec<Value>, CallError> {
        let json = serde_json::to_string(response).map_err(Error::from)?;
        let (turn, mut requested) = self.read(&json)?;
        let mut results = Vec::new();
        let mut calls = requested.iter_mut().map(|requested| self.call(requested)).peekable();
        let is_read = |call: &Result<Call, _>| {
            let tool = call.as_ref().ok().and_then(Call::tool);
            tool.is_none_or(|tool| tool.operation().is_read_only())
        };
        while let Some(first) = calls.next() {
            if !is_read(&first) || !calls.peek().is_some_and(is_read) {
                results.push(self.run(first).await);
                continue;
            }
            let others = iter::from_fn(|| calls.next_if(is_read)).take(MAX_CONCURRENT - 1);
            let mut running = JoinSet::new();
            for (position, call) in iter::once(first).chain(others).enumerate() {
                let agent = self.clone();
                running.spawn(async move { (position, agent.run(call).await) });
            }
            let mut done = running.join_all().await;
            done.sort_by_key(|(position, _)| *position);
            results.extend(done.into_iter().map(|(_, result)| result));
        }
        let images = Images::new(self.provider, &turn);
        Ok(answers::write(self.provider, images, requested.iter().zip(results)))
    }

    /// Returns the model's own turn in `response`, to add to the conversation before the
    /// [answers](Self::answer) to it.
    ///
    /// A call's arguments are replaced by `{}` if they are not a JSON object, because some servers
    /// fail every later request that contains such a call. The list has one message, except for
    /// the Responses API, where it has each output item.
    ///
    /// # Errors
    ///
    /// If `response` has none of the forms that [`answer`](Self::answer) accepts.
    pub fn replay(&self, response: &impl Serialize) -> Result<Vec<Value>, CallError> {
        let json = serde_json::to_string(response).map_err(Error::from)?;
        let (turn, _) = self.read(&json)?;
        Ok(replay::write(&turn, self.provider).map_err(|why| self.unreadable(&why))?)
    }

    fn read<'a>(&self, json: &'a str) -> Result<(Turn<'a>, Vec<ToolCall>)> {
        let turn = Turn::read(json, self.provider).map_err(|why| self.unreadable(&why))?;
        let calls = calls::read(&turn, self.provider).map_err(|why| self.unreadable(&why))?;
        Ok((turn, calls))
    }

    fn unreadable(&self, why: &str) -> Error {
        let message = match self.provider {
            Provider::OpenAi => "`choices[0].message`",
            Provider::OpenAiResponses => "`output`",
            Provider::Anthropic => "assistant message",
            Provider::Gemini => "`candidates[0].content`",
        };
        Error::failed(format!("expected a model's response, or its {message}: {why}"))
    }

    /// Turns the model's request into a call of the runtime, unless the request was cut off.
    fn call(&self, requested: &mut ToolCall) -> Result<Call, CallError> {
        let call = self.runtime.call_as(&requested.name, AI_AGENTS).caller(self.caller.clone());
        if requested.is_cut_off(call.tool()) {
            return Err(Error::failed(CUT_OFF).into());
        }
        let call = call.json(mem::take(&mut requested.arguments));
        Ok(self.conversation.clone().into_iter().fold(call, Call::conversation))
    }

    async fn run(&self, call: Result<Call, CallError>) -> Result<Outcome, CallError> {
        let ask = |question: &Question| {
            let (text, topic) = (question.text().to_owned(), question.topic().clone());
            async move {
                Ok(match (topic, &self.approve, &self.ask) {
                    (Topic::Confirmation, Some(approve), _) => approve(text).await.into(),
                    (Topic::Input(input), _, Some(ask)) => {
                        ask(text, input).await.map_or(Answer::Declined, Answer::Value)
                    }
                    _ => Answer::Declined,
                })
            }
        };
        self.runner.run_asking(call?, ask).await.map_err(|error| match error.question() {
            Some(_) => error.with_note("it was not approved, so do not try it again unasked"),
            None => error,
        })
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("provider", &self.provider)
            .field("caller", &self.caller)
            .finish_non_exhaustive()
    }
}
