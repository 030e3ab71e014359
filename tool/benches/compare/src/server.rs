//! The code that runs in a server's process, which [`crate::process`] starts.
//!
//! The server sends its HTTP port on a control connection, and then answers each byte that it
//! receives there with its CPU time. `/proc` counts that time in steps of 10 ms, which is too coarse
//! for short rounds. The server exits when the connection closes, so it cannot outlive the comparison.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use anyhow::{Result, bail};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use crate::contestant::Contestant;
use crate::load::Transport;
use crate::{ours, rival, usage};

pub fn run(contestant: Contestant, transport: Transport, control_port: u16) -> Result<()> {
    let is_rmcp = contestant == Contestant::Rmcp;
    Runtime::new()?.block_on(async {
        match transport {
            Transport::InProcess => bail!("calls in process need no server"),
            Transport::Stdio => {
                report(control_port, 0)?;
                if is_rmcp { rival::serve_stdio().await } else { ours::serve_stdio().await }
            }
            Transport::Http => {
                let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
                report(control_port, socket.local_addr()?.port())?;
                if is_rmcp {
                    rival::serve_http(socket).await
                } else {
                    ours::serve_http(socket).await
                }
            }
        }
    })
}

fn report(control_port: u16, http_port: u16) -> Result<()> {
    let mut control = TcpStream::connect((Ipv4Addr::LOCALHOST, control_port))?;
    control.set_nodelay(true)?;
    control.write_all(&http_port.to_le_bytes())?;
    std::thread::spawn(move || {
        while control.read_exact(&mut [0]).is_ok()
            && control.write_all(&usage::own_cpu().as_nanos().to_le_bytes()).is_ok()
        {}
        std::process::exit(0)
    });
    Ok(())
}
