//! A layer's icon or image.

use super::{Painter, Place, is_icon, wrap};
use crate::art::Picture;
use crate::diag::Span;
use crate::frame::Item;
use crate::geom::{Rect, Transform};
use crate::layout::bind::Bound;
use crate::layout::figure::Area;
use crate::layout::ink_saver::{self, FADED};
use crate::shapes;
use crate::text::Align;

impl Painter<'_> {
    pub(super) fn picture(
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
        let is_background = props.bleed == Some(true) || fitted.size().is_near(room.size());
        let covers = props.cover || is_background && !is_icon(bound) && wide != room;
        let (x, y) = (props.align.map_or(0.5, Align::share), props.valign.unwrap_or(0.5));
        let rect = match (props.stretch, covers) {
            (true, _) => wide,
            (_, true) => wide.aligned(size.scaled(1.0 / wide.size().scale_into(size)), x, y),
            _ => room.aligned(fitted.size(), x, y),
        };
        let seen = if covers { wide } else { rect };
        let is_lightened =
            self.saves_ink() && !place.is_small(seen.grown(-0.15 * seen.size().short_side()));
        let ground_for = |picture: &Picture| {
            let is_bared = self.is_bared(rect.center(), place);
            is_bared.then(|| ink_saver::ground(&picture.item(rect))).flatten()
        };
        let ground = ground_for(picture);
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
            Picture::Drawing(frame) if is_icon(bound) && self.saves_ink() => {
                let color = self.legible(bound.style.color, rect.center(), place, 2.0);
                match self.surface.art.icon(name, color).ok().filter(|_| !is_lightened) {
                    Some(icon) => {
                        items.extend(ground_for(&icon).into_iter().chain([icon.item(rect)]))
                    }
                    None => {
                        let edges = ink_saver::outlined(&frame.items, color, size.width / 100.0);
                        items.push(Item::group(rect.fitting(size), None, edges));
                    }
                }
            }
            _ if ground.is_some() => items.extend(ground.into_iter().chain([picture.item(rect)])),
            Picture::Drawing(frame) if is_lightened => {
                items.push(Item::group(
                    rect.fitting(size),
                    shapes::rect(size.rect()),
                    ink_saver::paled(&frame.items),
                ));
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
        let is_watermark = place.opacity * f32::from(bound.style.color.alpha) / 255.0 < 0.4;
        if !is_lightened && !is_watermark {
            self.survey.cover(Area::Within(seen), place.transform, place.clip, None);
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
}
