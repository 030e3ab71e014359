//! What a node has beside its title and body. Its bundle decides which fields those are.

use std::collections::BTreeMap;

use rusqlite::params;
use serde_json::Value;
use tool::definition::Format;
use tool::{Context, Error, Input, InputDefinition, Ref, Reply, State, tool};

use crate::node::Bundle;
use crate::{Db, Node, User};

fn fields(bundle: Bundle) -> Vec<InputDefinition> {
    match bundle {
        Bundle::Article => vec![
            InputDefinition::new::<u8>("priority", "From 1, the most urgent, to 5.").min(1).max(5),
            InputDefinition::new::<bool>("breaking", "Whether it is breaking news."),
            InputDefinition::new::<String>("embargo", "The first day on which it may appear.")
                .format(Format::Date),
            InputDefinition::new::<Ref<User>>("reviewer", "Who reads it before it goes out.")
                .with_access(tool::Operation::Read),
        ],
        Bundle::Page => vec![
            InputDefinition::new::<String>("menu", "The menu that links to it.")
                .choices(["main", "footer"]),
            InputDefinition::new::<i8>("weight", "Its place in that menu; lower comes first."),
        ],
    }
}

async fn fields_of(
    field: InputDefinition,
    node: Ref<Node>,
    _: &Context,
) -> tool::Result<InputDefinition> {
    Ok(field.choices(fields(node.bundle).iter().map(InputDefinition::name)))
}

async fn value_of(
    value: InputDefinition,
    node: Ref<Node>,
    field: &str,
    _: &Context,
) -> tool::Result<InputDefinition> {
    let defined = fields(node.bundle).into_iter().find(|defined| defined.name() == field);
    Ok(defined.unwrap_or(value))
}

/// Sets one of the fields that an article or a page has.
#[tool(permission = "write")]
fn set_field(
    /// What to change.
    node: Ref<Node>,
    /// Which field. Articles and pages have different ones.
    #[input(refine = fields_of(node))]
    field: &str,
    /// Its new value, of that field's type.
    #[input(refine = value_of(node, field))]
    value: Value,
    db: State<Db>,
) -> tool::Result<Reply<()>> {
    // A model is never told an id, so a user is kept by their login.
    let value = match value.as_str().filter(|_| field == "reviewer") {
        Some(id) => User::select(&db, "id = ?", [id])?.pop().map(|user| user.login).into(),
        None => value,
    };
    set(&db, &node, field, &value)?;
    Ok(Reply::new(()).message(format!("The {field} of \"{}\" is {value}.", node.title)))
}

fn set(db: &Db, node: &Node, field: &str, value: &Value) -> tool::Result<()> {
    let row = params![node.id, field, value.to_string()];
    db.write(|db| Ok(db.execute("REPLACE INTO fields VALUES (?, ?, ?)", row).map(drop)?))
}

/// Gives the fields that are set on an article or a page.
///
/// # Returns
///
/// Each field's value, by its name.
#[tool(operation = "read")]
fn read_fields(
    /// Whose fields to give.
    node: Ref<Node>,
    db: State<Db>,
) -> tool::Result<BTreeMap<String, Value>> {
    let rows: Vec<(String, String)> =
        db.rows("SELECT name, value FROM fields WHERE node = ?", [node.id], |row| row.try_into())?;
    rows.into_iter().map(|(name, json)| Ok((name, json.parse()?))).collect()
}

#[derive(Input)]
#[input(mixed)]
enum Assignee {
    /// Their address.
    Email(#[input(format = "email")] String),
    User(#[input(access = "read")] Ref<User>),
}

/// Asks someone to work on an article or a page.
#[tool(permission = "notify")]
fn assign_node(
    /// What to work on.
    node: Ref<Node>,
    /// Who should.
    assignee: Assignee,
    db: State<Db>,
) -> tool::Result<Reply<()>> {
    let user = match assignee {
        Assignee::User(user) => user.into_inner(),
        Assignee::Email(email) => User::by_email(&db, &email)?
            .ok_or_else(|| Error::invalid("assignee", "no user has this email address"))?,
    };
    set(&db, &node, "assignee", &user.login.into())?;
    Ok(Reply::new(()).message(format!("\"{}\" is assigned to {}.", node.title, user.name)))
}
