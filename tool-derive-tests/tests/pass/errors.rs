//! Which errors a caller may read: `errors = "shown"` and `Builder::map_error`.

use std::{fmt, io};

use tool::{DynamicTool, Error, ErrorKind, Runtime, Value, tool};

use crate::{RUNTIME, builder, run};

#[derive(Debug)]
enum VaultError {
    WrongKey(String),
    Disk(io::Error),
}

impl fmt::Display for VaultError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKey(key) => write!(f, "{key} is the wrong key"),
            Self::Disk(_) => f.write_str("the disk failed"),
        }
    }
}

impl std::error::Error for VaultError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Disk(error) = self { Some(error) } else { None }
    }
}

struct Vault;

#[tool(errors = "shown", prefix = "vault")]
impl Vault {
    /// Fails in the way that the key selects.
    #[tool]
    fn open(
        /// The key.
        #[input(sensitive)]
        key: &str,
    ) -> tool::Result<()> {
        match key {
            "io" => Err(io::Error::other("no such vault"))?,
            "denied" => Err(Error::denied("not yours")),
            "panic" => panic!("a private detail"),
            "on the disk" => Err(VaultError::Disk(io::Error::other(key.to_owned())))?,
            _ => Err(VaultError::WrongKey(key.to_owned()))?,
        }
    }

    /// Fails privately.
    #[tool(errors = "masked")]
    async fn close() -> Result<(), VaultError> {
        Err(VaultError::Disk(io::ErrorKind::StorageFull.into()))
    }
}

fn failure(call: tool::Call) -> (ErrorKind, String) {
    let error = run(call).unwrap_err();
    (error.kind(), error.to_string())
}

fn open(runtime: &Runtime, key: &str) -> (ErrorKind, String) {
    failure(runtime.call("vault:open").input("key", key))
}

#[test]
fn returned_errors_are_shown() {
    assert_eq!(open(&RUNTIME, "io"), (ErrorKind::Failed, "no such vault".into()));
    assert_eq!(open(&RUNTIME, "x"), (ErrorKind::Failed, "x is the wrong key".into()));
    assert_eq!(open(&RUNTIME, "denied"), (ErrorKind::Denied, "not yours".into()));
}

#[test]
fn panics_secrets_and_causes_stay_masked() {
    let (kind, message) = open(&RUNTIME, "panic");
    assert!(kind == ErrorKind::Internal && !message.contains("private"), "{message}");
    assert_eq!(open(&RUNTIME, "correct horse").1, "[sensitive] is the wrong key");
    assert_eq!(open(&RUNTIME, "on the disk").1, "the disk failed");
    assert_eq!(failure(RUNTIME.call("vault:close")).0, ErrorKind::Internal);
}

#[test]
fn a_dynamic_tool_can_show_its_errors() {
    let body = async |_, _| Err::<Value, _>(io::Error::other("offline").into());
    let runtime = builder().tool(DynamicTool::new("sync", "Syncs.", body).show_errors());
    let shown = failure(runtime.build().unwrap().call("sync"));
    assert_eq!(shown, (ErrorKind::Failed, "offline".into()));
}

#[test]
fn errors_are_mapped_by_type() {
    let when_full = |error: &io::Error| {
        (error.kind() == io::ErrorKind::StorageFull).then(|| Error::unavailable("try tomorrow"))
    };
    let runtime = builder().map_error(when_full).build().unwrap();
    assert_eq!(
        failure(runtime.call("vault:close")),
        (ErrorKind::Unavailable, "try tomorrow".into())
    );
    assert_eq!(open(&runtime, "io").1, "no such vault");

    let runtime =
        runtime.to_builder().map_error(|it: &VaultError| Error::denied(it)).build().unwrap();
    assert_eq!(failure(runtime.call("vault:close")), (ErrorKind::Denied, "the disk failed".into()));
    let masked = (ErrorKind::Denied, "[sensitive] is the wrong key".into());
    assert_eq!(open(&runtime, "correct horse"), masked);
}
