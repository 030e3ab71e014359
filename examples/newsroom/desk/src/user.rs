use std::collections::HashMap;

use rusqlite::{Params, params};
use sha2::{Digest, Sha256};
use tool::{Caller, Context, Entity, Input, Operation, Output};

use crate::db::{Db, id_list};

/// Someone who works in the newsroom. A [`Caller`]'s name is a user's login.
#[derive(Clone, Debug)]
pub struct User {
    pub(crate) id: i64,
    pub(crate) login: String,
    pub(crate) name: String,
    pub(crate) email: String,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, Input, Output)]
pub(crate) enum Role {
    Author,
    Editor,
    Administrator,
}

/// Keys are long and random, so a fast hash is enough to keep a stolen database from giving them.
pub(crate) fn digest(key: &str) -> Vec<u8> {
    Sha256::digest(key).to_vec()
}

impl User {
    /// The user with this address, in any case.
    pub fn by_email(db: &Db, email: &str) -> tool::Result<Option<Self>> {
        Ok(Self::select(db, "email = ?", [email])?.pop())
    }

    /// The user whose key for this invoker's connector is `key`.
    pub fn by_key(db: &Db, invoker: &str, key: &str) -> tool::Result<Option<Self>> {
        let holds = "id IN (SELECT user FROM keys WHERE invoker = ? AND digest = ?)";
        Ok(Self::select(db, holds, params![invoker, digest(key)])?.pop())
    }

    /// This user as a caller, with the permissions of their role.
    pub fn caller(&self) -> Caller {
        let permissions: &[&str] = match self.role {
            Role::Author => &["write"],
            Role::Editor => &["write", "edit_any", "publish", "delete", "notify"],
            Role::Administrator => &["*"],
        };
        permissions.iter().copied().fold(Caller::new(&self.login), Caller::grant)
    }

    pub(crate) fn select(
        db: &Db,
        condition: &str,
        parameters: impl Params,
    ) -> tool::Result<Vec<Self>> {
        let sql =
            format!("SELECT id, login, name, email, role FROM users WHERE {condition} ORDER BY id");
        db.rows(&sql, parameters, |row| {
            let role = match row.get_ref(4)?.as_str()? {
                "administrator" => Role::Administrator,
                "editor" => Role::Editor,
                _ => Role::Author,
            };
            Ok(Self {
                id: row.get(0)?,
                login: row.get(1)?,
                name: row.get(2)?,
                email: row.get(3)?,
                role,
            })
        })
    }
}

impl Entity for User {
    const TYPE: &'static str = "user";

    fn id(&self) -> Option<String> {
        Some(self.id.to_string())
    }

    async fn load(id: &str, cx: &Context) -> tool::Result<Option<Self>> {
        Ok(Self::load_many(&[id.to_owned()], cx).await?.remove(id))
    }

    async fn load_many(ids: &[String], cx: &Context) -> tool::Result<HashMap<String, Self>> {
        let users =
            Self::select(cx.state()?, "id IN (SELECT value FROM json_each(?))", [id_list(ids)])?;
        Ok(users.into_iter().map(|user| (user.id.to_string(), user)).collect())
    }

    fn allows(&self, caller: &Caller, operation: Operation) -> bool {
        operation.is_read_only() || caller.name() == self.login || caller.has("edit_any")
    }

    fn label(&self) -> Option<String> {
        Some(self.name.clone())
    }
}
