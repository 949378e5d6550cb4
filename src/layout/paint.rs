//! Draws bound layers as the items of a frame.

use super::arrange::sides;
use super::bind::{Bound, Shown};
use super::face::Surface;
use super::faults::Fault;
use super::figure::{self, Area, Figure};
use super::survey::{Survey, Text};
use super::{flow, marks};
use crate::art::Picture;
use crate::color::Color;
use crate::diag::{Diagnostic, Span, plural};
use crate::frame::{FillRule, Group, Item, LineJoin, Pen};
use crate::geom::{Mm, POINT, Point, Rect, Size, Transform, rotation, rounded};
use crate::piece::Outline;
use crate::shapes;
use crate::template::{Arrange, ContentKind, Fill, Mark, Shape};
use crate::text::{Block, Ink, Paragraph};

/// The largest fill or picture that `--ink-saver` keeps solid, in square millimetres.
const SMALL: f32 = 65.0;
/// How strongly it prints a photo.
const FADED: f32 = 0.25;

/// Where a layer is being drawn.
#[derive(Clone, Copy)]
pub struct Place {
    /// To millimetres on the piece.
    pub transform: Transform,
    /// How many of those one of the layer's is.
    pub scale: f32,
    pub decor: bool,
    pub safe: bool,
    pub opacity: f32,
    /// On the piece.
    pub clip: Option<Rect>,
}

impl Place {
    pub fn scaled(scale: f32) -> Self {
        Self {
            transform: Transform::from_scale(scale, scale),
            scale,
            decor: false,
            safe: true,
            opacity: 1.0,
            clip: None,
        }
    }

    fn within(self, transform: Transform) -> Self {
        Self { transform: self.transform.pre_concat(transform), ..self }
    }

    fn is_small(self, rect: Rect) -> bool {
        rect.width * rect.height * self.scale * self.scale <= SMALL
    }
}

pub struct Painter<'a> {
    surface: &'a Surface<'a>,
    pub survey: Survey<'a>,
    pub folds: bool,
}

impl<'a> Painter<'a> {
    pub fn new(surface: &'a Surface<'a>) -> Self {
        Self { surface, survey: Survey::new(surface), folds: false }
    }

    fn saves_ink(&self) -> bool {
        self.surface.options.ink_saver
    }

    /// Draws a layer and all that is in it. `safe` is the safe zone, for the layer that is the whole piece.
    pub fn layer(
        &mut self,
        bound: &'a Bound,
        rect: Rect,
        safe: Option<Rect>,
        place: Place,
        items: &mut Vec<Item>,
    ) {
        let props = &*bound.props;
        let opacity = props.opacity.unwrap_or(1.0);
        if props.decor && self.saves_ink() || opacity == 0.0 {
            return;
        }
        let turn = if props.rotate == 0.0 {
            Transform::identity()
        } else {
            rotation(props.rotate, rect.center())
        };
        let place = Place {
            decor: place.decor || props.decor,
            safe: props.safe.unwrap_or(place.safe),
            opacity: place.opacity * opacity,
            ..place
        };
        let place = place.within(turn);
        if props.space == Some(true) {
            self.survey.spaces.push((rect.mapped(place.transform), 1.0));
        }
        let first = items.len();
        let wide = self.with_bleed(bound, rect, place);
        let outline = self.shape(bound, rect, wide, place, items);

        let inside = items.len();
        let clips = props.clip
            || matches!(bound.shown, Shown::Picture(..))
                && !is_icon(bound)
                && (props.figure() != Shape::Rect || props.radius != [Default::default(); 4]);
        let clipped = Place {
            clip: if props.clip { Some(wide.mapped(place.transform)) } else { place.clip },
            ..place
        };
        let quarters = rotation(90.0 * f32::from(props.turn), rect.center());
        let turned =
            if props.turn % 2 == 1 { rect.aligned(rect.size().turned(), 0.5, 0.5) } else { rect };
        let room = turned.inset(sides(props.padding, turned.size()));
        self.content(
            bound,
            room,
            if room == rect { wide } else { room },
            clipped.within(quarters),
            items,
        );
        self.children(bound, room, safe.filter(|_| room == rect), clipped.within(quarters), items);
        wrap(items, inside, quarters, None, 1.0);
        if clips {
            wrap(items, inside, Transform::identity(), Figure::new(props, wide).path, 1.0);
        }
        items.extend(outline);
        wrap(items, first, turn, None, opacity);
    }

    /// The box with those of its sides that touch the cut moved out, if the layer is one that bleeds.
    fn with_bleed(&self, bound: &Bound, rect: Rect, place: Place) -> Rect {
        let props = &*bound.props;
        let reach =
            self.surface.outline.reach(self.surface.size, self.surface.options.bleed) / place.scale;
        let is_plain = || {
            props.figure() == Shape::Rect
                && props.stroke.is_none()
                && props.radius == [Default::default(); 4]
        };
        let bleeds = reach > 0.0
            && props.bleed.unwrap_or_else(|| props.at.is_none() && !props.sized && is_plain());
        let Some(inverse) = place.transform.invert().filter(|_| bleeds) else { return rect };
        let cut = self.surface.size.rect().mapped(inverse);
        let gaps = [
            rect.y - cut.y,
            cut.right() - rect.right(),
            cut.bottom() - rect.bottom(),
            rect.x - cut.x,
        ];
        rect.inset(gaps.map(|gap| if gap < 0.05 { -(reach + gap).max(0.0) } else { 0.0 }))
    }

    /// Draws the fill, and gives the outline, which goes on top of what is inside.
    fn shape(
        &mut self,
        bound: &Bound,
        rect: Rect,
        wide: Rect,
        place: Place,
        items: &mut Vec<Item>,
    ) -> Option<Item> {
        let props = &*bound.props;
        let is_bare = props.shape.is_some()
            && props.fill.is_none()
            && bound.layer.content.is_none()
            && bound.layer.children.is_empty();
        let is_bare = is_bare
            && !bound.layer.varying.iter().any(|(node, _)| matches!(&*node.key, "fill" | "stroke"));
        let mut stroke = figure::stroke(props, bound.style.color, is_bare);
        let fill = props.fill.as_ref().filter(|_| props.figure() != Shape::Line);
        if fill.is_none() && stroke.is_none() {
            return None;
        }
        self.folds |= props.mark == Some(Mark::Fold);
        let Figure { path, area } = Figure::new(props, wide);
        let mut path = path?;
        let bounds = shapes::bounds(&path);
        if self.saves_ink()
            && let Some((color, pen)) = &mut stroke
        {
            (*color, pen.width) = (
                self.legible(*color, bounds.corners()[0], place, 1.6),
                pen.width.min(0.35 / place.scale),
            );
        }
        if let Some(fill) = fill {
            let color = match fill {
                Fill::Solid(color) => *color,
                Fill::Gradient(colors) => colors[colors.len() / 2],
            };
            if self.saves_ink() && !place.is_small(bounds) {
                if color.alpha == 255 && place.opacity == 1.0 {
                    items.push(Item::fill(path.clone(), Color::WHITE));
                    self.survey.cover(Area::Rect(bounds), place.transform, Some(Color::WHITE));
                }
                let size = self.surface.size;
                let is_whole = rect.mapped(place.transform).grown(0.1).size().scale_into(size)
                    < 1.0
                    && size.scale_into(rect.size().scaled(place.scale)) > 0.999;
                if is_whole && props.figure() == Shape::Rect {
                    path = self
                        .surface
                        .outline
                        .path(rect.size(), -1.2 / place.scale)
                        .filter(|_| self.surface.outline != Outline::Drawn)?;
                }
                let is_seen =
                    color.faded(place.opacity).over(Color::WHITE).contrast(Color::WHITE) > 1.25;
                stroke = stroke
                    .or(is_seen.then(|| (color.legible(2.0), Pen::new(0.3 / place.scale, &[]))));
            } else {
                let paint = figure::paint(fill, props, rect);
                if matches!(area, Area::Rect(_)) && !place.decor && !place.transform.has_skew() {
                    self.survey.background(wide.mapped(place.transform), &bound.layer.span);
                }
                self.survey.cover(
                    area,
                    place.transform,
                    matches!(fill, Fill::Solid(_)).then(|| color.faded(place.opacity)),
                );
                if stroke.is_none() {
                    items.push(Item::Fill { path, paint, rule: FillRule::Winding });
                    return None;
                }
                items.push(Item::Fill { path: path.clone(), paint, rule: FillRule::Winding });
            }
        }
        stroke.map(|(color, pen)| Item::stroke(path, color, pen))
    }

    /// With `--ink-saver` the fill under something light may be gone, so it is darkened until it shows.
    fn legible(&self, color: Color, at: Point, place: Place, contrast: f32) -> Color {
        let is_lost = |ground: Color| ground == Color::WHITE && color.contrast(ground) < contrast;
        if self.saves_ink() && self.survey.color_at(at.mapped(place.transform)).is_some_and(is_lost)
        {
            color.legible(contrast * 1.5)
        } else {
            color
        }
    }

    fn content(
        &mut self,
        bound: &'a Bound,
        room: Rect,
        wide: Rect,
        place: Place,
        items: &mut Vec<Item>,
    ) {
        let Some(content) = &bound.layer.content else { return };
        match &bound.shown {
            Shown::Nothing => {}
            Shown::Missing => items.extend(marks::missing(room)),
            Shown::Text(paragraph, source) => {
                let block = bound.fit().within(paragraph, room.size()).unwrap_or_else(|block| {
                    if !place.decor {
                        self.survey.faults.push(
                            Fault::new(overflow(bound, &block, room.size()), &content.span)
                                .showing(source),
                        );
                    }
                    block
                });
                self.text(bound, (paragraph, &block), room, place, items);
            }
            Shown::Picture(..) if room.size().short_side() <= 0.0 => {}
            Shown::Picture(picture, name) => {
                self.picture(bound, (picture, name, &content.span), [room, wide], place, items)
            }
        }
    }

    fn text(
        &mut self,
        bound: &'a Bound,
        (paragraph, block): (&Paragraph, &Block),
        room: Rect,
        place: Place,
        items: &mut Vec<Item>,
    ) {
        let (Shown::Text(_, source), Some(content)) = (&bound.shown, &bound.layer.content) else {
            return;
        };
        let color = self.legible(bound.style.color, room.center(), place, 3.5);
        let ink = Ink { size: block.size * POINT, color, align: bound.style.align };
        let (first, mut lines) = (items.len(), Vec::with_capacity(block.lines.len()));
        block.draw(paragraph, room, bound.style.valign, ink, items, |line| {
            lines.push(line.corners().map(|corner| corner.mapped(place.transform)))
        });
        let rim = bound.props.outline.filter(|_| !self.saves_ink());
        if let Some(color) = rim {
            let pen = Pen {
                join: LineJoin::Round,
                ..Pen::new(2.0 * bound.props.outline_width.unwrap_or(ink.size * 0.07), &[])
            };
            let letters = items[first..]
                .iter()
                .filter_map(|item| if let Item::Text(run) = item { run.outline() } else { None });
            let rims: Vec<Item> =
                letters.map(|path| Item::stroke(path, color, pen.clone())).collect();
            items.splice(first..first, rims);
        }
        if !place.decor {
            let text = Text {
                source,
                span: &content.span,
                bounds: Rect::around(lines.as_flattened()),
                lines,
            };
            self.survey.text(
                text,
                rim.is_none().then(|| color.faded(place.opacity)),
                block.size * place.scale,
                place.safe,
                place.clip,
            );
        }
    }

    fn picture(
        &mut self,
        bound: &Bound,
        (picture, name, span): (&Picture, &str, &Span),
        [room, wide]: [Rect; 2],
        place: Place,
        items: &mut Vec<Item>,
    ) {
        let (props, size) = (&*bound.props, picture.size());
        let fitted = picture.contained(room);
        // A picture of the piece's own proportions is a background, and bleeds like one.
        let covers = props.cover
            || !is_icon(bound)
                && wide != room
                && (props.bleed == Some(true)
                    || fitted.grown(0.3).size().scale_into(room.size()) < 1.0
                        && room.size().scale_into(fitted.grown(0.3).size()) >= 1.0);
        let (x, y) =
            (props.align.map_or(0.5, crate::text::Align::share), props.valign.unwrap_or(0.5));
        let rect = match (props.stretch, covers) {
            (true, _) => wide,
            (_, true) => wide.aligned(size.scaled(1.0 / wide.size().scale_into(size)), x, y),
            _ => room.aligned(fitted.size(), x, y),
        };
        let seen = if covers { wide } else { rect };
        let is_lightened =
            self.saves_ink() && !place.is_small(seen.grown(-0.15 * seen.size().short_side()));
        let first = items.len();
        match picture {
            Picture::Icon(icon, color) => {
                let frame = if is_lightened { &icon.outline } else { &icon.solid };
                let color = Some(self.legible(*color, rect.center(), place, 2.0));
                items.push(Item::Shared {
                    frame: frame.clone(),
                    transform: rect.fitting(size),
                    color,
                    overflow: if is_lightened { 4.0 } else { 0.0 },
                });
            }
            _ => {
                items.push(picture.item(rect));
                wrap(
                    items,
                    first,
                    Transform::identity(),
                    None,
                    if is_lightened { FADED } else { 1.0 },
                );
            }
        }
        if covers {
            wrap(items, first, Transform::identity(), shapes::rect(wide), 1.0);
        }
        if !is_lightened && place.opacity * f32::from(bound.style.color.alpha) > 100.0 {
            self.survey.cover(Area::Within(seen), place.transform, None);
        }
        if let Picture::Raster(raster) = picture {
            let (pixels, length) = if size.width / rect.width < size.height / rect.height {
                (raster.width, rect.width)
            } else {
                (raster.height, rect.height)
            };
            self.survey.photo(pixels, length * place.scale, name, span);
        }
        match (place.decor, is_icon(bound)) {
            (false, true) if place.safe => self.survey.icon(rect, place.transform, name, span),
            (false, false) if !place.transform.has_skew() => {
                self.survey.background(seen.mapped(place.transform), span)
            }
            _ => {}
        }
    }

    fn children(
        &mut self,
        parent: &'a Bound,
        room: Rect,
        safe: Option<Rect>,
        place: Place,
        items: &mut Vec<Item>,
    ) {
        let (boxes, taken) = flow::boxes(parent, room);
        if (taken.width - room.width).max(taken.height - room.height) > 0.05 && !place.decor {
            self.survey.faults.push(crowded(parent, taken, room.size()));
        }
        let mut boxes = boxes.into_iter();
        let is_grid = matches!(parent.props.layout, Some(Arrange::Grid | Arrange::Hex));
        for child in &parent.children {
            let flowed = if child.props.is_placed() { None } else { boxes.next() };
            let limit = safe.filter(|_| matches!(child.shown, Shown::Text(..)) || is_icon(child));
            let rect = flowed.unwrap_or_else(|| child.placed(room, limit));
            if is_grid
                && flowed.is_some()
                && !place.decor
                && !child.props.decor
                && child.props.space.is_none()
            {
                self.survey.spaces.push((rect.mapped(place.transform), 1.0));
            }
            self.layer(child, rect, None, place, items);
            if child.props.mirror {
                let (first, turn) = (items.len(), rotation(180.0, room.center()));
                self.layer(child, rect, None, place.within(turn), items);
                wrap(items, first, turn, None, 1.0);
            }
        }
    }
}

fn is_icon(bound: &Bound) -> bool {
    bound.layer.content.as_ref().is_some_and(|content| content.kind == ContentKind::Icon)
}

/// Puts the items from `first` on in a group, if that would change anything.
pub fn wrap(
    items: &mut Vec<Item>,
    first: usize,
    transform: Transform,
    clip: Option<crate::frame::Path>,
    opacity: f32,
) {
    if items.len() > first && (!transform.is_identity() || clip.is_some() || opacity < 1.0) {
        let group = Group {
            transform,
            clip: clip.map(|path| (path, FillRule::Winding)),
            opacity,
            items: items.split_off(first),
        };
        items.push(Item::Group(Box::new(group)));
    }
}

fn millimetres(length: Mm) -> String {
    format!("{} mm", rounded(length, 1))
}

fn overflow(bound: &Bound, block: &Block, room: Size) -> Diagnostic {
    let most = bound.fit().max_lines;
    let why = if block.width() > room.width {
        format!(
            "a word is {} wide, and the box {}",
            millimetres(block.width()),
            millimetres(room.width)
        )
    } else if block.lines.len() > most {
        format!("it takes {}, and max_lines is {most}", plural(block.lines.len(), "line"))
    } else {
        format!(
            "it needs {} of height, and the box has {}",
            millimetres(block.least_height()),
            millimetres(room.height)
        )
    };
    let mend = if bound.props.shrink_to.is_some() {
        "lower shrink_to"
    } else {
        "let it shrink with shrink_to"
    };
    Diagnostic::error("overflow", "text does not fit its box").hint(format!(
        "At {} pt {why}. Shorten it, make the box larger, or {mend}.",
        rounded(block.size, 2)
    ))
}

fn crowded(parent: &Bound, taken: Size, room: Size) -> Fault {
    fn longest<'a>(bound: &'a Bound) -> &'a str {
        let own = if let Shown::Text(_, source) = &bound.shown { source.as_str() } else { "" };
        bound.flowing().map(longest).chain([own]).max_by_key(|text| text.len()).unwrap_or_default()
    }
    let hint = format!(
        "Together they need {taken}, and there is {room}. Shorten the text, or make room for it."
    );
    let what =
        if longest(parent).is_empty() { "the layers inside this one do" } else { "text does" };
    Fault::new(
        Diagnostic::error("overflow", format!("{what} not fit")).hint(hint),
        &parent.layer.span,
    )
    .showing(longest(parent))
}
