use tool::event::PreInvoke;
use tool::subscriber;

#[subscriber(invoker = "*")]
fn allow(_: &mut PreInvoke<'_>) -> bool {
    true
}

fn main() {}
