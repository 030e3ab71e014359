//! Finds the mistakes in a definition that the compiler cannot see.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use tool_rules::names::{ID_RULE, NAME_RULE, is_tool_id};

use super::error::BuildProblem;
use super::error::BuildProblemKind::InvalidDefinition;
use super::{asked, order};
use crate::ToolDefinition;
use crate::definition::constraints::Subject;
use crate::definition::{Field, Kind, text};
use crate::value::Definition;

pub(crate) fn tool(tool: &ToolDefinition) -> Vec<BuildProblem> {
    let (id, mut problems) = (tool.id(), Vec::new());
    for message in tool_problems(tool) {
        problems.push(InvalidDefinition.at(tool.location(), format!("tool `{id}`: {message}")));
    }
    for (family, root) in [("input", &tool.0.inputs), ("output", &tool.0.outputs)] {
        root.tables.walk(&root.field, &mut |field, owner| {
            for message in field_problems(root, field, family == "input") {
                let subject = match field.name.as_str() {
                    "" if matches!(field.kind, Kind::Record(_)) => format!("{family}s"),
                    "" => format!("{family} items"),
                    name => format!("{family} `{name}`"),
                };
                let (location, place) = match owner {
                    Some(owner) => (owner.location, format!("`{}`", owner.rust_type)),
                    None => (tool.location(), format!("tool `{id}`")),
                };
                problems.push(
                    InvalidDefinition.at(location, format!("{subject} of {place}: {message}")),
                );
            }
            true
        });
    }
    problems
}

fn tool_problems(tool: &ToolDefinition) -> Vec<String> {
    let (inputs, operation, flags) = (&tool.0.inputs, tool.operation(), &tool.0.info.flags);
    let is_nested_refiner =
        |field: &Field| field.is_refined() && inputs.fields().iter().all(|top| top.id != field.id);
    let is_reserved = |output: &Arc<Field>| matches!(&*output.name, "_message" | "_hints");
    let problems = [
        tool.description().trim().is_empty().then(|| "it has no description".into()),
        (!is_tool_id(tool.id()))
            .then(|| format!("its id is not `name` or `prefix:name`; use {ID_RULE}")),
        (tool.is_destructive() && operation.is_read_only())
            .then(|| format!("a tool of the operation `{operation}` cannot be destructive")),
        (tool.is_additive() && (tool.is_destructive() || operation.is_read_only()))
            .then(|| "only a modifying tool that is not destructive can be additive".into()),
        // `#[tool]` functions are exempt. The macro does this check itself, and allows `confirm` together
        // with `destructive = false`.
        (flags.skips_confirmation && !flags.destructive && !flags.annotated).then(|| {
            "only a destructive tool asks for confirmation; make it destructive, or remove `confirm`".into()
        }),
        tool.meta().filter(|it| !it.is_object()).map(|_| "its `meta` is not a JSON object".into()),
        (tool.0.outputs.fields().iter().any(is_reserved)).then(|| {
            "the output names `_message` and `_hints` are reserved; rename the output".into()
        }),
        inputs
            .contains(is_nested_refiner)
            .then(|| "only a tool's own inputs can have refiners".into()),
        inputs
            .contains(|field| field.policy.asked && inputs.fields().iter().all(|it| it.id != field.id))
            .then(|| "only a tool's own inputs can be asked for".into()),
        order::by_dependency(inputs.fields()).err(),
    ];
    problems.into_iter().flatten().collect()
}

/// Checks that the constraints could be added and fit the type. The definitions that refiners return get the
/// same check.
pub(crate) fn constraint_problems(field: &Field) -> Vec<String> {
    let mut problems = field.constraints.rejected.clone();
    let mut subjects = field.constraints.iter().map(|constraint| constraint.names().2);
    if subjects.any(|it| it != Subject::Any && Some(it) != field.kind.subject()) {
        problems.push(format!("a constraint does not fit the type `{}`", field.data_type()));
    }
    problems
}

fn field_problems(root: &Definition, field: &Field, is_input: bool) -> Vec<String> {
    let mut problems = constraint_problems(field);
    // Imported fields are exempt, because JSON Schema allows a schema that no value can satisfy.
    problems.extend(field.constraints.crossed_bounds().filter(|_| !field.imported));
    if field.policy.locked && field.default.is_none() && field.required && !field.name.is_empty() {
        problems
            .push("it is locked but has no value; give it a `default`, or `lock` one in".into());
    }
    if field.policy.asked {
        problems.extend(asked::problem(&root.inner(&Arc::new(field.clone()))).map(str::to_owned));
    }
    if let Kind::Entity(entity) = &field.kind
        && ![entity.name, entity.noun()].into_iter().all(text::is_wire_name)
    {
        problems.push(format!(
            "`{entity}` is not a valid entity type; for `TYPE` and `BUNDLE`, use {NAME_RULE}"
        ));
    }

    let mut owners = HashMap::new();
    for inner @ Field { name, aliases, .. } in root.tables.fields(field).iter().map(|it| &**it) {
        let safe = Some(text::safe_name(name)).filter(|safe| is_input && safe != name);
        for spelling in [name].into_iter().chain(aliases).map(Cow::from).chain(safe) {
            problems.extend(match owners.insert(spelling.clone(), inner) {
                _ if name.is_empty() => {
                    Some("only one flattened map can take the other keys".into())
                }
                Some(other) if other.name == spelling && *name == spelling => {
                    Some(format!("`{name}` is the wire name of two values; rename one"))
                }
                Some(other) if other.name != *name => Some(format!(
                    "`{}` and `{name}` would both be sent as `{spelling}`; rename one",
                    other.name
                )),
                _ => None,
            });
        }
        // An imported field needs a description only at the top level. Nested fields may belong to other
        // crates' types, which the author cannot document.
        let is_exempt = name.is_empty() || (inner.imported && field.id != root.field.id);
        if inner.description.trim().is_empty() && !is_exempt {
            problems.push(format!("`{name}` has no description"));
        }
    }

    let forms = root.tables.members(field);
    let is_plain = |form: &Arc<Field>| form.required && !matches!(form.kind, Kind::Mixed(_));
    if matches!(field.kind, Kind::Mixed(_)) && (forms.is_empty() || !forms.iter().all(is_plain)) {
        // Validating a sample against a form that is the mixed input itself would never end.
        problems.push("it needs forms, and none of them may be optional or mixed".to_owned());
    } else {
        problems.extend(sample_problems(root, field));
    }
    problems
}

fn sample_problems(root: &Definition, field: &Field) -> Vec<String> {
    let role = if field.policy.locked { "locked value" } else { "default" };
    let samples = field.default.iter().map(|default| (role, default));
    let mut problems = Vec::new();
    for (role, sample) in samples.chain(field.examples.iter().map(|example| ("example", example))) {
        // A locked value is as secret as a sensitive one, so the message must not quote it.
        let mut field = field.clone();
        field.policy.sensitive |= field.policy.locked;
        let violations = root.inner(&Arc::new(field)).violations_of(sample);
        problems.extend(violations.iter().map(|it| format!("its {role} does not fit: {it}")));
    }
    problems
}
