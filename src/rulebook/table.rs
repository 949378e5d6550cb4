//! A rulebook's tables: columns as wide as their text needs, and a slice for each row.

use std::rc::Rc;

use super::markdown::Text;
use super::typeset::{Column, Slice, Type, Typesetter};
use crate::diag::Diagnostic;
use crate::frame::Item;
use crate::geom::{Mm, POINT, Rect, Transform};
use crate::shapes;
use crate::text::Align;

const PADDING: [Mm; 2] = [1.5, 0.9];
const SMALLEST: f32 = 6.5;

impl Typesetter<'_> {
    pub fn table(&mut self, aligns: &[Align], rows: &[Vec<Text>], column: Column) {
        let Some((size, widths)) = self.columns(aligns.len(), rows, column.width) else {
            let error =
                Diagnostic::error("overflow", "this table has too many columns for the page")
                    .hint("Leave some out, or make it two tables.");
            return self.fail(error, rows[0].first().map_or(0, |cell| cell.at));
        };
        let style = Type { size, ..self.body() };
        let heading = |setter: &mut Self| {
            let mut row = setter.row(
                &rows[0],
                aligns,
                &widths,
                Type { bold: true, color: setter.theme.accent, ..style },
                column,
            );
            let ground = shapes::rect(Rect::new(column.left, 0.0, column.width, row.height))
                .filter(|_| !setter.ink_saver);
            row.items.splice(..0, ground.map(|path| Item::fill(path, setter.theme.tint)));
            row.items.extend(setter.rule(column, row.height, 0.3));
            Slice { space: 3.0, keep: rows.len() > 1, ..row }
        };
        let (first, repeated) = (heading(self), Rc::new(heading(self)));
        let start = self.slices.len();
        self.slices.push(first);
        for (index, cells) in rows.iter().enumerate().skip(1) {
            let mut row = self.row(cells, aligns, &widths, style, column);
            row.items.extend(self.rule(column, row.height, 0.15));
            if row.height + repeated.height > self.room.height {
                let error =
                    Diagnostic::error("overflow", "this row of a table is taller than a page")
                        .hint("Shorten it, or make it a paragraph.");
                self.fail(error, cells[0].at);
            }
            self.slices.push(Slice {
                repeated: Some(repeated.clone()),
                keep: index + 2 == rows.len(),
                ..row
            });
        }
        self.keep_if_small(start);
    }

    /// The largest type at which no word breaks, and the width of each column.
    fn columns(&mut self, count: usize, rows: &[Vec<Text>], width: Mm) -> Option<(f32, Vec<Mm>)> {
        // Of each column, in ems: its longest word, and its longest line.
        let mut needs = vec![[0.5f32; 2]; count];
        for (index, row) in rows.iter().enumerate() {
            for (cell, needs) in row.iter().zip(&mut needs) {
                let Some(paragraph) =
                    self.paragraph(cell, Type { bold: index == 0, ..self.body() }, f32::MAX)
                else {
                    continue;
                };
                let widest = |room: f32| {
                    paragraph.lines(room).iter().map(|line| line.width + 0.05).fold(0.0, f32::max)
                };
                *needs = [needs[0].max(widest(0.0).min(12.0)), needs[1].max(widest(f32::MAX))];
            }
        }
        let [least, most] = [0, 1].map(|kind| needs.iter().map(|needs| needs[kind]).sum::<f32>());
        let room = width - 2.0 * PADDING[0] * count as f32;
        let size = (self.theme.size * 0.9).min(room / least / POINT);
        let ems = room / (size * POINT);
        // Short columns get all that they want first, so that only long text wraps.
        let mut widths: Vec<f32> = needs.iter().map(|needs| needs[0]).collect();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|a, b| needs[*a][1].total_cmp(&needs[*b][1]));
        let mut spare = ems - least;
        for (done, index) in order.iter().enumerate() {
            let weight = |index: &usize| (needs[*index][1] - needs[*index][0]).sqrt();
            let fair =
                spare * weight(index) / order[done..].iter().map(weight).sum::<f32>().max(0.01);
            let wanted = needs[*index][1] - needs[*index][0];
            let given = if wanted <= (1.4 * fair).min(spare) { wanted } else { fair };
            (widths[*index], spare) = (widths[*index] + given, spare - given);
        }
        let widths = widths.iter().zip(&needs).map(|(width, needs)| {
            (width + spare * needs[1] / most) * size * POINT + 2.0 * PADDING[0]
        });
        (size >= SMALLEST.min(self.theme.size * 0.9)).then(|| (size, widths.collect()))
    }

    fn row(
        &mut self,
        cells: &[Text],
        aligns: &[Align],
        widths: &[Mm],
        style: Type,
        column: Column,
    ) -> Slice {
        let (mut row, mut left) = (Slice::default(), column.left);
        for ((cell, align), width) in cells.iter().zip(aligns).zip(widths) {
            let mut top = PADDING[1];
            for line in self.lines(
                cell,
                Type { align: *align, ..style },
                Column { left: left + PADDING[0], width: width - 2.0 * PADDING[0], ..column },
            ) {
                row.items.push(Item::group(Transform::from_translate(0.0, top), None, line.items));
                top += line.height;
            }
            (row.height, left) = (row.height.max(top + PADDING[1]), left + width);
        }
        row
    }
}
