//! Writing files so that they appear whole or not at all, and never on top of an input.
//!
//! Every file is first written beside its place under another name. Only when all are complete
//! are they renamed, so a full disk or a kill leaves the earlier output as it was.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempPath;

use crate::diag::{Diagnostic, Result, Span};
use crate::game::DEFAULT_VARIANT;
use crate::world::{GAME_FILE, World, display, lock};

const PREFIX: &str = ".deckle-";
const SUFFIX: &str = ".part";
/// A part of a file that is this old was left by a run that was killed.
const ABANDONED: Duration = Duration::from_secs(600);

pub struct Output {
    /// As the user would type it.
    pub folder: PathBuf,
    /// What nothing may leave, links followed.
    base: PathBuf,
    inputs: Vec<PathBuf>,
    staged: Mutex<Vec<(TempPath, PathBuf)>>,
    /// The folders that this run made, outermost first.
    made: Mutex<Vec<PathBuf>>,
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let hint = match error.kind() {
        io::ErrorKind::StorageFull => "Free some space, or give --out another disk.",
        io::ErrorKind::PermissionDenied if cfg!(windows) => {
            "Close the file in your PDF viewer, or give --out another folder."
        }
        io::ErrorKind::Other => "",
        _ => "Give --out a folder that you can write to.",
    };
    Diagnostic::error("write", format!("cannot write {}: {error}", display(path)))
        .at(&Span::file(display(path)))
        .hint(hint)
}

/// The system's own words, without the temporary name that `tempfile` adds.
fn without_path(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), error.to_string().split(" at path").next().unwrap_or_default())
}

/// Where a path leads, whether or not all of it exists.
fn real(path: &Path) -> PathBuf {
    let mut real = fs::canonicalize(".").unwrap_or_default();
    for part in path.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = fs::canonicalize(&real).unwrap_or(real);
    }
    real
}

impl Output {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            base: real(folder),
            inputs: Vec::new(),
            staged: Mutex::default(),
            made: Mutex::default(),
        }
    }

    /// The folder under `out` for one variant of a game whose files have been read.
    pub fn for_game(out: &Path, id: &str, variant: &str, world: &World) -> Result<Self> {
        let own = out.join(id);
        let folder = if variant == DEFAULT_VARIANT { own.clone() } else { own.join(variant) };
        if let Some(taken) = [&own, &folder]
            .into_iter()
            .find(|folder| real(folder) == world.folder() || folder.join(GAME_FILE).exists())
        {
            let message = format!(
                "the output would land in {}, which is a game's own folder",
                display(taken)
            );
            return Err(Diagnostic::error("output", message)
                .hint("Give --out another folder, such as out."));
        }
        let mut output = Self::new(&folder);
        (output.base, output.inputs) = (real(out), world.seen().into_keys().collect());
        Ok(output)
    }

    /// Whether a file of the folder is one that the game reads.
    fn is_input(&self, name: &str) -> bool {
        self.inputs.binary_search(&real(&self.folder.join(name))).is_ok()
    }

    /// Writes a file, which appears at [`commit`](Self::commit). `name` may have folders in it.
    pub fn add(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.folder.join(name);
        let folder = path.parent().unwrap_or(&self.folder);
        let refused = |why: &str| {
            Err(Diagnostic::error("output", format!("{} {why}", display(&path)))
                .hint("Give --out another folder."))
        };
        if !real(folder).starts_with(&self.base) {
            return refused("is behind a link that leads out of the output folder");
        } else if path.is_dir() {
            return refused("cannot be written, because a folder has its name");
        } else if self.is_input(name) {
            return refused("is one of the game's own files, and would be overwritten");
        }
        self.make(folder).map_err(|error| unwritable(folder, &error))?;
        let stage = || {
            let mut builder = tempfile::Builder::new();
            // A temporary file is private unless it is asked to be like any other.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let (file, part) = builder
                .prefix(PREFIX)
                .suffix(SUFFIX)
                .tempfile_in(Path::new(".").join(folder))
                .map_err(without_path)?
                .into_parts();
            let mut file = BufWriter::with_capacity(256 << 10, file);
            write(&mut file).and_then(|()| file.flush()).map(|()| part)
        };
        let part = stage().map_err(|error| unwritable(&path, &error))?;
        lock(&self.staged).push((part, path));
        Ok(())
    }

    pub fn add_bytes(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, |out| out.write_all(bytes))
    }

    fn make(&self, folder: &Path) -> io::Result<()> {
        let mut made = lock(&self.made);
        let missing: Vec<&Path> = folder
            .ancestors()
            .take_while(|up| !up.as_os_str().is_empty() && !up.exists())
            .collect();
        made.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)
    }

    /// Puts every file in its place, in the order added.
    pub fn commit(&self) -> Result<()> {
        let staged = std::mem::take(&mut *lock(&self.staged));
        staged.into_iter().try_for_each(|(part, path)| {
            part.persist(&path).map_err(|failure| unwritable(&path, &failure.error))
        })?;
        lock(&self.made).clear();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let is_part = entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
            if is_part
                && entry
                    .metadata()
                    .ok()
                    .and_then(|file| file.modified().ok()?.elapsed().ok())
                    .is_some_and(|age| age > ABANDONED)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    /// Removes a file that Deckle wrote before, if it is there.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        if self.is_input(name) || !path.is_file() || !real(&self.folder).starts_with(&self.base) {
            return Ok(());
        }
        fs::remove_file(&path).map_err(|error| unwritable(&path, &error))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        lock(&self.staged).clear();
        // Only an empty folder can be removed, so this takes back nothing but its own.
        lock(&self.made).iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
