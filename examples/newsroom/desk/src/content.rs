//! What MCP hosts get besides the tools: each node as a resource, and a prompt that embeds one.

use tool::{Input, Media, Message, Ref};

use crate::Node;

/// An article or a page, as Markdown.
#[tool::resource(name = "node", uri = "newsroom://nodes/{node}", media_type = "text/markdown")]
fn markdown(
    /// The article or page.
    node: Ref<Node>,
) -> String {
    format!("# {}\n\n{}", node.title, node.body)
}

#[derive(Input)]
enum Focus {
    Clarity,
    Facts,
    Headline,
}

/// Asks for an editor's review of an article or a page.
#[tool::prompt]
fn review(
    /// What to review.
    node: Ref<Node>,
    /// What to look at most closely.
    focus: Option<Focus>,
) -> Vec<Message> {
    let request = match focus {
        None => "Review this text as an editor would.",
        Some(Focus::Clarity) => "Quote each sentence that is hard to follow, and rewrite it.",
        Some(Focus::Facts) => "List the claims in this text that need a source.",
        Some(Focus::Headline) => {
            "Say whether the headline fits the text, and suggest three others."
        }
    };
    let uri = format!("newsroom://nodes/{}", node.id);
    let text = Media::new("text/markdown", markdown(node)).with_uri(uri);
    vec![Message::user(text), Message::user(request)]
}
