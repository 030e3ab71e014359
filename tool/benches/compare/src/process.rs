//! Starts and controls a server's process. [`crate::server`] is the code that runs in that process.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::contestant::Contestant;
use crate::load::Transport;

pub struct Process {
    pub child: Child,
    pub http_port: u16,
    control: TcpStream,
}

impl Process {
    pub fn start(contestant: Contestant, transport: Transport) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let port = listener.local_addr()?.port().to_string();
        let mut child = Command::new(std::env::current_exe()?)
            .args(["serve", contestant.name(), transport.name(), &port])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        // A blocking `accept` would wait for ever on a server that failed to start.
        listener.set_nonblocking(true)?;
        let mut control = loop {
            match listener.accept() {
                Err(why) if why.kind() == ErrorKind::WouldBlock => {
                    ensure!(child.try_wait()?.is_none(), "the server did not start");
                    std::thread::sleep(Duration::from_millis(1));
                }
                accepted => break accepted?.0,
            }
        };
        control.set_nodelay(true)?;
        let mut http_port = [0; 2];
        control.read_exact(&mut http_port)?;
        Ok(Self { child, http_port: u16::from_le_bytes(http_port), control })
    }

    pub fn cpu(&mut self) -> Result<Duration> {
        let mut nanos = [0; 16];
        self.control.write_all(&[0])?;
        self.control.read_exact(&mut nanos)?;
        Ok(Duration::from_nanos_u128(u128::from_le_bytes(nanos)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
