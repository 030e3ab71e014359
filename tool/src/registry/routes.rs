//! Finds a prompt by its name, and a resource by its URI.
//!
//! Prompts and resources are stored with the registry's tools, so that all three are configured and called in
//! the same way. They can be found only through these routes, so looking up a tool never returns a prompt or
//! a resource.

use std::cmp::Reverse;
use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use regex::Regex;
use tool_rules::uri::{self, Part};

use super::error::BuildProblem;
use super::error::BuildProblemKind::{Conflict, InvalidDefinition};
use crate::definition::{Kind, Role};
use crate::{ToolDefinition, Value};

/// An index into the registry's tools, and the inputs that were read from the URI's variables.
type Found = (usize, Vec<(String, Value)>);

#[derive(Default)]
pub(crate) struct Routes {
    /// Maps a prompt's name, and a resource's URI or the text of its template, to its position.
    exact: HashMap<(Role, String), usize>,
    /// The templates, starting with the one that has the most literal text.
    templates: Vec<Template>,
}

struct Template {
    position: usize,
    literal_length: usize,
    /// Matches the template's URIs, with one capture group for each of `variables`.
    regex: Regex,
    /// Each variable's name, and whether its input is a number or a boolean.
    variables: Vec<(String, bool)>,
}

impl Routes {
    /// Builds the routes. `all` is every definition in the registry, in order.
    pub fn new(all: &[&ToolDefinition], problems: &mut Vec<BuildProblem>) -> Self {
        let (mut routes, mut owners) = (Self::default(), HashMap::new());
        for (position, it) in all.iter().enumerate().filter(|(_, it)| it.role() != Role::Tool) {
            let (role, name) = (it.role(), it.wire_name());
            let template = it.uri().map(|uri| Template::new(position, it, uri, problems));
            // Templates that differ only in the names of their variables match the same URIs.
            let uri = template.as_ref().map(|template| ("URI", template.regex.to_string()));
            let namesake =
                all.iter().find(|tool| tool.role() == Role::Tool && tool.id() == it.id());
            let mut conflicts = Vec::from_iter(namesake.map(|tool| ("id", *tool)));
            for key @ (what, _) in [("name", name.to_owned())].into_iter().chain(uri) {
                conflicts.extend(owners.insert((role, key), *it).map(|other| (what, other)));
            }
            for (what, other) in conflicts {
                let (id, location) = (other.id(), other.location());
                let message = format!(
                    "{role} `{name}`: `{id}` at {location} has the same {what}; change one"
                );
                problems.push(Conflict.at(it.location(), message));
            }
            routes.exact.insert((role, it.uri().unwrap_or(name).to_owned()), position);
            routes.templates.extend(template.filter(|template| !template.variables.is_empty()));
        }
        routes.templates.sort_by_key(|template| Reverse(template.literal_length));
        routes
    }

    pub fn find(&self, role: Role, name: &str) -> Option<Found> {
        let exact = self.exact.get(&(role, name.to_owned())).map(|at| (*at, Vec::new()));
        let mut templates = self.templates.iter().filter(|_| role == Role::Resource);
        exact.or_else(|| templates.find_map(|template| template.read(name)))
    }
}

impl Template {
    fn new(
        position: usize,
        resource: &ToolDefinition,
        template: &str,
        problems: &mut Vec<BuildProblem>,
    ) -> Self {
        let (mut pattern, mut literal_length, mut variables) = (String::new(), 0, Vec::new());
        for part in uri::parse(template).expect("the macro checked the template") {
            match part {
                Part::Literal(text) => {
                    literal_length += text.len();
                    pattern += &regex::escape(text);
                }
                Part::Variable { name, is_reserved } => {
                    pattern += if is_reserved { "(.+)" } else { "([^/?#]+)" };
                    let kind = resource.input(name).map(|input| input.0.field.kind.clone());
                    if matches!(
                        kind,
                        None | Some(
                            Kind::List(_) | Kind::Record(_) | Kind::Dictionary(_) | Kind::Tagged(_)
                        )
                    ) {
                        let message = format!(
                            "resource `{}`: the variable `{name}` needs an input that is not locked, a list or a map",
                            resource.wire_name(),
                        );
                        problems.push(InvalidDefinition.at(resource.location(), message));
                    }
                    let is_json = matches!(kind, Some(Kind::Integer | Kind::Float | Kind::Boolean));
                    variables.push((name.to_owned(), is_json));
                }
            }
        }
        let regex = Regex::new(&format!("^{pattern}$")).expect("the literal text is escaped");
        Self { position, literal_length, regex, variables }
    }

    fn read(&self, uri: &str) -> Option<Found> {
        let groups = self.regex.captures(uri)?;
        let mut inputs = Vec::new();
        for ((name, is_json), group) in self.variables.iter().zip(groups.iter().skip(1)) {
            let text = percent_decode_str(group?.as_str()).decode_utf8().ok();
            let text = text.filter(|text| !escapes_directory(text))?;
            let parsed = is_json
                .then(|| serde_json::from_slice::<serde_json::Value>(text.as_bytes()).ok())
                .flatten();
            let scalar = parsed.filter(|it| it.is_number() || it.is_boolean());
            inputs
                .push((name.clone(), scalar.map_or_else(|| text.into_owned().into(), Value::from)));
        }
        Some((self.position, inputs))
    }
}

/// Whether `value` is an absolute path or has a `..` segment. Authors often append a URI variable to a
/// directory path, and MCP requires a server to prevent directory traversal.
fn escapes_directory(value: &str) -> bool {
    value.starts_with(['/', '\\']) || value.split(['/', '\\']).any(|segment| segment == "..")
}
