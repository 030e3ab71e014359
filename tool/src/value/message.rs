//! The messages that a prompt returns.

use super::media::Media;

/// One message of a [prompt](macro@crate::prompt).
///
/// ```
/// use tool::{Media, Message};
///
/// let notes = Media::new("text/markdown", "# Today").with_uri("notes://today");
/// let messages = [Message::user(notes), Message::user("Summarize these notes.")];
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Whether the model speaks this message. Otherwise the user does.
    pub is_assistant: bool,
    /// What the message holds.
    pub content: Content,
}

impl Message {
    /// Creates a message from the user, which holds a text or a [`Media`].
    pub fn user(content: impl Into<Content>) -> Self {
        Self { is_assistant: false, content: content.into() }
    }

    /// Creates a message from the model, such as an example of a good answer.
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self { is_assistant: true, content: content.into() }
    }
}

/// What a [`Message`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A text.
    Text(String),
    /// An image, a sound or an embedded resource.
    Media(Media),
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Media> for Content {
    fn from(media: Media) -> Self {
        Self::Media(media)
    }
}
