use rusqlite::{Transaction, params};
use tool::{Input, Output, Ref, Reply, State, tool};

use crate::{Article, Db, Node, User};

#[derive(Input)]
pub(super) struct Tag(#[input(pattern = "^[a-z][a-z0-9-]*$", max_length = 30)] String);

fn add_tags(db: &Transaction<'_>, node: i64, tags: &[Tag]) -> rusqlite::Result<usize> {
    let mut add = db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?, ?)")?;
    tags.iter().map(|Tag(tag)| add.execute(params![node, tag])).sum()
}

#[derive(Output)]
pub(super) struct Saved {
    /// The article.
    article: Ref<Article>,
}

impl Saved {
    fn fetch(db: &Db, id: i64, verb: &str) -> tool::Result<Reply<Self>> {
        let article = Ref::new(Article(Node::fetch(db, id)?));
        let message = format!("{verb} \"{}\".", article.title);
        Ok(Reply::new(Self { article }).message(message))
    }
}

/// Creates an unpublished article.
#[tool(permission = "write")]
pub(super) fn create_article(
    /// Its headline.
    #[input(min_length = 1, max_length = 120, examples = ["Harbour reopens after storm"])]
    title: &str,
    /// Its text.
    #[input(format = "text")]
    body: &str,
    /// Whose it is. Without edit_any, that must be the caller.
    author: Ref<User>,
    /// What to file it under.
    #[input(default = Vec::new(), max_items = 10)]
    tags: Vec<Tag>,
    db: State<Db>,
) -> tool::Result<Reply<Saved>> {
    let id = db.write(|db| {
        let sql = "INSERT INTO nodes (bundle, title, body, author) VALUES ('article', ?, ?, ?)";
        let id = db.prepare_cached(sql)?.insert(params![title, body, author.id])?;
        add_tags(db, id, &tags)?;
        Ok(id)
    })?;
    Saved::fetch(&db, id, "Created")
}

/// Adds tags to several articles or pages at once.
///
/// # Returns
///
/// How many tags were added that were not there before.
#[tool(permission = "write")]
fn tag_nodes(
    /// What to tag.
    #[input(min_items = 1, max_items = 1000)]
    nodes: Vec<Ref<Node>>,
    /// The tags.
    #[input(min_items = 1, max_items = 10)]
    tags: Vec<Tag>,
    db: State<Db>,
) -> tool::Result<usize> {
    db.write(|db| nodes.iter().map(|node| Ok(add_tags(db, node.id, &tags)?)).sum())
}

/// Makes an article public.
#[tool(permission = "publish")]
fn publish_article(
    /// What to publish.
    article: Ref<Article>,
    db: State<Db>,
) -> tool::Result<Reply<Saved>> {
    db.write(|db| Ok(db.execute("UPDATE nodes SET published = 1 WHERE id = ?", [article.id])?))?;
    Saved::fetch(&db, article.id, "Published")
}

/// Adds a correction to the end of an article. The editor is asked for its wording.
#[tool(permission = "publish", attaches = false)]
fn correct_article(
    /// What to correct.
    article: Ref<Article>,
    /// What should the correction tell readers?
    #[input(ask, min_length = 1, max_length = 500)]
    correction: &str,
    db: State<Db>,
) -> tool::Result<Reply<Saved>> {
    let (sql, notice) =
        ("UPDATE nodes SET body = body || ? WHERE id = ?", format!("\n\nCorrection: {correction}"));
    db.write(|db| Ok(db.execute(sql, params![notice, article.id])?))?;
    Saved::fetch(&db, article.id, "Corrected")
}

/// Deletes an article or a page for good.
#[tool(permission = "delete", destructive)]
fn delete_node(
    /// What to delete.
    node: Ref<Node>,
    db: State<Db>,
) -> tool::Result<Reply<()>> {
    db.write(|db| Ok(db.execute("DELETE FROM nodes WHERE id = ?", [node.id])?))?;
    Ok(Reply::new(()).message(format!("Deleted \"{}\".", node.title)))
}
