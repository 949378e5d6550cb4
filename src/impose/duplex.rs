//! What lies behind what, once a sheet is turned or folded.

use crate::geom::{Point, Rect, Size, Transform, rotation};
use crate::print::Flip;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// About the vertical axis.
    Sideways,
    HeadOverHeels,
}

impl Turn {
    pub fn of(page: Size, flip: Flip) -> Self {
        if page.is_landscape() == (flip == Flip::Short) {
            Self::Sideways
        } else {
            Self::HeadOverHeels
        }
    }
}

/// A box on a page, and how far what is in it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub rect: Rect,
    /// Clockwise: 0, 90, 180 or 270.
    pub degrees: u16,
}

impl Spot {
    pub fn upright(rect: Rect) -> Self {
        Self { rect, degrees: 0 }
    }

    /// Where the back goes, so that the cut piece, turned about its own vertical axis, shows it upright.
    pub fn behind(self, page: Size, turn: Turn) -> Self {
        let Self { rect, degrees } = self;
        match turn {
            Turn::Sideways => Self {
                rect: Rect { x: page.width - rect.right(), ..rect },
                degrees: (360 - degrees) % 360,
            },
            Turn::HeadOverHeels => Self {
                rect: Rect { y: page.height - rect.bottom(), ..rect },
                degrees: (540 - degrees) % 360,
            },
        }
    }

    /// The same spot once its landscape page is turned upright.
    pub fn on_turned(self, page: Size) -> Self {
        let Rect { x, width, height, .. } = self.rect;
        Self {
            rect: Rect::new(page.height - self.rect.bottom(), x, height, width),
            degrees: (self.degrees + 90) % 360,
        }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { rect: self.rect.moved(by.x, by.y), ..self }
    }

    /// From the piece to the page.
    pub fn transform(self) -> Transform {
        let corner = self.rect.corners()[usize::from(self.degrees / 90)];
        rotation(f32::from(self.degrees), Point::default()).post_translate(corner.x, corner.y)
    }
}
