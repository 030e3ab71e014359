//! Expands the macros without a prelude, beside decoys for the names that generated code might use.
#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types, unused_macros, reason = "the decoys")]

macro_rules! decoys {
    ($($name:ident)*) => { $(struct $name;)* };
}

decoys!(Option Some None Result Ok Err Box Vec String Default From Into Send Sync Sized Future);
decoys!(Value Input Output Operation Location Duration bool str usize u64 i128 f64);
decoys!(value out map inputs cx event none);

mod core {}
mod diagnostic {}
mod std {}
mod tool {}
mod linkme {}
mod serde_json {}

macro_rules! concat {
    () => {};
}
macro_rules! module_path {
    () => {};
}
macro_rules! assert {
    () => {};
}
macro_rules! unreachable {
    () => {};
}

const MOST: u8 = 9;

#[derive(::renamed::Input, ::renamed::Output)]
#[input(crate = ::renamed)]
#[output(crate = ::renamed)]
struct Count(u8);

#[derive(::renamed::Input, ::renamed::Output)]
#[input(crate = ::renamed)]
#[output(crate = ::renamed)]
enum Side {
    Left,
}

#[derive(::renamed::Input, ::renamed::Output)]
#[input(crate = ::renamed)]
#[output(crate = ::renamed)]
enum Step {
    Turn {
        /// Which way.
        side: Side,
    },
}

#[derive(::renamed::Input, ::renamed::Output)]
#[input(crate = ::renamed)]
#[output(crate = ::renamed)]
struct Walk {
    /// How far.
    #[input(max = MOST)]
    count: Count,
    /// How.
    #[input(default = [], each(), examples = [[Step::Turn { side: Side::Left }]])]
    steps: ::std::vec::Vec<Step>,
    /// How high.
    #[serde(default)]
    height: u8,
    #[serde(skip)]
    secret: u8,
}

#[doc = ::core::concat!("Walks", ".")]
#[::renamed::tool(crate = ::renamed, attaches = false, label = "Walk", timeout = "1s")]
async fn walk(
    /// The way.
    way: Walk,
    _cx: &::renamed::Context,
) -> Walk {
    ::core::future::ready(way).await
}

#[derive(::renamed::Input, ::renamed::Output)]
#[input(crate = ::renamed, integer)]
#[output(crate = ::renamed, integer)]
enum Gear {
    First = 1,
}

#[derive(::renamed::Input, ::renamed::Output)]
#[input(crate = ::renamed)]
#[output(crate = ::renamed)]
#[serde(untagged)]
enum Ride {
    Parked,
    Geared(Gear),
    Pushed {
        #[serde(flatten)]
        walk: Walk,
    },
}

const fn unchanged(input: ::renamed::InputDefinition) -> ::renamed::InputDefinition {
    input
}

#[::renamed::tool(crate = ::renamed, errors = "shown", prefix = "side")]
impl Side {
    /// Rides.
    ///
    /// # Returns
    ///
    /// The ride.
    #[tool]
    #[output(rename = "ride")]
    fn ride(
        /// How.
        #[input(alias = "trip", refine = unchanged)]
        ride: Ride,
        #[input(flatten)] _walk: Walk,
    ) -> Ride {
        ride
    }
}

mod indented {
    /// Rests.
    #[::renamed::tool(crate = ::renamed)]
    fn rest() {}
}

#[::renamed::subscriber(crate = ::renamed, invoker = "*", tool = "walk")]
fn arrive(walked: &mut ::renamed::event::PostInvoke<'_>) {
    walked.set_message("Arrived.");
}

/// Suggests a walk.
#[::renamed::prompt(crate = ::renamed, label = "Suggest", permission = "walk", timeout = "1s")]
async fn suggest() -> ::renamed::Message {
    ::core::future::ready(::renamed::Message::user("Walk.")).await
}

/// A signpost.
#[::renamed::resource(crate = ::renamed, uri = "walk://{place}", media_type = "text/plain")]
fn signpost(
    /// Where it points.
    place: ::std::string::String,
) -> ::std::string::String {
    place
}
