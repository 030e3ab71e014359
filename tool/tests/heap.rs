//! Repeated work does not use more and more memory. This is one test, because it counts the whole heap.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use tool::{
    Caller, Context, DynamicTool, Input, InputDefinition, Output, OutputDefinition, Runtime, Value,
    tool,
};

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
async fn memory_stays_flat() {
    live_definitions_of_recursive_types_are_freed_and_still_redacted().await;
    swaps_are_freed_and_each_costs_the_same().await;
}

async fn swaps_are_freed_and_each_costs_the_same() {
    let runtime = Runtime::builder().build().unwrap();
    let swaps = async |numbers: std::ops::Range<u32>| {
        let region = Region::new(HEAP);
        for number in numbers {
            let tool =
                DynamicTool::new(&format!("tool_{number}"), "Grows.", async |_, _| Ok(Value::Null))
                    .input(InputDefinition::new::<Tree>("seed", "The seed."))
                    .output(OutputDefinition::new::<Option<Tree>>("tree", "The tree."));
            runtime
                .replace(&runtime.to_builder().without_dynamic_tools().tool(tool).build().unwrap());
            runtime.catalog("mcp", &Caller::anonymous()).await.unwrap();
        }
        region.change()
    };
    swaps(1000..1001).await;
    let (first, second) = (swaps(2000..3000).await, swaps(3000..4000).await);
    assert!(second.bytes_allocated < second.bytes_deallocated + 1000, "{second:?}");
    assert!(second.allocations < first.allocations + 100, "{first:?} {second:?}");
}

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
