use tool::event::Finished;
use tool::subscriber;

#[subscriber(invoker = "*", data_type = "string", keeps_shape)]
fn watch(_: &mut Finished<'_>) {}

fn main() {}
