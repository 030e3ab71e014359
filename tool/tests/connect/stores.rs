use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tool::store::{Entry, Memory, Redis, Store};
use tool::{ErrorKind, invoker};

use crate::fixture::builder;
use crate::handles::{handles, redeem};

const HOUR: Duration = Duration::from_hours(1);

fn entry(key: &str, alias: Option<&str>) -> Entry {
    Entry { key: key.into(), value: format!("value of {key}"), alias: alias.map(Into::into) }
}

async fn keeps_its_promises(store: impl Store) {
    let entries = vec![entry("a", Some("x")), entry("b", None), entry("c", Some("x"))];
    assert_eq!(store.put("ada", entries, HOUR).await.unwrap(), ["a", "b", "a"]);
    let keys = ["b".to_owned(), "c".to_owned()];
    assert_eq!(store.get("ada", &keys).await.unwrap(), [Some("value of b".into()), None]);
    assert_eq!(store.get("ada", &keys[1..]).await.unwrap(), [None]);
    assert_eq!(store.get("bo", &keys).await.unwrap(), [None, None]);
    assert_eq!(store.take("ada", "b").await.unwrap().unwrap(), "value of b");
    assert_eq!(store.take("ada", "b").await.unwrap(), None);
    store.put("ada", vec![entry("brief", None)], Duration::from_millis(1)).await.unwrap();
    tokio::time::sleep(Duration::from_millis(20)).await;
    assert_eq!(store.take("ada", "brief").await.unwrap(), None);
}

#[tokio::test]
async fn memory_keeps_its_promises() {
    keeps_its_promises(Memory::new()).await;
}

async fn evicts_only_the_callers_own(store: &impl Store) {
    let put = async |owner, key: &str| store.put(owner, vec![entry(key, None)], HOUR).await;
    let has = async |owner, key: &str| store.get(owner, &[key.into()]).await.unwrap()[0].is_some();
    put("al", "kept").await.unwrap();
    for key in 100..200 {
        put("bo", &key.to_string()).await.unwrap();
    }
    assert!(has("al", "kept").await && has("bo", "195").await && !has("bo", "194").await);
    let too_many = store.put("al", vec![entry("k", None); 10], HOUR).await;
    assert!(too_many.unwrap_err().to_string().contains("ask for less") && has("al", "kept").await);
}

#[tokio::test]
async fn a_caller_evicts_only_their_own_entries_and_the_whole_is_bounded() {
    let store = Memory::with_capacity(1000, 1300);
    evicts_only_the_callers_own(&store).await;
    let put = async |owner| store.put(owner, vec![entry("key", None)], HOUR).await;
    put("cy").await.unwrap();
    assert_eq!(put("di").await.unwrap_err().kind(), ErrorKind::Unavailable);
}

struct Server(Child);

impl Server {
    fn start(port: u16) -> Self {
        let options = ["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()];
        let child = Command::new("redis-server").args(options).stdout(Stdio::null()).spawn();
        let mut server = Self(child.expect("redis-server is installed"));
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(server.0.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(10));
        }
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn redis_is_shared_and_says_when_it_is_down_and_recovers() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let open = || Redis::open(&format!("redis://127.0.0.1:{port}")).unwrap();
    let server = Server::start(port);
    keeps_its_promises(open()).await;
    evicts_only_the_callers_own(&open().with_share(1000)).await;

    let [one, other] = [(); 2].map(|()| builder().0.store(open()).build().unwrap());
    let issued = handles(&one, "ada", 1000).await;
    assert_eq!(handles(&other, "ada", 1000).await, issued);
    assert_eq!(redeem(&other, "ada", &issued[999]).await, Ok(1000));

    drop(server);
    let down = "the store of handles is unavailable; try again shortly";
    assert_eq!(redeem(&one, "ada", &issued[0]).await.unwrap_err(), down);
    let error = one.call_as("slots", invoker::MCP).input("count", 1).execute().await.unwrap_err();
    assert_eq!(error.to_string(), format!("{down}; the tool did run"));
    assert_eq!(error.kind(), ErrorKind::Unavailable);

    let _server = Server::start(port);
    for replica in [one, other] {
        let issued = handles(&replica, "ada", 1).await;
        assert_eq!(redeem(&replica, "ada", &issued[0]).await, Ok(1));
    }
}
