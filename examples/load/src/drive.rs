//! Sets the callers on the server, and stops it under them.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use newsroom_desk::Db;

use crate::client::{Client, Protocol, Shared};
use crate::ledger::Ledger;
use crate::process::Process;
use crate::report::{Report, Round, Tally};
use crate::server::{CALLERS, login};
use crate::wire::Stop;
use crate::{rough, scenarios};

/// A name, how often it is picked, and what a caller does.
type Scenario = (&'static str, usize, fn(&mut Client<'_>) -> Result<(), Stop>);

const MIX: [Scenario; 15] = [
    ("plain calls", 4000, scenarios::plain),
    ("mistaken calls", 1000, scenarios::mistaken),
    ("writes, read back", 800, scenarios::write),
    ("handles", 1200, scenarios::handle),
    ("read_more pages", 400, scenarios::pages),
    ("another's data", 600, scenarios::trespass),
    ("panics", 1000, scenarios::panic),
    ("time-outs", 150, scenarios::time_out),
    ("writes past deadline", 50, scenarios::late_write),
    ("disconnects", 300, rough::disconnect),
    ("slow senders", 50, rough::trickle),
    ("oversized bodies", 50, rough::oversized),
    ("over-nested bodies", 100, rough::over_nested),
    ("wrong secrets", 50, rough::wrong_secret),
    ("silent senders", 2, rough::fall_silent),
];

/// One SIGTERM meets only a few writes, so more servers are started just to be stopped.
const RESTARTS: u64 = 4;
const WRITES: [Scenario; 2] = [MIX[2], MIX[8]];

pub fn run(calls: u64) -> tool::Result<Report> {
    let directory = tempfile::tempdir()?;
    let path = directory.path().join("newsroom.db");
    Db::open(&path)?.write(|db| {
        let sql = "INSERT INTO users VALUES (NULL, ?1, ?1, ?1 || '@example.org', 'author')";
        Ok((0..CALLERS).try_for_each(|caller| db.execute(sql, [login(caller)]).map(drop))?)
    })?;

    let (ledger, tally) = (Ledger::default(), Mutex::default());
    let salt = format!("{:x}", fastrand::u128(..));
    let round =
        |mix, calls| round(Process::start(&path, &salt)?, &salt, &ledger, &tally, mix, calls);
    let main = round(&MIX, calls)?;
    let restarts = (0..RESTARTS).map(|_| round(&WRITES, (calls / 10).min(2000)));
    let restarts = restarts.collect::<tool::Result<_>>()?;
    let audit = ledger.audit(&Db::open(&path)?)?;
    let scenarios = MIX.map(|(name, ..)| name).into();
    Ok(Report { scenarios, tally: tally.into_inner().unwrap(), main, restarts, audit })
}

/// Keeps up the load until the server has exited, and sends it SIGTERM after `calls` calls.
fn round(
    mut server: Process,
    salt: &str,
    ledger: &Ledger,
    tally: &Mutex<Tally>,
    mix: &[Scenario],
    calls: u64,
) -> tool::Result<Round> {
    let shared = &Shared {
        address: server.address,
        salt,
        ledger,
        requests: 0.into(),
        turned_away: 0.into(),
        is_stopping: false.into(),
        given: Default::default(),
    };
    let started = Instant::now();
    thread::scope(|scope| {
        let callers: Vec<_> = (0..CALLERS)
            .map(|number| scope.spawn(move || keep_calling(shared, number, mix, tally)))
            .collect();
        let taken =
            || shared.requests.load(Relaxed).saturating_sub(shared.turned_away.load(Relaxed));
        let fifths = [1, 2, 3, 4, 5].map(|fifth| {
            while taken() < calls * fifth / 5 && !callers.iter().all(|it| it.is_finished()) {
                thread::sleep(Duration::from_millis(10));
            }
            server.memory()
        });
        let elapsed = started.elapsed();
        shared.is_stopping.store(true, SeqCst);
        let complaints = server.terminate();
        // Whatever went wrong, the callers end only once the server is gone.
        drop(server);
        let mut complaints = complaints?;
        let mut measure =
            |mib: tool::Result<f64>| mib.map_err(|why| complaints.push(why.to_string())).ok();
        let memory = fifths.into_iter().filter_map(&mut measure).collect();
        let (calls, turned_away) = (taken(), shared.turned_away.load(Relaxed));
        Ok(Round { calls, turned_away, elapsed, memory, complaints })
    })
}

fn keep_calling(shared: &Shared<'_>, number: usize, mix: &[Scenario], tally: &Mutex<Tally>) {
    let client = &mut Client::new(shared, number, fastrand::Rng::new());
    let weighted: Vec<_> = mix.iter().flat_map(|it| std::iter::repeat_n(it, it.1)).collect();
    // The callers start with different scenarios, so that a short run has them all.
    let mut next = &mix[number % mix.len()];
    // A broken server could otherwise keep the run going for hours.
    let mut strikes = 0;
    while strikes < 5 {
        let (name, _, scenario) = *next;
        let protocols = [Protocol::Orchestration, Protocol::Mcp2025, Protocol::Mcp2026];
        client.protocol = protocols[client.random.usize(..protocols.len())];
        let violation = match scenario(client) {
            Ok(()) => None,
            Err(Stop::Closed(_)) if shared.is_stopping.load(SeqCst) => return,
            Err(Stop::Closed(why)) => Some(format!("no answer: {why}")),
            Err(Stop::Wrong(what)) => Some(what),
        };
        strikes += usize::from(violation.is_some());
        tally.lock().unwrap().entry(name).or_default().add(violation);
        next = weighted[client.random.usize(..weighted.len())];
    }
}
