//! What is asked again and again takes no more memory. One test, since it counts the whole heap.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tool::{Caller, Context, Input, InputDefinition, Output, Runtime, tool};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Input, Output)]
struct Tree {
    /// What opens it.
    #[output(sensitive)]
    key: String,
    /// Those within it.
    branches: Vec<Tree>,
}

async fn to_tree(input: InputDefinition, _: &Context) -> tool::Result<InputDefinition> {
    Ok(input.with_type::<Tree>())
}

/// Grows a tree.
#[tool]
fn grow(
    #[doc = "The seed."]
    #[input(refine = to_tree)]
    _seed: serde_json::Value,
) -> Tree {
    let leaf = Tree { key: "SECRET".into(), branches: Vec::new() };
    Tree { key: "SECRET".into(), branches: vec![leaf] }
}

#[tokio::test]
async fn live_definitions_of_recursive_types_are_freed_and_still_redacted() {
    let (runtime, caller) = (Runtime::builder().build().unwrap(), Caller::anonymous());
    let schemas = async || {
        let told = runtime.describe("grow", "mcp", &caller).await.unwrap();
        (told.input_schema(), told.output_schema().unwrap())
    };
    let first = schemas().await;
    let region = Region::new(HEAP);
    for _ in 0..200 {
        assert_eq!(schemas().await, first);
    }
    let change = region.change();
    assert!(change.allocations < change.deallocations + 100, "{change:?}");

    let call = runtime.call_as("grow", "mcp").json(r#"{"_seed":{"key":"","branches":[]}}"#);
    assert_eq!(call.execute().await.unwrap().json(), r#"{"branches":[{"branches":[]}]}"#);
}
