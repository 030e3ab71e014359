use tool::{Runtime, invoker};

use crate::Db;
use crate::tools::saved::Searches;

/// The newsroom's tools on this database, with its saved searches among them.
pub fn runtime(db: &Db) -> tool::Result<Runtime> {
    let searches = Searches::default();
    let mut builder = Runtime::builder().state(db.clone()).state(searches.clone());
    // A draft travels only behind a handle.
    for tool in ["draft_article", "edit_draft", "save_draft"] {
        for invoker in [invoker::CLI, invoker::EXPLORER, invoker::ORCHESTRATION] {
            builder = builder.hide(invoker, tool);
        }
    }
    searches.start(builder, db)
}
