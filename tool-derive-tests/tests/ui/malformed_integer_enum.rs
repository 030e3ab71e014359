use tool::Input;

#[derive(Input)]
#[input(integer)]
enum Level {
    #[input(rename = "lo")]
    Low,
    Other(u8),
}

#[derive(Input)]
#[input(integer)]
struct Number(u8);

fn main() {}
