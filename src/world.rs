//! All reading of a game's files.
//!
//! A path that a game names is opened only if it is an ordinary file under the root, links
//! followed, and spelled exactly as on the disk, so a game builds alike on every system.
//! Whatever was looked at is remembered, so that the preview can watch it and no output replaces it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use crate::diag::{Diagnostic, Result, Source, Span, nearest};

/// The most that a text file or a workbook may hold.
pub const TEXT_LIMIT: u64 = 64 << 20;
/// The most that an image or a font may hold.
pub const BINARY_LIMIT: u64 = 256 << 20;
pub const GAME_FILE: &str = "game.toml";
const ROOT_MARKER: &str = "deckle.toml";

/// Changes when the file or folder does; `None` while it does not exist.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub struct World {
    /// The game's folder, as the user named it.
    shown: PathBuf,
    folder: PathBuf,
    root: PathBuf,
    listings: Mutex<HashMap<PathBuf, Arc<Vec<String>>>>,
    seen: Mutex<BTreeMap<PathBuf, Stamp>>,
}

/// A file under the root.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub path: PathBuf,
}

impl World {
    /// The world of the game in `folder`.
    pub fn new(folder: &Path, root: Option<&Path>) -> Result<Self> {
        let real = |path: &Path| {
            let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
            fs::canonicalize(path).map_err(|error| unreadable(&display(path), &error))
        };
        let shown = folder.components().filter(|part| part.as_os_str() != ".").collect();
        let folder = real(folder)?;
        let root = match root {
            Some(root) => real(root)?,
            None => folder
                .ancestors()
                .find(|up| up.join(ROOT_MARKER).is_file())
                .unwrap_or(&folder)
                .to_owned(),
        };
        if !folder.starts_with(&root) {
            let message = format!(
                "the game in {} is not under the root, {}",
                display(&folder),
                display(&root)
            );
            return Err(Diagnostic::error("path", message)
                .hint("Give --root a folder that holds the game."));
        }
        Ok(Self { shown, folder, root, listings: Mutex::default(), seen: Mutex::default() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A path from the root, as a path from the game's folder.
    pub fn in_root(&self, path: &str) -> String {
        let depth = self.folder.components().count() - self.root.components().count();
        format!("{}{path}", "../".repeat(depth))
    }

    /// A path from the game's folder, as the user would type it.
    pub fn name(&self, path: &str) -> String {
        let mut name = self.shown.clone();
        for part in parts(path) {
            if part == ".." && name.file_name().is_some() {
                name.pop();
            } else {
                name.push(part);
            }
        }
        display(&name)
    }

    /// Finds a file by its path from the game's folder, with either kind of slash.
    pub fn find(&self, path: &str) -> Result<File> {
        let real = self.resolve(path)?;
        if !real.is_file() {
            return Err(Diagnostic::error("path", format!("\"{path}\" is not a file"))
                .hint("Name a file, not a folder."));
        }
        Ok(File { name: self.name(path), path: real })
    }

    /// Like [`find`](Self::find), for a file that need not exist.
    pub fn find_optional(&self, path: &str) -> Result<Option<File>> {
        match self.find(path) {
            Err(diagnostic) if diagnostic.code == "missing-file" => Ok(None),
            found => found.map(Some),
        }
    }

    /// The sorted names in a folder; none if there is no such folder under the root.
    pub fn list(&self, folder: &str) -> Arc<Vec<String>> {
        self.resolve(folder).map(|real| self.listing(&real)).unwrap_or_default()
    }

    /// Every file and folder looked at so far, as it was then.
    pub fn seen(&self) -> BTreeMap<PathBuf, Stamp> {
        lock(&self.seen).clone()
    }

    fn resolve(&self, path: &str) -> Result<PathBuf> {
        let outside = |how: &str| {
            Diagnostic::error("path", format!("\"{path}\" {how}, and a game may read only files under its root")).hint(
                format!("Copy the file into the game's folder, or put an empty {ROOT_MARKER} in a folder above both."),
            )
        };
        if path.contains("://") {
            return Err(Diagnostic::error(
                "path",
                format!(
                    "\"{path}\" is a web address, and a game may read only files under its root"
                ),
            )
            .hint("Save the file in the game's folder."));
        } else if path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") {
            return Err(outside("is an absolute path"));
        }
        let mut real = self.folder.clone();
        for part in parts(path) {
            let next = real.join(part);
            let listing = self.listing(&real);
            if part != ".." && !listing.iter().any(|name| name == part) {
                // A system that stores accents apart from their letters lists a name that it still opens.
                let twin = listing.iter().find(|name| name.to_lowercase() == part.to_lowercase());
                if twin.is_some() || part.is_ascii() || !next.exists() {
                    let holder = listing.iter().take(50).find(|folder| {
                        real.join(folder).symlink_metadata().is_ok_and(|entry| entry.is_dir())
                            && real.join(folder).join(part).is_file()
                    });
                    let hint = holder.map(|folder| format!("There is one in \"{folder}/\"."));
                    return Err(
                        not_found(path, part, twin, &listing).hint(hint.unwrap_or_default())
                    );
                }
            }
            real = fs::canonicalize(&next).map_err(|error| unreadable(path, &error))?;
            if !real.starts_with(&self.root) {
                return Err(outside(if part == ".." {
                    "leads outside the root"
                } else {
                    "is a link to outside the root"
                }));
            }
        }
        lock(&self.seen).entry(real.clone()).or_insert_with(|| stamp(&real));
        Ok(real)
    }

    fn listing(&self, folder: &Path) -> Arc<Vec<String>> {
        let mut listings = lock(&self.listings);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            lock(&self.seen).insert(folder.to_owned(), stamp(folder));
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut names: Vec<String> =
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            names.sort();
            Arc::new(names)
        });
        listing.clone()
    }
}

impl File {
    /// A file that the user named themselves, not a game.
    pub fn trusted(path: &Path) -> Self {
        Self { name: display(path), path: path.to_owned() }
    }

    pub fn open(&self, limit: u64) -> Result<fs::File> {
        let failed = |error: io::Error| unreadable(&self.name, &error);
        let file = fs::File::open(&self.path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > limit {
            let message =
                format!("{} is past the limit of {} MB for such a file", self.name, limit >> 20);
            return Err(Diagnostic::error("limit", message).hint("Split it, or save it smaller."));
        }
        Ok(file)
    }

    pub fn bytes(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        io::Read::read_to_end(&mut self.open(limit)?, &mut bytes)
            .map_err(|error| unreadable(&self.name, &error))?;
        Ok(bytes)
    }

    /// The text, with `\n` for every line end. Editors on Windows save UTF-16 and Windows-1252 too.
    pub fn text(&self) -> Result<Arc<Source>> {
        let bytes = self.bytes(TEXT_LIMIT).map_err(|error| error.at(&Span::file(&self.name)))?;
        let (mut text, encoding, damaged) = encoding_rs::UTF_8.decode(&bytes);
        // One accent in good UTF-8 shows that the file is UTF-8 with a flaw, not something older.
        let flawed = damaged
            && (encoding != encoding_rs::UTF_8
                || text.chars().any(|c| !c.is_ascii() && c != '\u{fffd}'));
        if let Some(at) = text.find(|c| c == '\0' || flawed && c == '\u{fffd}') {
            let span = Source::new(&self.name, text.into_owned()).bytes(at..at);
            let error = Diagnostic::error("encoding", "this is not readable text").at(&span);
            return Err(error.hint("Save the file as plain text, in UTF-8."));
        }
        if damaged {
            text = encoding_rs::WINDOWS_1252.decode(&bytes).0;
        }
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        Ok(Source::new(&self.name, text))
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".")
}

fn not_found(path: &str, part: &str, twin: Option<&String>, listing: &[String]) -> Diagnostic {
    if let Some(twin) = twin {
        return Diagnostic::error(
            "file-case",
            format!("\"{path}\" differs in case from \"{twin}\" on the disk"),
        )
        .hint(format!("Write \"{twin}\": some systems tell capitals from small letters."));
    }
    let hint = match nearest(part, listing.iter().map(String::as_str)) {
        Some(name) => format!("Did you mean \"{name}\"?"),
        None => "Paths start at the game's folder.".to_owned(),
    };
    Diagnostic::error("missing-file", format!("there is no file \"{path}\"")).hint(hint)
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error("read", format!("cannot read {name}: {error}"))
}

/// A path for messages, with `/` on every system.
pub fn display(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) {
        text.trim_start_matches(r"\\?\").replace('\\', "/")
    } else {
        text.into_owned()
    }
}

/// Locks a cache. A thread that panicked cannot have left one half-written.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
