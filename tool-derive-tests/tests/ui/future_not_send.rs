use std::rc::Rc;
use tool::{subscriber, tool};

/// Waits.
#[tool]
async fn wait() {
    let shared = Rc::new(0);
    std::future::ready(()).await;
    drop(shared);
}

#[subscriber(invoker = "*")]
async fn watch(_: &tool::event::Finished<'_>) {
    let shared = Rc::new(0);
    std::future::ready(()).await;
    drop(shared);
}

fn main() {}
