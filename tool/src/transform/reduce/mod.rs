//! The `Reduction` capability, which saves tokens without losing data. Uniform lists are written as
//! tables, and a result that is still too long is served in pages.

mod pages;
mod table;

use super::keys::new_keys;
use crate::event::PostInvoke;
use crate::invoker::Capability::Reduction;
use crate::store::Entry;
use crate::{Context, Error, Invoker, Reply, Result, subscriber, tool};

#[subscriber(invoker = "*", capability = Reduction, keeps_shape, priority = i32::MIN)]
async fn reduce(event: &mut PostInvoke<'_>) -> Result<()> {
    if event.text().is_none()
        && let Some(tables) = table::write(&event.outputs())
    {
        event.set_text(tables);
    }
    let budget = event.invoker().map_or(u32::MAX, Invoker::budget);
    let text = event.text().or(event.text_output()).unwrap_or_else(|| event.json());
    let pages = pages::cut(text, budget as usize);
    if pages.len() < 2 {
        return Ok(());
    }

    let cx = event.context();
    let cursors = new_keys(pages.iter().map(|_| "more"))?;
    let mut left: usize = pages.iter().map(|page| page.tokens).sum();
    let mut footers = pages.iter().enumerate().map(|(at, page)| {
        left -= page.tokens;
        let place = format!("Page {} of {}", at + 1, pages.len());
        match cursors.get(at + 1) {
            Some(next) => format!(
                "[{place}; about {left} tokens are left. For the next, call read_more with the cursor {next}]"
            ),
            None => format!("[{place}; that is all.]"),
        }
    });
    let (first, footer) = (pages[0].text.to_owned(), footers.next().unwrap_or_default());
    let entries =
        pages.iter().zip(&cursors).skip(1).zip(footers).map(|((page, cursor), footer)| Entry {
            key: key(cx, cursor),
            value: format!("{}\n{footer}", page.text),
            alias: None,
        });
    cx.locker().put(entries.collect()).await?;
    event.set_text(first);
    event.add_hint(footer);
    Ok(())
}

/// Returns a page's key in the store. The key includes the invoker, because another invoker may not
/// be allowed to see the same outputs.
fn key(cx: &Context, cursor: &str) -> String {
    format!("page:{}:{cursor}", cx.invoker().map_or("", Invoker::id))
}

/// Reads the next page of a result that was too long to return at once.
#[tool(operation = "read", capability = Reduction)]
async fn read_more(
    /// The cursor at the end of the previous page.
    #[input(max_length = 64)]
    cursor: &str,
    cx: &Context,
) -> Result<Reply<()>> {
    let page = cx.locker().get(&[&key(cx, cursor.trim())]).await?.pop().flatten();
    let unknown =
        "this is not a current cursor of yours; copy it exactly, or ask for the result again";
    Ok(Reply::new(()).message(page.ok_or_else(|| Error::invalid("cursor", unknown))?))
}
