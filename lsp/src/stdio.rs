//! Serving on standard input and output.

use std::io::{self, ErrorKind};
use std::thread;

use lsp_server::{Connection, Message};

use crate::{Configure, serve};

/// As [`serve`], on standard input and output.
pub fn serve_stdio(configure: Configure<'_>) -> bool {
    // `Connection::stdio` would end at the first message that is not JSON.
    let (server, Connection { sender, receiver }) = Connection::memory();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => eprintln!("{error}"),
                Ok(None) | Err(_) => break,
            }
        }
    });
    let writer = thread::spawn(move || {
        receiver.iter().try_for_each(|message| message.write(&mut io::stdout().lock()))
    });
    let was_shut_down = serve(server, configure);
    _ = writer.join();
    was_shut_down
}
