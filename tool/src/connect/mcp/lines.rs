//! Reads and writes lines on blocking streams for the stdio transport. Each stream has a thread of
//! its own, and uses a bounded amount of memory.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::sync::mpsc;

use tokio::sync::{OwnedSemaphorePermit, oneshot};

const BUFFER_SIZE: usize = 64 << 10;

/// What the reading thread delivers at one time.
pub(super) enum Chunk {
    /// One or more whole lines that arrived together.
    Lines(Vec<u8>),
    /// A line that was over the limit, and has been discarded.
    TooLong,
}

/// Starts a thread that reads lines of up to `limit` bytes, until the input ends or fails.
pub(super) fn spawn_reader(
    input: impl Read + Send + 'static,
    limit: usize,
) -> tokio::sync::mpsc::Receiver<io::Result<Chunk>> {
    let (sender, receiver) = tokio::sync::mpsc::channel(1);
    // A thread of tokio's blocking pool would keep the program from exiting until the input ends.
    std::thread::spawn(move || {
        let mut input = BufReader::with_capacity(BUFFER_SIZE.min(limit + 1), input);
        while let Some(chunk) = read_chunk(&mut input, limit).transpose() {
            let has_failed = chunk.is_err();
            if sender.blocking_send(chunk).is_err() || has_failed {
                break;
            }
        }
    });
    receiver
}

/// Reads one line, and any further whole lines that are already in the buffer.
fn read_chunk(input: &mut BufReader<impl Read>, limit: usize) -> io::Result<Option<Chunk>> {
    let mut lines = Vec::new();
    if input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut lines)? == 0 {
        return Ok(None);
    }
    if lines.len() > limit && !lines.ends_with(b"\n") {
        drop(lines);
        return input.skip_until(b'\n').map(|_| Some(Chunk::TooLong));
    }
    let whole = input.buffer().iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
    lines.extend_from_slice(&input.buffer()[..whole]);
    input.consume(whole);
    Ok(Some(Chunk::Lines(lines)))
}

/// A line to write, and a permit that is released once the line has been written.
pub(super) type Outgoing = (String, OwnedSemaphorePermit);

/// Starts a thread that writes lines. Returns the sender of the lines, and a receiver of the
/// thread's result, which arrives at the first error or when every sender has been dropped.
pub(super) fn spawn_writer(
    output: impl Write + Send + 'static,
) -> (mpsc::Sender<Outgoing>, oneshot::Receiver<io::Result<()>>) {
    let (sender, queue) = mpsc::channel::<Outgoing>();
    let (result_sender, result) = oneshot::channel();
    std::thread::spawn(move || {
        let mut output = BufWriter::with_capacity(BUFFER_SIZE, output);
        let written = queue.iter().try_for_each(|first| {
            for (line, _permit) in [first].into_iter().chain(queue.try_iter()) {
                output.write_all(line.as_bytes())?;
                output.write_all(b"\n")?;
            }
            output.flush()
        });
        result_sender.send(written)
    });
    (sender, result)
}

/// Takes the standard streams away from the rest of the process.
///
/// Afterwards, any other reader of stdin finds it empty, and anything else that is written to
/// stdout goes to stderr. That covers a tool's `println!`, a C library and a child process.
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
