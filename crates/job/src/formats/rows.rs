//! A table's text as rows of cells, less its comments and gaps.

use super::cell;

/// Rows are split anew for each pass: kept, they could take eighty times the memory of their text.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    text: &'a str,
    /// A space stands for any run of spaces.
    pub separator: char,
    /// Some line starts with `# `, so no spreadsheet wrote it.
    has_comments: bool,
}

#[derive(Default)]
pub(super) struct Row<'a> {
    pub line: usize,
    /// As it is written.
    pub text: &'a str,
    pub cells: Vec<String>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim_end_matches(['\u{1a}', '\0']);
        let has_comments = text.lines().any(|line| line.trim_start().starts_with("# "));
        Rows { text, separator: separator(text), has_comments }
    }

    pub fn iter(self) -> impl Iterator<Item = Row<'a>> {
        let mut format = csv::ReaderBuilder::new();
        format.has_headers(false).flexible(true).delimiter(self.separator as u8);
        let (mut reader, mut record) =
            (format.from_reader(self.text.as_bytes()), csv::StringRecord::new());
        let next = move || {
            let start = reader.position().clone();
            // Text in memory, in rows of any length, gives no error.
            reader.read_record(&mut record).is_ok_and(|is_row| is_row).then_some(())?;
            let written = &self.text[start.byte() as usize..reader.position().byte() as usize];
            let gaps = written.len() - written.trim_start_matches('\n').len();
            let mut cells: Vec<String> = record.iter().map(clean).collect();
            if self.separator == ' ' {
                let is_missing =
                    written.contains("\"\"") && cells.iter().any(|it| cell::is_number(it));
                cells.retain(|cell| !cell.is_empty());
                cells.extend(is_missing.then(String::new));
            }
            Some(Row {
                line: start.line() as usize + gaps,
                text: written.trim_matches('\n'),
                cells,
            })
        };
        std::iter::from_fn(next).filter(move |row| !row.is_gap() && !self.is_comment(row))
    }

    /// A spreadsheet's errors start with `#` too, in any language: `#NAME?`, `#NV`, `#####`.
    fn is_comment(self, Row { text, cells, .. }: &Row) -> bool {
        let Some(word) = cells[0].strip_prefix('#').filter(|_| !text.starts_with('"')) else {
            return text.trim_start().starts_with('`') || cells[0].starts_with("sep=");
        };
        let is_in_row = cells.len() > 1 && self.separator != ' ';
        let starts_word = |first: char| first.is_alphabetic() || "#¡¿".contains(first);
        let is_word = word.starts_with(starts_word) && !word.contains(char::is_whitespace)
            || word.is_empty() && is_in_row;
        let is_value =
            |it: &String| it.is_empty() || it.starts_with('#') || cell::starts_as_data(it);
        let is_shouted = !word.contains(char::is_lowercase) && !self.has_comments;
        let is_error = word.starts_with("N/A")
            || is_word && word.ends_with(['!', '?'])
            || is_word && cells[1..].iter().all(is_value) && (is_in_row || is_shouted);
        // A quote in a comment must not take the rows below with it.
        !is_error && !text.contains('\n')
    }
}

impl Row<'_> {
    /// `""` is how a table of one column holds a missing value.
    fn is_gap(&self) -> bool {
        self.cells.iter().all(String::is_empty) && (self.text != "\"\"" || self.cells.is_empty())
    }

    /// Empty cells at the end count only under the `named` columns.
    pub fn trimmed(mut self, named: usize) -> Self {
        while self.cells.len() > named.max(1) && self.cells.pop_if(|it| it.is_empty()).is_some() {}
        self
    }
}

/// After a separator and a space, quotes are part of the cell.
fn clean(cell: &str) -> String {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell).trim().into()
}

fn separator(text: &str) -> char {
    if let Some(stated) = text.trim_start_matches('"').strip_prefix("sep=") {
        return stated.chars().next().filter(char::is_ascii).unwrap_or(',');
    }
    let has_labels = !text.lines().any(cell::starts_as_data);
    let is_data = |line: &&str| match has_labels {
        true => line.ends_with(char::is_numeric),
        false => cell::starts_as_data(line) && !line.starts_with('#'),
    };
    let data = text.lines().filter(is_data).take(1000);
    let unquoted: Vec<String> =
        data.map(|line| line.trim().split('"').step_by(2).collect()).collect();
    let occurs = |mark: &str| unquoted.iter().any(|line| line.contains(mark));
    // A row's label may hold spaces, as a date with a time does.
    let commas_part = occurs(", ") || occurs(" ,") || occurs(",") && (has_labels || occurs(":"));
    match [';', '\t', '|'].into_iter().find(|mark| occurs(&mark.to_string())) {
        Some('\t') if occurs(",\t") => ',',
        Some(mark) => mark,
        None if text.lines().take(1000).all(|line| line.contains('\t'))
            && !occurs(",")
            && !occurs(" ") =>
        {
            '\t'
        }
        None if occurs(" ") && !commas_part => ' ',
        None => ',',
    }
}
