//! The protocol: the handshake, the documents' lives, and which function answers each request.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{DocumentFormattingParams, PublishDiagnosticsParams, TextEdit, Uri};
use serde_json::{Value, from_value, json};

use crate::text::Text;
use crate::workspace::{Document, Workspace};
use crate::{
    Configure, completion, diagnostics, hover, outline, references, rename, semantic_tokens,
    signature, uri,
};

type Answer = Result<Value, (ErrorCode, String)>;

/// Serves a client until it leaves, and tells whether it asked for a shutdown first.
pub fn serve(connection: Connection, configure: Configure<'_>) -> bool {
    let Ok((id, params)) = connection.initialize_start() else { return false };
    let workspace = Workspace { configure, folders: folders(&params), open: BTreeMap::new() };
    let mut server = Server {
        connection: &connection,
        workspace,
        stale: BTreeSet::new(),
        reads: BTreeMap::new(),
    };
    let info = json!({ "name": "smalt", "version": env!("CARGO_PKG_VERSION") });
    server
        .send(Response::new_ok(id, json!({ "capabilities": capabilities(), "serverInfo": info })));

    let mut is_shut_down = false;
    for message in &connection.receiver {
        match message {
            Message::Request(request) if is_shut_down => {
                let message = "the server has been shut down".to_owned();
                server.send(Response::new_err(
                    request.id,
                    ErrorCode::InvalidRequest as i32,
                    message,
                ));
            }
            Message::Request(request) => {
                is_shut_down = request.method == request::Shutdown::METHOD;
                server.publish();
                server.respond(request);
            }
            Message::Notification(Notification { method, params: arguments }) => match &*method {
                notification::Exit::METHOD => break,
                notification::Initialized::METHOD => server.watch_files(&params),
                _ => {
                    if let Err(error) = server.notice(&method, arguments) {
                        eprintln!("{method}: {error}");
                    }
                }
            },
            Message::Response(_) => {}
        }
        // A burst of edits is checked once.
        if connection.receiver.is_empty() {
            server.publish();
        }
    }
    is_shut_down
}

fn folders(params: &Value) -> Vec<PathBuf> {
    let listed = params["workspaceFolders"].as_array().into_iter().flatten();
    let uris = listed.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
    let paths = uris.filter_map(|value| Some(uri::to_path(&value.as_str()?.parse().ok()?)));
    Vec::from_iter(paths.collect::<BTreeSet<_>>())
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {
            "openClose": true,
            "change": lsp_types::TextDocumentSyncKind::INCREMENTAL,
            "save": true,
        },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "completionProvider": { "triggerCharacters": [".", "@", ":"] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "inlayHintProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "workspaceSymbolProvider": true,
    })
}

struct Server<'a> {
    connection: &'a Connection,
    workspace: Workspace<'a>,
    /// The documents whose diagnostics are out of date.
    stale: BTreeSet<PathBuf>,
    /// The other files that each open document's diagnostics depend on.
    reads: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Server<'_> {
    fn send(&self, message: impl Into<Message>) {
        // If the client has gone, the loop ends when it next receives.
        _ = self.connection.sender.send(message.into());
    }

    fn watch_files(&self, params: &Value) {
        if params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
            == true
        {
            let patterns = ["**/*.{wgsl,wesl}", "**/{wesl.toml,smalt.toml,smalt.json}"];
            let registration = json!({
                "id": "files",
                "method": notification::DidChangeWatchedFiles::METHOD,
                "registerOptions": { "watchers": patterns.map(|glob| json!({ "globPattern": glob })) },
            });
            let (method, params) =
                (request::RegisterCapability::METHOD, json!({ "registrations": [registration] }));
            self.send(Request::new(0.into(), method.to_owned(), params));
        }
    }

    fn respond(&self, Request { id, method, params }: Request) {
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)));
        let bug = || (ErrorCode::InternalError, format!("a bug in Smalt stopped `{method}`"));
        self.send(match answer.unwrap_or_else(|_| Err(bug())) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn answer(&self, method: &str, params: Value) -> Answer {
        use request::*;
        match method {
            CodeActionRequest::METHOD => {
                self.call::<CodeActionRequest>(params, diagnostics::quick_fixes)
            }
            Completion::METHOD => self.call::<Completion>(params, completion::complete),
            DocumentSymbolRequest::METHOD => {
                self.call::<DocumentSymbolRequest>(params, outline::document_symbols)
            }
            Formatting::METHOD => self.call::<Formatting>(params, format),
            GotoDefinition::METHOD => self.call::<GotoDefinition>(params, references::definition),
            HoverRequest::METHOD => self.call::<HoverRequest>(params, hover::hover),
            InlayHintRequest::METHOD => self.call::<InlayHintRequest>(params, outline::inlay_hints),
            PrepareRenameRequest::METHOD => {
                self.call::<PrepareRenameRequest>(params, rename::prepare)
            }
            References::METHOD => self.call::<References>(params, references::references),
            SemanticTokensFullRequest::METHOD => {
                self.call::<SemanticTokensFullRequest>(params, semantic_tokens::full)
            }
            SignatureHelpRequest::METHOD => {
                self.call::<SignatureHelpRequest>(params, signature::help)
            }
            WorkspaceSymbolRequest::METHOD => {
                self.call::<WorkspaceSymbolRequest>(params, outline::workspace_symbols)
            }
            Rename::METHOD => {
                let edit = rename::rename(&self.workspace, from_value(params).map_err(invalid)?);
                edit.map(|edit| json!(edit)).map_err(|reason| (ErrorCode::RequestFailed, reason))
            }
            Shutdown::METHOD => Ok(Value::Null),
            _ => Err((ErrorCode::MethodNotFound, format!("unknown method `{method}`"))),
        }
    }

    fn call<R: request::Request>(
        &self,
        params: Value,
        handler: fn(&Workspace<'_>, R::Params) -> R::Result,
    ) -> Answer {
        Ok(json!(handler(&self.workspace, from_value(params).map_err(invalid)?)))
    }

    fn notice(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        use notification::*;
        match method {
            DidOpenTextDocument::METHOD => {
                let item =
                    from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                let path = uri::to_path(&item.uri);
                let document = Document {
                    uri: item.uri,
                    path: path.clone(),
                    version: Some(item.version),
                    text: Rc::new(Text::new(item.text)),
                    settings: Rc::new((self.workspace.configure)(&path)),
                };
                self.touch(&path);
                self.workspace.open.insert(path, document);
            }
            DidChangeTextDocument::METHOD => {
                let params: lsp_types::DidChangeTextDocumentParams = from_value(params)?;
                let mut open = self.workspace.open.values_mut();
                if let Some(document) = open.find(|open| open.uri == params.text_document.uri) {
                    document.version = Some(params.text_document.version);
                    for change in params.content_changes {
                        document.text = Rc::new(document.text.changed(change));
                    }
                    let path = document.path.clone();
                    self.touch(&path);
                }
            }
            DidCloseTextDocument::METHOD => {
                let params: lsp_types::DidCloseTextDocumentParams = from_value(params)?;
                let path = uri::to_path(&params.text_document.uri);
                self.workspace.open.remove(&path);
                self.reads.remove(&path);
                self.touch(&path);
                self.send_diagnostics(params.text_document.uri, Vec::new(), None);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                for (path, document) in &mut self.workspace.open {
                    document.settings = Rc::new((self.workspace.configure)(path));
                    self.stale.insert(path.clone());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Notes that the text at `path` has changed.
    fn touch(&mut self, path: &Path) {
        let readers = self.reads.iter().filter(|(_, reads)| reads.contains(path));
        self.stale.extend(readers.map(|(reader, _)| reader.clone()).chain([path.to_owned()]));
    }

    fn publish(&mut self) {
        for path in std::mem::take(&mut self.stale) {
            let Some(document) = self.workspace.open.get(&path) else { continue };
            let check = AssertUnwindSafe(|| diagnostics::check(&self.workspace, document));
            let found = match catch_unwind(check) {
                Ok(checked) => {
                    self.reads.insert(path, checked.reads);
                    checked.found.into_iter().map(|(diagnostic, _)| diagnostic).collect()
                }
                Err(_) => {
                    let message = "a bug in Smalt stopped the check of this file".to_owned();
                    vec![lsp_types::Diagnostic::new_simple(lsp_types::Range::default(), message)]
                }
            };
            self.send_diagnostics(document.uri.clone(), found, document.version);
        }
    }

    fn send_diagnostics(&self, uri: Uri, found: Vec<lsp_types::Diagnostic>, version: Option<i32>) {
        let method = notification::PublishDiagnostics::METHOD.to_owned();
        self.send(Notification::new(method, PublishDiagnosticsParams::new(uri, found, version)));
    }
}

fn invalid(error: serde_json::Error) -> (ErrorCode, String) {
    (ErrorCode::InvalidParams, error.to_string())
}

/// One edit for the whole document, or none if it is formatted or has a syntax error.
fn format(workspace: &Workspace<'_>, params: DocumentFormattingParams) -> Option<Vec<TextEdit>> {
    let text = workspace.document_at(&params.text_document.uri)?.text;
    let body = text.without_mark();
    let formatted = smalt_fmt::format(&text.as_str()[body.range()]).ok()?;
    let is_changed = formatted != text.as_str()[body.range()];
    Some(Vec::from_iter(is_changed.then(|| TextEdit::new(text.range(body), formatted))))
}
