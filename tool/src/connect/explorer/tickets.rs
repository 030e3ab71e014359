//! One-time tickets, which let a link sign in to the explorer without containing the secret.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use subtle::ConstantTimeEq;

use crate::Result;
use crate::connect::token::random_token;

const LIFETIME: Duration = Duration::from_mins(15);

/// The tickets that have not been redeemed. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Tickets(Arc<Mutex<Vec<Ticket>>>);

struct Ticket {
    code: String,
    secret: String,
    expires: Instant,
}

impl Tickets {
    /// Returns the code of a new ticket for `secret`.
    pub fn issue(&self, secret: &str) -> Result<String> {
        let (code, expires) = (random_token()?, Instant::now() + LIFETIME);
        self.unexpired().push(Ticket { code: code.clone(), secret: secret.to_owned(), expires });
        Ok(code)
    }

    /// Removes the ticket with this code, and returns its secret.
    pub fn redeem(&self, code: &[u8]) -> Option<String> {
        let matches = |ticket: &mut Ticket| ticket.code.as_bytes().ct_eq(code).into();
        self.unexpired().extract_if(.., matches).next().map(|ticket| ticket.secret)
    }

    fn unexpired(&self) -> MutexGuard<'_, Vec<Ticket>> {
        let mut tickets = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        tickets.retain(|ticket| ticket.expires > Instant::now());
        tickets
    }
}
