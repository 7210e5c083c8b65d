//! Cells in columns.

use anstream::adapter::strip_str;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    /// The last stands for any further columns.
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(aligns: &[Align]) -> Table {
        Table { aligns: aligns.into(), rows: Vec::new() }
    }

    /// Cells may be painted.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

fn width(cell: &str) -> usize {
    strip_str(cell).map(|plain| plain.chars().count()).sum()
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest =
            |at| self.rows.iter().filter_map(|row| row.get(at)).map(|c: &String| width(c)).max();
        let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
        for row in &self.rows {
            let padded = |(at, cell): (usize, &String)| {
                let gap = " ".repeat(widths[at] - width(cell));
                match self.aligns.get(at).or(self.aligns.last()) {
                    Some(Align::Right) => gap + cell,
                    _ if at + 1 == row.len() => cell.clone(),
                    _ => format!("{cell}{gap}"),
                }
            };
            let cells: Vec<String> = row.iter().enumerate().map(padded).collect();
            writeln!(formatter, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}
