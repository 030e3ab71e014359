//! The commands `list` and `info`, which show tools, prompts and resources to a person.

use clap::{Arg, Command};

use super::args::{flag, invoker_option};
use super::console::{Failure, note, print, table};
use super::invocation::Invocation;
use crate::connect::{offered, report};
use crate::definition::Role;
use crate::{CallError, ToolDefinition, Value};

pub(super) fn list_command() -> Command {
    Command::new("list")
        .about("List the tools, prompts and resources that the caller may use")
        .arg(Arg::new("WORDS").num_args(0..).help("Only those that mention all of these"))
        .args([invoker_option(), flag("json", "Print the definitions as JSON")])
}

pub(super) fn info_command() -> Command {
    Command::new("info")
        .about("Show a tool's inputs and outputs, and the subscribers that apply")
        .arg(Arg::new("ID").required(true).help("The tool, or prompt:NAME or resource:NAME"))
        .args([invoker_option(), flag("json", "Print the definition and its schemas as JSON")])
}

pub(super) async fn list(invocation: &Invocation<'_>) -> Result<(), Failure> {
    let mut tools =
        offered::catalog(&invocation.runtime, invocation.invoker(), &invocation.caller).await?;
    tools.retain(|tool| {
        let uri = tool.uri().unwrap_or_default();
        let text = [tool.id(), tool.label(), tool.description(), uri].join(" ").to_lowercase();
        invocation
            .values("WORDS")
            .flat_map(str::split_whitespace)
            .all(|word| text.contains(&word.to_lowercase()))
    });
    if invocation.is_set("json") {
        print(&format!("{:#}", tools.iter().map(ToolDefinition::to_value).collect::<Value>()))?;
    } else if tools.is_empty() {
        note("no tools match");
    } else {
        let row = |tool: &ToolDefinition| {
            [tool.id().to_owned(), operation(tool), summary(tool.description())]
        };
        let header = ["ID", "OPERATION", "DESCRIPTION"].map(str::to_owned);
        print(&table(&[header].into_iter().chain(tools.iter().map(row)).collect::<Vec<_>>()))?;
    }
    offered::roles(invocation.invoker()).iter().for_each(|role| invocation.report_hidden(*role));
    Ok(())
}

pub(super) async fn info(invocation: &Invocation<'_>) -> Result<(), Failure> {
    let id = invocation.value("ID").unwrap_or_default();
    let tool = describe(invocation, id).await;
    let tool = tool.map_err(|error| Failure::Failed(invocation.explain(id, &error)))?;
    let subscribers =
        invocation.runtime.subscribers(id, invocation.invoker(), &invocation.caller)?;
    let details = report::details(&tool, &subscribers);
    if invocation.is_set("json") {
        return print(&format!("{details:#}"));
    }

    let permission = tool.permission().map(|name| format!(", needs {name:?}")).unwrap_or_default();
    let mut sections = vec![
        format!("{}: {} ({}{permission})", tool.id(), tool.label(), operation(&tool)),
        tool.description().to_owned(),
    ];
    let media_type = tool.media_type().map(|it| format!(" ({it})")).unwrap_or_default();
    sections.extend(tool.uri().map(|uri| format!("URI: {uri}{media_type}")));
    let outputs =
        if tool.promises_outputs() { "Outputs" } else { "Outputs (a subscriber may change them)" };
    let outputs = (tool.role() == Role::Tool).then_some((outputs, "outputs"));
    for (title, key) in [("Inputs", "inputs")].into_iter().chain(outputs) {
        let mut lines = Vec::new();
        describe_fields(&details[key], 1, &mut lines);
        sections.push(format!(
            "{title}:\n{}",
            if lines.is_empty() { "  none".into() } else { lines.join("\n") }
        ));
    }
    let rows: Vec<_> = subscribers
        .iter()
        .map(|subscriber| {
            [
                format!("  {}", subscriber.event()),
                subscriber.name().into(),
                subscriber.location().to_string(),
            ]
        })
        .collect();
    if invocation.value("invoker").is_some() && !rows.is_empty() {
        sections.push(format!("Subscribers, in order:\n{}", table(&rows)));
    }
    print(&sections.join("\n\n"))
}

/// Returns the published definition of the tool, prompt or resource `id`.
async fn describe(invocation: &Invocation<'_>, id: &str) -> Result<ToolDefinition, CallError> {
    let (Invocation { runtime, caller, .. }, invoker) = (invocation, invocation.invoker());
    match invocation.declared().find(|it| it.id() == id && it.role() != Role::Tool) {
        Some(it) => {
            let call = runtime.call_to(it.role(), it.uri().unwrap_or(it.wire_name()), invoker);
            call.caller(caller.clone()).definition().await
        }
        None => runtime.describe(id, invoker, caller).await,
    }
}

/// Returns a tool's operation, or else `prompt` or `resource`.
fn operation(tool: &ToolDefinition) -> String {
    if tool.role() != Role::Tool {
        return tool.role().to_string();
    }
    format!("{}{}", tool.operation(), if tool.is_destructive() { ", destructive" } else { "" })
}

/// Returns a description's first paragraph, on one line.
fn summary(description: &str) -> String {
    description.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Appends the lines that describe `fields` and their members, indented by `depth`.
fn describe_fields(fields: &Value, depth: usize, lines: &mut Vec<String>) {
    let margin = "  ".repeat(depth);
    for field in fields.as_list().unwrap_or_default() {
        lines.push(format!(
            "{margin}{}: {}",
            field["name"].as_str().unwrap_or("either"),
            signature(field)
        ));
        let description = field["description"].as_str().unwrap_or_default();
        lines.extend(description.lines().map(|line| format!("{margin}    {line}")));
        let innermost =
            std::iter::successors(Some(field), |outer| item(outer)).last().unwrap_or(field);
        for part in ["fields", "variants", "forms"] {
            describe_fields(&innermost[part], depth + 2, lines);
        }
    }
}

/// Returns the definition of a list's items, or of the values of a map with free keys.
fn item(field: &Value) -> Option<&Value> {
    field.get("items").or(field.get("values").filter(|_| field.get("fields").is_none()))
}

/// Returns a field's type and constraints, as in `integer, min 1, default 3`.
fn signature(field: &Value) -> String {
    let mut kind = field["type"].as_str().unwrap_or_default().to_owned();
    kind.extend(item(field).map(|item| format!(" of ({})", signature(item))));
    let mut parts = vec![kind];
    parts.extend((field["required"] == Value::Bool(false)).then(|| "optional".to_owned()));
    parts.extend(
        ["nullable", "sensitive"]
            .into_iter()
            .filter(|flag| field.get(flag).is_some())
            .map(Into::into),
    );
    for (name, rule) in field["constraints"].as_map().unwrap_or_default() {
        parts.push(match rule.as_list() {
            Some(items) => {
                let items = items.iter().map(|item| item.get("value").unwrap_or(item));
                let texts = items.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into));
                format!("{name} {}", texts.collect::<Vec<_>>().join(" | "))
            }
            None => format!("{name} {rule}"),
        });
    }
    let other_values = field.get("values").filter(|_| item(field).is_none());
    parts.extend(other_values.map(|values| format!("other keys of ({})", signature(values))));
    parts.extend(field.get("computed_default").map(|_| "computed default".to_owned()));
    parts.extend(
        ["default", "examples", "aliases", "depends_on"]
            .iter()
            .filter_map(|key| Some(format!("{key} {}", field.get(key)?))),
    );
    parts.join(", ")
}
