//! `Input` and `Output` for references to entities.

use crate::definition::{EntityType, Field, Key, Kind};
use crate::value::entity::loader::Loader;
use crate::value::{Invalid, Reader, Tables, Token, Writer};
use crate::{Entity, Input, Output, Ref, Value};

fn describe<E: Entity>(tables: &mut Tables) -> Field {
    let loader = Key::of::<E>();
    tables.loaders.insert(loader, const { &Loader::of::<E>() });
    Field::new(Kind::Entity(EntityType { name: E::TYPE, bundle: E::BUNDLE, loader }))
}

#[diagnostic::do_not_recommend]
impl<E: Entity> Input for Ref<E> {
    type Base = Self;

    const MAY_FLATTEN: bool = false;

    fn read(value: Reader<'_>) -> Result<Self, Invalid> {
        let entity = match value.token() {
            Token::Entity(index) => value.document.entities[index as usize].downcast(),
            _ => None,
        };
        entity.ok_or_else(|| value.invalid(format_args!("expected a loaded {}", E::TYPE)))
    }

    fn to_value(&self) -> Value {
        self.clone().into()
    }

    fn describe(tables: &mut Tables) -> Field {
        describe::<E>(tables)
    }
}

#[diagnostic::do_not_recommend]
impl<E: Entity> Output for Ref<E> {
    type Base = Self;

    const MAY_FLATTEN: bool = false;

    fn write(&self, out: Writer<'_>) {
        let token = out.document.add_entity(self.clone().into());
        out.put(token);
    }

    fn describe(tables: &mut Tables) -> Field {
        describe::<E>(tables)
    }
}
