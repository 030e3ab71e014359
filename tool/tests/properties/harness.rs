//! Runs a property, and counts what its cases reached.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use tracing::{Event, Level, Metadata, Subscriber, span};

/// The choices that make a case. Zero is always the plainest and follows the last byte, so
/// shrinking the bytes shrinks definitions and values together.
pub struct Tape(std::vec::IntoIter<u8>);

impl Tape {
    pub fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % bound
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())].clone()
    }
}

#[derive(Debug, Default)]
pub struct Tally(RefCell<BTreeMap<&'static str, u32>>);

impl Tally {
    pub fn count(&self, outcome: &'static str) {
        *self.0.borrow_mut().entry(outcome).or_default() += 1;
    }

    /// A generator that misses an outcome would let its property pass unearned.
    pub fn reached(&self, times: u32, outcomes: &[&str]) {
        let counts = self.0.borrow();
        println!("{counts:?}");
        for outcome in outcomes {
            assert!(counts.get(outcome) >= Some(&times), "too few of {outcome:?} in {counts:?}");
        }
    }
}

pub fn check(cases: u32, property: impl AsyncFn(&mut Tape, &Tally)) -> Tally {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    _ = tracing::subscriber::set_global_default(Quiet);
    let executor = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let tally = Tally::default();
    let result = TestRunner::new(config).run(&proptest::collection::vec(any::<u8>(), 1000), |it| {
        executor.block_on(property(&mut Tape(it.into_iter()), &tally));
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, _)) = &result {
        panic!("{why}");
    }
    result.unwrap();
    tally
}

/// Takes the internal errors that are provoked on purpose, which would otherwise flood stderr.
struct Quiet;

impl Subscriber for Quiet {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() == Level::ERROR
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
