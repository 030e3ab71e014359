//! Ordinary code under strict lints, none of which the generated code may trigger.

use std::sync::atomic::{AtomicU32, Ordering};

use renamed::event::{Finished, PostInvoke, PreInvoke};
use renamed::{Context, Input, Output, Reply, State, subscriber, tool};

const MOST: u64 = 9;
const HEAVIEST: f64 = 2.5;

#[derive(Input, Output)]
#[input(crate = renamed)]
#[output(crate = "::renamed")]
enum Speed {
    Slow,
    NextDay,
}

#[derive(Input, Output)]
#[input(crate = renamed)]
#[output(crate = renamed)]
enum Place {
    Counter,
    Door {
        /// The street and number.
        address: String,
    },
}

#[derive(Input, Output)]
#[input(crate = renamed)]
#[output(crate = renamed)]
struct Weight(#[input(max = HEAVIEST)] f64);

#[derive(Input, Output)]
#[input(crate = renamed)]
#[output(crate = renamed)]
struct Nothing;

#[derive(Input, Output)]
#[input(crate = renamed)]
#[output(crate = renamed)]
struct Parcel<T> {
    /// What is in it.
    #[input(default = [], max_items = 3)]
    contents: Vec<T>,
    /// In kilograms.
    #[input(examples = [Weight(1.0)])]
    weight: Weight,
    /// Where it goes.
    #[input(default = Place::Counter)]
    place: Place,
    /// How fast.
    #[input(default = Speed::Slow)]
    speed: Speed,
    /// What is written on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[input(each(pattern = "^[a-z]+$"))]
    marks: Vec<String>,
}

/// Ships a parcel.
#[tool(crate = renamed, id = "post:ship", timeout = "5s")]
async fn ship(
    /// What to ship.
    parcel: Parcel<String>,
    /// How many of it.
    #[input(default = 1, min = 1, max = MOST)]
    copies: u64,
    /// Who pays.
    #[input(default)]
    payer: Option<&str>,
    cx: &Context,
) -> renamed::Result<Reply<Parcel<String>>> {
    std::future::ready(()).await;
    let payer = payer.ok_or_else(|| renamed::Error::invalid("payer", cx.caller().name()))?;
    Ok(Reply::new(parcel).message(format!("{copies} for {payer}.")))
}

/// Counts the calls that have finished.
///
/// # Returns
///
/// The count.
#[tool(crate = renamed, operation = "read", attaches = false)]
#[output(min = 0, examples = [3])]
fn finished(count: State<AtomicU32>) -> u32 {
    count.load(Ordering::Relaxed)
}

/// Does nothing.
#[tool(crate = renamed)]
#[deprecated = "it does nothing"]
fn idle(
    /// Nothing.
    _nothing: Nothing,
) {
}

#[subscriber(crate = renamed, invoker = "cli", tool = "post:ship", priority = -1)]
async fn house_pays(event: &mut PreInvoke<'_>) {
    event.set("payer", std::future::ready("the house").await);
}

#[subscriber(crate = renamed, invoker = ["cli"], keeps_shape)]
fn thank(event: &mut PostInvoke<'_>) {
    event.add_hint("Thank you.");
}

#[subscriber(crate = renamed, invoker = "*")]
fn count(event: &Finished<'_>) -> renamed::Result<()> {
    let _before = event.context().state::<AtomicU32>()?.fetch_add(1, Ordering::Relaxed);
    Ok(())
}
