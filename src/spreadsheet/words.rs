//! The words that card lists use in their headers, and how text is made comparable.
//!
//! The lists hold keys: lower case, without accents, spaces or decoration.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Names of the column of copies. `number`, `amount` and `nombre` are left out, since they as
/// often hold a card's own number, value or name.
const COPIES: &str = "count counts qty qnty quantity quantities copies duplication duplicates \
    numcards numcopies numberofcards numberofcopies noofcards noofcopies ofcards ofcopies \
    cardcount copycount cardqty cardquantity \
    anzahl menge stuck stueck stuckzahl stueckzahl kopien exemplare \
    quantite qte exemplaires nombredexemplaires nombredecartes nombredecopies \
    cantidad copias ejemplares quantitat quantita qta copie quantidade qtd qtde exemplares \
    aantal kopieen exemplaren antal antall kopior kopier maara lukumaara kpl \
    ilosc kopie liczbakopii pocet mnozstvi mnozstvo kolicina darab darabszam mennyiseg \
    cantitate adet количество колво копии кількість ποσοτητα αντιτυπα";

/// Names of other columns, which tell a header from a title. None is a likely value of a card.
const FIELDS: &str = "title name card cardname cardtitle cardtype cardtext id cost price kind type \
    category text description effect rules ability flavor flavour notes image art icon rarity \
    faction suit rank value level points color colour word prompt question answer clue phrase \
    titel karte kosten typ beschreibung effekt bild wert frage \
    titre nom carte cout texte effet valeur \
    titulo nombre carta coste costo tipo texto descripcion efecto imagen valor \
    titolo nome testo descrizione effetto custo descricao efeito \
    naam tekst namn navn nazwa koszt opis nazev название имя текст тип";

const TOTALS: &str = "total totals grandtotal totalcards sum summe gesamt insgesamt totaux somme \
    totale totaal totalt summa suma soma razem celkem yhteensa osszesen итого всего";

/// The field name for a header: lower case, in NFC, with `_` for each run of spaces.
pub fn field_name(label: &str) -> String {
    let words: Vec<&str> = label.split_whitespace().collect();
    words.join("_").to_lowercase().nfc().collect()
}

/// Text with `\n` for line ends and with composed accents, so that what looks equal is equal.
pub fn tidy(text: &str) -> String {
    // Without an early exit, this loop checks many bytes at a time.
    if text.bytes().fold(true, |is_plain, byte| is_plain & byte.is_ascii() & (byte != b'\r')) {
        return text.to_owned();
    }
    // Latin letters and common punctuation are composed already, and are most of most lists.
    let is_composed = |c| matches!(c, ..'\u{300}' | '\u{2010}'..'\u{20d0}');
    let text: String = match text.chars().all(is_composed) {
        true => text.to_owned(),
        false if unicode_normalization::is_nfc(text) => text.to_owned(),
        false => text.nfc().collect(),
    };
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text,
    }
}

pub fn means_copies(text: &str) -> bool {
    is_among(text, &[COPIES])
}

pub fn is_usual_header(text: &str) -> bool {
    // `Title:` introduces a value beside it, not a column below it.
    !text.ends_with(':') && is_among(text, &[FIELDS, COPIES])
}

pub fn means_total(text: &str) -> bool {
    is_among(text, &[TOTALS])
}

fn is_among(text: &str, lists: &[&str]) -> bool {
    if text.len() > 40 {
        return false;
    }
    let key: String = (text.to_lowercase().nfd())
        .filter(|&c| !is_combining_mark(c) && !" \u{a0}\n_-.:@#'’()".contains(c))
        .collect();
    let is_in = |list: &&str| list.contains(&key) && list.split(' ').any(|word| word == key);
    lists.iter().any(is_in)
}
