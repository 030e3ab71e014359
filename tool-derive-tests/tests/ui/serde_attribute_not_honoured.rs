use tool::{Input, Output};

#[derive(Input)]
#[serde(default)]
struct Query {
    /// What to find.
    #[serde(alias = "q")]
    text: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Input, Output)]
struct Page {
    /// Where to start.
    #[serde(with = "hex")]
    offset: u32,
}

#[derive(Output)]
#[serde(untagged)]
enum Answer {
    Yes,
    #[serde(skip)]
    Secret,
}

#[derive(Output)]
#[serde(tag = "kind")]
struct Tagged {}

fn main() {}
