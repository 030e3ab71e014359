//! The types that a prompt's or a resource's function may return.
//!
//! Prompts and resources have no outputs. A prompt's messages are stored as the Rust value that the function
//! returned, and a resource's contents are stored as attachments.

use super::describe::spec::FieldSpec;
use super::media::Media;
use super::message::Message;
use super::output::Output;
use super::reply::{Return, Returned};
use crate::{Error, ErrorKind, Result};

#[doc(hidden)]
pub const NO_OUTPUTS: FieldSpec =
    FieldSpec { name: "result", doc: "", describe: <() as Output>::describe, options: &[] };

#[diagnostic::on_unimplemented(
    message = "a prompt cannot return `{Self}`",
    label = "not a text or messages",
    note = "return `String`, `&str`, `Message` or `Vec<Message>`, or a `Result` of one whose error is `Into<tool::Error>`"
)]
#[doc(hidden)]
pub trait PromptReturn {
    fn finish(self) -> Result<Returned>;
}

#[diagnostic::do_not_recommend]
impl PromptReturn for Vec<Message> {
    fn finish(self) -> Result<Returned> {
        let mut returned = ().lend()?;
        returned.0.typed = Some(Box::new(self));
        Ok(returned)
    }
}

#[diagnostic::do_not_recommend]
impl PromptReturn for Message {
    fn finish(self) -> Result<Returned> {
        vec![self].finish()
    }
}

#[diagnostic::do_not_recommend]
impl PromptReturn for String {
    fn finish(self) -> Result<Returned> {
        Message::user(self).finish()
    }
}

#[diagnostic::do_not_recommend]
impl PromptReturn for &str {
    fn finish(self) -> Result<Returned> {
        Message::user(self).finish()
    }
}

#[diagnostic::do_not_recommend]
impl<T: PromptReturn, E: Into<Error>> PromptReturn for Result<T, E> {
    fn finish(self) -> Result<Returned> {
        self.map_err(Into::into)?.finish()
    }
}

#[diagnostic::on_unimplemented(
    message = "a resource cannot return `{Self}`",
    label = "not a text, bytes or `Media`",
    note = "return `String`, `&str`, `Vec<u8>`, `&[u8]`, `Media` or `Vec<Media>`, or an `Option` or a `Result` of one"
)]
#[doc(hidden)]
pub trait ResourceReturn {
    /// `media_type` is the one that the resource declares.
    fn finish(self, media_type: Option<&str>) -> Result<Returned>;
}

#[diagnostic::do_not_recommend]
impl ResourceReturn for Vec<Media> {
    fn finish(self, _: Option<&str>) -> Result<Returned> {
        self.lend()
    }
}

#[diagnostic::do_not_recommend]
impl ResourceReturn for Media {
    fn finish(self, _: Option<&str>) -> Result<Returned> {
        self.lend()
    }
}

#[diagnostic::do_not_recommend]
impl ResourceReturn for String {
    fn finish(self, media_type: Option<&str>) -> Result<Returned> {
        Media::from_text(media_type.unwrap_or("text/plain"), self).lend()
    }
}

#[diagnostic::do_not_recommend]
impl ResourceReturn for &str {
    fn finish(self, media_type: Option<&str>) -> Result<Returned> {
        ResourceReturn::finish(self.to_owned(), media_type)
    }
}

#[diagnostic::do_not_recommend]
impl ResourceReturn for Vec<u8> {
    fn finish(self, media_type: Option<&str>) -> Result<Returned> {
        Media::new(media_type.unwrap_or("application/octet-stream"), self).lend()
    }
}

#[diagnostic::do_not_recommend]
impl ResourceReturn for &[u8] {
    fn finish(self, media_type: Option<&str>) -> Result<Returned> {
        self.to_vec().finish(media_type)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ResourceReturn> ResourceReturn for Option<T> {
    fn finish(self, media_type: Option<&str>) -> Result<Returned> {
        let missing = || Error::new(ErrorKind::UnknownTool, "this resource does not exist");
        self.ok_or_else(missing)?.finish(media_type)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ResourceReturn, E: Into<Error>> ResourceReturn for Result<T, E> {
    fn finish(self, media_type: Option<&str>) -> Result<Returned> {
        self.map_err(Into::into)?.finish(media_type)
    }
}
