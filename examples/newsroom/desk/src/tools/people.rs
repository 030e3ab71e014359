use rusqlite::params;
use tool::{Input, Output, Ref, Reply, State, invoker, tool};

use crate::user::{Role, digest};
use crate::{Db, User};

#[derive(Output)]
struct Colleague {
    /// The user.
    user: Ref<User>,
    /// What they sign in as.
    login: String,
    /// Their name.
    name: String,
    /// Their address at work.
    #[output(format = "email")]
    email: String,
    /// What they are here to do.
    role: Role,
}

/// Lists everyone who works in the newsroom.
///
/// # Returns
///
/// The users.
#[tool(operation = "read")]
fn list_users(db: State<Db>) -> tool::Result<Vec<Colleague>> {
    let colleague = |user: User| {
        let User { login, name, email, role, .. } = user.clone();
        Colleague { user: Ref::new(user), login, name, email, role }
    };
    Ok(User::select(&db, "1", [])?.into_iter().map(colleague).collect())
}

/// Puts a notice to a user in the outbox.
#[tool(operation = "trigger", permission = "notify")]
fn notify_user(
    /// Who gets it.
    #[input(access = "read")]
    user: Ref<User>,
    /// What it says.
    #[input(min_length = 1, max_length = 500)]
    text: &str,
    /// The address that it comes from.
    #[input(locked, default = "desk@example.org", format = "email")]
    sender: &str,
    db: State<Db>,
) -> tool::Result<Reply<()>> {
    db.write(|db| {
        Ok(db.execute("INSERT INTO outbox VALUES (?, ?, ?)", params![sender, user.id, text])?)
    })?;
    Ok(Reply::new(()).message(format!("A notice to {} is in the outbox.", user.name)))
}

#[derive(Input, Clone, Copy)]
enum Connector {
    Orchestration,
    Mcp,
    Explorer,
}

#[derive(Output)]
struct Credential {
    /// The user name to sign in with.
    login: String,
    /// The password or bearer token. It is shown this once.
    #[output(sensitive)]
    key: String,
}

/// Gives a user a new key for one connector. Their old key for it stops working.
#[tool(permission = "administer")]
fn issue_key(
    /// Whose key it is.
    #[input(access = "read")]
    user: Ref<User>,
    /// What it opens.
    connector: Connector,
    db: State<Db>,
) -> tool::Result<Credential> {
    let invoker = match connector {
        Connector::Orchestration => invoker::ORCHESTRATION,
        Connector::Mcp => invoker::MCP,
        Connector::Explorer => invoker::EXPLORER,
    };
    let mut random = [0; 24];
    getrandom::fill(&mut random)?;
    let key = hex::encode(random);
    let digest = digest(&key);
    db.write(|db| {
        Ok(db.execute("REPLACE INTO keys VALUES (?, ?, ?)", params![user.id, invoker, digest])?)
    })?;
    Ok(Credential { login: user.login.clone(), key })
}
