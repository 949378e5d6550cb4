//! A workbook's table of contents: its sheets, and where its other parts are.

use std::collections::HashMap;

use super::super::problem::{choices, quoted};
use super::super::{Problem, limits, words};
use super::damaged;
use super::package::Package;
use super::xml::{self, Step};

pub struct Workbook {
    /// The sheets of cells, in the order of their tabs. Chart sheets are left out.
    pub sheets: Vec<Sheet>,
    pub strings: Option<String>,
    pub styles: Option<String>,
    pub counts_from_1904: bool,
}

pub struct Sheet {
    pub name: String,
    pub path: String,
    pub is_visible: bool,
}

impl Workbook {
    pub fn read(package: &mut Package) -> Result<Workbook, Problem> {
        let path = path_of(&links(package, "")?, "officeDocument");
        let path = path.unwrap_or_else(|| "xl/workbook.xml".into());
        if !package.has(&path) || !path.ends_with(".xml") || path.starts_with("word/") {
            return Err(package.not_a_workbook());
        }
        let mut links = links(package, &path)?;
        let mut workbook = Workbook {
            sheets: Vec::new(),
            strings: path_of(&links, "sharedStrings"),
            styles: path_of(&links, "styles"),
            counts_from_1904: false,
        };
        xml::walk(&package.part(&path)?, |step| {
            match step {
                Step::Open("workbookPr", tag) => {
                    let [flag] = tag.get(["date1904"]);
                    workbook.counts_from_1904 |= matches!(flag.as_deref(), Some("1" | "true"));
                }
                Step::Open("sheet", tag) => {
                    let [name, id, state] = tag.get(["name", "id", "state"]);
                    let link = id.and_then(|id| links.remove(&*id));
                    let (Some(name), Some(link)) = (name, link) else {
                        return Err(damaged("one of its sheets is missing"));
                    };
                    if link.kind == "worksheet" {
                        workbook.sheets.push(Sheet {
                            name: name.chars().take(limits::NAME_BYTES).collect(),
                            path: link.path,
                            is_visible: state.is_none_or(|state| state == "visible"),
                        });
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(workbook)
    }

    /// The sheet of this name, in any case, or else the first visible one.
    pub fn sheet(&self, name: Option<&str>) -> Result<&Sheet, Problem> {
        let sheets = || self.sheets.iter();
        let Some(name) = name else {
            let first = sheets().find(|sheet| sheet.is_visible).or(sheets().next());
            return first.ok_or_else(|| Problem::new("the workbook has no sheet of cells"));
        };
        let key = words::field_name(name);
        (sheets().find(|sheet| sheet.name == name))
            .or_else(|| sheets().find(|sheet| words::field_name(&sheet.name) == key))
            .ok_or_else(|| {
                let names: Vec<&str> = sheets().map(|sheet| &*sheet.name).collect();
                Problem::new(format!("the workbook has no sheet {}", quoted(name)))
                    .hint(choices(name, "sheets", &names))
            })
    }
}

/// A relationship from one part to another.
struct Link {
    /// The last word of its type, such as `worksheet`.
    kind: String,
    path: String,
}

fn path_of(links: &HashMap<String, Link>, kind: &str) -> Option<String> {
    let of_kind = links.values().filter(|link| link.kind == kind);
    of_kind.map(|link| &link.path).min().cloned()
}

/// The links of the part at `path`, by their ids. The empty path is the package itself.
fn links(package: &mut Package, path: &str) -> Result<HashMap<String, Link>, Problem> {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let list = resolve(folder, &format!("_rels/{file}.rels"));
    let mut links = HashMap::new();
    let mut seen = 0;
    xml::walk(&package.optional(Some(&list))?, |step| {
        if let Step::Open("Relationship", tag) = step
            && let [Some(id), Some(kind), Some(target)] = tag.get(["Id", "Type", "Target"])
            && target.len() <= limits::NAME_BYTES
        {
            seen += 1;
            if seen > limits::PARTS {
                return Err(limits::too_intricate("20,000 parts"));
            }
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let path = resolve(folder, &target);
            links.insert(id.into_owned(), Link { kind, path });
        }
        Ok(())
    })?;
    Ok(links)
}

/// The name in the archive of `target`, as seen from `folder`.
fn resolve(folder: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in folder.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
