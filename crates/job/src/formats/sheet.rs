//! Where the numbers of a table lie: past its titles, its header and its rows' labels.

use super::rows::{Row, Rows};
use super::{cell, fault};
use clport_source::Diagnostic;

pub(super) struct Sheet<'a> {
    all: Rows<'a>,
    pub separator: char,
    /// The last row of words above the numbers, and how many cells it has with its empty ones.
    pub header: Row<'a>,
    header_width: usize,
    rows_above: usize,
    pub columns_before: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Result<Self, Diagnostic> {
        let all = Rows::new(text);
        let (header, header_width, rows_above, columns_before) = Default::default();
        let mut sheet = Sheet {
            all,
            separator: all.separator,
            header,
            header_width,
            rows_above,
            columns_before,
        };
        sheet.pass_titles();
        sheet.pass_unnamed_columns()?;
        Ok(sheet)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.all.iter().skip(self.rows_above).map(|row| {
            // Between spaces, only a missing value leaves an empty cell.
            let named = if self.separator == ' ' { usize::MAX } else { self.header.cells.len() };
            let mut row = row.trimmed(named);
            row.cells.drain(..self.columns_before.min(row.cells.len() - 1));
            row
        })
    }

    fn pass_titles(&mut self) {
        let mut rows = self.all.iter().peekable();
        while let Some(row) = rows.next() {
            // The rows that start with `#` and are no comments hold a spreadsheet's errors.
            let is_error = |cell: &String| cell.starts_with('#') && cell.len() > 1;
            let is_labelled = row.text.starts_with('"')
                && matches!(&row.cells[..], [label, .., last] if !label.is_empty() && cell::is_number(last));
            let is_data = cell::starts_as_data(row.text) || is_error(&row.cells[0]) || is_labelled;
            let width = row.cells.len();
            let row = row.trimmed(if is_data { self.header.cells.len() } else { 0 });
            let cells = &row.cells;
            let is_title = !is_data && (self.separator == ' ' || cells.len() == 1);
            let is_word = |cell: &String| !cell::is_number(cell) && !cell::starts_as_data(cell);
            let is_header = !is_error(&cells[0]) && cells.iter().all(is_word);
            let numbers_columns = cells[0].is_empty() && counts_up(cells[1..].iter().cloned());
            // Between a heading and one column of numbers, `about 1.5` is one of them.
            let is_spoilt = self.header.cells.len() == 1
                && cells.len() == 1
                && row.text.rsplit(' ').next().is_some_and(cell::has_fraction)
                && rows.peek().is_some_and(|next| cell::is_number(next.text.trim()));
            let is_missing = row.text == "\"\""
                && rows
                    .peek()
                    .is_none_or(|next| next.text == row.text || cell::starts_as_data(next.text));
            if is_spoilt || is_missing || !(is_title || is_header || numbers_columns) {
                return;
            }
            (self.header, self.header_width) = (row, width);
            self.rows_above += 1;
        }
    }

    /// pandas and R label the rows in first columns that have no name. Spreadsheets leave empty ones.
    fn pass_unnamed_columns(&mut self) -> Result<(), Diagnostic> {
        let names = &self.header.cells;
        let is_unnamed = |name: &&String| name.is_empty() || name.starts_with("Unnamed: ");
        let unnamed = names.iter().take_while(is_unnamed).count();
        let has_labels = (1..names.len()).contains(&unnamed)
            && self.rows().all(|row| row.cells.len() == names.len());
        let labels = if has_labels { unnamed } else { 0 };
        let mut least = None;
        for Row { line, cells, .. } in self.rows() {
            if let Some(value) =
                cells[..labels].iter().find(|it| cell::is_number(it) && !is_count(it))
            {
                let message =
                    format!("line {line}: `{value}` has no heading: is it a row's label?");
                return Err(fault(message).hint("give its column a heading, or remove the column"));
            }
            let empty = cells[labels..].iter().take_while(|cell| cell.is_empty()).count();
            least = Some(least.unwrap_or(usize::MAX).min(labels + empty).min(cells.len() - 1));
            if least == Some(0) {
                break;
            }
        }
        self.columns_before = least.unwrap_or(0);
        Ok(())
    }

    /// Where rows are longer than their header, the first column may be R's labels, or a comma
    /// may have cut a number in two. `numbers` is how many the job asks for.
    pub fn match_header(&mut self, numbers: Option<u64>) -> Result<(), Diagnostic> {
        let (named, Some(first)) = (self.header_width, self.rows().next()) else { return Ok(()) };
        let width = first.cells.len();
        if named == 0 || width <= named || self.columns_before > 0 {
            return Ok(());
        }
        let (rows, cells) = self
            .rows()
            .fold((0, 0), |(rows, cells), row| (rows + 1, cells + row.cells.len() as u64));
        let is_one_short = self.rows().all(|row| row.cells.len() == named + 1);
        let is_quoted = |row: &Row| row.text.starts_with('"') && !row.text.ends_with('"');
        let has_quoted_labels =
            self.header.text.starts_with('"') && self.rows().all(|it| is_quoted(&it));
        if is_one_short && (has_quoted_labels || numbers == Some(cells - rows)) {
            self.columns_before = 1;
            return Ok(());
        }
        let labels = || self.rows().map(|mut row| row.cells.swap_remove(0));
        let has_fractions =
            || self.rows().any(|row| row.cells.iter().any(|it| cell::has_fraction(it)));
        // A printed frame has its names above the numbers, and spaces above the labels.
        let is_indented = self.header.text.starts_with(' ');
        let may_be_labelled = is_one_short
            && (rows > 1 || named > 1)
            && labels().all(|it| is_count(&it))
            && (is_indented || counts_up(labels()) || has_fractions());
        let is_prose = self.header.text.contains(", ") && !first.text.contains(", ");
        let is_title = named == 1 || self.separator == ' ' || is_prose;
        if numbers == Some(cells) || is_title && !may_be_labelled {
            return Ok(());
        }
        let (line, above) = (first.line, self.header.line);
        Err(fault(format!("line {line} has {width} values, but line {above} names {named}")).hint(
            "name each column, or leave an empty heading above the rows' labels; \
             a number that holds the separator needs quotes",
        ))
    }
}

fn is_count(cell: &str) -> bool {
    cell.parse::<u64>().is_ok()
}

fn counts_up(cells: impl Iterator<Item = String>) -> bool {
    let mut numbers = cells.map(|cell| cell.parse::<usize>().ok()).peekable();
    let start = numbers.peek().copied().flatten().filter(|&start| start <= 1);
    start.is_some_and(|start| numbers.zip(start..).all(|(number, next)| number == Some(next)))
}
