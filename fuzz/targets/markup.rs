//! Markup leaves out nothing but its own marks.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let unmarked = |text: &str| text.replace(['*', ':', '\\'], "");
    assert_eq!(unmarked(&deckle_fuzz::markup::plain(text)), unmarked(text));
});
