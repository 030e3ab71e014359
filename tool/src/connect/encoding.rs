//! Helpers that several connectors use to parse requests and encode attachments.

/// Parses the JSON object that wraps a call's arguments. serde alone would also accept an array,
/// and read the fields from it by position.
#[cfg(any(feature = "agent", feature = "explorer", feature = "orchestration"))]
pub(super) fn envelope<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    let text = str::from_utf8(bytes).map_err(|why| format!("it is not UTF-8: {why}"))?;
    if !text.trim_ascii_start().starts_with('{') {
        return Err("it is not a JSON object".to_owned());
    }
    serde_json::from_str(text).map_err(|why| crate::diagnostics::shorten(&why.to_string()))
}

/// Encodes the content of an attachment as standard base64.
pub(super) fn base64(media: &crate::Media) -> String {
    base64::Engine::encode(&base64::prelude::BASE64_STANDARD, media.bytes())
}

/// Detects an image's media type from its bytes, which may disagree with its declared type. Returns `None`
/// for anything but PNG, JPEG, GIF and WebP, which are the types that model providers accept.
#[cfg(any(feature = "agent", feature = "mcp"))]
pub(super) fn image_type(media: &crate::Media) -> Option<&'static str> {
    use imagesize::ImageType;

    media.media_type().get(..6).filter(|start| start.eq_ignore_ascii_case("image/"))?;
    match imagesize::image_type(media.bytes()).ok()? {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Gif => Some("image/gif"),
        ImageType::Webp => Some("image/webp"),
        _ => None,
    }
}
