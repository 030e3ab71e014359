//! Keeps sensitive outputs from models.

use crate::event::OutputNormalize;
use crate::invoker::Capability;
use crate::subscriber;

/// An output that an invoker is not told of is taken out of every result too.
#[subscriber(invoker = "*", capability = Capability::Redaction, priority = i32::MAX)]
fn redact(event: &mut OutputNormalize<'_>) {
    if event.definition().is_sensitive() {
        event.remove();
    }
}
