//! Attachments: images, sounds and files that accompany a result.

use std::fmt;

/// An image, a sound or a file that accompanies a result.
///
/// Return it, or [attach](crate::Reply::attach) it to a reply. Each connector sends it beside
/// the outputs, in the form that its protocol has for attachments.
///
/// ```
/// /// Draws the logo.
/// #[tool::tool(operation = "read")]
/// fn logo() -> tool::Media {
///     tool::Media::new("image/svg+xml", r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#)
/// }
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Media {
    media_type: String,
    bytes: Vec<u8>,
    /// Whether the content is known to be text, whatever its media type.
    is_text: bool,
    pub(crate) uri: Option<String>,
}

impl Media {
    /// Creates an attachment with a media type such as `image/png`.
    pub fn new(media_type: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { media_type: media_type.into(), bytes: bytes.into(), is_text: false, uri: None }
    }

    pub(crate) fn from_text(media_type: &str, text: String) -> Self {
        Self { is_text: true, ..Self::new(media_type, text) }
    }

    /// Sets the URI of the resource that this content comes from.
    #[must_use]
    pub fn with_uri(self, uri: impl Into<String>) -> Self {
        Self { uri: Some(uri.into()), ..self }
    }

    /// The media type.
    pub fn media_type(&self) -> &str {
        &self.media_type
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content, if it is UTF-8 and its type is `text/*`, JSON or XML. SVG is XML. A string that
    /// a resource returned is text, whatever its type.
    pub fn text(&self) -> Option<&str> {
        let essence = self.media_type.split(';').next()?.trim().to_ascii_lowercase();
        let is_text = self.is_text
            || essence.starts_with("text/")
            || matches!(essence.rsplit(['/', '+']).next(), Some("json" | "xml"));
        str::from_utf8(Some(&self.bytes).filter(|_| is_text)?).ok()
    }

    /// The resource's URI, if it was given one.
    pub fn uri(&self) -> Option<&str> {
        self.uri.as_deref()
    }
}

/// Prints a summary, such as `image/png, 5120 bytes`.
impl fmt::Display for Media {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.uri.iter().try_for_each(|uri| write!(f, "{uri}, "))?;
        write!(f, "{}, {} bytes", self.media_type, self.bytes.len())
    }
}

impl fmt::Debug for Media {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Media({self})")
    }
}
