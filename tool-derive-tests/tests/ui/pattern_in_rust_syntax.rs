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
    #[input(pattern = r"^\pL$")]
    letter: String,
    /// Its phone number.
    #[input(pattern = r"^\d{3}\-\d{4}$")]
    phone: String,
    /// Its login.
    #[input(pattern = r"^[\w-.]+$")]
    login: String,
    /// Its grade.
    #[input(pattern = r"\x{41}")]
    grade: String,
    /// Its prefix.
    #[input(pattern = "(?P<x>a)")]
    prefix: String,
}

fn main() {}
