//! The `Redaction` capability, which keeps sensitive outputs from models.

use crate::event::OutputNormalize;
use crate::invoker::Capability;
use crate::subscriber;

/// Removing the definition is enough, because the runtime removes unpublished outputs from results.
#[subscriber(invoker = "*", capability = Capability::Redaction, priority = i32::MAX)]
fn redact(event: &mut OutputNormalize<'_>) {
    if event.definition().is_sensitive() {
        event.remove();
    }
}
