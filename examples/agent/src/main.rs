//! Gives a model the newsroom's tools, through any OpenAI-compatible endpoint.
//!
//! Set `OPENAI_BASE_URL`, `OPENAI_MODEL` and, if the endpoint needs a key, `OPENAI_API_KEY`. The
//! command's arguments are the task. The program asks you before it runs a destructive tool.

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
        let response = tokio::task::block_in_place(|| complete(&url, &request))?;
        let answers = agent.answer(&response).await?;
        if answers.is_empty() {
            let message = &response["choices"][0]["message"];
            println!("{}", message["content"].as_str().unwrap_or_default());
            return Ok(());
        }
        messages.extend(agent.replay(&response)?.iter().map(tool::Value::to_json));
        messages.extend(answers.iter().map(tool::Value::to_json));
    }
    Err(Error::failed(format!("the model was not done after {MAX_TURNS} turns")))
}

fn complete(url: &str, request: &Value) -> tool::Result<Value> {
    let mut post = ureq::post(format!("{}/chat/completions", url.trim_end_matches('/')));
    if let Ok(key) = env::var("OPENAI_API_KEY") {
        post = post.header("Authorization", format!("Bearer {key}"));
    }
    let response: Value = post.send_json(request)?.body_mut().read_json()?;
    if response["choices"][0].is_null() {
        return Err(Error::failed(format!("the response has no message: {response}")));
    }
    Ok(response)
}

async fn ask(question: String) -> bool {
    eprintln!("{question}\nType yes to continue:");
    let line = tokio::task::block_in_place(|| io::stdin().lines().next());
    matches!(line, Some(Ok(line)) if line.trim() == "yes")
}
