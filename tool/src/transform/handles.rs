//! The `Handles` capability: a model receives and sends random handles instead of entity ids, so an
//! id that it invents cannot refer to a real record.
//!
//! A handle's value in the store is `id:TYPE:ID` or `draft:TYPE:TEXT`.

use super::keys::new_keys;
use crate::definition::{Role, Shape};
use crate::event::{InputNormalize, OutputNormalize, PostInvoke, PreInvoke};
use crate::invoker::Capability::Handles;
use crate::store::Entry;
use crate::value::AnyEntity;
use crate::{Result, subscriber};

const PREFIX: &str = "handle:";

#[subscriber(invoker = "*", capability = Handles, data_type = "entity", priority = -1000)]
fn describe_input(event: &mut InputNormalize<'_>) {
    let old = event.definition();
    let or_id = if old.takes_raw_ids() { ", or its id" } else { "" };
    let description = match event.tool().role() {
        Role::Tool => {
            described(old.description(), old.shape(), &format!(" from another result{or_id}"))
        }
        _ => format!("{} (its id)", old.description()),
    };
    event.set(old.with_type::<String>().with_description(description));
}

#[subscriber(invoker = "*", capability = Handles, data_type = "entity", priority = -1000)]
fn describe_output(event: &mut OutputNormalize<'_>) {
    let old = event.definition();
    let description = described(old.description(), old.shape(), "");
    event.set(old.with_type::<String>().with_description(description));
}

fn described<D>(description: &str, shape: Shape<D>, more: &str) -> String {
    let Shape::Entity { entity_type, bundle } = shape else { return description.to_owned() };
    let note = format!("{} handle{more}", bundle.unwrap_or(entity_type));
    if description.is_empty() { note } else { format!("{description} ({note})") }
}

/// Replaces handles with entities. This subscriber runs first, so that the application's
/// subscribers see the entities. An unrecognised value is refused later, when entities are loaded.
#[subscriber(invoker = "*", capability = Handles, data_type = "entity", priority = i32::MAX)]
async fn resolve(event: &mut PreInvoke<'_>) -> Result<()> {
    let inputs = event.entity_inputs();
    let sent = inputs.iter().filter_map(|input| Some((input, input.value().as_str()?.trim())));
    let (inputs, handles): (Vec<_>, Vec<_>) = sent.filter(|(_, it)| it.starts_with(PREFIX)).unzip();
    let values = event.context().locker().get(&handles).await?;
    for (input, value) in inputs.into_iter().zip(values) {
        let mut types = input.entity_types().iter();
        if let Some(entity) = types.find_map(|wanted| read(value.as_deref()?, wanted)) {
            event.resolve(input, entity);
        }
    }
    Ok(())
}

fn read(value: &str, wanted: &'static str) -> Option<AnyEntity> {
    let (form, rest) = value.split_once(':')?;
    let content = rest.strip_prefix(wanted)?.strip_prefix(':')?;
    match form {
        "id" => Some(AnyEntity::by_id(wanted, content)),
        "draft" => Some(AnyEntity::by_draft(wanted, content)),
        _ => None,
    }
}

/// Gives each entity a handle. It runs first, so that any text that the application's subscribers
/// write from the outputs contains the handles.
#[subscriber(invoker = "*", capability = Handles, data_type = "entity", keeps_shape, priority = i32::MAX)]
async fn issue(event: &mut PostInvoke<'_>) -> Result<()> {
    let cx = event.context();
    let entities = event.entities_mut().into_iter().filter(|entity| entity.token().is_none());
    let (entities, values): (Vec<_>, Vec<_>) =
        entities.filter_map(|entity| write(entity).map(|value| (entity, value))).unzip();
    if entities.is_empty() {
        return Ok(());
    }
    let prefixes: Vec<_> = entities.iter().map(|entity| prefix(entity.entity_type())).collect();
    let keys = new_keys(prefixes.iter().map(String::as_str))?;
    let entries = keys.into_iter().zip(values).zip(&entities).map(|((key, value), entity)| Entry {
        key,
        alias: entity.id().map(|_| value.clone()),
        value,
    });
    let handles = cx.locker().put(entries.collect()).await?;
    entities.into_iter().zip(handles).for_each(|(entity, handle)| entity.set_token(handle));
    Ok(())
}

/// Runs after the application's subscribers, to give handles to any entities that they added.
#[subscriber(invoker = "*", capability = Handles, data_type = "entity", keeps_shape, priority = i32::MIN + 1)]
async fn issue_added(event: &mut PostInvoke<'_>) -> Result<()> {
    issue(event).await
}

fn write(entity: &AnyEntity) -> Option<String> {
    Some(match entity.id() {
        Some(id) => format!("id:{}:{id}", entity.entity_type()),
        None => format!("draft:{}:{}", entity.entity_type(), entity.draft()?),
    })
}

/// Returns the prefix of a handle. It has at most eight letters of the entity type's first word,
/// which keeps a whole handle within twelve model tokens.
fn prefix(entity_type: &str) -> String {
    let word = entity_type.chars().take_while(char::is_ascii_alphabetic).take(8);
    PREFIX.chars().chain(word.map(|letter| letter.to_ascii_lowercase())).collect()
}
