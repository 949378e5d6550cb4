use crate::sandbox::{Sandbox, has};

#[test]
fn paths_that_leave_the_root_are_refused() {
    let game = Sandbox::empty().with("secret.csv", "title\nSecret");
    for path in [
        "../secret.csv".to_owned(),
        r"..\secret.csv".to_owned(),
        game.path("secret.csv").display().to_string(),
    ] {
        game.write("g/game.toml", format!("decks.cards.source = '{path}'"));
        game.finds(&["error[path] g/game.toml:1", "root"]);
    }
    game.write("g/game.toml", "decks.cards.source = '../secret.csv'");
    has(&game.ok("list g --root ."), &["Secret"]);
}

#[cfg(unix)]
#[test]
fn links_lead_neither_reading_nor_writing_outside() {
    use std::os::unix::fs::symlink;
    let game = Sandbox::game("decks.cards.source = 'link.csv'")
        .with("elsewhere/secret.csv", "title\nSecret")
        .with("out/keep", "");
    symlink(game.path("elsewhere/secret.csv"), game.path("g/link.csv")).unwrap();
    game.finds(&["error[path]", "link"]);
    game.write("g/game.toml", "decks.cards.cards = [{}]");
    symlink(game.path("elsewhere"), game.path("out/g")).unwrap();
    has(&game.refused("build g"), &["link"]);
    assert_eq!(game.files("elsewhere"), ["secret.csv"]);
}

#[test]
fn a_drawing_cannot_reach_outside_even_in_a_draft() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><image href='../secret.svg' width='1' height='1'/></svg>";
    let game = Sandbox::deck("{}", "image = 'a.svg'")
        .with("g/a.svg", svg)
        .with("secret.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    has(&game.refused("build g --draft"), &["error[path]", "secret.svg"]);
}

#[test]
fn ids_cannot_steer_where_a_file_is_written() {
    for id in ["'../x'", "'a/b'", "con", "rules", "print-all"] {
        Sandbox::game(&format!("decks.{id}.cards = [{{}}]")).finds(&["error[invalid-id]"]);
    }
}

#[test]
fn each_limit_is_named() {
    Sandbox::game("decks.cards.cards = [{ count = 1e9 }]").finds(&["200,000"]);
    Sandbox::game("decks.a.generate = [{ for = { x = 'range(end=999)', y = 'range(end=999)' } }]")
        .finds(&["200,000"]);
    Sandbox::game("decks.a.generate = [{ for = { x = 'decks.b.cards' } }]\ndecks.b.generate = [{ for = { x = 'decks.a.cards' } }]").finds(&["cycle", "a → b → a"]);
    Sandbox::deck("{}", "extends = 'u'")
        .with("g/templates/u.toml", "extends = 't'")
        .finds(&["error[cycle]", "64 levels"]);
    Sandbox::deck("{}", "layer = [{ use = 't' }]").finds(&["error[cycle]"]);
    Sandbox::deck("{}", "layer = [{ id = 'a', repeat = 9999 }, { in = 'a', repeat = 9999 }]")
        .finds(&["error[limit]", "1,000,000 steps"]);
    for keys in ["mirror = true", "layout = 'flow'"] {
        let nested: String = (1..40)
            .map(|depth| format!("[[layer]]\nid = 'l{depth}'\nin = 'l{}'\n{keys}\n", depth - 1))
            .collect();
        Sandbox::deck(
            "{}",
            &format!("[[layer]]\nid = 'l0'\n{nested}[[layer]]\nin = 'l39'\ntext = 'a'"),
        )
        .finds(&["error[limit]"]);
    }
    let runaway =
        "{% for a in range(end=99999) %}{% for b in range(end=99999) %}{% endfor %}{% endfor %}";
    Sandbox::deck("{}", &format!("text = '{runaway}'")).finds(&["error[limit]"]);
    Sandbox::game("").with("g/rules.md", runaway).finds(&["error[limit] g/rules.md:1"]);
    Sandbox::game("").with("g/rules.md", "> ".repeat(100)).finds(&["64 levels"]);
}
