//! One calling convention for sync and async functions, which both tools and subscribers can be.

use crate::value::BoxFuture;

/// The result of a sync function, or the future of an async one.
#[doc(hidden)]
pub enum Step<'a, T> {
    Ready(T),
    Pending(BoxFuture<'a, T>),
}

#[doc(hidden)]
impl<'a, T> Step<'a, T> {
    pub fn pending<F>(future: F, finish: fn(F::Output) -> T) -> Self
    where
        F: Future + Send + 'a,
        T: 'a,
    {
        Self::Pending(Box::pin(async move { finish(future.await) }))
    }

    pub(crate) async fn get(self) -> T {
        match self {
            Self::Ready(value) => value,
            Self::Pending(future) => future.await,
        }
    }
}
