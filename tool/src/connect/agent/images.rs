//! Decides which attachments a provider accepts as images, and encodes them.
//!
//! An image that a provider rejects stays in the conversation and fails every later request. An
//! image is therefore sent only if its real type and its size are within the provider's limits.

use super::provider::Provider;
use super::turn::Turn;
use crate::connect::encoding::{base64, image_type};
use crate::{Media, Value};

/// The most bytes of Base64 image data in the answers to one message. Gemini's limit for a whole
/// request is 20 MB, and the other providers' limits are higher.
const MAX_TOTAL_BYTES: usize = 18_000_000;
/// Anthropic's limit on the size of one image, after Base64 encoding.
const ANTHROPIC_MAX_BYTES: usize = 5 * 1024 * 1024;
/// Anthropic's limit on the width and on the height of an image.
const ANTHROPIC_MAX_PIXELS: usize = 8000;
/// Anthropic lowers its limit on pixels for a request that has more images than this.
const ANTHROPIC_MAX_IMAGES: usize = 20;

/// Encodes the images in the answers to one message, and tracks how many more will fit.
pub(super) struct Images {
    provider: Provider,
    images_left: usize,
    bytes_left: usize,
}

impl Images {
    pub fn new(provider: Provider, turn: &Turn<'_>) -> Self {
        let images_left = match provider {
            Provider::OpenAiResponses => usize::MAX,
            Provider::Anthropic => ANTHROPIC_MAX_IMAGES,
            // Earlier Gemini models reject a function response that has media.
            Provider::Gemini if gemini_version(turn) >= Some(3) => usize::MAX,
            Provider::Gemini | Provider::OpenAi => 0,
        };
        Self { provider, images_left, bytes_left: MAX_TOTAL_BYTES }
    }

    /// Returns `media` as a part of a tool's result, if the provider accepts it there.
    pub fn encode(&mut self, media: &Media) -> Option<Value> {
        // OpenAI rejects animated GIFs, and Gemini rejects all GIFs.
        let media_type = image_type(media)
            .filter(|it| *it != "image/gif" || self.provider == Provider::Anthropic)?;
        let length = media.bytes().len().div_ceil(3) * 4;
        let is_too_large = self.provider == Provider::Anthropic
            && (length > ANTHROPIC_MAX_BYTES
                || imagesize::blob_size(media.bytes())
                    .is_ok_and(|size| size.width.max(size.height) > ANTHROPIC_MAX_PIXELS));
        if is_too_large || self.images_left == 0 || length > self.bytes_left {
            return None;
        }
        self.images_left -= 1;
        self.bytes_left -= length;

        let data = base64(media);
        Some(match self.provider {
            Provider::OpenAi | Provider::OpenAiResponses => {
                let url = format!("data:{media_type};base64,{data}");
                Value::map([("type", "input_image"), ("image_url", &url)])
            }
            Provider::Anthropic => {
                let source = [("type", "base64"), ("media_type", media_type), ("data", &data)];
                Value::map([("type", "image".into()), ("source", Value::map(source))])
            }
            Provider::Gemini => Value::map([(
                "inlineData",
                Value::map([("mimeType", media_type), ("data", &data)]),
            )]),
        })
    }
}

/// Returns the major version in a model's name, such as 2 for `gemini-2.5-flash`.
fn gemini_version(turn: &Turn<'_>) -> Option<u32> {
    let (_, rest) = turn.gemini_model.as_ref()?.split_once("gemini-")?;
    rest.split(['.', '-']).next()?.parse().ok()
}
