use tool::event::PreInvoke;
use tool::subscriber;

#[subscriber]
fn bare(_: &mut PreInvoke<'_>) {}

#[subscriber(priority = 1)]
fn with_other_options(_: &mut PreInvoke<'_>) {}

#[subscriber(invoker = [])]
fn empty_list(_: &mut PreInvoke<'_>) {}

fn main() {}
