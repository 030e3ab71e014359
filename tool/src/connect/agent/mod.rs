//! Tool calling for OpenAI, Anthropic and Gemini, as the invoker `ai_agents`.
//!
//! An [`Agent`] gives the declarations for your request, and turns the model's message into the
//! messages that answer it. You bring the HTTP client.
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
mod strict;

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use tokio::task::JoinSet;

use self::calls::ToolCall;
pub use self::declarations::Declarations;
use crate::connect::BoxFuture;
use crate::invoker::AI_AGENTS;
use crate::{Call, CallError, Caller, Error, Outcome, Result, Runner, Runtime, Value};

/// The most read-only calls of one message that run at once.
const CONCURRENT: usize = 32;

/// Whose API the messages are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's Chat Completions, and the many servers that copy it.
    OpenAi,
    /// OpenAI's Responses.
    OpenAiResponses,
    /// Anthropic's Messages.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
}

type Approve = dyn Fn(String) -> BoxFuture<'static, bool> + Send + Sync;

/// One caller's tools, for one provider's models. Cheap to clone.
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
}

impl Agent {
    /// An agent that acts for `caller`, and runs no destructive tool.
    pub fn new(runtime: Runtime, provider: Provider, caller: Caller) -> Self {
        let runner = Runner::new();
        Self { runtime, provider, caller, runner, strict: false, conversation: None, approve: None }
    }

    /// Declares in strict mode each tool that can be. [`Declarations::notes`] names the others.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Binds handles and cursors to this conversation, as well as to the caller.
    pub fn conversation(self, id: impl Into<Arc<str>>) -> Self {
        Self { conversation: Some(id.into()), ..self }
    }

    /// Sets the time for a call and the number of calls in flight.
    pub fn with_runner(self, runner: Runner) -> Self {
        Self { runner, ..self }
    }

    /// Lets a destructive tool run when `approve` says yes to its
    /// [question](CallError::question). It is asked only of a call that is otherwise in order.
    pub fn approve<F>(self, approve: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = bool> + Send + 'static,
    {
        Self { approve: Some(Arc::new(move |question| Box::pin(approve(question)))), ..self }
    }

    /// The caller's tools, as the provider wants them declared.
    ///
    /// # Errors
    ///
    /// If there are more than the provider takes, or as [`Runtime::catalog`].
    pub async fn declarations(&self) -> Result<Declarations, CallError> {
        let tools = self.runtime.catalog(AI_AGENTS, &self.caller).await?;
        let mut declared = declarations::declare(&tools, self.provider, self.strict)?;
        declared.notes.extend(self.runtime.unsupplied(AI_AGENTS, &self.caller));
        Ok(declared)
    }

    /// Runs the calls in a model's message, and gives what to add to the conversation after that
    /// message: nothing, if it had no calls.
    ///
    /// | Provider | `message` | Gives |
    /// |---|---|---|
    /// | `OpenAi` | `choices[0].message` | a `tool` message for each call |
    /// | `OpenAiResponses` | `output` | a `function_call_output` for each call |
    /// | `Anthropic` | the message | one `user` message |
    /// | `Gemini` | `candidates[0].content` | one `user` content |
    ///
    /// Calls run in order, except that neighbours that are read-only run at once. A call that
    /// fails becomes a result that the model can act on.
    ///
    /// # Errors
    ///
    /// If `message` is not of that form.
    pub async fn answer(&self, message: &impl Serialize) -> Result<Vec<Value>, CallError> {
        let text = serde_json::to_string(message).map_err(Error::from)?;
        let mut asked = calls::read(&text, self.provider)?;
        let mut results = Vec::new();
        let mut calls =
            asked.iter_mut().filter(|it| !it.is_cut_off).map(|it| self.prepare(it)).peekable();
        let reads = |call: &Call| call.tool().is_none_or(|tool| tool.operation().is_read_only());
        while let Some(first) = calls.next() {
            if !reads(&first) || !calls.peek().is_some_and(reads) {
                results.push(self.run(first).await);
                continue;
            }
            let others = std::iter::from_fn(|| calls.next_if(reads)).take(CONCURRENT - 1);
            let mut running = JoinSet::new();
            for (position, call) in [first].into_iter().chain(others).enumerate() {
                let runner = self.runner.clone();
                running.spawn(async move { (position, runner.run(call).await) });
            }
            let mut done = running.join_all().await;
            done.sort_by_key(|(position, _)| *position);
            results.extend(done.into_iter().map(|(_, result)| result));
        }
        let cut_off =
            "this call was cut off before its end, and did not run; send it again, or send less";
        let mut results = results.into_iter();
        let ends = asked.iter().map(|call| {
            let result = if call.is_cut_off { None } else { results.next() };
            (call, result.unwrap_or_else(|| Err(Error::failed(cut_off).into())))
        });
        Ok(answers::write(self.provider, ends))
    }

    fn prepare(&self, asked: &mut ToolCall) -> Call {
        let call = self.runtime.call_as(&asked.name, AI_AGENTS).caller(self.caller.clone());
        let call = call.json(std::mem::take(&mut asked.arguments));
        self.conversation.clone().into_iter().fold(call, Call::conversation)
    }

    async fn run(&self, call: Call) -> Result<Outcome, CallError> {
        let again = call.tool().is_some_and(|tool| tool.is_destructive()).then(|| call.clone());
        let result = self.runner.run(call).await;
        let question = result.as_ref().err().and_then(CallError::question);
        let (Some(question), Some(again)) = (question, again) else { return result };
        match &self.approve {
            Some(approve) if approve(question.to_owned()).await => {
                self.runner.run(again.confirmed()).await
            }
            _ => result.map_err(|error| {
                error.with_note("it was not approved, so do not try it again unasked")
            }),
        }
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
