//! Tells clients that a list or a resource has changed.
//!
//! A client that uses the `initialize` handshake is notified about every list, and about the
//! resources that it named in `resources/subscribe`. A stateless client names the lists and the
//! resources that it wants in `subscriptions/listen`.

use std::collections::{BTreeMap, BTreeSet};
use std::future::{pending, ready};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tokio::sync::broadcast::error::TryRecvError;
use tokio::sync::{Notify, broadcast};

use super::content::check_subscription;
use super::jsonrpc::Id;
use super::peer::Peer;
use super::version::Version;
use crate::connect::blocking;
use crate::connect::future::run_until;
use crate::definition::Role;
use crate::invoker::MCP;
use crate::{Caller, Runtime};

/// The lists that `Runtime::replace` can change. Each entry is the list's field in a [`Filter`] and
/// the method of its notification.
const LISTS: [(&str, &str); 3] = [
    ("toolsListChanged", "notifications/tools/list_changed"),
    ("promptsListChanged", "notifications/prompts/list_changed"),
    ("resourcesListChanged", "notifications/resources/list_changed"),
];

/// How many resource changes may be queued for one client.
const BACKLOG: usize = 4096;

/// Announces changes of resources to the clients that have subscribed to them. Clones share the
/// clients, so give one clone to [`Mcp::notifier`](super::Mcp::notifier) and one to your tools.
///
/// ```
/// let notifier = tool::mcp::Notifier::new();
/// let builder = tool::Runtime::builder().state(notifier.clone());
/// let mcp = tool::mcp::Mcp::new().notifier(notifier.clone());
/// notifier.resource_changed("notes://today");
/// ```
#[derive(Clone, Debug)]
pub struct Notifier(broadcast::Sender<String>);

impl Notifier {
    /// Creates a notifier that has no clients yet.
    #[must_use]
    pub fn new() -> Self {
        Self(broadcast::Sender::new(BACKLOG))
    }

    /// Announces that the resource `uri` has changed. A client of this process is notified if it
    /// subscribed to exactly that URI and may read the resource. This never waits for a client.
    pub fn resource_changed(&self, uri: impl Into<String>) {
        drop(self.0.send(uri.into()));
    }
}

impl Default for Notifier {
    fn default() -> Self {
        Self::new()
    }
}

/// The notifications that a stateless client asks for, or that the server agrees to send.
#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Filter {
    #[serde(skip_serializing_if = "Option::is_none")]
    resource_subscriptions: Option<BTreeSet<String>>,
    #[serde(flatten)]
    lists: BTreeMap<String, serde_json::Value>,
}

/// The resources that have changed since a client was last told.
pub(super) enum Changed {
    These(BTreeSet<String>),
    /// The client fell too far behind, so any resource may have changed.
    Unknown,
}

impl Changed {
    /// Returns the `subscriptions` that may have changed.
    pub fn among(&self, subscriptions: &BTreeSet<String>) -> Vec<String> {
        match self {
            Self::These(uris) => uris.intersection(subscriptions).cloned().collect(),
            Self::Unknown => subscriptions.iter().cloned().collect(),
        }
    }
}

/// Collects the changes for one client, from the moment that it is created.
pub(super) struct Changes {
    runtime: Runtime,
    caller: Caller,
    swapped: Arc<Notify>,
    /// The listener for `Runtime::on_replace`, which stays registered until this `Arc` is dropped.
    _on_replace: Arc<dyn Fn() + Send + Sync>,
    lists: Vec<(&'static str, &'static str)>,
    resources: Option<broadcast::Receiver<String>>,
    /// The id of the `subscriptions/listen` request, if the client is stateless.
    subscription: Option<Id>,
}

impl Changes {
    pub fn new(runtime: &Runtime, caller: &Caller, notifier: Option<&Notifier>) -> Self {
        let swapped = Arc::new(Notify::new());
        let sender = Arc::clone(&swapped);
        let on_replace: Arc<dyn Fn() + Send + Sync> = Arc::new(move || sender.notify_one());
        runtime.on_replace(&on_replace);
        let resources = notifier.map(|notifier| notifier.0.subscribe());
        Self {
            runtime: runtime.clone(),
            caller: caller.clone(),
            swapped,
            _on_replace: on_replace,
            lists: LISTS.into(),
            resources,
            subscription: None,
        }
    }

    /// Acknowledges the request `id`, and then sends what its filter asks for.
    pub async fn listen(mut self, id: &Id, mut filter: Filter, peer: &impl Peer) {
        self.lists.retain(|(field, _)| filter.lists.get(*field).is_some_and(|it| *it == true));
        filter.lists.retain(|asked, _| self.lists.iter().any(|(field, _)| field == asked));
        filter.resource_subscriptions.take_if(|_| self.resources.is_none());
        if let Some(uris) = &mut filter.resource_subscriptions {
            uris.retain(|uri| {
                check_subscription(&self.runtime, uri, &self.caller, Version::July2026).is_ok()
            });
        }
        self.subscription = Some(id.clone());
        let params = Notification { notifications: Some(&filter), ..self.notification() };
        peer.notify("notifications/subscriptions/acknowledged", params).await;
        let uris = filter.resource_subscriptions.unwrap_or_default();
        self.forward(|changed| ready(Some(changed.among(&uris))), peer).await;
    }

    /// Sends each change to `peer`. `select` returns the changed resources that the client has
    /// subscribed to, or `None` to stop.
    pub async fn forward<F: Future<Output = Option<Vec<String>>>>(
        mut self,
        select: impl Fn(Changed) -> F,
        peer: &impl Peer,
    ) {
        loop {
            // A replacement of the runtime is polled first, so that a resource that changes often
            // cannot delay the notifications about the lists.
            let mut changed = None;
            let next = async { changed = Some(next_changed(&mut self.resources).await) };
            run_until(next, self.swapped.notified()).await;
            let Some(changed) = changed else {
                for (_, method) in &self.lists {
                    peer.notify(method, self.notification()).await;
                }
                continue;
            };
            let Some(uris) = select(changed).await else { return };
            for uri in uris {
                // Even the fact that a resource has changed is private, so the caller must be
                // allowed to read the resource now. Preparing the call checks the permission and
                // access to any entity, which may block.
                let call =
                    self.runtime.call_to(Role::Resource, &uri, MCP).caller(self.caller.clone());
                if !matches!(blocking::spawn(call.prepare()).await, Ok(Ok(_))) {
                    continue;
                }
                let params = Notification { uri: Some(uri), ..self.notification() };
                peer.notify("notifications/resources/updated", params).await;
            }
        }
    }

    fn notification(&self) -> Notification<'_> {
        let meta = self.subscription.as_ref().map(|id| SubscriptionMeta { id });
        Notification { meta, uri: None, notifications: None }
    }
}

/// Waits for a resource to change, and also takes the changes that are queued behind that one.
async fn next_changed(resources: &mut Option<broadcast::Receiver<String>>) -> Changed {
    let Some(resources) = resources else { return pending().await };
    // The channel never closes, because the endpoint holds a sender.
    let Ok(first) = resources.recv().await else { return Changed::Unknown };
    let mut uris = BTreeSet::from([first]);
    for _ in 0..BACKLOG {
        match resources.try_recv() {
            Ok(uri) => _ = uris.insert(uri),
            Err(TryRecvError::Lagged(_)) => return Changed::Unknown,
            Err(_) => break,
        }
    }
    Changed::These(uris)
}

/// The `_meta` of every message that belongs to a `subscriptions/listen` request.
#[derive(Serialize)]
pub(super) struct SubscriptionMeta<'a> {
    #[serde(rename = "io.modelcontextprotocol/subscriptionId")]
    pub id: &'a Id,
}

/// The parameters of any notification that this module sends.
#[derive(Serialize)]
struct Notification<'a> {
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<SubscriptionMeta<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uri: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notifications: Option<&'a Filter>,
}
