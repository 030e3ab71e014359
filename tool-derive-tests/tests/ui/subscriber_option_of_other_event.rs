use tool::event::PreInvoke;
use tool::subscriber;

#[subscriber(invoker = "*", data_type = "string", keeps_shape)]
fn watch(_: &mut PreInvoke<'_>) {}

fn main() {}
