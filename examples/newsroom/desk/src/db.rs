use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};
use tool::Error;

/// The format of the database, kept in its `user_version`.
const FORMAT: u32 = 1;

/// The newsroom's database. Its clones share one connection.
#[derive(Clone)]
pub struct Db(Arc<Mutex<Connection>>);

impl Db {
    /// Opens the database, and creates and fills it if it is new.
    pub fn open(path: &Path) -> tool::Result<Self> {
        let cannot = |why: &dyn std::fmt::Display| {
            Error::failed(format!("cannot open {}: {why}", path.display()))
        };
        let connection = Connection::open(path).map_err(|why| cannot(&why))?;
        connection.busy_timeout(Duration::from_secs(10))?;
        let db = Self(Arc::new(Mutex::new(connection)));
        db.write(prepare).map_err(|why| cannot(&why))?;
        db.connection().execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        Ok(db)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back, so the connection is still sound.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a query and reads each row.
    pub fn rows<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> tool::Result<Vec<T>> {
        let connection = self.connection();
        let rows =
            connection.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<_, _>>();
        Ok(rows?)
    }

    /// Makes all of `change`, or none of it.
    pub fn write<T>(
        &self,
        change: impl FnOnce(&Transaction<'_>) -> tool::Result<T>,
    ) -> tool::Result<T> {
        let mut connection = self.connection();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }
}

fn prepare(db: &Transaction<'_>) -> tool::Result<()> {
    match db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? {
        0 => {
            db.execute_batch(include_str!("schema.sql"))?;
            crate::seed::fill(db)?;
            Ok(db.pragma_update(None, "user_version", FORMAT)?)
        }
        FORMAT => Ok(()),
        newer => {
            Err(Error::failed(format!("it has format {newer}, and this program reads {FORMAT}")))
        }
    }
}

/// Ids as a JSON array for `json_each`. What is not a number in its plain form matches no row.
pub(crate) fn id_list(ids: &[String]) -> String {
    let numbers =
        ids.iter().filter(|id| id.parse::<i64>().is_ok_and(|number| number.to_string() == **id));
    format!("[{}]", numbers.map(String::as_str).collect::<Vec<_>>().join(","))
}
