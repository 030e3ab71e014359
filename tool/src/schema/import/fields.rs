//! Builds fields from the alternatives of a schema.

use std::collections::{BTreeSet, HashSet};
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value as Json;

use super::alternative::{Alternative, Result, Subschema, Type};
use super::expand::{SchemaDocument, Source};
use super::keywords;
use crate::definition::{Choice, Constraint, Field, Key, Kind, Members, NamedType};
use crate::value::{Definition, MAX_DEPTH, Tables, Value};

/// The most values that a schema may define, once its references are inlined.
const MAX_FIELDS: usize = 100_000;

/// Imports `schema`. With `as_record`, it must describe an object, and the result is a record.
///
/// If the schema cannot be imported, the result carries the reason, which `build` reports.
#[track_caller]
pub(crate) fn import(schema: &Json, source: Source, as_record: bool) -> Definition {
    let location = Location::caller();
    let attempt = |invalid_samples| {
        let mut importer = Importer {
            document: SchemaDocument::new(schema, source)?,
            source,
            location,
            tables: Tables::default(),
            composites: Vec::new(),
            samples: Vec::new(),
            invalid_samples,
            depth: 0,
            field_count: 0,
        };
        let field = Arc::new(importer.root(as_record)?);
        let Importer { tables, samples, .. } = importer;
        Ok((Definition { field, tables: tables.into_shared() }, samples))
    };
    // A default or an example can only be validated once the recursive types are complete. If any
    // is invalid, the schema is imported again without it.
    let imported: Result<_> = attempt(HashSet::new()).and_then(|(definition, samples)| {
        let is_invalid = |(field, sample): &(Arc<Field>, &Json)| {
            !definition.inner(field).violations_of(sample).is_empty()
        };
        let invalid: HashSet<_> =
            samples.into_iter().filter(is_invalid).map(|it| address(it.1)).collect();
        if invalid.is_empty() { Ok(definition) } else { Ok(attempt(invalid)?.0) }
    });
    imported.unwrap_or_else(|why| {
        let mut record = Field::record([]);
        record.constraints.rejected.push(format!("its schema cannot be imported: {why}"));
        Definition::new(|_| record)
    })
}

/// Identifies a part of the schema.
fn address(json: &Json) -> usize {
    std::ptr::from_ref(json).addr()
}

/// An alternative, restricted to one type. [`Type::Fraction`] stands for any number here.
type Form<'a, 's> = (&'a Alternative<'s>, Type);

/// A record, tagged map or mixed value that is being built or that contains itself.
struct Composite {
    /// The addresses of the parts of each form.
    identity: Vec<Vec<usize>>,
    key: Key,
    is_recursive: bool,
}

struct Importer<'s> {
    document: SchemaDocument<'s>,
    source: Source,
    location: &'static Location<'static>,
    tables: Tables,
    composites: Vec<Composite>,
    /// Each default and example so far, with its field.
    samples: Vec<(Arc<Field>, &'s Json)>,
    invalid_samples: HashSet<usize>,
    depth: usize,
    field_count: usize,
}

impl<'s> Importer<'s> {
    fn root(&mut self, as_record: bool) -> Result<Field> {
        let mut alternatives =
            self.document.alternatives(std::slice::from_ref(&self.document.root))?;
        if as_record {
            alternatives.retain(|it| it.types().contains(&Type::Object));
        }
        match &alternatives[..] {
            // The root record is always inlined and never becomes a named type, so that its fields can become
            // a tool's inputs.
            [only]
                if only.values().is_none()
                    && (as_record || (only.types() == [Type::Object] && is_record(only))) =>
            {
                Ok(Field::record(self.record_members(only)?))
            }
            _ if as_record => Err("it must describe one object, without `anyOf`, `oneOf`, `enum` \
                                   or `const` at the top level"
                .to_owned()),
            _ => Ok(Field { imported: false, ..self.field(&alternatives)? }),
        }
    }

    fn field_of(&mut self, schemas: &[Subschema<'s>]) -> Result<Field> {
        (self.depth, self.field_count) = (self.depth + 1, self.field_count + 1);
        if self.depth > MAX_DEPTH / 2 || self.field_count > MAX_FIELDS {
            let path = schemas.first().map_or("#", |it| &it.path);
            return Err(format!(
                "`{path}` is too large or too deep once each `$ref` is written out; a recursive \
                 type must contain an object with `properties`, or several alternatives"
            ));
        }
        let field = self.field(&self.document.alternatives(schemas)?);
        self.depth -= 1;
        field
    }

    fn field(&mut self, alternatives: &[Alternative<'s>]) -> Result<Field> {
        let forms: Vec<_> = alternatives.iter().flat_map(forms).collect();
        let nullable = alternatives.iter().any(|it| it.types().contains(&Type::Null));
        // The annotations that all forms share belong to the field. Any other annotation belongs to its own form.
        let described = forms.first().map(|form| form.0).or(alternatives.first());
        let mut shared = described.map_or(Vec::new(), |it| it.annotations.clone());
        shared.retain(|one| {
            forms.iter().all(|(it, _)| it.annotations.iter().any(|it| it.path == one.path))
        });

        let mut field = match &forms[..] {
            _ if alternatives.iter().any(|it| it.parts.is_empty()) => Field::new(Kind::Any),
            [] if nullable => Field::new(Kind::Null),
            [] => {
                let mut nothing = Field::new(Kind::Any);
                nothing.constraints.add(Constraint::Values(&[]));
                nothing
            }
            [only] => self.form(*only)?,
            _ => self.union(&forms, &shared)?,
        };
        (field.nullable, field.imported) = (nullable, true);
        description(&shared).clone_into(&mut field.description);
        let is_kept = |sample: &&Json| !self.invalid_samples.contains(&address(sample));
        let default = shared.iter().find_map(|it| it.json.get("default")).filter(is_kept);
        let examples = shared.iter().find_map(|it| it.json["examples"].as_array());
        let examples: Vec<_> = examples.into_iter().flatten().filter(is_kept).collect();
        for sample in examples.iter().copied().chain(default) {
            self.samples.push((Arc::new(field.clone()), sample));
        }
        (field.default, field.examples) =
            (default.cloned(), examples.into_iter().cloned().collect());
        Ok(field)
    }

    /// Builds the field for a value that has one of several forms.
    fn union(&mut self, forms: &[Form<'_, 's>], shared: &[Subschema<'s>]) -> Result<Field> {
        let own_description = |(alternative, _): &Form<'_, 's>| {
            let mut own = alternative.annotations.clone();
            own.retain(|one| shared.iter().all(|it| it.path != one.path));
            description(&own).to_owned()
        };
        if forms.iter().all(|(it, of)| *of == Type::String && it.values().is_some()) {
            let mut choices: Vec<Choice> = Vec::new();
            for form in forms {
                let rules = self.form(*form)?.constraints;
                for choice in rules.choices.iter().flatten() {
                    let is_new = choices.iter().all(|it| it.value != choice.value);
                    if is_new && rules.check_text(&choice.value).is_ok() {
                        choices
                            .push(Choice { description: own_description(form), ..choice.clone() });
                    }
                }
            }
            let mut field = Field::new(Kind::String);
            field.constraints.add(Constraint::Choices(&choices));
            return Ok(field);
        }
        let tag = self.find_tag(forms);
        let members = self.composite(forms, |importer| {
            let member = |form: &Form<'_, 's>| {
                let field = match tag {
                    Some(tag) => importer.variant(form.0, tag)?,
                    None => importer.form(*form)?,
                };
                Ok(Arc::new(Field { description: own_description(form), imported: true, ..field }))
            };
            forms.iter().map(member).collect()
        })?;
        Ok(Field::new(if tag.is_some() { Kind::Tagged(members) } else { Kind::Mixed(members) }))
    }

    fn form(&mut self, form @ (alternative, of): Form<'_, 's>) -> Result<Field> {
        let mut field = Field::new(match of {
            Type::String => Kind::String,
            Type::Integer => Kind::Integer,
            Type::Fraction => Kind::Float,
            Type::Boolean => Kind::Boolean,
            Type::Null => Kind::Null,
            Type::Array => Kind::List(self.other_values(alternative, "items", "prefixItems")?),
            Type::Object if is_record(alternative) => {
                Kind::Record(self.composite(&[form], |it| it.record_members(alternative))?)
            }
            Type::Object => Kind::Dictionary(self.other_properties(alternative)?),
        });
        for part in &alternative.parts {
            keywords::constrain(&mut field.constraints, part, of)?;
        }
        let Some(all) = alternative.values() else { return Ok(field) };
        let has_type = |it: Type| it == of || (it == Type::Integer && of == Type::Fraction);
        let mut values: Vec<Json> = Vec::new();
        for value in all.iter().filter(|value| has_type(Type::of(value))) {
            values.extend((!values.contains(value)).then(|| Json::clone(value)));
        }
        let choices: Vec<_> = values.iter().filter_map(Json::as_str).map(Choice::from).collect();
        if values.is_empty() {
            // No value can be valid. The `enum` is still published, so that the mistake in the schema is visible.
            values.extend(all.into_iter().cloned());
        }
        let is_choice = !choices.is_empty();
        field.constraints.add(if is_choice {
            Constraint::Choices(&choices)
        } else {
            Constraint::Values(&values)
        });
        Ok(field)
    }

    /// Defines the items or properties that `keyword` covers. `by_position` is `prefixItems` or
    /// `patternProperties`, which a schema from schemars may also have. If it does, a value may match any of
    /// the schemas under `by_position` instead, and serde checks which schema applies at each position or
    /// key.
    fn other_values(
        &mut self,
        of: &Alternative<'s>,
        keyword: &str,
        by_position: &str,
    ) -> Result<Arc<Field>> {
        let mut specific: Vec<_> =
            of.parts.iter().flat_map(|it| it.children(by_position)).collect();
        specific.dedup_by_key(|it| it.json);
        match &specific[..] {
            [] => self.field_of(&of.subschemas(keyword)),
            [only] => self.field_of(std::slice::from_ref(only)),
            _ => {
                let each = specific.chunks(1).map(|it| self.document.alternatives(it));
                self.field(&each.collect::<Result<Vec<_>>>()?.concat())
            }
        }
        .map(Arc::new)
    }

    fn other_properties(&mut self, of: &Alternative<'s>) -> Result<Arc<Field>> {
        self.other_values(of, "additionalProperties", "patternProperties")
    }

    fn record_members(&mut self, object: &Alternative<'s>) -> Result<Vec<Arc<Field>>> {
        let (mut members, required) = (Vec::new(), object.required().collect::<HashSet<_>>());
        for name in object.names() {
            let schemas = object.property(name);
            if name.is_empty() {
                return Err(object.parts[0].error("properties", "has a property without a name"));
            }
            let field = self.field_of(&schemas)?;
            let description = field.description.clone();
            let mut field =
                Field { required: required.contains(name), ..field.named(name, description) };
            if let Some(title) = schemas.first().and_then(|it| it.json["title"].as_str()) {
                title.clone_into(&mut field.label);
            }
            members.push(Arc::new(field));
        }
        let rest = self.other_properties(object)?;
        let is_closed =
            rest.constraints.values.as_ref().is_some_and(Vec::is_empty) && !rest.nullable;
        let is_silent = object
            .all("additionalProperties")
            .chain(object.all("patternProperties"))
            .next()
            .is_none();
        if self.source == Source::Deserialize && (is_closed || is_silent) {
            let mut aliases = self.field_of(&[])?;
            aliases.policy.locked = true;
            members.push(Arc::new(aliases));
        } else if !is_closed {
            members.push(rest);
        }
        Ok(members)
    }

    /// Finds a required property that has a different constant string in each form.
    fn find_tag(&self, forms: &[Form<'_, 's>]) -> Option<&'s str> {
        let constant = |(object, of): &Form<'_, 's>, name: &str| {
            let is_plain = *of == Type::Object && object.values().is_none();
            let [tag] = &self.document.alternatives(&object.property(name)).ok()?[..] else {
                return None;
            };
            let [value] = tag.values()?[..] else { return None };
            let is_tag = is_plain && tag.types() == [Type::String];
            value
                .as_str()
                .filter(|it| is_tag && !it.is_empty() && object.required().any(|it| it == name))
        };
        forms[0].0.required().find(|name| {
            let constants: HashSet<_> = forms.iter().filter_map(|it| constant(it, name)).collect();
            constants.len() == forms.len()
        })
    }

    fn variant(&mut self, object: &Alternative<'s>, tag: &str) -> Result<Field> {
        let mut members = self.record_members(object)?;
        members.sort_by_key(|member| member.name != tag);
        let name = members[0]
            .constraints
            .choices
            .iter()
            .flatten()
            .map(|it| &*it.value)
            .collect::<String>();
        Ok(Field::record(members).named(&name, String::new()))
    }

    /// Builds the members of a value. They become a named type if they contain the value itself.
    fn composite(
        &mut self,
        forms: &[Form<'_, 's>],
        build: impl FnOnce(&mut Self) -> Result<Vec<Arc<Field>>>,
    ) -> Result<Members> {
        let parts = |(it, _): &Form<'_, 's>| {
            it.parts
                .iter()
                .map(|it| address(it.json))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        let (identity, key) = (forms.iter().map(parts).collect(), Key::generate());
        if let Some(known) = self.composites.iter_mut().find(|it| it.identity == identity) {
            known.is_recursive = true;
            return Ok(Members::Named(known.key));
        }
        let position = self.composites.len();
        self.composites.push(Composite { identity, key, is_recursive: false });
        let members = build(self)?.into();
        if !self.composites[position].is_recursive {
            self.composites.remove(position);
            return Ok(Members::Inline(members));
        }
        let rust_type = self.type_name(forms[0].0);
        self.tables.types.0.insert(key, NamedType { rust_type, location: self.location, members });
        Ok(Members::Named(key))
    }

    /// Names a recursive type after its entry in `$defs`.
    fn type_name(&self, alternative: &Alternative<'s>) -> &'static str {
        // Each name is leaked only once, however often a runtime is rebuilt.
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let path = alternative.parts.last().map_or("#", |it| &it.path);
        let mut name = path.split('/').nth(2).unwrap_or("Root").to_owned();
        if self.tables.types.0.values().any(|it| it.rust_type == name) {
            name += &self.tables.types.0.len().to_string();
        }
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
        names.insert(name);
        name
    }
}

/// Lists the forms of an alternative, apart from null.
fn forms<'a, 's>(alternative: &'a Alternative<'s>) -> Vec<Form<'a, 's>> {
    let mut types = alternative.types();
    if types.is_empty() && alternative.declared_types() != Type::ALL {
        types = alternative.declared_types();
    }
    // An integer input refuses a float of 2^53 or more, which may have been rounded.
    let is_huge =
        |value: &&Json| value.as_f64().is_some_and(|it| it.abs() > Value::MAX_SAFE_INTEGER as f64);
    if alternative.values().is_some_and(|all| all.iter().any(is_huge))
        && alternative.declared_types().contains(&Type::Fraction)
        && !types.contains(&Type::Fraction)
    {
        types.push(Type::Fraction);
    }
    let has_fractions = types.contains(&Type::Fraction);
    types.retain(|it| *it != Type::Null && !(has_fractions && *it == Type::Integer));
    types.into_iter().map(|of| (alternative, of)).collect()
}

/// Whether an object has fixed fields, as opposed to being a dictionary.
fn is_record(object: &Alternative<'_>) -> bool {
    let is_closed = object.all("additionalProperties").any(|it| *it == false);
    !object.names().is_empty() || (is_closed && object.all("patternProperties").next().is_none())
}

fn description<'s>(schemas: &[Subschema<'s>]) -> &'s str {
    schemas.iter().find_map(|it| it.json["description"].as_str()).unwrap_or_default()
}
