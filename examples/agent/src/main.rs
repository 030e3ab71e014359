//! Gives a model the newsroom's tools, through any OpenAI-compatible endpoint.
//!
//! `OPENAI_BASE_URL`, `OPENAI_MODEL` and, if it wants one, `OPENAI_API_KEY` say which. The
//! arguments are the task. A destructive call is put to you first.

use std::{env, io};

use newsroom_desk::Db;
use newsroom_subscribers as _;
use serde_json::{Value, json};
use tool::agent::{Agent, Provider};
use tool::{Caller, Error};

const MAX_TURNS: usize = 20;

#[tokio::main]
async fn main() -> tool::Result<()> {
    let setting = |name| env::var(name).map_err(|_| Error::failed(format!("set {name}")));
    let (url, model) = (setting("OPENAI_BASE_URL")?, setting("OPENAI_MODEL")?);
    let path = env::var_os("NEWSROOM_DB").unwrap_or_else(|| "newsroom.db".into());
    let runtime = newsroom_desk::runtime(&Db::open(path.as_ref())?)?;
    let author = Caller::new("city").grant("write").grant("delete");
    let agent = Agent::new(runtime, Provider::OpenAi, author).approve(ask);

    let tools = agent.declarations().await?.tools;
    let task = env::args().skip(1).collect::<Vec<_>>().join(" ");
    let mut messages = vec![json!({"role": "user", "content": task})];
    for _ in 0..MAX_TURNS {
        let request = json!({"model": model, "tools": tools, "messages": messages});
        let message = tokio::task::block_in_place(|| complete(&url, &request))?;
        let answers = agent.answer(&message).await?;
        if answers.is_empty() {
            println!("{}", message["content"].as_str().unwrap_or_default());
            return Ok(());
        }
        messages.push(message);
        messages.extend(answers.iter().map(tool::Value::to_json));
    }
    Err(Error::failed(format!("the model was not done after {MAX_TURNS} turns")))
}

fn complete(url: &str, request: &Value) -> tool::Result<Value> {
    let mut post = ureq::post(format!("{}/chat/completions", url.trim_end_matches('/')));
    if let Ok(key) = env::var("OPENAI_API_KEY") {
        post = post.header("Authorization", format!("Bearer {key}"));
    }
    let mut response: Value = post.send_json(request)?.body_mut().read_json()?;
    let message = response.pointer_mut("/choices/0/message").map(Value::take);
    message.ok_or_else(|| Error::failed(format!("the response has no message: {response}")))
}

async fn ask(question: String) -> bool {
    eprintln!("{question}\nType yes to go on:");
    let line = tokio::task::block_in_place(|| io::stdin().lines().next());
    matches!(line, Some(Ok(line)) if line.trim() == "yes")
}
