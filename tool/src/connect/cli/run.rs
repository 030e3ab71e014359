//! `run`

use std::io::{self, IsTerminal};

use clap::{Arg, Command};

use super::bar::Bar;
use super::console::{self, Failure, note, print};
use super::{Host, flag, invoker_option, option, store_option};
use crate::connect::interrupt::interrupt;
use crate::connect::report::{failure, success};
use crate::connect::unless;
use crate::definition::Shape;
use crate::definition::text::quote;
use crate::invoker::Capability;
use crate::{Call, CallError, Error, InputDefinition, Outcome, Runner, ToolDefinition, Value};

pub(super) fn command() -> Command {
    Command::new("run")
        .about("Run a tool")
        .arg(Arg::new("ID").required(true).help("The tool"))
        .arg(Arg::new("NAME=VALUE").num_args(0..).help(
            "An input, read by its type: text as it is, a map as JSON, a list as JSON or by repeating the name",
        ))
        .arg(option("input", "JSON|@FILE|-", "The inputs as a JSON object: given here, in a file, or on stdin"))
        .args([invoker_option(), store_option(), flag("yes", "Run a destructive tool without asking")])
        .arg(flag("json", "Print the result, or the failure, as JSON"))
}

pub(super) async fn run(host: &Host<'_>) -> Result<(), Failure> {
    let id = host.value("ID").unwrap_or_default();
    let call = prepare(host, id).await?;
    let runner = Runner::new().timeout(None);
    let mut result = interruptible(&runner, call.clone()).await;
    if let Some(question) = result.as_ref().err().and_then(CallError::question)
        && agrees(question).await
    {
        result = interruptible(&runner, call.confirmed()).await;
    }

    let printed = match &result {
        Ok(outcome) if host.is_set("json") => print(&success(outcome).to_string()),
        Ok(outcome) => print(&for_people(host, outcome)),
        Err(error) if host.is_set("json") => {
            print(&failure(error, host.explain(id, error)).to_string()).and(Err(Failure::Reported))
        }
        Err(error) => {
            note(&format!("error: {}", host.explain(id, error)));
            Err(Failure::Reported)
        }
    };
    // A write that was interrupted or ran out of time must not be cut in half by our exit.
    if unless(interrupt(), runner.drain()).await.is_none() {
        std::process::exit(130);
    }
    printed
}

async fn prepare(host: &Host<'_>, id: &str) -> Result<Call, Failure> {
    let mut call = host.runtime.call_as(id, host.invoker()).caller(host.caller.clone()).by_person();
    if let Some(input) = host.value("input") {
        let path = input.strip_prefix('@').or((input == "-").then_some(input));
        call = call.json(path.map_or_else(|| Ok(input.to_owned()), console::read)?);
    }
    // If there is no definition to be had, the call itself says why.
    let mut tool = host.runtime.describe(id, host.invoker(), &host.caller).await.ok();
    let with_pairs = |call: Call, tool: &Option<_>| {
        let pairs = pairs(host, tool.as_ref())?.into_iter();
        Ok::<_, Failure>(pairs.fold(call, |call, (name, value)| call.input(name, value)))
    };
    // How a text is read may depend on the other inputs.
    if tool.iter().flat_map(ToolDefinition::inputs).any(|input| input.depends_on().is_some()) {
        tool = with_pairs(call.clone(), &tool)?.definition().await.ok().or(tool);
    }
    let call = with_pairs(call, &tool)?;
    Ok(if host.is_set("yes") { call.confirmed() } else { call })
}

fn pairs<'a>(
    host: &Host<'a>,
    tool: Option<&ToolDefinition>,
) -> Result<Vec<(&'a str, Value)>, Failure> {
    let mut inputs = Vec::<(&str, Value)>::new();
    for pair in host.values("NAME=VALUE") {
        let (name, text) = pair.split_once('=').ok_or_else(|| {
            Failure::Usage(format!(
                "{} is not NAME=VALUE; quote a value that has spaces",
                quote(pair)
            ))
        })?;
        let input = tool.and_then(|tool| tool.input(name));
        let value = input.map_or_else(|| text.into(), |input| typed(&input, text));
        match (inputs.iter_mut().find(|(known, _)| *known == name), value) {
            (None, value) => inputs.push((name, value)),
            (Some((_, Value::List(items))), Value::List(more)) => items.extend(more),
            _ if tool.is_none() => {}
            _ => return Err(Failure::Usage(format!("{name} is given twice, and takes one value"))),
        }
    }
    Ok(inputs)
}

/// What `text` means for this input. What cannot be read stays text, for validation to refuse.
fn typed(input: &InputDefinition, text: &str) -> Value {
    match input.shape() {
        Shape::String | Shape::Entity { .. } => text.into(),
        Shape::List(item) if !text.is_empty() && !text.trim_start().starts_with('[') => {
            Value::List(vec![typed(&item, text)])
        }
        Shape::Mixed(forms) => {
            let has = |kind: &str| forms.iter().any(|it| [kind, "any"].contains(&&*it.data_type()));
            match text.parse() {
                Ok(Value::Float(_)) if !has("float") => text.into(),
                Ok(Value::Bool(_)) if !has("boolean") => text.into(),
                parsed => parsed.unwrap_or_else(|_| text.into()),
            }
        }
        _ => text.parse().unwrap_or_else(|_| text.into()),
    }
}

async fn interruptible(runner: &Runner, call: Call) -> Result<Outcome, CallError> {
    let bar = io::stderr().is_terminal().then(Bar::default);
    let call =
        bar.clone().into_iter().fold(call, |call, bar| call.on_progress(move |it| bar.draw(it)));
    let result = unless(interrupt(), runner.run(call)).await;
    bar.iter().for_each(Bar::finish);
    result.unwrap_or_else(|| {
        let note = "a write that has begun is left to finish; interrupt again to leave at once";
        Err(CallError::from(Error::cancelled()).with_note(note))
    })
}

/// Asks the person at the terminal. Without one, the answer is no.
async fn agrees(question: &str) -> bool {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return false;
    }
    note(&format!("{question}\nType yes to go on:"));
    let (sender, answer) = tokio::sync::oneshot::channel();
    // Not on tokio's pool, which would keep the program from ending until a line is typed.
    std::thread::spawn(|| sender.send(io::stdin().lines().next()));
    matches!(
        unless(interrupt(), answer).await,
        Some(Ok(Some(Ok(line)))) if matches!(line.trim().to_lowercase().as_str(), "y" | "yes")
    )
}

fn for_people(host: &Host<'_>, outcome: &Outcome) -> String {
    let mut invokers = host.runtime.invokers().into_iter();
    if invokers.any(|invoker| invoker.id() == host.invoker() && invoker.has(Capability::Reduction))
    {
        return outcome.text();
    }
    let outputs = outcome.has_outputs().then(|| format!("{:#}", outcome.outputs()));
    let lines = [outcome.message().to_owned()].into_iter().chain(outputs);
    let media = outcome.media().iter().map(|media| match media.text() {
        Some(text) => format!("Attached: {media}\n{text}"),
        None => format!("Attached: {media}; --json gives the data"),
    });
    lines.chain(media).chain(outcome.hints().iter().cloned()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_no_form_of_a_mixed_input_could_take_stays_text() {
        let forms = [InputDefinition::new::<u8>("a", ""), InputDefinition::new::<String>("b", "")];
        let who = InputDefinition::mixed("who", "Who.", forms);
        let read = ["7", "1.10", "true"].map(|text| typed(&who, text));
        assert_eq!(read, [7.into(), "1.10".into(), "true".into()]);
    }
}
