//! Finds the robots.txt of a project.

use std::path::Path;

use crate::problem::{Problem, Result};

/// Where frameworks keep the file; build outputs come last.
const FOLDERS: [&str; 24] = [
    "public/",
    "static/",
    "",
    "app/",
    "src/app/",
    "src/",
    "src/public/",
    "src/static/",
    "wwwroot/",
    "web/",
    "www/",
    "htdocs/",
    "public_html/",
    "docs/",
    "site/",
    "source/",
    "priv/static/",
    "src/main/resources/static/",
    "dist/",
    "build/",
    "out/",
    "_site/",
    ".output/public/",
    "dist/client/",
];

/// Code that makes the file when the site is built or asked.
const GENERATORS: [&str; 8] = [
    "app/robots.ts",
    "app/robots.js",
    "src/app/robots.ts",
    "src/app/robots.js",
    "src/pages/robots.txt.ts",
    "src/routes/robots.txt",
    "layouts/robots.txt",
    "templates/robots.txt",
];

/// The likeliest first. Never empty.
pub fn find_robots() -> Result<Vec<String>> {
    let found: Vec<String> =
        FOLDERS.iter().map(|folder| format!("{folder}robots.txt")).filter(|path| Path::new(path).is_file()).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let mut problem = Problem::error("missing-file", "there is no robots.txt in the usual places")
        .help("give its path or the site's URL: `robotgate init SOURCE`");
    let generator = GENERATORS.iter().find(|path| Path::new(path).exists());
    problem
        .notes
        .extend(generator.map(|path| format!("`{path}` makes it, so build the site first and give the built file")));
    Err(problem)
}
