//! `list` and `info`

use clap::{Arg, Command};

use super::console::{Failure, note, print, table};
use super::{Host, flag, invoker_option};
use crate::{ToolDefinition, Value};

pub(super) fn list_command() -> Command {
    Command::new("list")
        .about("List the tools that the caller may use")
        .arg(Arg::new("WORDS").num_args(0..).help("Only tools that mention all of these"))
        .args([invoker_option(), flag("json", "Print the definitions as JSON")])
}

pub(super) fn info_command() -> Command {
    Command::new("info")
        .about("Show a tool's inputs and outputs, and the subscribers that apply")
        .arg(Arg::new("ID").required(true).help("The tool"))
        .args([invoker_option(), flag("json", "Print the definition and its schemas as JSON")])
}

pub(super) async fn list(host: &Host<'_>) -> Result<(), Failure> {
    let mut tools = host.runtime.catalog(host.invoker(), &host.caller).await?;
    tools.retain(|tool| {
        let text = [tool.id(), tool.label(), tool.description()].join(" ").to_lowercase();
        host.values("WORDS")
            .flat_map(str::split_whitespace)
            .all(|word| text.contains(&word.to_lowercase()))
    });
    if host.is_set("json") {
        print(&format!("{:#}", tools.iter().map(ToolDefinition::to_value).collect::<Value>()))?;
    } else if tools.is_empty() {
        note("no tools match");
    } else {
        let row = |tool: &ToolDefinition| {
            [tool.id().to_owned(), effect(tool), summary(tool.description())]
        };
        let header = ["ID", "OPERATION", "DESCRIPTION"].map(str::to_owned);
        print(&table(&[header].into_iter().chain(tools.iter().map(row)).collect::<Vec<_>>()))?;
    }
    host.mention_hidden();
    Ok(())
}

pub(super) async fn info(host: &Host<'_>) -> Result<(), Failure> {
    let id = host.value("ID").unwrap_or_default();
    let tool = host.runtime.describe(id, host.invoker(), &host.caller).await;
    let tool = tool.map_err(|error| Failure::Failed(host.explain(id, &error)))?;
    let subscribers = host.runtime.subscribers(id, host.invoker(), &host.caller)?;
    let data = crate::connect::report::details(&tool, &subscribers);
    if host.is_set("json") {
        return print(&format!("{data:#}"));
    }

    let permission = tool.permission().map(|name| format!(", needs {name:?}")).unwrap_or_default();
    let mut sections = vec![
        format!("{}: {} ({}{permission})", tool.id(), tool.label(), effect(&tool)),
        tool.description().to_owned(),
    ];
    let outputs =
        if tool.promises_outputs() { "Outputs" } else { "Outputs (a subscriber may change them)" };
    for (title, key) in [("Inputs", "inputs"), (outputs, "outputs")] {
        let mut lines = Vec::new();
        describe_all(&data[key], 1, &mut lines);
        sections.push(format!(
            "{title}:\n{}",
            if lines.is_empty() { "  none".into() } else { lines.join("\n") }
        ));
    }
    let rows: Vec<_> = subscribers
        .iter()
        .map(|it| [format!("  {}", it.event()), it.name().into(), it.location().to_string()])
        .collect();
    if host.value("invoker").is_some() && !rows.is_empty() {
        sections.push(format!("Subscribers, in order:\n{}", table(&rows)));
    }
    print(&sections.join("\n\n"))
}

fn effect(tool: &ToolDefinition) -> String {
    format!("{}{}", tool.operation(), if tool.is_destructive() { ", destructive" } else { "" })
}

/// The first paragraph, on one line.
fn summary(description: &str) -> String {
    description.lines().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn describe_all(fields: &Value, depth: usize, lines: &mut Vec<String>) {
    let margin = "  ".repeat(depth);
    for field in fields.as_list().unwrap_or_default() {
        lines.push(format!(
            "{margin}{}: {}",
            field["name"].as_str().unwrap_or_default(),
            facts(field)
        ));
        let description = field["description"].as_str().unwrap_or_default();
        lines.extend(description.lines().map(|line| format!("{margin}    {line}")));
        let innermost =
            std::iter::successors(Some(field), |outer| item(outer)).last().unwrap_or(field);
        for part in ["fields", "variants", "forms"] {
            describe_all(&innermost[part], depth + 2, lines);
        }
    }
}

fn item(field: &Value) -> Option<&Value> {
    field.get("items").or(field.get("values"))
}

/// The type and the rules, as in `integer, min 1, default 3`.
fn facts(field: &Value) -> String {
    let mut kind = field["type"].as_str().unwrap_or_default().to_owned();
    kind.extend(item(field).map(|item| format!(" of ({})", facts(item))));
    let mut facts = vec![kind];
    facts.extend((field["required"] == Value::Bool(false)).then(|| "optional".to_owned()));
    facts.extend(
        ["nullable", "sensitive"]
            .into_iter()
            .filter(|flag| field.get(flag).is_some())
            .map(Into::into),
    );
    for (name, rule) in field["constraints"].as_map().unwrap_or_default() {
        facts.push(match rule.as_list() {
            Some(all) => {
                let all = all.iter().filter_map(|one| one.get("value").unwrap_or(one).as_str());
                format!("{name} {}", all.collect::<Vec<_>>().join(" | "))
            }
            None => format!("{name} {rule}"),
        });
    }
    facts.extend(
        ["default", "examples", "depends_on"]
            .iter()
            .filter_map(|key| Some(format!("{key} {}", field.get(key)?))),
    );
    facts.join(", ")
}
