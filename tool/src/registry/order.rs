//! Orders a tool's inputs so that each refiner runs after the inputs that it depends on.

use std::sync::Arc;

use crate::definition::Field;

/// Returns the inputs, each after those that it depends on.
pub(crate) fn by_dependency(inputs: &[Arc<Field>]) -> Result<Vec<&Arc<Field>>, String> {
    let (mut ordered, mut waiting): (Vec<_>, Vec<_>) =
        inputs.iter().partition(|input| !input.is_refined());
    while let Some(first) = waiting.first() {
        let is_ordered = |name: &String| ordered.iter().any(|input| input.name == *name);
        let next = waiting.iter().position(|input| input.dependencies().iter().all(is_ordered));
        let next = next.ok_or_else(|| {
            let name = &first.name;
            format!(
                "the refiner of `{name}` depends on an input that does not exist, or on a cycle"
            )
        })?;
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}
