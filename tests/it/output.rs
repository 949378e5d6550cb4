use std::process::Stdio;

use crate::sandbox::{Sandbox, has};

fn starter() -> Sandbox {
    let game = Sandbox::empty();
    game.ok("new g");
    game
}

#[test]
fn the_bytes_are_the_same_twice_and_at_any_number_of_jobs() {
    let game = starter();
    for (out, jobs) in [("one", 1), ("two", 4)] {
        for command in ["build", "export png --dpi 50", "export tts --base-url https://example.org"]
        {
            game.ok(&format!("{command} g --out {out} --jobs {jobs}"));
        }
    }
    assert_eq!(game.files("one"), game.files("two"));
    for file in game.files("one") {
        assert!(game.bytes(&format!("one/{file}")) == game.bytes(&format!("two/{file}")), "{file}");
    }
}

#[test]
fn only_a_full_build_removes_stale_files_and_only_its_own() {
    let game =
        Sandbox::game("decks.a.cards = [{}]\ndecks.b.cards = [{}]").with("out/g/mine.pdf", "mine");
    game.ok("build g");
    game.write("g/game.toml", "decks.a.cards = [{}]");
    game.ok("build g --deck a");
    assert_eq!(
        game.files("out/g"),
        ["a.pdf", "b.pdf", "manifest.json", "mine.pdf", "print-all.pdf"]
    );
    game.edit("out/g/manifest.json", "print-all.pdf", "../../g/game.toml");
    game.ok("build g");
    assert_eq!(game.files("out/g"), ["a.pdf", "manifest.json", "mine.pdf", "print-all.pdf"]);
    assert_eq!(game.files("g"), ["game.toml"]);
}

#[test]
fn output_never_lands_in_a_games_folder() {
    let game = starter();
    let before = game.files("g");
    for command in ["build g --out .", "rules g --out g/../x/..", "export png g --out ."] {
        has(&game.refused(command), &["own folder"]);
    }
    assert_eq!(game.files("g"), before);
}

#[test]
fn a_build_that_cannot_finish_leaves_the_earlier_output_whole() {
    let game = starter();
    game.ok("build g");
    let (files, cards) = (game.files("out"), game.bytes("out/g/cards.pdf"));
    game.edit("g/game.toml", "Sly Fox", "Slow Fox");
    game.edit("g/game.toml", "sheets.score", "sheets.points");
    std::fs::create_dir(game.path("out/g/points.pdf")).unwrap();
    has(&game.refused("build g"), &["out/g/points.pdf"]);
    assert!(game.files("out") == files && game.bytes("out/g/cards.pdf") == cards);
    has(&game.refused("build g --out g/rules.md"), &["cannot write g/rules.md/g", "os error"]);
}

#[test]
fn one_broken_game_does_not_stop_the_others() {
    let games = Sandbox::empty()
        .with("decks/a/game.toml", "oops")
        .with("decks/b/game.toml", "decks.cards.cards = [{}]");
    games.refused("build");
    assert_eq!(games.files("out"), ["b/cards.pdf", "b/manifest.json"]);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let mut child = Sandbox::empty()
        .command()
        .current_dir(".")
        .arg("icons")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_pipe_gets_a_summary_and_no_progress() {
    let game = starter();
    let ran = game.run("build g");
    has(&ran.out, &["cards.pdf", "4 pages", "100%", "long edge"]);
    assert!(ran.err.is_empty() && game.ok("build g --quiet").is_empty());
}
