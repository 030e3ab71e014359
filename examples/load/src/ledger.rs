//! What callers were told of their writes, to hold against the database.

use std::collections::HashMap;
use std::sync::Mutex;

use newsroom_desk::Db;

use crate::server::login;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Told {
    /// It must be there once.
    Saved,
    /// It was refused, or the server stopped without taking it up. It must not be there.
    NotSaved,
    /// The caller left without the answer. It may be there once.
    Nothing,
}

/// Each write's title, with its author and what they were told.
#[derive(Default)]
pub struct Ledger(Mutex<HashMap<String, (usize, Told)>>);

pub struct Audit {
    pub acknowledged: usize,
    pub unacknowledged: usize,
    pub late: usize,
    pub violations: Vec<String>,
}

impl Ledger {
    pub fn note(&self, title: &str, author: usize, told: Told) {
        self.0.lock().unwrap().insert(title.to_owned(), (author, told));
    }

    pub fn audit(self, db: &Db) -> tool::Result<Audit> {
        let writes = self.0.into_inner().unwrap();
        let sql = "SELECT title, login FROM nodes JOIN users ON users.id = author WHERE title LIKE 'owner:%'";
        let mut found = HashMap::<String, Vec<String>>::new();
        for (title, author) in db.rows(sql, [], |row| row.try_into())? {
            found.entry(title).or_default().push(author);
        }
        let mut violations = Vec::new();
        for (title, (author, told)) in &writes {
            match (told, found.remove(title).unwrap_or_default().as_slice()) {
                (Told::Saved | Told::Nothing, [only]) if *only == login(*author) => {}
                (Told::NotSaved | Told::Nothing, []) => {}
                (_, authors) => violations.push(format!("{title}: {told:?}, but by {authors:?}")),
            }
        }
        violations.extend(found.keys().map(|title| format!("{title} was never sent")));

        let sql = "SELECT text, count(*) FROM outbox GROUP BY text";
        let late: Vec<(String, u32)> = db.rows(sql, [], |row| row.try_into())?;
        // These are in the ledger only if their caller was told that nothing was done.
        let broken = late.iter().filter(|(text, rows)| *rows != 2 || writes.contains_key(text));
        violations
            .extend(broken.map(|(text, rows)| format!("{text} has {rows} rows in the outbox")));

        let acknowledged = writes.values().filter(|(_, told)| *told == Told::Saved).count();
        let unacknowledged = writes.len() - acknowledged;
        Ok(Audit { acknowledged, unacknowledged, late: late.len(), violations })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_doubled_refused_or_halved_write_is_found() {
        let (db, ledger) = (Db::open(":memory:".as_ref()).unwrap(), Ledger::default());
        let rows = "UPDATE users SET login = 'reporter0' WHERE id = 1;
            INSERT INTO outbox VALUES ('', 1, 'halved');
            INSERT INTO nodes (bundle, title, body, author) SELECT 'article', column1, '', 1
            FROM (VALUES ('owner:fine'), ('owner:doubled'), ('owner:doubled'), ('owner:refused'))";
        db.write(|db| Ok(db.execute_batch(rows)?)).unwrap();
        for title in ["owner:fine", "owner:lost", "owner:doubled"] {
            ledger.note(title, 0, Told::Saved);
        }
        ledger.note("owner:refused", 0, Told::NotSaved);
        let violations = ledger.audit(&db).unwrap().violations;
        assert_eq!(violations.len(), 4, "{violations:?}");
        assert!(!violations.concat().contains("fine"));
    }
}
