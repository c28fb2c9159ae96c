//! Tells from its first rows whether a list is XML, one URL a line, or a table.

use super::rows::{Origin, csv_reader};
use crate::problem::{Problem, Result, Severity};
use crate::robots::request::{BadUrl, split_origin};
use crate::text::line_spans;

const DELIMITERS: [u8; 4] = [b'\t', b',', b';', b'|'];

/// Headers of the column to judge, best first.
const URL_HEADERS: [&str; 14] = [
    "url",
    "urls",
    "address",
    "full url",
    "page url",
    "loc",
    "page",
    "pages",
    "top pages",
    "landing page",
    "path",
    "page path",
    "link",
    "uri",
];

const MOST_ROWS_ABOVE: usize = 20;

#[derive(Clone, Copy)]
pub struct Start {
    pub offset: usize,
    pub line: usize,
}

pub struct Columns {
    pub delimiter: u8,
    pub url: usize,
    pub count: usize,
}

pub enum Layout {
    Xml,
    Lines { start: Start },
    Table { start: Start, columns: Columns },
}

fn cells(row: &[u8], delimiter: u8) -> Vec<String> {
    if !row.contains(&delimiter) && !row.contains(&b'"') {
        return vec![String::from_utf8_lossy(row).trim().to_owned()];
    }
    let record =
        csv_reader(row, delimiter).into_byte_records().next().and_then(|record| record.ok()).unwrap_or_default();
    record.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect()
}

fn is_url(cell: &str) -> bool {
    split_origin(cell) != Err(BadUrl::NotAUrl)
}

fn named_column(header: &[String]) -> Option<usize> {
    let is = |cell: &String, name: &str| cell.replace(['_', '-'], " ").eq_ignore_ascii_case(name);
    URL_HEADERS.iter().find_map(|name| header.iter().position(|cell| is(cell, name)))
}

fn is_blank(row: &[u8]) -> bool {
    row.iter().all(|byte| byte.is_ascii_whitespace() || DELIMITERS.contains(byte) || *byte == b'"')
}

pub fn detect(sample: &[u8], origin: &Origin, warnings: &mut Vec<Problem>) -> Result<Layout> {
    if sample.trim_ascii_start().starts_with(b"<") {
        return Ok(Layout::Xml);
    }
    let rows = line_spans(sample).zip(1..).map(|(span, line)| (Start { offset: span.start, line }, span.of(sample)));
    let is_comment =
        |row: &[u8]| row.starts_with(b"#") && !DELIMITERS.iter().any(|&delimiter| row.get(1) == Some(&delimiter));
    let rows: Vec<(Start, &[u8])> =
        rows.filter(|(_, row)| !is_blank(row) && !is_comment(row.trim_ascii())).take(2 * MOST_ROWS_ABOVE).collect();

    let named = rows
        .iter()
        .take(MOST_ROWS_ABOVE)
        .position(|(_, row)| DELIMITERS.iter().any(|&delimiter| named_column(&cells(row, delimiter)).is_some()));
    let with_url =
        |row: &[u8]| DELIMITERS.iter().any(|&delimiter| cells(row, delimiter).iter().any(|cell| is_url(cell)));
    let leads_with_url = |row: &[u8]| cells(row, b',').first().is_some_and(|cell| is_url(cell));
    // A title may hold the site's address, and may itself read like a header.
    let after_header = named.filter(|&header| !rows[..=header].iter().any(|(_, row)| leads_with_url(row))).unwrap_or(0);
    let Some(first) =
        rows.iter().skip(after_header).position(|(_, row)| with_url(row)).map(|first| first + after_header)
    else {
        // The first row will be refused by name, or the list as empty.
        let below_header = rows.get(named.map_or(0, |header| header + 1)).map(|(start, _)| *start);
        let start = below_header.unwrap_or(Start { offset: if rows.is_empty() { 0 } else { sample.len() }, line: 1 });
        return Ok(Layout::Lines { start });
    };
    let (above, data) = rows.split_at(first);
    let (start, first_row) = data[0];

    let header = above.last().and_then(|(_, row)| {
        let splits = DELIMITERS.map(|delimiter| (delimiter, cells(row, delimiter), cells(first_row, delimiter).len()));
        let fitting = splits.into_iter().filter(|(_, header, count)| {
            named_column(header).is_some() || (header.len() > 1 && header.len() == *count)
        });
        fitting.max_by_key(|(_, header, _)| header.len())
    });
    for (start, row) in &above[..above.len() - usize::from(header.is_some())] {
        let follows_header = named.is_some_and(|header| header < first && rows[header].0.line < start.line);
        let is_mistyped_url = !row.trim_ascii().contains(&b' ') && row.iter().any(|byte| matches!(byte, b'/' | b'.'));
        if header.is_none() && (is_mistyped_url || follows_header) {
            return Err(origin.bad_row(start.line, row, BadUrl::NotAUrl));
        }
        warnings.push(Problem {
            severity: Severity::Warning,
            ..origin.bad_row(start.line, row, "is no URL, and was skipped as a title")
        });
    }

    let (delimiter, header) = match header {
        Some((_, header, _)) if header.len() == 1 => return Ok(Layout::Lines { start }),
        Some((delimiter, header, _)) => (delimiter, header),
        None => match headless_delimiter(data, origin)? {
            Some(delimiter) => (delimiter, Vec::new()),
            None => return Ok(Layout::Lines { start }),
        },
    };
    let first_cells = cells(first_row, delimiter);
    let holding: Vec<usize> = (0..first_cells.len()).filter(|&column| is_url(&first_cells[column])).collect();
    let url = match (
        named_column(&header)
            .filter(|column| holding.contains(column) || first_cells.get(*column).is_none_or(String::is_empty)),
        holding.as_slice(),
    ) {
        (Some(column), _) | (None, &[column]) => column,
        _ => {
            return Err(origin
                .bad_row(start.line, first_row, "has URLs in several columns")
                .help("name the column to judge `url` in the header row"));
        }
    };
    Ok(Layout::Table {
        start,
        columns: Columns {
            delimiter,
            url,
            count: header.len().max(first_cells.len() * usize::from(header.is_empty())),
        },
    })
}

/// The delimiter of a table with no header. A comma or semicolon may also be part of a URL.
fn headless_delimiter(data: &[(Start, &[u8])], origin: &Origin) -> Result<Option<u8>> {
    let (start, first_row) = data[0];
    let first_row = first_row.trim_ascii();
    let is_bare = is_url(&String::from_utf8_lossy(first_row));
    for delimiter in DELIMITERS {
        let split = cells(first_row, delimiter);
        if split.len() > 1 && split.iter().any(|cell| is_url(cell)) && (!is_bare || delimiter == b'\t') {
            return Ok(Some(delimiter));
        }
        let reads_as_cell = |cell: &String| {
            cell.parse::<f64>().is_ok() || cell.contains(' ') || is_url(cell) || cell.chars().all(char::is_alphabetic)
        };
        let splits_alike = |(_, row): &(Start, &[u8])| {
            let row = cells(row, delimiter);
            row.len() == split.len() && row[1..].iter().all(reads_as_cell)
        };
        let is_telling =
            data.len() > 1 || split.iter().skip(1).any(|cell| cell.len() == 3 && cell.parse::<u16>().is_ok());
        if split.len() > 1 && is_telling && data.iter().all(splits_alike) {
            let cause = format!("may be one URL, or cells parted by `{}`", char::from(delimiter));
            return Err(origin
                .bad_row(start.line, first_row, cause)
                .help("add a header row: `url` alone for a plain list, or a name for each column"));
        }
    }
    Ok(None)
}
