//! The identity and permissions of whoever makes a call.

use std::collections::BTreeSet;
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
}

impl Caller {
    /// Creates a caller with no permissions. The name is the caller's identity, so it must be unique.
    pub fn new(name: impl Into<String>) -> Self {
        Self(Some(Arc::new(Identity { name: name.into(), permissions: BTreeSet::new() })))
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
