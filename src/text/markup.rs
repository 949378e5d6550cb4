//! `**bold**`, `*italic*` and `:icon-name:`.
//!
//! Marks count only at the edges of words and only in pairs; any other star or colon is text, as is
//! one after a backslash. Nothing but marks and such backslashes is ever left out.

#[derive(Clone, Debug, PartialEq)]
pub struct Piece<'a> {
    pub text: &'a str,
    /// `text` is an icon's name.
    pub is_icon: bool,
    pub bold: bool,
    pub italic: bool,
}

impl<'a> Piece<'a> {
    pub fn plain(text: &'a str) -> Self {
        Self { text, is_icon: false, bold: false, italic: false }
    }
}

enum Token<'a> {
    Text(&'a str),
    Icon(&'a str),
    /// Turns bold on or off.
    Bold,
    Italic,
}

/// Chinese and Japanese have no spaces, so any of their characters may be a word's edge.
fn in_word(c: Option<char>) -> bool {
    c.is_some_and(|c| c.is_alphanumeric() && c < '\u{2e80}')
}

/// The length of the name in the `:name:` at the start of `rest`.
fn icon_name(rest: &str) -> Option<usize> {
    let length = rest[1..]
        .find(|c: char| !(c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_'))?;
    let (name, after) = rest[1..].split_at(length);
    let named = name.len() > 1
        && name.starts_with(char::is_alphanumeric)
        && name.contains(char::is_alphabetic);
    (named && !in_word(after.strip_prefix(':')?.chars().next())).then_some(length)
}

/// With `emphasis` false, only icons are read.
pub fn parse(source: &str, emphasis: bool) -> Vec<Piece<'_>> {
    let mut tokens = Vec::new();
    // The tokens of the marks that are open, which stay text unless they are closed.
    let (mut bold, mut italic) = (None::<usize>, None::<usize>);
    let (mut done, mut at) = (0, 0);
    while let Some(start) = source.as_bytes()[at..]
        .iter()
        .position(|byte| matches!(byte, b'*' | b':' | b'\\'))
        .map(|offset| at + offset)
    {
        let (before, rest) = (source[..start].chars().next_back(), &source[start..]);
        at = start + 1;
        if rest.starts_with("\\:") || emphasis && rest.starts_with("\\*") {
            tokens.push(Token::Text(&source[done..start]));
            (done, at) = (start + 1, start + 2);
        } else if rest.starts_with(':') {
            if let Some(length) = icon_name(rest).filter(|_| !in_word(before)) {
                tokens.extend([Token::Text(&source[done..start]), Token::Icon(&rest[1..=length])]);
                (done, at) = (start + length + 2, start + length + 2);
            }
        } else if rest.starts_with('*') && emphasis {
            let stars = rest.len() - rest.trim_start_matches('*').len();
            at = start + stars;
            let after = source[at..].chars().next();
            let closes = before.is_some_and(|c| !c.is_whitespace()) && !in_word(after);
            let opens = after.is_some_and(|c| !c.is_whitespace()) && !in_word(before);
            if stars > 3 || !(opens || closes) {
                continue;
            }
            tokens.push(Token::Text(&source[done..start]));
            done = at;
            for (wanted, open, typed) in
                [(stars >= 2, &mut bold, "**"), (stars % 2 == 1, &mut italic, "*")]
            {
                let mark = || if typed == "*" { Token::Italic } else { Token::Bold };
                match *open {
                    _ if !wanted => {}
                    // A power of */* is no emphasis: marks must enclose a word or an icon.
                    Some(opener)
                        if closes
                            && !(opener + 2 == tokens.len()
                                && matches!(tokens[opener + 1], Token::Text("/"))) =>
                    {
                        (tokens[opener], *open) = (mark(), None);
                        tokens.push(mark());
                    }
                    _ => {
                        *open = opens.then_some(tokens.len()).or(*open);
                        tokens.push(Token::Text(typed));
                    }
                }
            }
        }
    }
    tokens.push(Token::Text(&source[done..]));

    let (mut bold, mut italic) = (false, false);
    let mut pieces = Vec::with_capacity(tokens.len());
    for token in tokens {
        match token {
            Token::Bold => bold = !bold,
            Token::Italic => italic = !italic,
            Token::Text("") => {}
            Token::Text(text) => pieces.push(Piece { text, is_icon: false, bold, italic }),
            Token::Icon(text) => pieces.push(Piece { text, is_icon: true, bold, italic }),
        }
    }
    pieces
}

/// The words alone, for where there are no fonts or pictures.
pub fn plain(source: &str) -> String {
    parse(source, true).iter().map(|piece| piece.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(source: &str) -> String {
        let show = |piece: &Piece| match piece {
            Piece { is_icon: true, text, .. } => format!("<{text}>"),
            Piece { bold: false, italic: false, text, .. } => text.to_string(),
            Piece { bold, italic, text, .. } => format!(
                "{}{}[{text}]",
                if *bold { "b" } else { "" },
                if *italic { "i" } else { "" }
            ),
        };
        parse(source, true).iter().map(show).collect()
    }

    #[test]
    fn marks_at_the_edges_of_words_count() {
        assert_eq!(shown("Pay **2 :coin:** to *draw*."), "Pay b[2 ]<coin> to i[draw].");
        assert_eq!(shown("***all*** (:sun::moon:) **a *b***"), "bi[all] (<sun><moon>) b[a ]bi[b]");
        assert_eq!(shown("**Note:** 山**川**田"), "b[Note:] 山b[川]田");
    }

    #[test]
    fn other_stars_and_colons_print_as_typed() {
        for text in [
            "2*3*4",
            "10:30:45",
            "2 * 3 * 4",
            "5* or 6*",
            "*open",
            "a:b:c",
            "* one\n* two",
            "****",
            "1 :2: 3",
            r"art\fox",
            "*/*",
        ] {
            assert_eq!(shown(text), text);
        }
    }

    #[test]
    fn a_backslash_keeps_a_mark() {
        assert_eq!(shown(r"\*a\* \:coin:"), "*a* :coin:");
    }
}
