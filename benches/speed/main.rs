//! Times whole processes, Deckle beside Typst, on cards that it generates: `cargo bench`.
//!
//! `cargo bench -- cards` runs one part: `cards`, `games`, `copies` or `photos`.

mod workload;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, io};

use wait4::Wait4;
use workload::Vocabulary;

const DECKLE: &str = env!("CARGO_BIN_EXE_deckle");

#[derive(Clone, Copy)]
struct Run {
    seconds: f64,
    megabytes: f64,
    /// Of the files that end as asked.
    bytes: u64,
}

fn size(folder: &Path, ending: &str) -> io::Result<u64> {
    let one = |path: PathBuf| match path.is_dir() {
        true => size(&path, ending),
        false => Ok(if path.extension().is_some_and(|found| found == ending) {
            path.metadata()?.len()
        } else {
            0
        }),
    };
    fs::read_dir(folder)?.map(|entry| one(entry?.path())).sum()
}

/// Into an empty `out`, so that nothing is kept between runs.
fn once(folder: &Path, command: &[&str], ending: &str) -> io::Result<Run> {
    let out = folder.join(if command[0] == DECKLE { "out" } else { "typst" });
    let _ = fs::remove_dir_all(&out);
    fs::create_dir_all(&out)?;
    let start = Instant::now();
    let ended = Command::new(command[0])
        .args(&command[1..])
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?
        .wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    if !ended.status.success() {
        return Err(io::Error::other(format!("{command:?} failed in {}", folder.display())));
    }
    Ok(Run { seconds, megabytes: ended.rusage.maxrss as f64 / 1e6, bytes: size(&out, ending)? })
}

/// The commands take turns, so that a busy moment slows them alike. Gives the run of median time for each.
fn measure(
    folder: &Path,
    commands: &[Vec<&str>],
    ending: &str,
    rounds: usize,
) -> io::Result<Vec<Run>> {
    let mut runs = vec![Vec::new(); commands.len()];
    for _ in 0..rounds {
        for (command, runs) in commands.iter().zip(&mut runs) {
            runs.push(once(folder, command, ending)?);
        }
    }
    runs.iter_mut().for_each(|runs| runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds)));
    Ok(runs.iter().map(|runs| runs[rounds / 2]).collect())
}

fn cells(run: Run) -> String {
    format!("{:.3} s | {:.0} MB | {} kB", run.seconds, run.megabytes, run.bytes / 1000)
}

fn cards(work: &Path) -> io::Result<()> {
    let typst = env::var("TYPST").unwrap_or("typst".to_owned());
    let version = Command::new(&typst).arg("--version").output().ok();
    match &version {
        Some(version) => println!("Beside {}", String::from_utf8_lossy(&version.stdout)),
        None => println!(
            "Typst was not found, so Deckle is measured alone. Get it with `cargo install typst-cli` or from conda-forge, or set TYPST.\n"
        ),
    }
    println!(
        "| work | words | Deckle | memory | output | Typst | memory | output | time, against Typst |\n|{}",
        "---|".repeat(9)
    );
    for vocabulary in [Vocabulary::Small, Vocabulary::Large] {
        for (count, ending, rounds) in
            [(120, "pdf", 21), (1200, "pdf", 11), (12_000, "pdf", 5), (120, "png", 5)]
        {
            let folder = work.join(format!("{count}-{ending}-{}", vocabulary.size()));
            workload::cards(&folder, count, vocabulary)?;
            let compile = [
                &typst,
                "compile",
                "--ignore-system-fonts",
                "--ignore-embedded-fonts",
                "--font-path",
                "fonts",
            ];
            let mut commands = match ending {
                "pdf" => vec![
                    vec![DECKLE, "build"],
                    [&compile[..], &["--no-pdf-tags", "cards.typ", "typst/cards.pdf"]].concat(),
                ],
                _ => vec![
                    vec![DECKLE, "export", "png"],
                    [
                        &compile[..],
                        &["--input", "single=yes", "--ppi", "300", "cards.typ", "typst/{p}.png"],
                    ]
                    .concat(),
                ],
            };
            commands.truncate(1 + usize::from(version.is_some()));
            let runs = measure(&folder, &commands, ending, rounds)?;
            let against = runs.get(1).map_or("| | |".to_owned(), |other| {
                format!("{} | 1/{:.1}", cells(*other), other.seconds / runs[0].seconds)
            });
            println!(
                "| {count} to {} | {} | {} | {against} |",
                ending.to_uppercase(),
                vocabulary.size(),
                cells(runs[0])
            );
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let parts: Vec<String> =
        env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    fs::create_dir_all(&work)?;
    if wants("cards") {
        cards(&work)?;
    }
    println!("\n| work | time | memory | PDFs |\n|---|---|---|---|");
    let alone = |title: &str, folder: &Path, arguments: &[&str]| {
        let runs = measure(folder, &[[&[DECKLE], arguments].concat()], "pdf", 5)?;
        println!("| {title} | {} |", cells(runs[0]));
        io::Result::Ok(())
    };
    if wants("games") {
        let decks = concat!(env!("CARGO_MANIFEST_DIR"), "/decks");
        alone("`check` of the ready games", &work, &["check", decks, "--format", "json"])?;
        alone("`build` of the ready games", &work, &["build", decks])?;
    }
    if wants("copies") {
        workload::copies(&work.join("copies"), 100_000)?;
        alone("100,000 copies of one card", &work.join("copies"), &["build"])?;
    }
    if wants("photos") {
        workload::photos(&work.join("photos"), 120)?;
        alone("120 cards, a 12-megapixel JPEG on each", &work.join("photos"), &["build"])?;
        fs::remove_dir_all(work.join("photos"))?;
    }
    println!("\nThe workloads and both programs' output are in {}.", work.display());
    Ok(())
}
