//! A subscriber that names a dynamic tool. No runtime here can start without that tool.

use tool::event::PostInvoke;
use tool::{DynamicTool, Runtime, Value, subscriber};

#[subscriber(invoker = "*", tool = "greet", keeps_shape)]
fn hint(event: &mut PostInvoke<'_>) {
    event.add_hint("Wave.");
}

fn made(id: &str) -> DynamicTool {
    DynamicTool::new(id, "Does nothing.", async |_, _| Ok(Value::Null))
}

#[tokio::test]
async fn it_waits_while_a_swap_has_taken_the_tool_away() {
    let runtime = Runtime::builder().tool(made("greet")).build().unwrap();
    let runtime = runtime.to_builder().without_dynamic_tools().tool(made("other")).build().unwrap();
    assert!(runtime.call("greet").tool().is_none());
    let runtime = runtime.to_builder().tool(made("greet")).build().unwrap();
    assert_eq!(runtime.call("greet").execute().await.unwrap().hints(), ["Wave."]);
}
