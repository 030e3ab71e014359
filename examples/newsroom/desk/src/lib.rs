//! The newsroom's records and tools.
//!
//! | Permission | Lets a caller |
//! |---|---|
//! | `write` | create articles, and change their own |
//! | `edit_any` | see and change anyone's nodes, and write in anyone's name |
//! | `publish` | publish the articles that they may change |
//! | `delete` | delete the nodes that they may change |
//! | `notify` | send notices, and assign nodes |
//! | `administer` | issue keys, save searches, and read the audit trail |

mod content;
mod db;
mod node;
mod seed;
mod setup;
mod tools;
mod user;

pub use self::db::Db;
pub use self::node::{Article, Node};
pub use self::setup::runtime;
pub use self::user::User;
