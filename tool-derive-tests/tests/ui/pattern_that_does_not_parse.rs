use tool::Input;

#[derive(Input)]
struct Account {
    /// Its name.
    #[input(pattern = "^[a-z+$")]
    name: String,
    /// Its password.
    #[input(pattern = "^(?=.*[0-9])")]
    password: String,
}

fn main() {}
