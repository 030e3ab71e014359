//! A search that is saved in the database is a tool.

use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::params;
use tool::{
    Builder, Context, DynamicTool, InputDefinition, Operation, OutputDefinition, Ref, Reply,
    Runtime, State, Value, tool,
};

use super::search::{Teaser, search_nodes};
use crate::{Db, Node};

/// The runtime that offers them. The lock keeps two new searches from each leaving the other out.
#[derive(Clone, Default)]
pub(crate) struct Searches(Arc<Mutex<Option<Runtime>>>);

impl Searches {
    pub(crate) fn start(&self, builder: Builder, db: &Db) -> tool::Result<Runtime> {
        let runtime = with_searches(builder, db)?;
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(runtime.clone());
        Ok(runtime)
    }

    fn reload(&self, db: &Db) -> tool::Result<()> {
        if let Some(runtime) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            runtime.replace(&with_searches(runtime.to_builder(), db)?);
        }
        Ok(())
    }
}

fn with_searches(builder: Builder, db: &Db) -> tool::Result<Runtime> {
    let saved =
        db.rows("SELECT name, description, words, tag FROM searches", [], |row| row.try_into())?;
    Ok(saved
        .into_iter()
        .map(as_tool)
        .fold(builder.without_dynamic_tools(), Builder::tool)
        .build()?)
}

fn as_tool(
    (name, description, words, tag): (String, String, Option<String>, Option<String>),
) -> DynamicTool {
    let search = move |inputs: Value, cx: Context| {
        let (words, tag) = (words.clone(), tag.clone());
        async move {
            let (db, count) =
                (State::new(cx.state::<Db>()?.clone()), inputs["count"].as_u64().unwrap_or(1));
            let found = search_nodes(
                words.as_deref(),
                None,
                tag.as_deref(),
                None,
                1,
                count.try_into()?,
                db,
                &cx,
            )?;
            let row = |Teaser { node, title, .. }| {
                Value::map([("node", Value::from(node)), ("title", title.into())])
            };
            Ok(Value::map([
                ("nodes", found.nodes.into_iter().map(row).collect()),
                ("total", Value::from(found.total)),
            ]))
        }
    };
    let row = [
        OutputDefinition::new::<Ref<Node>>("node", "The article or page."),
        OutputDefinition::new::<String>("title", "Its headline."),
    ];
    DynamicTool::new(&format!("saved:{name}"), description, search)
        .operation(Operation::Read)
        .blocking()
        .input(
            InputDefinition::new::<u32>("count", "How many to give.")
                .min(1)
                .max(1000)
                .with_default(10),
        )
        .output(OutputDefinition::list(
            "nodes",
            "The newest matches.",
            OutputDefinition::map("", "", row),
        ))
        .output(OutputDefinition::new::<u32>("total", "How many match in all."))
}

async fn tags_in_use(tag: InputDefinition, cx: &Context) -> tool::Result<InputDefinition> {
    let sql = "SELECT DISTINCT tag FROM tags JOIN nodes ON id = node WHERE published ORDER BY 1";
    Ok(tag.choices(cx.state::<Db>()?.rows(sql, [], |row| row.get::<_, String>(0))?))
}

/// Saves a search as the tool `saved:NAME`, in place of any of that name.
#[tool(permission = "administer")]
fn save_search(
    /// What to call it.
    #[input(pattern = "^[a-z][a-z0-9_]*$", max_length = 40, examples = ["ferry_news"])]
    name: &str,
    /// What it finds, for those who will use it.
    #[input(pattern = "[A-Za-z]", max_length = 500)]
    description: &str,
    /// Words that must all occur.
    #[input(pattern = "[A-Za-z0-9]", max_length = 200)]
    words: Option<&str>,
    /// Only those with this tag.
    #[input(refine = tags_in_use)]
    tag: Option<&str>,
    db: State<Db>,
    searches: State<Searches>,
) -> tool::Result<Reply<()>> {
    db.write(|db| {
        Ok(db.execute(
            "REPLACE INTO searches VALUES (?, ?, ?, ?)",
            params![name, description, words, tag],
        )?)
    })?;
    searches.reload(&db)?;
    Ok(Reply::new(()).message(format!("It is now the tool saved:{name}.")))
}
