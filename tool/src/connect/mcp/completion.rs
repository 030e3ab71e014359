//! Answers `completion/complete` with the choices of an input, as its refiner narrows them.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::content;
use super::incoming::Object;
use super::jsonrpc::{self, RpcError};
use super::version::Version;
use crate::definition::{Role, Shape};
use crate::diagnostics::excerpt;
use crate::invoker::MCP;
use crate::{Caller, InputDefinition, Runner, Runtime};

/// The most values that the specification allows in a result.
const MAX_VALUES: usize = 100;

/// The parameters of `completion/complete`.
pub(super) struct Completion {
    pub reference: Reference,
    pub argument: Argument,
    pub context: Option<Object<Context>>,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
pub(super) enum Reference {
    #[serde(rename = "ref/prompt")]
    Prompt { name: String },
    #[serde(rename = "ref/resource")]
    Resource { uri: String },
}

/// The argument to complete, and what the user has typed so far.
#[derive(Deserialize)]
pub(super) struct Argument {
    name: String,
    value: String,
}

/// The arguments that the user has already chosen.
#[derive(Default, Deserialize)]
pub(super) struct Context {
    #[serde(default)]
    arguments: Object<Map<String, Value>>,
}

impl Completion {
    pub fn target(&self) -> (Role, &str) {
        match &self.reference {
            Reference::Prompt { name } => (Role::Prompt, name),
            Reference::Resource { uri } => (Role::Resource, uri),
        }
    }

    pub async fn result(
        mut self,
        runtime: &Runtime,
        runner: &Runner,
        caller: &Caller,
        version: Version,
    ) -> Result<Value, RpcError> {
        let chosen = Value::from(self.context.take().unwrap_or_default().0.arguments.0);
        let ((role, name), argument) = (self.target(), &self.argument);
        let call = runtime.call_to(role, name, MCP).caller(caller.clone()).json(chosen.to_string());
        let refined = runner.definition(call).await;
        let definition = refined.map_err(|why| content::error(role, name, &why, version))?;
        let input = definition.input(&argument.name).ok_or_else(|| {
            let message = format!("this {role} has no argument {}", excerpt(&argument.name));
            RpcError::refused(jsonrpc::INVALID_PARAMS, message)
        })?;

        // Values that start with the typed text come before those that only contain it.
        let (typed, mut found) = (argument.value.to_lowercase(), candidates(&input));
        let has_typed = |text: &str| text.to_lowercase().contains(&typed);
        found.retain(|(value, label)| has_typed(value) || has_typed(label));
        found.sort_by_cached_key(|(value, _)| !value.to_lowercase().starts_with(&typed));
        let values: Vec<_> = found.iter().take(MAX_VALUES).map(|(value, _)| value).collect();
        let (total, has_more) = (found.len(), found.len() > MAX_VALUES);
        Ok(json!({"completion": {"values": values, "total": total, "hasMore": has_more}}))
    }
}

/// Every value that `input` allows, with its label, if the definition lists them.
fn candidates(input: &InputDefinition) -> Vec<(String, &str)> {
    let (choices, values) = (&input.constraints().choices, &input.constraints().values);
    let booleans = [false.into(), true.into()];
    let implied = matches!(input.shape(), Shape::Boolean).then_some(&booleans[..]);
    let values = values.as_deref().or(implied).unwrap_or_default().iter();
    let values = values.map(|it| (it.as_str().map_or_else(|| it.to_string(), str::to_owned), ""));
    choices.iter().flatten().map(|it| (it.value.clone(), &*it.label)).chain(values).collect()
}
