//! An editor that talks to a server over a connection in memory, in a folder of its own.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

use lsp_server::{Connection, Message, Notification, Request};
use serde_json::{Value, json};
use smalt_lsp::Settings;
use smalt_resolver::link::Loader;
use tempfile::TempDir;

struct Disk;

impl Loader for Disk {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        Ok(fs::read_to_string(path).ok())
    }
}

/// The condition `FOG` is true if there is a file called `fog`.
fn settings(path: &Path) -> Settings {
    let mut settings = Settings::new(Disk);
    settings.syntax.wesl = path.extension().is_some_and(|extension| extension == "wesl");
    settings.conditions.insert("FOG".to_owned(), path.with_file_name("fog").exists());
    settings
}

pub struct Client {
    connection: Connection,
    folder: TempDir,
    pub capabilities: Value,
    published: HashMap<String, Value>,
}

impl Client {
    pub fn new() -> Client {
        let (server, connection) = Connection::memory();
        thread::spawn(move || smalt_lsp::serve(server, &settings));
        let folder = tempfile::Builder::new().prefix("my é ").tempdir().unwrap();
        let (capabilities, published) = Default::default();
        let mut client = Client { connection, folder, capabilities, published };
        client.capabilities =
            client.request("initialize", json!({ "capabilities": {} }))["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    pub fn save(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        format!("file://{}", path.display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    /// Opens a document without its `$`, and gives the parameters of a request at that place.
    pub fn open(&self, name: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(name), marked.replace('$', ""));
        let document = json!({ "uri": uri, "languageId": "wgsl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let before: Vec<_> = marked.split('$').next().unwrap().split('\n').collect();
        let (line, character) = (before.len() - 1, before[before.len() - 1].encode_utf16().count());
        let position = json!({ "line": line, "character": character });
        json!({
            "textDocument": { "uri": uri },
            "position": position,
            "range": { "start": { "line": 0, "character": 0 }, "end": position },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
            "options": { "tabSize": 2, "insertSpaces": true },
        })
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.to_owned(), params).into()).unwrap();
    }

    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        let request = Request::new(1.into(), method.to_owned(), params);
        self.connection.sender.send(request.into()).unwrap();
        loop {
            match self.connection.receiver.recv_timeout(Duration::from_secs(120)).unwrap() {
                Message::Response(response) => {
                    return response.response_result.map_err(|error| error.message);
                }
                Message::Notification(Notification { params, .. }) => {
                    let uri = params["uri"].as_str().unwrap().to_owned();
                    self.published.insert(uri, params["diagnostics"].clone());
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    /// Opens `main.wesl`, and asks `textDocument/METHOD` at its `$`.
    pub fn ask(&mut self, method: &str, marked: &str) -> Value {
        let params = self.open("main.wesl", marked);
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        // The server publishes what is due before it answers any request.
        self.try_request("test/wait", Value::Null).unwrap_err();
        self.published[&self.uri(name)].as_array().unwrap().clone()
    }
}

/// One string field of each item of a list.
pub fn fields<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// A range within one line, as `line:start-end`.
pub fn range(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    format!("{}:{}-{}", start["line"], start["character"], end["character"])
}

/// A location, as `file:line:start-end`.
pub fn place(location: &Value) -> String {
    let file = location["uri"].as_str().unwrap().rsplit('/').next().unwrap();
    format!("{file}:{}", range(&location["range"]))
}
