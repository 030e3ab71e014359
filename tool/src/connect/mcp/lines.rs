//! Lines to and from blocking streams, each on a thread of its own and in bounded memory.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::sync::mpsc;

use tokio::sync::{OwnedSemaphorePermit, oneshot};

const BUFFER: usize = 64 << 10;

/// Whole lines that arrived together, or `None` for one that was over the limit.
pub(super) type Lines = Option<Vec<u8>>;

pub(super) fn read(
    input: impl Read + Send + 'static,
    limit: usize,
) -> tokio::sync::mpsc::Receiver<io::Result<Lines>> {
    let (sender, receiver) = tokio::sync::mpsc::channel(1);
    // Not on tokio's pool, which would keep the program from ending until the input does.
    std::thread::spawn(move || {
        let mut input = BufReader::with_capacity(BUFFER.min(limit + 1), input);
        while let Some(lines) = next(&mut input, limit).transpose() {
            let is_last = lines.is_err();
            if sender.blocking_send(lines).is_err() || is_last {
                break;
            }
        }
    });
    receiver
}

fn next(input: &mut BufReader<impl Read>, limit: usize) -> io::Result<Option<Lines>> {
    let mut lines = Vec::new();
    if input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut lines)? == 0 {
        return Ok(None);
    }
    if lines.len() > limit && !lines.ends_with(b"\n") {
        drop(lines);
        return input.skip_until(b'\n').map(|_| Some(None));
    }
    let whole = input.buffer().iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    lines.extend_from_slice(&input.buffer()[..whole]);
    input.consume(whole);
    Ok(Some(Some(lines)))
}

/// A line, with the room that it takes until it is written.
pub(super) type Outgoing = (String, OwnedSemaphorePermit);

/// Gives the way in, and how writing ended: when all senders are gone, or at the first error.
pub(super) fn write(
    output: impl Write + Send + 'static,
) -> (mpsc::Sender<Outgoing>, oneshot::Receiver<io::Result<()>>) {
    let ((sender, queue), (end, ended)) = (mpsc::channel::<Outgoing>(), oneshot::channel());
    std::thread::spawn(move || {
        let mut output = BufWriter::with_capacity(BUFFER, output);
        let written = queue.iter().try_for_each(|first| {
            for (line, _room) in [first].into_iter().chain(queue.try_iter()) {
                output.write_all(line.as_bytes())?;
                output.write_all(b"\n")?;
            }
            output.flush()
        });
        end.send(written)
    });
    (sender, ended)
}

/// Takes the standard streams for ourselves. Whatever else reads stdin then finds it empty, and
/// whatever writes to stdout writes to stderr: a tool's `println!`, a C library, a child process.
#[cfg(unix)]
pub(super) fn take_stdio() -> io::Result<(impl Read + Send, impl Write + Send)> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input, output))
}

#[cfg(not(unix))]
pub(super) fn take_stdio() -> io::Result<(impl Read + Send, impl Write + Send)> {
    Ok((io::stdin(), io::stdout()))
}
