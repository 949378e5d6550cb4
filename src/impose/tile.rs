//! A piece larger than the paper, as tiles on the fewest pages, with seams clear of its spaces.

use crate::geom::{Mm, Rect, Size};

/// How far a tile runs on under its neighbour to the right and the one below.
pub const OVERLAP: Mm = 8.0;
/// At the foot of each page, for the label and the map. The first that costs no page is taken.
const STRIPS: [Mm; 2] = [17.0, 8.0];

pub struct Tiling {
    pub page: Size,
    /// The part of a page that may show the piece.
    pub room: Rect,
    /// Across and down, in the piece's own millimetres: its first edge, the seams, its last edge.
    pub lines: [Vec<Mm>; 2],
}

impl Tiling {
    /// `whole` is the piece with its bleed. `None` if the margin leaves no room for tiles.
    pub fn new(whole: Rect, spaces: &[(Rect, f32)], paper: Size, margin: Mm) -> Option<Self> {
        let choices = STRIPS.into_iter().flat_map(|strip| {
            [paper, paper.turned()]
                .map(|page| (page, page.rect().inset([margin, margin, margin + strip, margin])))
        });
        let choices: Vec<(Size, Rect)> =
            choices.filter(|(_, room)| room.size().short_side() > 3.0 * OVERLAP).collect();
        let pages = |room: Rect| tiles(whole.width, room.width) * tiles(whole.height, room.height);
        let fewest = choices.iter().map(|(_, room)| pages(*room)).min()?;
        let cut = |(page, room): (Size, Rect)| {
            let across: Vec<_> =
                spaces.iter().map(|(space, weight)| (space.x, space.right(), *weight)).collect();
            let down: Vec<_> =
                spaces.iter().map(|(space, weight)| (space.y, space.bottom(), *weight)).collect();
            let (across, down) = (
                seams(whole.x, whole.width, room.width, &across),
                seams(whole.y, whole.height, room.height, &down),
            );
            ((across.0 + down.0).floor() as usize, Self { page, room, lines: [across.1, down.1] })
        };
        choices
            .into_iter()
            .filter(|(_, room)| pages(*room) == fewest)
            .map(cut)
            .min_by_key(|(crossed, _)| *crossed)
            .map(|(_, tiling)| tiling)
    }

    /// Columns and rows.
    pub fn count(&self) -> [usize; 2] {
        [self.lines[0].len() - 1, self.lines[1].len() - 1]
    }

    /// What a tile shows once the board is joined.
    pub fn seen(&self, [column, row]: [usize; 2]) -> Rect {
        let [across, down] = &self.lines;
        Rect::new(
            across[column],
            down[row],
            across[column + 1] - across[column],
            down[row + 1] - down[row],
        )
    }

    /// What is printed of it: that, and the overlap.
    pub fn printed(&self, place: [usize; 2]) -> Rect {
        let extra = |axis: usize| {
            -(self.lines[axis][self.count()[axis]] - self.lines[axis][place[axis] + 1]).min(OVERLAP)
        };
        self.seen(place).inset([0.0, extra(0), extra(1), 0.0])
    }

    /// `A1`: rows are letters.
    pub fn name([column, row]: [usize; 2]) -> String {
        format!(
            "{}{}",
            char::from(b'A' + (row % 26) as u8).to_string().repeat(1 + row / 26),
            column + 1
        )
    }
}

/// Seams lie on whole millimetres.
fn stride(room: Mm) -> usize {
    (room - OVERLAP) as usize
}

fn tiles(length: Mm, room: Mm) -> usize {
    1 + ((length - room).max(0.0) / stride(room) as f32).ceil() as usize
}

/// The lines that part `length` into the fewest tiles and cross the least of `spans`, and how much they cross.
fn seams(start: Mm, length: Mm, room: Mm, spans: &[(Mm, Mm, f32)]) -> (f32, Vec<Mm>) {
    let (count, end) = (tiles(length, room), length as usize);
    let mut crossed = vec![0.0; end + 1];
    for (from, to, weight) in spans {
        let mut add = |margin: Mm, weight: f32| {
            let (first, last) = (
                (from - start + margin).ceil().max(0.0) as usize,
                (to - start - margin).max(0.0) as usize,
            );
            crossed.iter_mut().take(last + 1).skip(first).for_each(|cost| *cost += weight);
        };
        add(0.6, *weight);
        // Of two clear seams, the one further from a space is the better.
        add(-1.5, 0.002);
    }
    // For each seam and each place that it may lie: the least cost so far, and where the seam before it is then.
    let mut best: Vec<Vec<Option<(f32, usize)>>> = vec![vec![Some((0.0, 0))]];
    for seam in 1..count {
        let (before, even) = (&best[seam - 1], length * seam as f32 / count as f32);
        let reach = |at: usize| {
            let earlier = (at.saturating_sub(stride(room))..at.min(before.len()))
                .filter_map(|from| Some((before[from]?.0, from)));
            let (cost, from) = earlier.min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((cost + crossed[at] + 1e-5 * (at as f32 - even).abs(), from))
        };
        best.push((0..=end.min(seam * stride(room))).map(reach).collect());
    }
    let last =
        best[count - 1].iter().enumerate().filter(|(at, _)| length - *at as f32 <= room + 0.01);
    let (mut at, cost) = last
        .filter_map(|(at, best)| Some((at, (*best)?.0)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or_default();
    let mut lines = vec![start + length];
    for places in best.iter().rev() {
        lines.push(start + at as f32);
        at = places[at].map_or(0, |(_, from)| from);
    }
    lines.reverse();
    (cost, lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seam_runs_between_spaces() {
        let (crossed, lines) = seams(0.0, 300.0, 197.0, &[(10.0, 120.0, 1.0), (126.0, 290.0, 1.0)]);
        assert!(crossed < 0.1);
        assert!(matches!(lines[..], [0.0, 120.0..=126.0, 300.0]), "{lines:?}");
    }

    #[test]
    fn every_tile_fits_its_page() {
        for length in (100..1500).step_by(37).map(|length| length as f32 + 0.4) {
            let tiling =
                Tiling::new(Rect::new(0.0, 0.0, length, 400.0), &[], Size::new(210.0, 297.0), 6.35)
                    .unwrap();
            let [columns, rows] = tiling.count();
            for place in (0..columns).flat_map(|column| (0..rows).map(move |row| [column, row])) {
                assert!(
                    tiling.printed(place).size().scale_into(tiling.room.size()) >= 0.9999,
                    "{length} {place:?}"
                );
            }
        }
    }
}
