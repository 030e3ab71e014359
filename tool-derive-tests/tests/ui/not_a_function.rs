use tool::tool;

/// Opens.
#[tool]
struct Desk;

fn main() {
    let _ = Desk;
}
