//! `--where`: just the cards that meet a test.

use crate::diag::{Diagnostic, Result, Source};
use crate::expr::Condition;
use crate::game::Game;
use crate::piece::Stack;

/// A deck that lacks a field of the test has no such cards. A field that no deck has is an error.
pub fn narrow(stacks: &mut [Stack], test: &str, game: &Game) -> Result<()> {
    let span = Source::new("--where", test.to_owned()).bytes(0..test.len());
    let condition = Condition::new(test, &span)?;
    let decks = || stacks.iter().filter_map(|stack| game.deck(&stack.id).ok());
    let known: indexmap::IndexSet<&str> = decks().flat_map(|deck| game.names_with(deck)).collect();
    condition
        .expr()
        .unknown_names(&Vec::from_iter(known), "the game")
        .into_iter()
        .next()
        .map_or(Ok(()), Err)?;
    for stack in stacks.iter_mut() {
        let is_about = |deck: &&crate::game::Deck| {
            condition.expr().names().iter().any(|name| {
                !game.names().contains(&&**name) && game.names_with(deck).contains(&&**name)
            })
        };
        let matching = game
            .deck(&stack.id)
            .ok()
            .filter(is_about)
            .map(|deck| deck.matching(Some(&condition), game))
            .transpose()?
            .unwrap_or_default();
        stack
            .pieces
            .retain(|piece| piece.card.is_some_and(|card| matching.binary_search(&card).is_ok()));
    }
    if stacks.iter().all(|stack| stack.pieces.is_empty()) {
        let error =
            Diagnostic::error("no-match", format!("no card of \"{}\" matches", game.id)).at(&span);
        return Err(error
            .hint("Text goes in quotes, spelled exactly: --where \"title == 'Roller Coaster'\"."));
    }
    Ok(())
}
