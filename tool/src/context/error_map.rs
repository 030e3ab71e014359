//! The application's rules for turning errors of known types into errors that a caller may read.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::error::Error as StdError;
use std::sync::Arc;

use super::error::{Error, ErrorKind};

type Rule = Arc<dyn Fn(&(dyn StdError + 'static)) -> Option<Error> + Send + Sync>;

/// The functions that were given to `Builder::map_error`, by the type of error that each takes.
#[derive(Clone, Default)]
pub(crate) struct ErrorMap(BTreeMap<TypeId, Rule>);

impl ErrorMap {
    pub fn insert<E: StdError + 'static>(
        &mut self,
        map: impl Fn(&E) -> Option<Error> + Send + Sync + 'static,
    ) {
        self.0.insert(TypeId::of::<E>(), Arc::new(move |error| map(error.downcast_ref()?)));
    }

    /// Converts an internal error with the first rule that returns `Some`, trying each error in its chain of
    /// causes from the outermost inwards. Any other error is returned unchanged.
    pub fn apply(&self, error: Error) -> Error {
        let cause = error.0.cause.as_deref().filter(|_| error.kind() == ErrorKind::Internal);
        let outermost = cause.map(|cause| cause as &(dyn StdError + 'static));
        let mapped = std::iter::successors(outermost, |&cause| cause.source())
            .find_map(|cause| self.0.values().find_map(|rule| rule(cause)));
        let Some(mut mapped) = mapped else { return error };
        mapped.0.cause = mapped.0.cause.take().or(error.0.cause);
        mapped
    }
}
