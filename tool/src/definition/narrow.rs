//! What a refiner gives, held to what its input allowed before.

use std::sync::Arc;

use super::field::{Field, Kind, Record};
use super::spec::Opt;

impl Field {
    /// The values that both this and `to` allow, in the words of `to`.
    pub(crate) fn narrowed(&self, to: &Self) -> Result<Self, String> {
        self.narrowed_at(to, 0)
    }

    fn narrowed_at(&self, to: &Self, depth: usize) -> Result<Self, String> {
        let inner = |own: &Self, to: &Self| own.narrowed_at(to, depth + 1).map(Arc::new);
        let is_same = self.as_record().zip(to.as_record()).is_some_and(|(a, b)| std::ptr::eq(a, b));
        let kind = match (&self.kind, &to.kind) {
            _ if is_same => self.kind.clone(),
            _ if depth > 64 => return Err("it nests without end".to_owned()),
            (Kind::Any, _) | (Kind::Float, Kind::Integer) => to.kind.clone(),
            (Kind::List(own), Kind::List(to)) => Kind::List(inner(own, to)?),
            (Kind::Dictionary(own), Kind::Dictionary(to)) => Kind::Dictionary(inner(own, to)?),
            (Kind::Dictionary(own), Kind::Record(to)) => {
                let entry = |to: &Arc<Self>| {
                    let (name, default, locked) = (to.name.clone(), to.default.clone(), to.locked);
                    let own = Self { compute_default: to.compute_default, ..Self::clone(own) };
                    inner(&Self { name, default, locked, required: to.required, ..own }, to)
                };
                Kind::Record(Record::new(to.fields().iter().map(entry).collect::<Result<_, _>>()?))
            }
            (Kind::Record(own), Kind::Record(to)) => {
                if let Some(new) = to.fields().iter().find(|it| own.open_field(&it.name).is_none())
                {
                    return Err(format!("it adds the field `{}`", new.name));
                }
                let field = |own: &Arc<Self>| match to.open_field(&own.name) {
                    Some(to) => inner(own, to),
                    None if own.required => Err(format!("it drops the field `{}`", own.name)),
                    // No caller may send it, and the tool still gets its default.
                    None => Ok(Arc::new(Self { locked: true, ..Self::clone(own) })),
                };
                Kind::Record(Record::new(own.fields().iter().map(field).collect::<Result<_, _>>()?))
            }
            (Kind::Entity(own), Kind::Entity(to)) if own.to_string() == to.to_string() => {
                self.kind.clone()
            }
            (Kind::Boolean, Kind::Boolean)
            | (Kind::Integer, Kind::Integer)
            | (Kind::Float, Kind::Float)
            | (Kind::String, Kind::String) => self.kind.clone(),
            _ => return Err(format!("it turns `{}` into `{}`", self.data_type(), to.data_type())),
        };

        let is_any = matches!(self.kind, Kind::Any);
        let rules = &to.constraints;
        let bounds = [
            rules.min.map(Opt::Min),
            rules.max.map(Opt::Max),
            rules.min_length.map(Opt::MinLength),
            rules.max_length.map(Opt::MaxLength),
            rules.min_items.map(Opt::MinItems),
            rules.max_items.map(Opt::MaxItems),
            rules.format.map(Opt::Format),
            (self.sensitive || to.sensitive).then_some(Opt::Sensitive),
        ];
        let mut field = Self {
            kind,
            label: to.label.clone(),
            description: to.description.clone(),
            examples: to.examples.clone(),
            faults: to.faults.clone(),
            // A definition that a refiner builds afresh is required unless it says otherwise.
            required: self.required,
            nullable: if is_any { to.nullable } else { self.nullable },
            raw_ids: self.raw_ids || (is_any && to.raw_ids),
            access: if is_any { to.access } else { self.access },
            verify: self.verify.or(to.verify),
            ..self.clone()
        };
        bounds.iter().flatten().for_each(|option| field.apply(option));
        rules.choices.iter().for_each(|choices| field.keep_choices(choices.clone()));
        let own = &mut field.constraints;
        own.unique |= rules.unique;
        let is_new = |new: &&super::Pattern| {
            self.constraints.patterns.iter().all(|it| it.as_str() != new.as_str())
        };
        own.patterns.extend(rules.patterns.iter().filter(is_new).cloned());
        Ok(field)
    }
}
