//! Just enough HTTP/1.1. A real client would take more CPU than the server, and not misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

/// How long the server may keep anyone waiting.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Why a scenario did not reach its end.
pub enum Stop {
    /// The server did what it must not.
    Wrong(String),
    /// The connection ended before an answer began, which is right only once the server is stopping.
    Closed(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock => Self::Wrong(format!("no answer in {PATIENCE:?}")),
            _ => Self::Closed(error),
        }
    }
}

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn open(address: SocketAddr) -> Result<Self, Stop> {
        let stream = TcpStream::connect_timeout(&address, PATIENCE)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        Ok(Self(BufReader::new(stream)))
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        Ok(self.0.get_mut().write_all(bytes)?)
    }

    /// The next response's status and body.
    pub fn receive(&mut self) -> Result<(u16, String), Stop> {
        if self.0.fill_buf()?.is_empty() {
            return Err(Stop::Closed(io::ErrorKind::UnexpectedEof.into()));
        }
        self.response().ok_or_else(|| Stop::Wrong("a response was malformed or cut short".into()))
    }

    fn response(&mut self) -> Option<(u16, String)> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        let status = line.strip_prefix("HTTP/1.1 ")?.get(..3)?.parse().ok()?;
        let mut length = None;
        while line != "\r\n" {
            line.clear();
            self.0.read_line(&mut line).ok().filter(|read| *read > 0)?;
            length = length.or_else(|| line.strip_prefix("content-length:")?.trim().parse().ok());
        }
        let mut body = vec![0; length?];
        self.0.read_exact(&mut body).ok()?;
        Some((status, String::from_utf8(body).ok()?))
    }
}
