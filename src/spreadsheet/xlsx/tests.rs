//! Workbooks built from XML in the test, read through the module's public door.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::super::tests::{only, texts};
use super::super::{Cell, Format, Options, Problem, Table, read};

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let options = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[derive(Default)]
struct Book<'a> {
    /// Each sheet's attributes and rows.
    sheets: &'a [(&'a str, &'a str)],
    strings: &'a str,
    styles: &'a str,
    settings: &'a str,
}

impl Book<'_> {
    fn bytes(&self) -> Vec<u8> {
        let link = |id: &str, kind: &str, target: &str| {
            format!(r#"<Relationship Id="{id}" Type="types/{kind}" Target="{target}"/>"#)
        };
        let mut links = link("a", "sharedStrings", "text.xml");
        links += &link("b", "styles", "/xl/styles.xml");
        let mut parts = Vec::new();
        let mut tabs = String::new();
        for (n, (attributes, rows)) in self.sheets.iter().enumerate() {
            links += &link(&n.to_string(), "worksheet", &format!("sheets/{n}.xml"));
            tabs += &format!(r#"<sheet {attributes} r:id="{n}"/>"#);
            let sheet = format!("<x:worksheet><x:sheetData>{rows}</x:sheetData></x:worksheet>");
            parts.push((format!("xl/sheets/{n}.xml"), sheet));
        }
        let settings = self.settings;
        let others = [
            ("_rels/workbook.xml.rels", links),
            ("workbook.xml", format!("{settings}<sheets>{tabs}</sheets>")),
            ("text.xml", self.strings.into()),
            ("styles.xml", self.styles.into()),
        ];
        parts.extend(others.map(|(name, xml)| (format!("xl/{name}"), format!("<a>{xml}</a>"))));
        archive(&parts)
    }

    fn read(&self, sheet: Option<&str>) -> Result<Table, Vec<Problem>> {
        let options = Options { sheet, ..Options::default() };
        read(&self.bytes(), Format::Xlsx, &options)
    }
}

fn text(text: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
}

/// A list of one column, with the given cells.
fn column(header: &str, cells: &[&str]) -> String {
    let rows = cells.iter().map(|cell| format!("<row>{cell}</row>"));
    format!("<row>{}</row>{}", text(header), rows.collect::<String>())
}

fn one_sheet(rows: &str, book: Book) -> Result<Table, Vec<Problem>> {
    let sheets = &[(r#"name="Cards""#, rows)];
    Book { sheets, ..book }.read(None)
}

fn formatted(header: &str, value: &str, code: &str) -> Result<Table, Vec<Problem>> {
    let code = code.replace('"', "&quot;").replace('<', "&lt;");
    let styles = &format!(
        r#"<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>
        <cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="164"/></cellXfs>"#
    );
    let rows = column(header, &[&format!(r#"<c s="1"><v>{value}</v></c>"#)]);
    let book = Book { styles, ..Book::default() };
    one_sheet(&rows, book)
}

#[test]
fn numbers_print_as_the_sheet_shows_them() {
    let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    let cases = [
        ("3.0", "General", "3", Some(3.0)),
        ("0.30000000000000004", "General", "0.3", Some(0.3)),
        ("-2.5", "@", "-2.5", Some(-2.5)),
        ("4012345678901", "General", "4012345678901", Some(4012345678901.0)),
        ("0.15", "0%", "15%", None),
        ("0.07", "0.0%", "7.0%", None),
        ("0.145", "0%", "15%", None),
        ("1.5", "0.00", "1.50", Some(1.5)),
        ("2.5", "0", "3", Some(3.0)),
        ("1.005", "0.00", "1.01", Some(1.01)),
        ("9.999", "0.00", "10.00", Some(10.0)),
        ("1234", "#,##0", "1,234", Some(1234.0)),
        ("7", "000", "007", None),
        ("2", "+0;-0;0", "+2", None),
        ("-2", "+0;-0;0", "-2", Some(-2.0)),
        ("-2", "0;[Red](0)", "(2)", None),
        ("4", r#"0" gold""#, "4 gold", None),
        ("4", r#"General" VP""#, "4 VP", None),
        ("4.5", "\"$\"#,##0.00", "$4.50", None),
        ("4.5", r"#,##0.00\ [$€-407]", "4.50 €", None),
        ("4.5", accounting, "$4.50", None),
        ("0.5", "# ?/?", "1/2", None),
        ("45000", r"dd\.mm\.yyyy", "15.03.2023", None),
        ("45000", "dd/mm/yyyy;@", "15/03/2023", None),
        ("45000", "[$-409]d-mmm-yy", "15-Mar-23", None),
        ("45000", "yyyy", "2023", None),
        ("0.75", "h:mm", "18:00", None),
        ("2", "]General", "2", Some(2.0)),
        ("2", "s.00000000000", "2", Some(2.0)),
        ("1e300", "yyyy", "1E+300", None),
    ];
    let mut wrong = Vec::new();
    for (value, code, text, number) in cases {
        let cell = formatted("Value", value, code).unwrap().rows[0].cells[0].clone();
        let text = text.to_owned();
        if cell != (Cell { text, number }) {
            wrong.push((value, code, cell));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn the_short_date_is_unambiguous_in_both_calendars() {
    for (settings, day) in [("", "2023-03-15"), (r#"<workbookPr date1904="1"/>"#, "2027-03-16")] {
        let book = Book {
            styles: r#"<cellXfs><xf numFmtId="14"/></cellXfs>"#,
            settings,
            ..Book::default()
        };
        let table = one_sheet(&column("Day", &["<c><v>45000</v></c>"]), book);
        assert_eq!(texts(&table.unwrap()), [[day]]);
    }
}

#[test]
fn copies_are_the_stored_number_whatever_its_format() {
    let count = |value, code| formatted("Qty", value, code).map(|table| table.rows[0].count);
    assert_eq!(count("3", r#"0"x""#), Ok(3));
    assert_eq!(count("2.9999999999999996", "General"), Ok(3));
    assert!(only(count("2.5", "0")).message.contains("\"2.5\""));
    assert!(only(count("45000", "d-mmm")).message.contains("is a date"));
}

#[test]
fn every_kind_of_stored_value_is_read() {
    let book = Book {
        strings: "<si/><si><r><t>Salt </t></r><r><rPr><b/></rPr><t>&amp; pepper</t></r></si>\
            <si><t>港</t><rPh><t>みなと</t></rPh></si><si><t>a_x000D_&#10;b_x005F_x0041_</t></si>",
        ..Book::default()
    };
    let cells = [
        r#"<c t="s"><v>1</v></c>"#,
        r#"<c t="s"><v>2</v></c>"#,
        r#"<c t="s"><v>3</v></c>"#,
        r#"<c t="b"><v>1</v></c>"#,
        "<c><f>2*4</f><v>8</v></c>",
        r#"<c t="str"><f>A1</f><v>Ferry</v></c>"#,
        r#"<c t="str"><f>""</f><v/></c>"#,
        r#"<c t="d"><v>2031-12-24T00:00:00Z</v></c>"#,
    ];
    let table = one_sheet(&column("Name", &cells), book).unwrap();
    let expected = ["Salt & pepper", "港", "a\nb_x0041_", "TRUE", "8", "Ferry", "2031-12-24"];
    assert_eq!(texts(&table).concat(), expected);
}

#[test]
fn failed_and_uncalculated_formulas_name_their_cells() {
    let cells = [r#"<c t="e"><f>B9</f><v>#REF!</v></c>"#, "<c><f>1+1</f><v/></c>"];
    let problems = one_sheet(&column("Qty", &cells), Book::default()).unwrap_err();
    let messages: Vec<_> = problems.iter().map(|problem| &problem.message).collect();
    let expected = [
        "row 2, cell A2, shows the error \"#REF!\"",
        "row 3, cell A3, has a formula with no stored value",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn the_first_visible_sheet_is_read_unless_one_is_named() {
    let list = |name| column("Name", &[&text(name)]);
    let book = Book {
        sheets: &[
            (r#"name="Old" state="hidden""#, &list("Raft")),
            (r#"name="Ships""#, &list("Ferry")),
            (r#"name="Harbours""#, &list("Quay")),
        ],
        ..Book::default()
    };
    let table = book.read(None).unwrap();
    assert_eq!(table.sheet.as_deref(), Some("Ships"));
    assert_eq!(table.other_sheets, ["Harbours"]);
    assert_eq!(texts(&book.read(Some("harbours")).unwrap()), [["Quay"]]);
    assert_eq!(texts(&book.read(Some("Old")).unwrap()), [["Raft"]]);
    let hint = only(book.read(Some("Harbors"))).hint.unwrap();
    assert!(hint.starts_with("Did you mean \"Harbours\"?"), "{hint}");
}

#[test]
fn an_empty_first_sheet_points_to_the_others() {
    let book =
        Book { sheets: &[(r#"name="Cover""#, ""), (r#"name="Ships""#, "")], ..Book::default() };
    assert!(only(book.read(None)).hint.unwrap().contains("\"Ships\""));
}

#[test]
fn a_cell_in_the_far_corner_is_reported() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    let rows = column("Name", &[&text("Ferry")]) + far;
    let problem = only(one_sheet(&rows, Book::default()));
    assert_eq!((problem.line, problem.column), (Some(1048576), Some(16384)));
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let problem = only(one_sheet(&" ".repeat(65 << 20), Book::default()));
    assert_eq!(problem.code, "limit");
    assert!(problem.message.contains("64 MB"));
}

#[test]
fn a_shared_string_cannot_be_multiplied_past_the_limit() {
    let book =
        Book { strings: &format!("<si><t>{}</t></si>", "a".repeat(1 << 20)), ..Book::default() };
    let rows = column("Name", &[r#"<c t="s"><v>0</v></c>"#; 100]);
    assert_eq!(only(one_sheet(&rows, book)).code, "limit");
}

#[test]
fn damage_is_called_damage() {
    let huge_index = format!(r#"<c t="s"><v>{}</v></c>"#, usize::MAX);
    for cell in ["<c>", "<c><v>x</v></c>", "<c><v>&big;</v></c>", &huge_index] {
        let problem = only(one_sheet(&column("Name", &[cell]), Book::default()));
        assert!(problem.message.contains("damaged"), "{cell}");
    }
    let cut = &Book::default().bytes()[..200];
    let problem = only(read(cut, Format::Xlsx, &Options::default()));
    assert!(problem.message.contains("damaged"));
}

#[test]
fn a_renamed_file_is_called_what_it_is() {
    let mut ods = archive(&[("mimetype".into(), String::new())]);
    ods.extend(b"application/vnd.oasis.opendocument.spreadsheet");
    let xls = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
    let cases: [(&[u8], _, _); 7] = [
        (&ods, Format::Xlsx, ".ods"),
        (&ods, Format::Csv, ".ods"),
        (xls, Format::Xlsx, ".xls"),
        (xls, Format::Csv, ".xls"),
        (&Book::default().bytes(), Format::Csv, "an Excel workbook"),
        (b"Name\nFerry\n", Format::Xlsx, "a text file"),
        (b"\x01\x02\x03\xF0\0\0\x04\x05", Format::Tsv, "binary"),
    ];
    for (bytes, format, what) in cases {
        let message = only(read(bytes, format, &Options::default())).message;
        assert!(message.contains(what), "{message}");
    }
}
