//! The rulebook as one HTML file. Every text is escaped, and its policy allows no script and no request.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::markdown::{Block, Text};
use super::theme::Theme;
use crate::art::{Art, Picture, icons};
use crate::diag::Result;
use crate::export::{Rasterizer, png};
use crate::frame::Frame;
use crate::game::Game;
use crate::geom::Size;
use crate::text::Align;

const STYLE: &str = include_str!("style.css");
/// A picture is this many CSS pixels wide for each millimetre that it has in the PDF.
const ZOOM: f32 = 4.6;
/// Its own pixels to each of those, for sharp screens.
const DENSITY: f32 = 1.6;
/// A heading font of more bytes than this is left to the reader's own.
const LARGEST_FONT: usize = 200_000;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

pub fn page(game: &Game, blocks: &[Block], theme: &Theme, art: &Art) -> Result<String> {
    let mut writer = Writer {
        art,
        theme,
        rasterizer: Rasterizer::default(),
        icons: BTreeMap::new(),
        headings: Vec::new(),
        out: String::new(),
    };
    let facts = [("players", "Players"), ("time", "Time"), ("age", "Age")]
        .map(|(key, label)| (game.about(key), label));
    let facts: String = facts
        .iter()
        .filter(|(fact, _)| !fact.is_empty())
        .map(|(fact, label)| format!("<li><small>{label}</small> {}</li>", escaped(fact)))
        .collect();
    let line = |key: &str| {
        Some(game.about(key))
            .filter(|text| !text.is_empty())
            .map(|text| format!("<p>{}</p>", escaped(&text)))
            .unwrap_or_default()
    };
    let title = escaped(&game.title);
    writer.out += "<header>";
    writer.icon(&game.about("icon"))?;
    writer.out += &format!(
        "<h1>{title}</h1>{}{}<ul>{facts}</ul></header>\n<main>\n",
        line("subtitle"),
        line("author")
    );
    let top = writer.out.len();
    writer.blocks(blocks)?;
    let chapters = writer.headings.iter().filter(|(level, ..)| *level == 1);
    let links: Vec<String> = chapters
        .map(|(_, title, id)| format!("<a href=\"#{id}\">{}</a>", escaped(title)))
        .collect();
    if links.len() > 3 {
        writer
            .out
            .insert_str(top, &format!("<nav aria-label=\"Contents\">{}</nav>\n", links.join(" ")));
    }

    let font = &theme.headings.chain(true, false).first.font;
    let face = (font.bundled && font.bytes().len() < LARGEST_FONT).then(|| {
        format!(
            "@font-face{{font-family:Display;font-weight:700;src:url(data:font/ttf;base64,{})}}\n",
            STANDARD.encode(font.bytes())
        )
    });
    let symbols: String = writer
        .icons
        .iter()
        .map(|(name, path)| {
            format!(
                "<symbol id=\"icon:{name}\" viewBox=\"0 0 512 512\"><path d=\"{path}\"/></symbol>"
            )
        })
        .collect();
    Ok(format!(
        "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
         <style>\n:root{{--accent:{};--tint:{}}}\n{STYLE}{}</style>\n</head>\n<body>\n{}</main>\n<svg hidden>{symbols}</svg>\n</body>\n</html>\n",
        theme.accent,
        theme.tint,
        face.unwrap_or_default(),
        writer.out,
    ))
}

struct Writer<'a> {
    art: &'a Art,
    theme: &'a Theme,
    rasterizer: Rasterizer,
    /// The paths of the bundled icons that were used.
    icons: BTreeMap<String, &'static str>,
    /// Each heading's level, text and id.
    headings: Vec<(usize, String, String)>,
    out: String,
}

impl Writer<'_> {
    fn element(&mut self, open: &str, inside: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.out += &format!("<{open}>");
        inside(self)?;
        self.out += &format!("</{}>\n", open.split(' ').next().unwrap_or_default());
        Ok(())
    }

    /// As on GitHub, so that links within rules.md work in both.
    fn anchor(&mut self, level: usize, title: String) -> String {
        let id = title
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "");
        let earlier = self.headings.iter().filter(|(_, known, _)| *known == title).count();
        let id = if earlier > 0 { format!("{id}-{earlier}") } else { id };
        self.headings.push((level, title, id.clone()));
        id
    }

    fn blocks(&mut self, blocks: &[Block]) -> Result<()> {
        blocks.iter().try_for_each(|block| match block {
            Block::Heading(level, text) => {
                let id = self.anchor(*level, text.plain());
                self.element(&format!("h{} id=\"{id}\"", (level + 1).min(6)), |html| {
                    html.text(text)
                })
            }
            Block::Paragraph(text) => self.element("p dir=\"auto\"", |html| html.text(text)),
            Block::Code(text) => self.element("pre", |html| html.text(text)),
            Block::List(start, items) => self.element(
                &start.map_or("ul".to_owned(), |start| format!("ol start=\"{start}\"")),
                |html| {
                    items.iter().try_for_each(|item| html.element("li", |html| html.blocks(item)))
                },
            ),
            Block::Table(aligns, rows) => self.element("div class=\"table\"", |html| {
                html.element("table", |html| html.rows(aligns, rows))
            }),
            Block::Aside(label, blocks) => self.element("aside", |html| {
                html.out.extend(
                    label.iter().map(|label| format!("<b class=\"label\">{}</b>", escaped(label))),
                );
                html.blocks(blocks)
            }),
            Block::Figure(figure) => self.element("figure", |html| {
                figure.parts.iter().try_for_each(|(frame, about)| {
                    html.picture(
                        frame,
                        about,
                        ZOOM.min(700.0 / frame.size.width.max(frame.size.height)),
                        "",
                    )
                })
            }),
            Block::Rule => {
                self.out += "<hr>\n";
                Ok(())
            }
            Block::PageBreak => Ok(()),
        })
    }

    fn rows(&mut self, aligns: &[Align], rows: &[Vec<Text>]) -> Result<()> {
        rows.iter().enumerate().try_for_each(|(index, cells)| {
            let cell = |align: &Align| {
                format!(
                    "{}{}",
                    if index == 0 { "th" } else { "td" },
                    ["", " class=\"center\"", " class=\"right\""][(align.share() * 2.0) as usize]
                )
            };
            self.element("tr", |html| {
                cells.iter().zip(aligns).try_for_each(|(text, align)| {
                    html.element(&cell(align), |html| html.text(text))
                })
            })
        })
    }

    fn text(&mut self, text: &Text) -> Result<()> {
        for words in &text.words {
            let link = words.link.as_ref().filter(|link| {
                ["https://", "http://", "mailto:", "#"].iter().any(|start| link.starts_with(start))
            });
            let tags = [(link.is_some(), "a"), (words.bold, "strong"), (words.italic, "em")]
                .into_iter()
                .filter(|(wanted, _)| *wanted)
                .map(|(_, tag)| tag);
            let open = |tag: &str| {
                link.filter(|_| tag == "a")
                    .map_or(format!("<{tag}>"), |link| format!("<a href=\"{}\">", escaped(link)))
            };
            self.out.extend(tags.clone().map(open));
            if words.is_icon {
                self.icon(&words.text)?
            } else {
                self.out += &escaped(&words.text).replace('\n', "<br>")
            }
            self.out.extend(tags.rev().map(|tag| format!("</{tag}>")));
        }
        Ok(())
    }

    /// An unknown icon was reported when the pages were set.
    fn icon(&mut self, name: &str) -> Result<()> {
        match (self.art.icon(name, self.theme.ink), icons::path(name)) {
            (Ok(Picture::Icon(..)), Some((name, path))) => {
                self.icons.insert(name.to_owned(), path);
                self.out += &format!(
                    "<svg class=\"icon\" role=\"img\" aria-label=\"{name}\"><use href=\"#icon:{name}\"/></svg>"
                );
            }
            (Ok(picture), _) => {
                let size = picture.size().scaled(picture.size().scale_into(Size::new(160.0, 40.0)));
                self.picture(
                    &Frame { size, items: vec![picture.item(size.rect())] },
                    name,
                    1.0,
                    " class=\"icon\"",
                )?;
            }
            (Err(_), _) => self.out += &escaped(name),
        }
        Ok(())
    }

    fn picture(&mut self, frame: &Frame, about: &str, zoom: f32, class: &str) -> Result<()> {
        let window = frame.size.rect().grown(0.2);
        let [width, height] = [window.width, window.height].map(|mm| ((mm * zoom) as u32).max(1));
        let bytes = png::encode(
            self.rasterizer.draw(
                frame,
                window,
                [width, height].map(|side| (side as f32 * DENSITY) as u32),
                crate::export::Ground::Clear,
            )?,
            None,
        )?;
        let data = STANDARD.encode(bytes);
        self.out += &format!(
            "<img{class} alt=\"{}\" width=\"{width}\" height=\"{height}\" src=\"data:image/png;base64,{data}\">",
            escaped(about)
        );
        Ok(())
    }
}
