//! A parsed SVG as items of a frame. Each step gives `None` for what only pixels can show:
//! filters, masks, patterns, blend modes, and gradients that fade out or repeat.

use std::sync::Arc;

use resvg::usvg::{self, ImageKind, Node};

use crate::assets::Raster;
use crate::color::Color;
use crate::frame::{FillRule, Gradient, Group, Item, Paint, Path, Pen};
use crate::geom::{Point, Size, Transform};

pub fn convert(group: &usvg::Group) -> Option<Vec<Item>> {
    if group.mask().is_some()
        || !group.filters().is_empty()
        || group.blend_mode() != usvg::BlendMode::Normal
    {
        return None;
    }
    let mut items = Vec::new();
    for node in group.children() {
        match node {
            Node::Group(inner) => items.extend(convert(inner)?),
            Node::Text(text) => items.extend(convert(text.flattened())?),
            Node::Path(path) if path.is_visible() => items.extend(shape(path)?),
            Node::Image(image) if image.is_visible() => items.extend(picture(image)?),
            Node::Path(_) | Node::Image(_) => {}
        }
    }
    let clip = match group.clip_path() {
        Some(clip) => Some(clip_outline(clip)?),
        None => None,
    };
    let (transform, opacity) = (group.transform(), group.opacity().get());
    if transform.is_identity() && clip.is_none() && opacity == 1.0 {
        return Some(items);
    }
    Some(vec![Item::Group(Box::new(Group { transform, clip, opacity, items }))])
}

/// Only a clip of one path: the union of several is not a path.
fn clip_outline(clip: &usvg::ClipPath) -> Option<(Path, FillRule)> {
    let (mut group, mut transform) = (clip.root(), clip.transform());
    loop {
        if group.clip_path().is_some() || clip.clip_path().is_some() {
            return None;
        }
        transform = transform.pre_concat(group.transform());
        match group.children() {
            [Node::Group(inner)] => group = inner,
            [Node::Path(path)] => {
                return Some((path.data().clone().transform(transform)?, rule(path.fill()?)));
            }
            _ => return None,
        }
    }
}

fn rule(fill: &usvg::Fill) -> FillRule {
    if fill.rule() == usvg::FillRule::EvenOdd { FillRule::EvenOdd } else { FillRule::Winding }
}

fn shape(shape: &usvg::Path) -> Option<Vec<Item>> {
    let path = shape.data();
    let mut items = Vec::new();
    if let Some(fill) = shape.fill() {
        items.push(painted(fill.paint(), fill.opacity().get(), |paint| {
            Some(Item::Fill { path: path.clone(), paint, rule: rule(fill) })
        })?);
    }
    if let Some(stroke) = shape.stroke() {
        let style = stroke.to_tiny_skia();
        items.push(painted(stroke.paint(), stroke.opacity().get(), |paint| {
            if matches!(paint, Paint::Gradient(_)) {
                let dashed = style.dash.as_ref().and_then(|dash| path.dash(dash, 10.0));
                return Some(Item::Fill {
                    path: dashed.as_ref().unwrap_or(path).stroke(&style, 10.0)?,
                    paint,
                    rule: FillRule::Winding,
                });
            }
            let pen = Pen::new(style.width, stroke.dasharray().unwrap_or_default());
            let pen = Pen {
                dash_offset: stroke.dashoffset(),
                cap: style.line_cap,
                join: style.line_join,
                miter_limit: style.miter_limit,
                ..pen
            };
            Some(Item::Stroke { path: path.clone(), paint, pen: Box::new(pen) })
        })?);
    }
    if shape.paint_order() == usvg::PaintOrder::StrokeAndFill {
        items.reverse();
    }
    Some(items)
}

fn painted(
    paint: &usvg::Paint,
    opacity: f32,
    item: impl FnOnce(Paint) -> Option<Item>,
) -> Option<Item> {
    let color = |color: usvg::Color| Color::rgb(color.red, color.green, color.blue);
    let (base, start, end, radii): (&usvg::BaseGradient, _, _, _) = match paint {
        usvg::Paint::Color(solid) => return item(Paint::Solid(color(*solid).faded(opacity))),
        usvg::Paint::LinearGradient(g) => {
            (g, Point::new(g.x1(), g.y1()), Point::new(g.x2(), g.y2()), None)
        }
        usvg::Paint::RadialGradient(g) => (
            g,
            Point::new(g.fx(), g.fy()),
            Point::new(g.cx(), g.cy()),
            Some((g.fr().get(), g.r().get())),
        ),
        usvg::Paint::Pattern(_) => return None,
    };
    let alpha = base.stops().first()?.opacity();
    if base.spread_method() != usvg::SpreadMethod::Pad
        || base.stops().iter().any(|stop| stop.opacity() != alpha)
    {
        return None;
    }
    let mut stops: Vec<_> =
        base.stops().iter().map(|stop| (stop.offset().get(), color(stop.color()))).collect();
    let (first, last) = (*stops.first()?, *stops.last()?);
    stops.splice(..0, (first.0 > 0.0).then_some((0.0, first.1)));
    stops.extend((last.0 < 1.0).then_some((1.0, last.1)));
    let item = item(Paint::Gradient(Arc::new(Gradient {
        start,
        end,
        radii,
        stops,
        transform: base.transform(),
    })))?;
    let opacity = opacity * alpha.get();
    Some(if opacity < 1.0 { Item::faded(opacity, vec![item]) } else { item })
}

fn picture(image: &usvg::Image) -> Option<Vec<Item>> {
    let rect = Size::new(image.size().width(), image.size().height()).rect();
    match image.kind() {
        ImageKind::SVG(tree) => Some(vec![Item::group(
            Transform::identity(),
            crate::shapes::rect(rect),
            convert(tree.root())?,
        )]),
        ImageKind::JPEG(data)
        | ImageKind::PNG(data)
        | ImageKind::WEBP(data)
        | ImageKind::GIF(data) => Some(vec![Item::Image {
            raster: Arc::new(Raster::from_bytes("", data.clone()).ok()?),
            rect,
        }]),
    }
}
