use serde_json::json;

use crate::sandbox::{Sandbox, has};

const DECK: &str = "[decks.cards]\nback = 'back-kind'\ncards = [
{ title = 'Wheel', count = 4, kind = 'ride', cost = 6 },
{ title = 'Slide', count = 2, kind = 'ride', cost = 2 },
{ title = 'Pie', count = 4, kind = 'food', cost = 2 },
]\n[[checks]]\ndeck = 'cards'\n";

fn checked(rule: &str) -> Sandbox {
    Sandbox::game(&format!("{DECK}{rule}"))
}

#[test]
fn rules_that_hold_find_nothing() {
    for rule in [
        "exactly = 10",
        "sum = 'cost'\nexactly = 36",
        "per = 'kind'\nmin = 4",
        "unique = 'title'",
        "per = 'kind'\nsame_back = true",
    ] {
        assert_eq!(
            checked(rule).printed_json("check g"),
            json!({ "ok": true, "diagnostics": [] }),
            "{rule}"
        );
    }
}

#[test]
fn a_failed_rule_says_what_was_found_and_asked() {
    checked("exactly = 12\nnote = 'Two a player.'").finds(&[
        "error[count] g/game.toml:10",
        "has 10 cards",
        "exactly 12",
        "2 are missing",
        "ride 6, food 4",
        "Two a player.",
    ]);
    checked("sum = 'cost'\nmax = 30").finds(&["adds up to 36", "at most 30"]);
    checked("where = 'cost > 5'\nper = 'kind'\nmin = 1").finds(&["0 cards with kind \"food\""]);
    checked("per = 'kind'\nequal = true").finds(&["error[equal]", "ride 6, food 4"]);
    checked("unique = 'cost'").finds(&["error[unique] g/game.toml:6", "\"2\""]);
    checked("same_back = true").finds(&["error[same-back]", "\"Pie\""]);
    checked("where = \"kind == 'food'\"\nhand = 2\nat_least = 1\nmin = 0.9").finds(&[
        "error[odds]",
        "0.6667",
        "It takes 7",
    ]);
}

#[test]
fn a_check_that_cannot_fail_is_an_error() {
    checked("").finds(&["error[invalid-check]", "no bound"]);
    checked("min = 0").finds(&["error[invalid-check]"]);
    checked("where = 'cots > 1'\nmax = 99")
        .finds(&["error[unknown-field] g/game.toml:10", "Did you mean \"cost\""]);
    checked("per = 'knid'\nmax = 99").finds(&["Did you mean \"kind\""]);
    checked("max = 99\n[[checks]]\ndeck = 'crads'\nmax = 1")
        .finds(&["error[unknown-deck]", "Did you mean \"cards\""]);
}

#[test]
fn every_problem_is_reported_in_one_run() {
    let game = Sandbox::game(
        "[decks.cards]\nsizee = 'poker'\ncards = [\n{ count = -1 },\n{ count = 1.5 },\n{ count = 'two' },\n]",
    );
    let problems = game.problems();
    assert_eq!(problems.len(), 4);
    has(
        &problems.join("\n"),
        &[
            ":2 \"sizee\"",
            "Did you mean \"size\"",
            ":4 the count -1",
            ":5 the count 1.5",
            ":6 the count \"two\"",
        ],
    );
}

#[test]
fn the_exit_status_follows_the_level() {
    let game = checked("max = 1\nlevel = 'warning'");
    assert_eq!(
        [
            "check g",
            "check g --strict",
            "check nowhere",
            "check g --format xml",
            "build g --paper a9"
        ]
        .map(|line| game.run(line).code),
        [0, 1, 1, 2, 2]
    );
    let ran = game.run("check g");
    has(&ran.err, &["warning[count]", "g/game.toml:10:7", "max = 1"]);
    assert_eq!(game.files(""), ["g/game.toml"]);
}

#[test]
fn github_annotations_let_no_text_start_a_command() {
    let out = checked("max = 1\nnote = \"100%\\n::set-output name=x::y\"")
        .run("check g --format github")
        .out;
    assert!(out.starts_with("::error file=g/game.toml,line=10,col=7,title=count::"), "{out}");
    assert!(out.lines().count() == 1 && out.contains("100%25%0A::set-output"));
}

#[test]
fn every_variant_is_checked_and_one_is_built() {
    let game = checked("max = 10\n[[variants.big.decks.cards.cards]]\ntitle = 'Coaster'");
    game.finds(&["in the variant \"big\"", "has 11 cards"]);
    game.ok("build g");
    game.ok("build g --variant big --draft");
    assert_eq!(
        (game.pdf("cards").count("Coaster"), game.pdf("big/cards").count("Coaster")),
        (0, 1)
    );
    has(&game.refused("list g --variant bgi"), &["Did you mean \"big\""]);
}

#[test]
fn derived_decks_follow_their_source() {
    let game = Sandbox::game(
        "values.suits = { sun = { mark = 'S' }, moon = { mark = 'M' } }
        decks.copy.generate = [{ for = { card = 'decks.base.cards' }, where = 'rank == 2', count = 3 }]
        decks.base.generate = [{ for = { suit = 'suits', rank = [1, 2] }, title = '{{ mark }}{{ rank }}' }]",
    );
    let card = |suit: &str, mark: &str| json!({ "count": 3, "suit": suit, "mark": mark, "rank": 2, "title": format!("{mark}2") });
    assert_eq!(
        game.printed_json("list g --deck copy"),
        json!({ "copy": [card("sun", "S"), card("moon", "M")] })
    );
}

#[test]
fn toml_is_read_as_editors_save_it() {
    let game = Sandbox::game("\u{feff}[[decks.cards.cards]]\r\ntitle = \"\"\"a\r\nb\"\"\"\r\n");
    assert_eq!(game.printed_json("list g")["cards"][0]["title"], "a\nb");
    Sandbox::game("[game]\ntitle = “Fair”").finds(&["error[syntax] g/game.toml:2", "curly quotes"]);
    Sandbox::game("format = 2").finds(&["error[format]", "Upgrade"]);
}

#[test]
fn likely_slips_are_warnings() {
    let cards = |list: &str| Sandbox::game(&format!("decks.cards.cards = [{list}]"));
    cards("{ title = 'a', copies = 3 }").finds(&["warning[slip]", "in count"]);
    cards("{ title = 'a' }, { titel = 'b' }, { title = 'c' }")
        .finds(&["warning[slip]", "Did you mean \"title\""]);
    Sandbox::game("decks.cards.cards = [{}]\ndecks.card.cards = [{}]")
        .finds(&["warning[slip]", "Did you mean \"cards\""]);
    cards("{ kind = 'Moth' }, { kind = 'moth' }").finds(&["warning[slip]", "two kinds"]);
    checked("where = \"kind == 'rdie'\"\nmax = 6")
        .finds(&["warning[slip]", "Did you mean \"ride\""]);
    Sandbox::deck("{ title = 'a' }", "text = '{title}'\npadding = 5")
        .finds(&["warning[slip]", "{{ title }}"]);
    Sandbox::game("decks.a = { back = 'back', with = { back_colour = 'red' }, cards = [{}] }")
        .finds(&["warning", "\"back_color\""]);
}

#[test]
fn a_cards_own_count_beats_its_row_and_a_default_reaches_a_list() {
    let game = Sandbox::game(
        "values.kinds.a.count = 5\ndecks.cards = { lookup.kind = 'kinds', defaults.count = 3, source = 'c.csv', cards = [{ kind = 'a', count = 0 }, { kind = 'a' }] }",
    );
    game.write("g/c.csv", "title\nx");
    assert_eq!(
        [0, 1, 2].map(|card| game.printed_json("list g")["cards"][card]["count"].clone()),
        [0, 5, 3]
    );
}
