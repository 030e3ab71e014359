use rusqlite::params;
use tool::{Context, Entity, Error, Operation, Output, Ref, State, tool};

use crate::node::{Bundle, VISIBLE};
use crate::{Db, Node, User};

#[derive(Output)]
pub(super) struct Content {
    /// The article or page.
    node: Ref<Node>,
    /// Which of the two it is.
    bundle: Bundle,
    /// Its headline.
    title: String,
    /// Its author's login.
    author: String,
    /// Whether the public can see it.
    published: bool,
    /// What it is filed under.
    tags: Vec<String>,
    /// Its text.
    #[output(format = "text")]
    body: String,
}

impl From<Node> for Content {
    fn from(node: Node) -> Self {
        let Node { bundle, title, author, published, tags, body, .. } = node.clone();
        Self { node: Ref::new(node), bundle, title, author, published, tags, body }
    }
}

/// Reads an article or a page.
#[tool(operation = "read")]
fn read_node(
    /// What to read.
    node: Ref<Node>,
) -> Content {
    node.into_inner().into()
}

/// Gives the whole text of an article or a page, and nothing else.
///
/// # Returns
///
/// The text.
#[tool(operation = "read")]
#[output(format = "text")]
fn full_text(
    /// Whose text to give.
    node: Ref<Node>,
) -> String {
    node.into_inner().body
}

/// Reads a user's newest article.
#[tool(operation = "read")]
fn latest_article(
    /// Who wrote it.
    author: Ref<User>,
    db: State<Db>,
    cx: &Context,
) -> tool::Result<Content> {
    let clauses = format!(
        "{VISIBLE} AND bundle = 'article' AND author = ?3 ORDER BY created DESC, nodes.id DESC LIMIT 1"
    );
    let mut nodes = Node::select(
        &db,
        &clauses,
        params![cx.caller().name(), cx.caller().has("edit_any"), author.id],
    )?;
    nodes
        .pop()
        .map(Content::from)
        .ok_or_else(|| Error::failed(format!("{} has no articles", author.name)))
}

/// Explains what the caller may do with an article or a page, and why.
///
/// # Returns
///
/// The explanation.
#[tool(operation = "explain")]
fn explain_access(
    /// The article or page.
    node: Ref<Node>,
    cx: &Context,
) -> String {
    if !node.allows(cx.caller(), Operation::Write) {
        return format!(
            "You may only read it: it belongs to {}, and you lack edit_any.",
            node.author
        );
    }
    let (granted, lacking): (Vec<_>, Vec<_>) = ["write", "publish", "delete"]
        .into_iter()
        .partition(|permission| cx.caller().has(permission));
    let list =
        |names: Vec<&str>| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    format!(
        "You may change it as far as your permissions go. Granted: {}. Lacking: {}.",
        list(granted),
        list(lacking)
    )
}

#[derive(Output)]
struct Length {
    /// How many words the text has.
    words: usize,
    /// How long it takes to read, rounded up.
    minutes: usize,
}

/// Estimates how long a text takes to read.
#[tool(operation = "transform")]
fn reading_time(
    /// The text.
    #[input(format = "text")]
    text: &str,
    /// How fast the reader is.
    #[input(default = 220, min = 50, max = 1000)]
    words_per_minute: usize,
) -> Length {
    let words = text.split_whitespace().count();
    Length { words, minutes: words.div_ceil(words_per_minute) }
}
