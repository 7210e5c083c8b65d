//! Where the numbers of a table lie: past its titles, its header and its row numbers.

use super::cell;

/// What programs write in place of a number. It must not pass for a header or a comment.
const LOST: [&str; 9] = ["n/a", "na", "null", "none", "#n/a", "#div/", "#value", "#ref", "#num"];

/// Rows are split anew for each pass: kept, they could take eighty times the memory of their text.
pub(super) struct Sheet<'a> {
    text: &'a str,
    /// A space stands for any run of white space.
    pub separator: char,
    /// The last row of words above the numbers.
    pub header: Vec<&'a str>,
    lines_above: usize,
    columns_before: usize,
}

pub(super) struct Row<'a> {
    pub line: usize,
    pub cells: Vec<&'a str>,
}

impl<'a> Sheet<'a> {
    pub fn new(text: &'a str) -> Self {
        let (text, separator) = (text.trim_end_matches(['\u{1a}', '\0']), separator(text));
        let mut sheet =
            Sheet { text, separator, header: vec![], lines_above: 0, columns_before: 0 };
        sheet.pass_titles();
        sheet.pass_row_numbers();
        sheet
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        (1..).zip(self.text.lines()).skip(self.lines_above).filter_map(|(line, text)| {
            let mut cells = self.cells(text, self.header.len())?;
            cells.drain(..self.columns_before);
            Some(Row { line, cells })
        })
    }

    /// Whether some row of numbers has a space after a comma.
    pub fn is_spaced(&self) -> bool {
        self.text.lines().any(|line| line.contains(", ") && starts_as_data(line))
    }

    /// Empty cells at the end count only under the `named` columns. `None` for a comment or a gap.
    fn cells(&self, line: &'a str, named: usize) -> Option<Vec<&'a str>> {
        let mut cells = cells(line, self.separator);
        // This is how a table of one column holds a missing value.
        let is_blank = cells.iter().all(|cell| cell.is_empty()) && line != "\"\"";
        while cells.len() > named.max(1) && cells.pop_if(|it| it.is_empty()).is_some() {}
        let is_comment = line.trim_start().starts_with(['#', '`']) && !starts_as_data(line);
        (!is_blank && !is_comment).then_some(cells)
    }

    fn pass_titles(&mut self) {
        let mut lines = self.text.lines().peekable();
        while let Some(line) = lines.next() {
            let is_data = starts_as_data(line);
            if let Some(cells) = self.cells(line, if is_data { self.header.len() } else { 0 }) {
                let is_title = !is_data && (self.separator == ' ' || cells.len() == 1);
                let is_word = |cell: &&str| !cell::is_number(cell) && !starts_as_data(cell);
                let numbers_columns = cells[0].is_empty() && counts_up(cells[1..].iter().copied());
                // Between a heading and one column of numbers, `about 1.5` is one of them.
                let is_spoilt = self.header.len() == 1
                    && cells.len() == 1
                    && line.rsplit(' ').next().is_some_and(cell::has_fraction)
                    && lines.peek().is_some_and(|next| cell::is_number(next.trim()));
                if is_spoilt
                    || line == "\"\""
                    || !(is_title || cells.iter().all(is_word) || numbers_columns)
                {
                    return;
                }
                self.header = cells;
            }
            self.lines_above += 1;
        }
    }

    /// pandas and R number the rows in a first column with no name. Spreadsheets leave empty ones.
    fn pass_row_numbers(&mut self) {
        let is_numbered = self.header.first() == Some(&"")
            && counts_up(self.rows().map(|row| row.cells[0]))
            && self.rows().all(|row| row.cells.len() > 1);
        let numbers = usize::from(is_numbered);
        let before = |row: Row| {
            let empty = row.cells[numbers..].iter().take_while(|cell| cell.is_empty()).count();
            (numbers + empty).min(row.cells.len() - 1)
        };
        let mut least = None;
        for columns in self.rows().map(before) {
            least = Some(least.unwrap_or(usize::MAX).min(columns));
            if columns == numbers {
                break;
            }
        }
        self.columns_before = least.unwrap_or(0);
    }
}

/// Whether text begins as a number does, unlike a title or a column's name.
fn starts_as_data(text: &str) -> bool {
    let text =
        text.trim_start_matches(|mark: char| mark.is_whitespace() || "\"'+-−.,;|".contains(mark));
    let word = text.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_lost_number = |mark: &&str| {
        let rest = text.get(..mark.len()).filter(|start| start.eq_ignore_ascii_case(mark));
        rest.is_some() && !text[mark.len()..].starts_with(char::is_alphabetic)
    };
    // `(2)`, `<0.5` and `$3` are no titles either.
    let is_marked_number = || {
        !text.starts_with('#')
            && text.contains(char::is_numeric)
            && !text.contains(char::is_alphabetic)
    };
    text.starts_with(char::is_numeric)
        || is_marked_number()
        || word.parse::<f64>().is_ok()
        || LOST.iter().any(is_lost_number)
}

fn separator(text: &str) -> char {
    if let Some(stated) = text.trim_start_matches('"').strip_prefix("sep=") {
        return stated.chars().next().filter(char::is_ascii).unwrap_or(',');
    }
    let data = text.lines().filter(|line| starts_as_data(line)).take(1000);
    let unquoted: Vec<String> =
        data.map(|line| line.trim().split('"').step_by(2).collect()).collect();
    let occurs = |mark: &str| unquoted.iter().any(|line| line.contains(mark));
    let spaces_part = occurs(" ") && !occurs(", ") && !occurs(" ,");
    match [';', '\t', '|'].into_iter().find(|mark| occurs(&mark.to_string())) {
        Some('\t') if occurs(",\t") => ',',
        Some(mark) => mark,
        None if spaces_part => ' ',
        None => ',',
    }
}

fn cells(line: &str, separator: char) -> Vec<&str> {
    fn clean(cell: &str) -> &str {
        cell.trim().trim_matches('"').trim()
    }
    if separator == ' ' {
        return line.split_ascii_whitespace().map(clean).collect();
    }
    let mut is_quoted = false;
    let parts = |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    };
    line.split(parts).map(clean).collect()
}

fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = cells.map(|cell| cell.parse::<usize>().ok()).peekable();
    let start = numbers.peek().copied().flatten().filter(|&start| start <= 1);
    start.is_some_and(|start| numbers.zip(start..).all(|(number, next)| number == Some(next)))
}
