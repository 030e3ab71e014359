use tool::event::PreInvoke;
use tool::subscriber;

#[subscriber(invoker = "*")]
fn other_type(_: &mut String) {}

#[subscriber(invoker = "*", data_type = "string")]
async fn by_value(_: PreInvoke<'_>) {}

#[subscriber(invoker = "*")]
fn no_parameter() {}

#[subscriber(invoker = "*")]
fn two_parameters(_: &mut PreInvoke<'_>, _: tool::State<u8>) {}

fn main() {}
