use tool::Input;

#[derive(Input)]
struct Account {
    /// Its name.
    #[input(pattern = "(?i)^[a-z]+$")]
    name: String,
    /// Its number.
    #[input(pattern = r"\A\d+\z")]
    number: String,
    /// Its branch.
    #[input(pattern = "^[[:alpha:]]+$")]
    branch: String,
    /// Its check letter.
    #[input(pattern = "^[a-z--x]$")]
    letter: String,
}

fn main() {}
