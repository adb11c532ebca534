import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
    const command = workspace.getConfiguration("smalt").get("path", "smalt");
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "wgsl" }));
    client = new LanguageClient("smalt", "Smalt", { command, args: ["lsp"] }, { documentSelector });
    await client.start();
}

export async function deactivate(): Promise<void> {
    await client?.stop();
}
