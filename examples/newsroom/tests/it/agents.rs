use serde_json::Value;

use crate::newsroom::Newsroom;

/// `--nocapture` shows the figures of docs/agents.md.
#[test]
fn rows_take_fewer_tokens_than_their_json_and_nothing_takes_more() {
    let newsroom = Newsroom::new();
    let tokens = |text: &str| tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len();
    for (call, least_saved) in [
        ("search_nodes per_page=100", 20),
        ("list_users", 10),
        ("statistics", 20),
        ("reading_time text=a", 0),
    ] {
        let call = format!("{call} --invoker ai_agents --grant *");
        let json = tokens(&newsroom.outputs(&call).to_string());
        let text = tokens(newsroom.run(&format!("run {call}")).stdout.trim_end());
        println!("{call}: {text} tokens, as JSON {json}");
        assert!(text * 100 <= json * (100 - least_saved), "{call}");
    }
}

#[test]
fn declarations_are_printed_for_each_provider_with_what_is_hidden() {
    let newsroom = Newsroom::new();
    for reader in ["openai", "openai-responses --strict", "anthropic --strict", "gemini"] {
        let ran = newsroom.run(&format!("schema --for {reader}"));
        let tools: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
        assert!(
            tools.len() > 5
                && ran.stdout.contains("node handle")
                && !ran.stdout.contains("delete_node")
        );
        assert!(ran.stderr.contains("hidden for lack of a grant"), "{}", ran.stderr);
    }
}
