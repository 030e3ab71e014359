use rusqlite::params;
use tool::{Context, Error, Output, Ref, State, tool};

use crate::node::{Bundle, NODES, VISIBLE};
use crate::{Db, Node, User};

#[derive(Output)]
pub(super) struct Found {
    /// This page of the matches, the newest first.
    pub nodes: Vec<Teaser>,
    /// How many match in all.
    pub total: u32,
    /// The page to ask for next, if there is one.
    next_page: Option<u32>,
}

#[derive(Output)]
pub(super) struct Teaser {
    /// The article or page.
    pub node: Ref<Node>,
    /// Its headline.
    pub title: String,
    /// Its author's login.
    author: String,
    /// Whether the public can see it.
    published: bool,
    /// The day on which it was written.
    #[output(format = "date")]
    created: String,
}

/// Finds articles and pages. Unpublished ones show only to those who may edit them.
#[tool(operation = "read")]
#[expect(clippy::too_many_arguments, reason = "each is an input")]
pub(super) fn search_nodes(
    /// Words that must all occur in the title or the body.
    #[input(max_length = 200, examples = ["tram budget"])]
    words: Option<&str>,
    /// Only this user's.
    author: Option<Ref<User>>,
    /// Only those with this tag.
    tag: Option<&str>,
    /// Only articles, or only pages.
    bundle: Option<Bundle>,
    /// Which page of the matches to give.
    #[input(default = 1, min = 1, max = 1_000_000)]
    page: u32,
    /// How many matches make a page.
    #[input(default = 10, min = 1, max = 1000)]
    per_page: u32,
    db: State<Db>,
    cx: &Context,
) -> tool::Result<Found> {
    // Each word is quoted, so that none is read as FTS5's own syntax.
    let asked = words.unwrap_or_default().trim();
    let words = asked.split(|char: char| !char.is_alphanumeric());
    let words: Vec<_> =
        words.filter(|word| !word.is_empty()).map(|word| format!("\"{word}\"")).collect();
    if words.is_empty() && !asked.is_empty() {
        return Err(Error::invalid("words", "expected at least one word"));
    }
    let matching = format!(
        "{VISIBLE}
         AND (?3 = '' OR nodes.id IN (SELECT rowid FROM words WHERE words MATCH ?3))
         AND (?4 IS NULL OR author = ?4)
         AND (?5 IS NULL OR nodes.id IN (SELECT node FROM tags WHERE tag = ?5))
         AND (?6 IS NULL OR bundle = ?6)"
    );
    let (caller, words) = (cx.caller(), words.join(" "));
    let (author, bundle) = (author.map(|user| user.id), bundle.map(Bundle::as_str));
    let tag = tag.map(|tag| tag.trim().to_lowercase()).filter(|tag| !tag.is_empty());
    let parameters = params![caller.name(), caller.has("edit_any"), words, author, tag, bundle];

    let total =
        db.rows(&format!("SELECT count(*) FROM {NODES} WHERE {matching}"), parameters, |row| {
            row.get(0)
        })?[0];
    let window = format!(
        "ORDER BY created DESC, nodes.id DESC LIMIT {per_page} OFFSET {}",
        (page - 1) * per_page
    );
    let nodes = Node::select(&db, &format!("{matching} {window}"), parameters)?;
    let teaser = |node: Node| Teaser {
        title: node.title.clone(),
        author: node.author.clone(),
        published: node.published,
        created: node.created.clone(),
        node: Ref::new(node),
    };
    let next_page = (page * per_page < total).then_some(page + 1);
    Ok(Found { nodes: nodes.into_iter().map(teaser).collect(), total, next_page })
}

#[derive(Output)]
struct Statistics {
    /// How many articles there are.
    articles: u32,
    /// How many of them are published.
    published: u32,
    /// The tags, the most used first.
    tags: Vec<TagCount>,
}

#[derive(Output)]
struct TagCount {
    /// The tag.
    tag: String,
    /// How many nodes have it.
    nodes: u32,
}

/// Counts the articles and tags that the caller can see.
#[tool(operation = "read")]
fn statistics(db: State<Db>, cx: &Context) -> tool::Result<Statistics> {
    let caller = params![cx.caller().name(), cx.caller().has("edit_any")];
    let sql = format!(
        "SELECT count(*), count(*) FILTER (WHERE published) FROM {NODES} WHERE {VISIBLE} AND bundle = 'article'"
    );
    let (articles, published) = db.rows(&sql, caller, |row| row.try_into())?[0];
    let sql = format!(
        "SELECT tag, count(*) FROM {NODES} JOIN tags ON node = nodes.id WHERE {VISIBLE} GROUP BY 1 ORDER BY 2 DESC, 1"
    );
    let tags =
        db.rows(&sql, caller, |row| Ok(TagCount { tag: row.get(0)?, nodes: row.get(1)? }))?;
    Ok(Statistics { articles, published, tags })
}
