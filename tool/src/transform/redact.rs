//! The `Redaction` capability, which hides sensitive outputs from models.

use crate::event::OutputNormalize;
use crate::invoker::Capability;
use crate::subscriber;

/// Removes a sensitive output from the published definition. The runtime then removes that output
/// from every result.
#[subscriber(invoker = "*", capability = Capability::Redaction, priority = i32::MAX)]
fn redact(event: &mut OutputNormalize<'_>) {
    if event.definition().is_sensitive() {
        event.remove();
    }
}
