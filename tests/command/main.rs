//! The `smalt` command, run as a user would run it.

mod batch;
mod builds;
mod check;
mod editors;
mod options;
#[cfg(unix)]
mod outputs;
mod packages;
mod saved_files;
#[cfg(unix)]
mod special_files;
mod translate;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const SHADER: &str = "override scale = 2.0;
@group(0) @binding(0) var<storage, read_write> größe: array<f32>;
@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
\tgröße[id.x] *= scale; // doubles it
}
";

const WRONG: &str = "const a = 1;\nconst b = /* 𐰓 */ missing;\n";

/// A scratch folder to run the command in.
struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_smalt"));
        command.args(arguments.split(' ')).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `smalt` with arguments that are separated by spaces.
    fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, b"")
    }

    /// Runs a line of shell, in which `smalt` is the command.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Ran {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("smalt() {{ \"$SMALT\" \"$@\"; }}; {line}")]);
        command.env("SMALT", env!("CARGO_BIN_EXE_smalt")).env_remove("CLICOLOR_FORCE");
        Ran::from(command.current_dir(&self.0).output().unwrap())
    }

    fn feed(&self, arguments: &str, input: &[u8]) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Ran::from(output)
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let stderr = String::from_utf8(output.stderr).unwrap();
        Ran { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }
}

impl Ran {
    /// The standard output of a run that has succeeded.
    #[track_caller]
    fn text(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }

    #[track_caller]
    fn assert_fails(self, status: i32, message: &str) {
        assert_eq!(self.status, status, "{}", self.stderr);
        assert!(self.stderr.contains(message), "no `{message}` in:\n{}", self.stderr);
    }
}
