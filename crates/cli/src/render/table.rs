//! Cells in columns, with no lines between them.

use comfy_table::presets::NOTHING;
use std::fmt;

pub use comfy_table::CellAlignment as Align;

pub struct Table {
    /// The last stands for any further columns.
    aligns: Vec<Align>,
    table: comfy_table::Table,
}

impl Table {
    pub fn new(aligns: &[Align]) -> Table {
        let mut table = comfy_table::Table::new();
        table.load_style(NOTHING).force_no_tty();
        Table { aligns: aligns.into(), table }
    }

    /// Cells may be painted.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.table.add_row(cells);
        for (at, column) in self.table.column_iter_mut().enumerate() {
            let align = self.aligns.get(at).or(self.aligns.last());
            column.set_padding((0, 2)).set_cell_alignment(*align.unwrap_or(&Align::Left));
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.table.lines().try_for_each(|line| writeln!(formatter, "{}", line.trim_end()))
    }
}
