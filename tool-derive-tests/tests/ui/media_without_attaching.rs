use tool::{Media, tool};

/// Draws.
#[tool(attaches = false)]
fn logo() -> Media {
    Media::new("image/png", [])
}

/// Draws.
#[tool(attaches = false)]
async fn fallible() -> tool::Result<Media> {
    Ok(logo())
}

fn main() {}
