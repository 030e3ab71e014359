//! An article that is not saved yet travels between these tools behind a handle.

use serde::{Deserialize, Serialize};
use tool::{Caller, Context, Entity, Error, Operation, Output, Ref, Reply, State, tool};

use super::editing::{Saved, create_article};
use crate::{Db, User};

#[derive(Clone, Serialize, Deserialize)]
struct Draft {
    /// The author's login.
    author: String,
    title: String,
    body: String,
}

impl Entity for Draft {
    const TYPE: &'static str = "draft";

    fn id(&self) -> Option<String> {
        None
    }

    async fn load(_: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(None)
    }

    fn allows(&self, caller: &Caller, _: Operation) -> bool {
        caller.name() == self.author || caller.has("edit_any")
    }

    fn write_draft(&self) -> Option<String> {
        serde_json::to_string(self).ok()
    }

    fn read_draft(draft: &str) -> Option<Self> {
        serde_json::from_str(draft).ok()
    }
}

#[derive(Output)]
struct Drafted {
    /// The draft as it is now.
    draft: Ref<Draft>,
    /// How many words its text has.
    words: usize,
}

impl From<Draft> for Drafted {
    fn from(draft: Draft) -> Self {
        Self { words: draft.body.split_whitespace().count(), draft: Ref::new(draft) }
    }
}

/// Starts an article without saving it.
#[tool(operation = "transform", permission = "write")]
fn draft_article(
    /// Its headline.
    #[input(min_length = 1, max_length = 120)]
    title: String,
    /// Whose it is. Without edit_any, that must be the caller.
    #[input(access = "write")]
    author: Ref<User>,
) -> Drafted {
    Draft { author: author.login.clone(), title, body: String::new() }.into()
}

/// Changes a draft, and gives the new one.
#[tool(operation = "transform", permission = "write")]
fn edit_draft(
    /// What to change.
    draft: Ref<Draft>,
    /// A new headline.
    #[input(min_length = 1, max_length = 120)]
    title: Option<String>,
    /// A paragraph to add at the end.
    #[input(format = "text")]
    paragraph: Option<&str>,
) -> Drafted {
    let mut draft = draft.into_inner();
    draft.title = title.unwrap_or(draft.title);
    draft.body = format!("{}\n\n{}", draft.body, paragraph.unwrap_or_default()).trim().to_owned();
    draft.into()
}

/// Saves a draft as an unpublished article.
#[tool(permission = "write")]
fn save_draft(
    /// What to save.
    draft: Ref<Draft>,
    db: State<Db>,
) -> tool::Result<Reply<Saved>> {
    let author = User::select(&db, "login = ?", [&draft.author])?.pop();
    let author = author.ok_or_else(|| Error::failed("the draft's author has left"))?;
    create_article(&draft.title, &draft.body, Ref::new(author), Vec::new(), db)
}
