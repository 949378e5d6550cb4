//! A folder to run Deckle in. Its game is `g/`, and its output `out/g/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::pdf::Pdf;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn game(toml: &str) -> Self {
        Self::empty().with("g/game.toml", toml)
    }

    /// One deck, `cards`, with these entries and the template `t`.
    pub fn deck(cards: &str, template: &str) -> Self {
        Self::game(&format!("[decks.cards]\ntemplate = 't'\ncards = [{cards}]"))
            .with("g/templates/t.toml", template)
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(name, bytes);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(name, self.text(name).replacen(old, new, 1));
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn pdf(&self, name: &str) -> Pdf {
        Pdf::new(self.bytes(&format!("out/g/{name}.pdf")))
    }

    pub fn files(&self, folder: &str) -> Vec<String> {
        files_under(&self.path(folder))
    }

    /// The manifest's pieces for one file.
    pub fn pieces(&self, file: &str) -> Vec<Value> {
        let manifest = self.json("out/g/manifest.json");
        manifest["files"].as_array().unwrap().iter().find(|entry| entry["path"] == file).unwrap()["pieces"].as_array().unwrap().clone()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_deckle"));
        command.current_dir(self.0.path()).env("XDG_CONFIG_HOME", self.path("config"));
        command
    }

    pub fn run_with(&self, arguments: &[&str]) -> Ran {
        let output = self.command().args(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Ran { code: output.status.code().unwrap(), out, err }
    }

    /// Words part at spaces, but for those in double quotes.
    pub fn run(&self, line: &str) -> Ran {
        let parts = line.split('"').enumerate();
        let words: Vec<&str> =
            parts
                .flat_map(|(index, part)| {
                    if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
                })
                .collect();
        self.run_with(&words)
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "deckle {line}\n{}{}", ran.out, ran.err);
        ran.out
    }

    /// What a run that must fail says.
    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 1, "deckle {line}\n{}{}", ran.out, ran.err);
        ran.err
    }

    pub fn printed_json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).out).unwrap()
    }

    /// Each diagnostic of `check g` as `level[code] file:line message | hint`.
    pub fn problems(&self) -> Vec<String> {
        let line = |d: &Value| {
            let text = |key: &str| d[key].as_str().unwrap_or_default().to_owned();
            format!(
                "{}[{}] {}:{} {} | {}",
                text("level"),
                text("code"),
                text("file"),
                d["line"],
                text("message"),
                text("hint")
            )
        };
        self.printed_json("check g")["diagnostics"].as_array().unwrap().iter().map(line).collect()
    }

    /// Asserts that `check g` finds one thing, which has all these parts.
    #[track_caller]
    pub fn finds(&self, parts: &[&str]) {
        let problems = self.problems();
        assert_eq!(problems.len(), 1, "{problems:#?}");
        has(&problems[0], parts);
    }
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "there is no {part:?} in:\n{text}");
    }
}

/// Sorted paths from `folder`.
pub fn files_under(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            files.extend(
                files_under(&entry.path()).into_iter().map(|inner| format!("{name}/{inner}")),
            );
        } else {
            files.push(name);
        }
    }
    files.sort();
    files
}
