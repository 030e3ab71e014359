//! Serves the page's static files, which are embedded in the binary. They contain no information
//! about the tools, so they need no credential.

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::connect::http::Refusal;

const SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

const MODULES: &[(&str, &str)] = modules![
    "api.js",
    "app.js",
    "commands.js",
    "definition.js",
    "dom.js",
    "field.js",
    "form.js",
    "inspect.js",
    "json.js",
    "list.js",
    "result.js",
    "scalars.js",
    "shell.js",
    "structures.js",
    "values.js",
    "widgets.js",
    "workbench.js"
];

const STYLE: &str = concat!(
    include_str!("page/style.css"),
    include_str!("page/layout.css"),
    include_str!("page/widgets.css"),
    include_str!("page/form.css"),
    include_str!("page/result.css"),
);

/// Serves the HTML, and the script and stylesheet that it links to. The page may be at `/prefix` or
/// at `/prefix/`, and only a link that is just a query string resolves correctly from both.
pub(super) async fn root(request: Request) -> Response {
    match request.uri().query() {
        Some("boot") => file(SCRIPT, include_str!("page/boot.js")),
        Some("style") => file("text/css; charset=utf-8", STYLE),
        _ => file("text/html; charset=utf-8", include_str!("page/index.html")),
    }
}

/// Serves one of the JavaScript modules.
pub(super) async fn module(request: Request) -> Result<Response, Refusal> {
    let name = request.uri().path().rsplit('/').next();
    let found = MODULES.iter().find(|(known, _)| Some(*known) == name);
    let (_, source) =
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "there is no such file"))?;
    Ok(file(SCRIPT, source))
}

fn file(content_type: &'static str, content: &'static str) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, content).into_response()
}
