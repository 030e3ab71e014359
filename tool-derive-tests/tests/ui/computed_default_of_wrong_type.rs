use tool::Input;

fn today() -> String {
    "2030-01-31".to_owned()
}

#[derive(Input)]
struct Report {
    /// The day of the month.
    #[input(default = today())]
    day: u8,
}

fn main() {}
