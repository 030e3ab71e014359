//! The directories that an MCP client's user is working in, as a parameter of a tool.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

/// A parameter that receives the *roots* of an MCP client: the directories and files that its user is working
/// in. The parameter is not an input, so it takes no doc comment and callers do not see it.
///
/// The client is asked before each call. If it does not offer roots, or the caller is not an MCP client, an
/// `Option<Roots>` is `None`, and a tool that takes `Roots` does not run. To supply the roots yourself, use
/// [`Call::roots`](crate::Call::roots).
///
/// ```
/// /// Counts the open projects.
/// ///
/// /// # Returns
/// ///
/// /// How many there are.
/// #[tool::tool(operation = "read")]
/// fn count_projects(roots: Option<tool::Roots>) -> usize {
///     roots.map_or(0, |roots| roots.iter().filter(|path| path.is_dir()).count())
/// }
/// ```
///
/// A client can name any path, and a path may not exist or may contain `..` or a symbolic link. So
/// use roots only to narrow what a tool may reach, never to widen it. A root that is not a local
/// `file:` URI is left out, so the list can be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roots(Arc<[PathBuf]>);

impl Roots {
    /// Creates roots from paths.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self(paths.into_iter().map(Into::into).collect())
    }
}

impl Deref for Roots {
    type Target = [PathBuf];

    fn deref(&self) -> &[PathBuf] {
        &self.0
    }
}
