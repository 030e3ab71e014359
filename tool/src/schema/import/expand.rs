//! Follows `$ref`, `allOf`, `anyOf` and `oneOf`, to list the alternatives that a schema allows.

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::alternative::{Alternative, Result, Subschema, Type};
use super::keywords;
use crate::definition::constraints::is_equal;

/// The most alternatives that one value may have. An `allOf` of `anyOf`s multiplies them.
const MAX_ALTERNATIVES: usize = 1024;
/// The longest chain of `$ref`, `allOf`, `anyOf` and `oneOf` that is followed for one value.
const MAX_STEPS: usize = 64;

/// Where a schema comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(feature = "schemars"), expect(dead_code))]
pub(crate) enum Source {
    /// The schema is the only description of the values, so the validator enforces all of it.
    Standalone,
    /// schemars generated the schema for a type that serde deserializes after validation.
    Deserialize,
    /// schemars generated the schema for a type that serde serializes.
    Serialize,
}

/// The whole of an imported schema, which references are relative to.
pub(super) struct SchemaDocument<'s> {
    pub root: Subschema<'s>,
    is_for_serde: bool,
    /// Whether the keywords beside `$ref` are ignored, as they are up to draft-07.
    references_stand_alone: bool,
}

impl<'s> SchemaDocument<'s> {
    pub fn new(json: &'s Json, source: Source) -> Result<Self> {
        let root = Subschema { json, path: "#".to_owned() };
        let dialect = json["$schema"].as_str();
        if dialect.is_some_and(|it| !it.contains("://json-schema.org/")) {
            return Err(root.error("$schema", "must be one of the standard dialects"));
        }
        let references_stand_alone = dialect.is_some_and(|it| it.contains("/draft-0"));
        Ok(Self { root, is_for_serde: source != Source::Standalone, references_stand_alone })
    }

    /// Combines `schemas` into alternatives. A value satisfies all the schemas if it fits at least one
    /// alternative.
    pub fn alternatives(&self, schemas: &[Subschema<'s>]) -> Result<Vec<Alternative<'s>>> {
        let alternatives = self.expand_all(schemas)?;
        // `oneOf` branches must not overlap. The check is skipped for serde's types, because schemars writes
        // `oneOf` for enums and serde itself picks exactly one variant.
        for (at, left) in alternatives.iter().enumerate().filter(|_| !self.is_for_serde) {
            for right in &alternatives[..at] {
                let differs = |(schema, branch): &&(Subschema<'s>, usize)| {
                    right.branches.iter().any(|it| it.0.path == schema.path && it.1 != *branch)
                };
                if let Some((schema, _)) = left.branches.iter().find(differs)
                    && !self.are_disjoint(left, right, 3)?
                {
                    let problem = "is not supported when a value might fit two of its schemas; \
                                   give them different types or constants, or write `anyOf`";
                    return Err(schema.error("oneOf", problem));
                }
            }
        }
        Ok(alternatives)
    }

    fn expand_all(&self, schemas: &[Subschema<'s>]) -> Result<Vec<Alternative<'s>>> {
        let start = vec![Alternative::default()];
        schemas.iter().try_fold(start, |so_far, schema| self.expand(so_far, schema, 0))
    }

    /// Narrows each alternative in `so_far` with `schema`.
    fn expand(
        &self,
        mut so_far: Vec<Alternative<'s>>,
        schema: &Subschema<'s>,
        steps: usize,
    ) -> Result<Vec<Alternative<'s>>> {
        match schema.json {
            Json::Bool(true) => return Ok(so_far),
            Json::Bool(false) => return Ok(Vec::new()),
            Json::Object(_) if steps < MAX_STEPS => {}
            Json::Object(_) => return Err(schema.error("$ref", "leads back to the same value")),
            other => return Err(format!("`{}` must be a schema, not {other}", schema.path)),
        }
        let reference = self.resolve(schema)?;
        let is_ignored = reference.is_some() && self.references_stand_alone;
        let restricts = !is_ignored && keywords::check(schema, self.is_for_serde)?;
        for alternative in &mut so_far {
            alternative.annotations.push(schema.clone());
            alternative.parts.extend(restricts.then(|| schema.clone()));
        }
        if let Some(target) = reference {
            so_far = self.expand(so_far, &target, steps + 1)?;
        }
        for keyword in ["allOf", "anyOf", "oneOf"] {
            match schema.json.get(keyword).filter(|_| !is_ignored) {
                Some(Json::Array(_)) => {
                    so_far = self.combine(so_far, schema, keyword, steps + 1)?
                }
                Some(_) => return Err(schema.error(keyword, "must hold a list of schemas")),
                None => {}
            }
        }
        Ok(so_far)
    }

    fn combine(
        &self,
        so_far: Vec<Alternative<'s>>,
        schema: &Subschema<'s>,
        keyword: &str,
        steps: usize,
    ) -> Result<Vec<Alternative<'s>>> {
        let (branches, mut combined) = (schema.children(keyword), Vec::new());
        if keyword == "allOf" {
            return branches.iter().try_fold(so_far, |so_far, it| self.expand(so_far, it, steps));
        }
        for (position, branch) in branches.iter().enumerate() {
            for mut alternative in self.expand(so_far.clone(), branch, steps)? {
                alternative
                    .branches
                    .extend((keyword == "oneOf").then(|| (schema.clone(), position)));
                combined.push(alternative);
            }
            if combined.len() > MAX_ALTERNATIVES {
                let problem = format_args!("has more than {MAX_ALTERNATIVES} alternatives");
                return Err(schema.error(keyword, problem));
            }
        }
        Ok(combined)
    }

    /// Returns the schema that `$ref` points to, if there is a `$ref`.
    fn resolve(&self, schema: &Subschema<'s>) -> Result<Option<Subschema<'s>>> {
        let Some(reference) = schema.json.get("$ref") else { return Ok(None) };
        let find = |path: &str| self.root.json.pointer(path.strip_prefix('#')?);
        // An `$id` starts a new document, and the references within it are relative to that.
        let ends = schema.path.match_indices('/').map(|(end, _)| end).chain([schema.path.len()]);
        let mut enclosing = ends.skip(1).filter_map(|end| find(&schema.path[..end]));
        if enclosing.any(|it| it["$id"].as_str().is_some_and(|id| !id.starts_with('#'))) {
            return Err(schema.error("$ref", "is not supported within a nested `$id`"));
        }
        let path = percent_decode_str(reference.as_str().unwrap_or_default()).decode_utf8_lossy();
        let problem = "must point to a part of the same schema, as `#/$defs/Name` does";
        let json = find(&path).ok_or_else(|| schema.error("$ref", problem))?;
        Ok(Some(Subschema { json, path: path.into_owned() }))
    }

    /// Whether it can be proved that no value satisfies both alternatives, looking at most `depth` objects deep.
    fn are_disjoint(
        &self,
        left: &Alternative<'s>,
        right: &Alternative<'s>,
        depth: u8,
    ) -> Result<bool> {
        let (mut shared, right_types) = (left.types(), right.types());
        shared.retain(|it| right_types.contains(it));
        if let Some((left, right)) = left.values().zip(right.values()) {
            let is_shared = |value: &&Json| {
                shared.contains(&Type::of(value)) && right.iter().any(|it| is_equal(it, value))
            };
            return Ok(!left.iter().any(is_shared));
        }
        if shared != [Type::Object] || depth == 0 {
            return Ok(shared.is_empty());
        }
        // An object that satisfies both has every property that either of them requires.
        'names: for name in left.required().chain(right.required()) {
            let others = self.expand_all(&right.property(name))?;
            for one in self.expand_all(&left.property(name))? {
                for other in &others {
                    if !self.are_disjoint(&one, other, depth - 1)? {
                        continue 'names;
                    }
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}
