use tool::{Input, Output};

#[derive(Input)]
#[serde(default)]
struct Query {
    /// What to find.
    text: String,
}

#[derive(Input, Output)]
struct Page {
    /// Where to start.
    #[serde(with = "hex")]
    offset: u32,
}

#[derive(Output)]
enum Answer {
    #[serde(untagged)]
    Yes,
    #[serde(skip)]
    Secret,
}

#[derive(Output)]
#[serde(tag = "kind")]
struct Tagged {}

fn main() {}
