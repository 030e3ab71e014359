#[derive(tool::Input)]
struct Booking {
    /// The seat.
    #[input(refine = free_seats)]
    _seat: u8,
}

fn main() {}
