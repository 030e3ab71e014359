//! What the newsroom does differently for some of its callers. The tools know nothing of it.

mod agents;
mod audit;
