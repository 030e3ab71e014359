use std::collections::HashMap;
use std::ops::Deref;

use rusqlite::Params;
use tool::{Caller, Context, Entity, Input, Operation, Output};

use crate::db::{Db, id_list};

/// A piece of content: an article or a page.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) id: i64,
    pub(crate) bundle: Bundle,
    pub(crate) title: String,
    pub(crate) body: String,
    /// The author's login.
    pub(crate) author: String,
    pub(crate) published: bool,
    pub(crate) created: String,
    pub(crate) tags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Input, Output)]
pub(crate) enum Bundle {
    Article,
    Page,
}

impl Bundle {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Article => "article",
            Self::Page => "page",
        }
    }
}

/// What a query selects nodes from.
pub(crate) const NODES: &str = "nodes JOIN users ON users.id = nodes.author";

/// The rule for reading in [`Node::allows`], for queries that count or page. `?1` is the caller's
/// name, and `?2` whether they have `edit_any`.
pub(crate) const VISIBLE: &str = "(published OR login = ?1 OR ?2)";

impl Node {
    pub(crate) fn select(
        db: &Db,
        clauses: &str,
        parameters: impl Params,
    ) -> tool::Result<Vec<Self>> {
        let sql = format!(
            "SELECT nodes.id, bundle, title, body, login, published, created,
                    (SELECT group_concat(tag, ' ' ORDER BY tag) FROM tags WHERE node = nodes.id)
             FROM {NODES} WHERE {clauses}"
        );
        db.rows(&sql, parameters, |row| {
            let tags = row.get_ref(7)?.as_str_or_null()?.unwrap_or_default();
            Ok(Self {
                id: row.get(0)?,
                bundle: if row.get_ref(1)?.as_str()? == "page" {
                    Bundle::Page
                } else {
                    Bundle::Article
                },
                title: row.get(2)?,
                body: row.get(3)?,
                author: row.get(4)?,
                published: row.get(5)?,
                created: row.get(6)?,
                tags: tags.split_whitespace().map(str::to_owned).collect(),
            })
        })
    }

    /// The node as it is now, after a change.
    pub(crate) fn fetch(db: &Db, id: i64) -> tool::Result<Self> {
        let node = Self::select(db, "nodes.id = ?", [id])?.pop();
        node.ok_or_else(|| tool::Error::failed("someone has just deleted the node"))
    }
}

impl Entity for Node {
    const TYPE: &'static str = "node";

    fn id(&self) -> Option<String> {
        Some(self.id.to_string())
    }

    async fn load(id: &str, cx: &Context) -> tool::Result<Option<Self>> {
        Ok(Self::load_many(&[id.to_owned()], cx).await?.remove(id))
    }

    async fn load_many(ids: &[String], cx: &Context) -> tool::Result<HashMap<String, Self>> {
        let nodes = Self::select(
            cx.state()?,
            "nodes.id IN (SELECT value FROM json_each(?))",
            [id_list(ids)],
        )?;
        Ok(nodes.into_iter().map(|node| (node.id.to_string(), node)).collect())
    }

    fn allows(&self, caller: &Caller, operation: Operation) -> bool {
        (self.published && operation.is_read_only())
            || caller.name() == self.author
            || caller.has("edit_any")
    }

    fn label(&self) -> Option<String> {
        Some(self.title.clone())
    }
}

/// A node of the bundle `article`.
#[derive(Clone, Debug)]
pub struct Article(pub(crate) Node);

impl Deref for Article {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Entity for Article {
    const TYPE: &'static str = Node::TYPE;
    const BUNDLE: Option<&'static str> = Some("article");

    fn id(&self) -> Option<String> {
        self.0.id()
    }

    async fn load(id: &str, cx: &Context) -> tool::Result<Option<Self>> {
        Ok(Self::load_many(&[id.to_owned()], cx).await?.remove(id))
    }

    async fn load_many(ids: &[String], cx: &Context) -> tool::Result<HashMap<String, Self>> {
        let nodes = Node::load_many(ids, cx).await?.into_iter();
        Ok(nodes
            .filter(|(_, node)| node.bundle == Bundle::Article)
            .map(|(id, node)| (id, Self(node)))
            .collect())
    }

    fn allows(&self, caller: &Caller, operation: Operation) -> bool {
        self.0.allows(caller, operation)
    }

    fn label(&self) -> Option<String> {
        self.0.label()
    }
}
