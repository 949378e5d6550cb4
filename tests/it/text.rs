use proptest::prelude::*;

use crate::pdf::rect;
use crate::sandbox::{REPOSITORY, Sandbox, has};

fn card(text: &str, keys: &str) -> Sandbox {
    let template = format!("[[layer]]\ntext = '{{{{ text }}}}'\nat = [5, 5]\n{keys}");
    Sandbox::deck(&format!("{{ title = 'Ant', text = {} }}", toml::Value::from(text)), &template)
}

/// The runs on the card, without the footer's.
fn runs(game: &Sandbox) -> Vec<crate::pdf::Run> {
    game.ok("build g");
    game.pdf("cards").pages.remove(0).runs.into_iter().filter(|run| run.at.y < 280.0).collect()
}

#[test]
fn text_can_be_searched_in_any_bundled_script() {
    for text in [
        "office affix",
        "Épée à deux mains",
        "Ελληνικά",
        "Русский",
        "2*3*4 10:30:45",
        "{{ title }} {% if",
    ] {
        assert_eq!(runs(&card(text, ""))[0].text, text);
    }
    assert_eq!(runs(&card("a ♞ b", "")).iter().map(|run| &*run.text).collect::<String>(), "a ♞ b");
}

#[test]
fn pairs_are_kerned() {
    let step = |text: &str| {
        runs(&card(text, "font_size = 30")).iter().map(|run| run.end.x - run.at.x).sum::<f64>()
    };
    assert!(step("To") < step("TH") - 0.3);
}

#[test]
fn fonts_are_embedded_as_subsets() {
    let game = card("**Bold** *slanted*", "");
    game.ok("build g");
    let file = game.bytes("out/g/cards.pdf");
    has(&String::from_utf8_lossy(&file), &["+FiraSans-Bold", "+FiraSans-Italic", "/FontFile2"]);
    assert!(file.len() < 20_000);
}

#[test]
fn right_to_left_words_are_ordered_and_joined() {
    assert_eq!(
        runs(&card("אבג דה", "")).iter().map(|run| &*run.text).collect::<String>(),
        "הד גבא"
    );
    let width = |text: &str| {
        runs(&card(text, "font_size = 20")).iter().map(|run| run.end.x - run.at.x).sum::<f64>()
    };
    assert!(width("ببب") < width("ب\u{200c}ب\u{200c}ب") - 1.0);
}

#[test]
fn an_icon_sits_alike_on_any_line_and_wraps_inside_the_box() {
    let icon = |text: &str| {
        let game = card(text, "size = [30, 30]\ncolor = '#102030'");
        game.ok("build g");
        game.pdf("cards").pages[0].filled([16, 32, 48])[0]
    };
    assert!((icon("Pay :coin: to draw").y0 - icon(":coin:").y0).abs() < 0.01);
    let wrapped = icon("mmmmmmmmm :coin:");
    assert!(wrapped.x1 < 9.75 + 35.0 && wrapped.y0 > icon(":coin:").y1);
}

#[test]
fn what_cannot_be_printed_names_the_card_and_the_field() {
    card(&"word ".repeat(60), "size = [50, 10]\nshrink_to = 7").finds(&[
        "error[overflow] g/game.toml:3",
        "\"Ant\"",
        "field \"text\"",
        "At 7 pt",
    ]);
    card("猫", "").finds(&["error[missing-glyph]", "\"Ant\"", "field \"text\"", "U+732B"]);
    card("Pay :cion:", "").finds(&["error[unknown-icon]", "\"Ant\"", "\"coin\""]);
    card("a", "font = 'Fira Snas'").finds(&["error[unknown-font]", "Did you mean \"Fira Sans\""]);
}

#[test]
fn a_games_own_font_is_found_by_its_file() {
    let font = std::fs::read(format!("{REPOSITORY}/fonts/Rye-Regular.ttf")).unwrap();
    let game = card("Hello", "font = 'Mine'").with("g/fonts/Mine.ttf", &font);
    game.ok("build g");
    has(&String::from_utf8_lossy(&game.bytes("out/g/cards.pdf")), &["+Rye"]);
    game.write("g/fonts/Mine.ttf", &font[..100]);
    has(&game.refused("build g"), &["Mine.ttf", "cannot be read"]);
}

#[test]
fn a_taller_box_never_gives_smaller_type() {
    let size = |height: u32| {
        runs(&card(
            &"several short words ".repeat(5),
            &format!("size = [30, {height}]\nfont_size = 14\nshrink_to = 3"),
        ))[0]
            .size
    };
    let sizes: Vec<f64> = (10..40).step_by(5).map(size).collect();
    assert!(sizes.is_sorted() && sizes[0] < sizes[5], "{sizes:?}");
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn any_text_either_fits_or_is_reported(
        text in "[a-zA-Zéß0-9,.-]{1,14}([ \n][a-zA-Zéß0-9,.-]{1,14}){0,25}",
        (width, height) in (8..53u32, 4..70u32),
        align in prop::sample::select(vec!["left", "center", "right", "justify"]),
    ) {
        let game = card(&text, &format!("size = [{width}, {height}]\nshrink_to = 6\nalign = '{align}'"));
        if game.run("check g").code != 0 {
            game.finds(&["error[overflow]"]);
            return Ok(());
        }
        let runs = runs(&game);
        let room = rect(&game.pieces("cards.pdf")[0]);
        let room = room.with_origin((room.x0 + 4.99, room.y0 + 5.0)).with_size((f64::from(width), f64::from(height)));
        prop_assert!(runs.iter().all(|run| room.contains(run.at) && room.contains(run.end)));
        prop_assert_eq!(runs.iter().flat_map(|run| run.text.split_whitespace()).collect::<String>(), text.split_whitespace().collect::<String>());
    }
}
