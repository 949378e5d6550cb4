use crate::sandbox::{Sandbox, has};

#[test]
fn a_sheet_breaks_between_rows_and_repeats_its_heading() {
    let game = Sandbox::game(
        "decks.cards.generate = [{ for = { n = 'range(end=70)' }, title = 'Guest {{ n }}' }]
        sheets.notes = { template = 'grid-sheet', copies = 2, with = { cards = '{{ decks.cards.cards }}', players = ['North'] } }",
    );
    game.ok("build g --deck notes");
    let pdf = game.pdf("notes");
    assert_eq!((pdf.pages.len(), pdf.count("North")), (6, 6));
    assert!((0..70).all(|guest| pdf.count(&format!("Guest {guest}")) == 2));
    assert!(pdf.pages.iter().all(|page| page.lines.iter().flatten().all(|end| end.y < 281.0)));
    has(&pdf.pages[1].text(), &["page 2 of 3"]);
}

#[test]
fn a_row_taller_than_the_page_is_an_error() {
    let game = Sandbox::game("sheets.big = {}")
        .with("g/templates/big.toml", "extends = 'sheet'\n[[layer]]\nheight = 400");
    game.finds(&["error[overflow] g/templates/big.toml:2", "never breaks through a row"]);
}

#[test]
fn a_setting_that_the_sheet_does_not_read_is_an_error() {
    Sandbox::game("sheets.score = { template = 'score-sheet', with = { plyers = 3 } }")
        .finds(&["g/game.toml:1", "Did you mean \"players\""]);
}
