//! Which field of a deck is its title, its cost and so on, judged by name and by content.

use std::sync::Arc;

use super::Card;

const TITLE: &[&str] = &[
    "title",
    "name",
    "card_name",
    "cardname",
    "card_title",
    "card",
    "titel",
    "titre",
    "nom",
    "nombre",
    "título",
    "titulo",
    "titolo",
    "nome",
    "naam",
    "namn",
    "navn",
    "nazwa",
    "tytuł",
    "carta",
    "carte",
    "karte",
    "название",
    "имя",
    "όνομα",
    "τίτλος",
];
const COST: &[&str] = &[
    "cost",
    "price",
    "mana",
    "mana_cost",
    "kosten",
    "coût",
    "cout",
    "coste",
    "costo",
    "custo",
    "koszt",
    "kostnad",
    "стоимость",
    "цена",
];
const KIND: &[&str] = &[
    "kind",
    "type",
    "card_type",
    "category",
    "class",
    "faction",
    "suit",
    "typ",
    "tipo",
    "catégorie",
    "kategorie",
    "soort",
    "тип",
];
const TEXT: &[&str] = &[
    "text",
    "rules",
    "rules_text",
    "card_text",
    "effect",
    "ability",
    "description",
    "body",
    "texte",
    "texto",
    "testo",
    "tekst",
    "effet",
    "effekt",
    "efecto",
    "efeito",
    "beschreibung",
    "descripción",
    "descrição",
    "descrizione",
    "текст",
    "описание",
];
const FLAVOR: &[&str] = &["flavor", "flavour", "flavor_text", "flavour_text", "quote", "lore"];
const ICON: &[&str] = &["icon", "symbol", "icône", "icono"];
const IMAGE: &[&str] = &[
    "image",
    "art",
    "picture",
    "illustration",
    "artwork",
    "img",
    "photo",
    "avatar",
    "bild",
    "imagen",
    "imagem",
    "arte",
];
const COLOR: &[&str] = &["color", "colour", "farbe", "couleur", "colore", "cor", "kleur"];

/// No field has two roles.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    pub title: Option<Arc<str>>,
    pub cost: Option<Arc<str>>,
    pub kind: Option<Arc<str>>,
    pub text: Option<Arc<str>>,
    pub flavor: Option<Arc<str>>,
    pub icon: Option<Arc<str>>,
    pub image: Option<Arc<str>>,
    pub color: Option<Arc<str>>,
}

impl Roles {
    pub fn find(fields: &[Arc<str>], cards: &[Card]) -> Self {
        let named = |names: &[&str]| {
            names.iter().find_map(|name| {
                fields.iter().find(|field| field.eq_ignore_ascii_case(name)).cloned()
            })
        };
        let mut roles = Self {
            title: Self::named_title(fields),
            cost: named(COST),
            kind: named(KIND),
            text: named(TEXT),
            flavor: named(FLAVOR),
            icon: named(ICON),
            image: named(IMAGE),
            color: named(COLOR),
        };
        if roles.title.is_none() {
            // Without a usual name, the first column of short words is the title.
            let short = |name: &str| {
                let texts = || {
                    cards
                        .iter()
                        .filter_map(|card| card.filled(name))
                        .map(|field| field.value.as_str())
                };
                texts().next().is_some()
                    && texts().all(|text| {
                        text.is_some_and(|text| text.chars().count() <= 40 && !text.contains('\n'))
                    })
            };
            roles.title = fields.iter().find(|name| !roles.has(name) && short(name)).cloned();
        }
        roles
    }

    /// The field whose name says that it is the title.
    pub fn named_title(fields: &[Arc<str>]) -> Option<Arc<str>> {
        TITLE
            .iter()
            .find_map(|name| fields.iter().find(|field| field.eq_ignore_ascii_case(name)).cloned())
    }

    fn has(&self, name: &str) -> bool {
        [
            &self.title,
            &self.cost,
            &self.kind,
            &self.text,
            &self.flavor,
            &self.icon,
            &self.image,
            &self.color,
        ]
        .into_iter()
        .any(|role| role.as_deref() == Some(name))
    }
}
