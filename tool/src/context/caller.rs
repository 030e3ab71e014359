//! The identity and permissions of whoever makes a call.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// The person or program on whose behalf a tool runs. It is cheap to clone.
///
/// ```
/// let editor = tool::Caller::new("ada").grant("publish");
/// assert!(editor.has("publish") && !editor.has("delete"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caller(Option<Arc<Identity>>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Identity {
    name: String,
    permissions: BTreeSet<String>,
    data: RequestData,
}

/// The values given to [`Caller::with`]. They are not part of the identity, and may be secret, so
/// they are neither compared nor printed.
#[derive(Clone, Default)]
struct RequestData(BTreeMap<TypeId, Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>>);

impl PartialEq for RequestData {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for RequestData {}

impl fmt::Debug for RequestData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Caller {
    /// Creates a caller with no permissions. The name is the caller's identity, so it must be unique.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Some(Arc::new(Identity { name: name.into(), ..Identity::default() })))
    }

    /// The default caller, which has an empty name and no permissions.
    pub const fn anonymous() -> Self {
        Self(None)
    }

    /// Adds a permission. `"*"` grants every permission.
    #[must_use]
    pub fn grant(mut self, permission: impl Into<String>) -> Self {
        Arc::make_mut(self.0.get_or_insert_default()).permissions.insert(permission.into());
        self
    }

    /// Attaches data about the request, such as a token or a tenant, for tools to [`get`](Self::get).
    /// It replaces any earlier value of the same type.
    ///
    /// The data is never logged or stored, and is not part of the caller's identity. Handles and other stored
    /// entries are scoped to the caller's name, so names must be unique across tenants.
    ///
    /// ```
    /// struct Tenant(u32);
    ///
    /// let caller = tool::Caller::new("ada").with(Tenant(7));
    /// assert_eq!(caller.get::<Tenant>().unwrap().0, 7);
    /// ```
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        let data = &mut Arc::make_mut(self.0.get_or_insert_default()).data;
        data.0.insert(TypeId::of::<T>(), Arc::new(AssertUnwindSafe(Box::new(value))));
        self
    }

    /// The `T` that was attached by [`with`](Self::with).
    pub fn get<T: 'static>(&self) -> Option<&T> {
        self.0.as_ref()?.data.0.get(&TypeId::of::<T>())?.0.downcast_ref()
    }

    /// The caller's name.
    pub fn name(&self) -> &str {
        self.0.as_ref().map_or("", |identity| &identity.name)
    }

    /// Whether this permission, or `"*"`, was granted.
    pub fn has(&self, permission: &str) -> bool {
        self.0.as_ref().is_some_and(|identity| {
            identity.permissions.contains(permission) || identity.permissions.contains("*")
        })
    }
}
