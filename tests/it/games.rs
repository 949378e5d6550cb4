//! The ready games, and the game of format 1 that every release must build.

use std::fs;

use crate::pdf::Pdf;
use crate::sandbox::{REPOSITORY, Sandbox, files_under, has};

fn ids() -> Vec<String> {
    let files = files_under(format!("{REPOSITORY}/decks").as_ref());
    files.iter().filter_map(|file| file.strip_suffix("/game.toml")).map(str::to_owned).collect()
}

#[test]
fn the_only_warning_is_the_resorts_missing_tours_card() {
    assert_eq!(ids().len(), 10);
    for paper in ["a4", "letter"] {
        let found = Sandbox::empty()
            .printed_json(&format!("check \"{REPOSITORY}/decks\" --paper {paper} --bleed 3"));
        let [warning] = found["diagnostics"].as_array().unwrap().as_slice() else {
            panic!("{found:#}")
        };
        has(&warning.to_string(), &["warning", "resort/game.toml", "Tours"]);
    }
}

#[test]
fn each_is_whole_when_copied_and_saves_two_thirds_of_its_ink() {
    for id in ids() {
        let game = Sandbox::empty();
        game.ok(&format!("new g --from {id}"));
        let listed = game.printed_json("list g");
        for (deck, cards) in listed.as_object().unwrap() {
            assert!(
                cards
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|card| card["origin"] == "designer" || card["origin"] == "added"),
                "{id} {deck}"
            );
        }
        game.ok("build g --out full");
        game.ok("build g --ink-saver");
        has(&game.text("out/g/rules.md"), &["Open points"]);
        let share =
            game.pdf("print-all").ink() / Pdf::new(game.bytes("full/g/print-all.pdf")).ink();
        println!("{id}: {:.0}% of the ink", 100.0 * share);
        assert!(share <= 1.0 / 3.0, "{id} keeps {share} of its ink");
    }
}

/// `tests/games/format-1` is never edited.
#[test]
fn a_game_of_format_1_builds_and_its_record_is_fresh() {
    let (game, frozen) = (Sandbox::empty(), format!("{REPOSITORY}/tests/games/format-1"));
    files_under(frozen.as_ref()).iter().for_each(|file| {
        game.write(&format!("g/{file}"), fs::read(format!("{frozen}/{file}")).unwrap())
    });
    game.ok("check g --strict");
    has(&game.ok("build g --changed"), &["nothing has changed"]);
    game.ok("build g");
    assert_eq!(["Lantern", "Ferry"].map(|title| game.pdf("cards").count(title)), [3, 2]);
    has(&game.pdf("rules").text(), &["5 cards"]);
    has(&game.pdf("score").text(), &["Round"]);
}
