//! The layers of the source, which `docs/architecture.md` describes.

use std::{collections::BTreeMap, fs, path::Path};

/// Each may import only those in the rows before its own.
const LAYERS: &[&[&str]] = &[
    &["model", "schedule"],
    &["nav/storage"],
    &["nav/search"],
    &["nav/grid"],
    &["nav/world"],
    &["nav/rules"],
    &["nav/queries"],
    &["nav/pibt"],
    &["nav"],
    &["board"],
    &["unit", "rules"],
    &["pathfinder", "formats"],
    &["orders"],
    &["planning"],
    &["stepping"],
    &["avoidance", "groups", "presentation"],
    &["movement"],
    &["interaction"],
    &["save"],
    &["plugins"],
    &["lib", "prelude", "manual"],
];

/// The row and the name of the layer that has a module, given as `nav/grid/floor`.
fn layer(module: &str) -> (usize, &'static str) {
    let layers =
        LAYERS.iter().enumerate().flat_map(|(row, it)| it.iter().map(move |&it| (row, it)));
    let mut layers =
        layers.filter(|(_, name)| format!("{module}/").starts_with(&format!("{name}/")));
    layers.next().unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

/// Each module with its code, less its comments and the imports that only its docs need.
fn sources(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let read = |path: &Path| {
        let module = format!("{prefix}{}", path.file_stem().unwrap().display());
        if path.is_dir() {
            return sources(path, &format!("{module}/"));
        } else if path.extension().is_none_or(|it| it != "rs") {
            return Vec::new();
        }
        let text =
            fs::read_to_string(path).unwrap().replace("#[cfg(doc)]\nuse crate::prelude::*;", "");
        vec![(module, text.lines().filter_map(|line| line.split("//").next()).collect())]
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(&entry.unwrap().path())).collect()
}

/// The paths in a tree such as `{a::B, c::{D, E}}`, as `a/B`. It stops where the tree does.
fn paths(tree: &str) -> Vec<String> {
    let (mut found, mut outer, mut path) = (Vec::new(), Vec::new(), String::new());
    for symbol in tree.replace("::", "/").chars().chain([';']) {
        match symbol {
            '{' if path.is_empty() || path.ends_with('/') => outer.push(path.clone()),
            _ if symbol.is_alphanumeric() || "_/*".contains(symbol) => path.push(symbol),
            ' ' if !outer.is_empty() => {}
            _ => {
                found.extend((outer.last() != Some(&path) && !path.is_empty()).then_some(path));
                outer.pop_if(|_| symbol == '}');
                let Some(prefix) = outer.last() else { break };
                path = prefix.clone();
            }
        }
    }
    found
}

fn upward_imports(module: &str, code: &str) -> Vec<String> {
    let (row, name) = layer(module);
    let goes_up = |path: &String| layer(path).0 >= row && layer(path).1 != name;
    code.split("crate::").skip(1).flat_map(paths).filter(goes_up).collect()
}

fn all_sources() -> Vec<(String, String)> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "")
}

#[test]
fn imports_point_one_way() {
    for (module, code) in all_sources().into_iter().filter(|it| layer(&it.0).0 < LAYERS.len() - 1) {
        assert_eq!(upward_imports(&module, &code), [""; 0], "in `{module}`");
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let siblings = |(module, code): (String, String)| {
        let folder = module.rsplit_once('/').map_or("", |it| it.0);
        let file = |path: String| format!("{folder}/{}", path.split('/').next().unwrap());
        (module.clone(), Vec::from_iter(code.split("super::").skip(1).flat_map(paths).map(file)))
    };
    let mut left: BTreeMap<_, _> = all_sources().into_iter().map(siblings).collect();
    while let Some(leaf) = left.iter().find(|it| it.1.iter().all(|file| !left.contains_key(file))) {
        left.remove(&leaf.0.clone());
    }
    assert_eq!(left, BTreeMap::new());
}

#[test]
fn the_check_finds_an_import_that_points_up_or_across() {
    let code = "use crate::{model::Cost, nav::{grid::Floor, search::Cell}, groups::Groups}; crate::plugins::x()";
    assert_eq!(upward_imports("avoidance/meet", code), ["groups/Groups", "plugins/x"]);
    assert_eq!(upward_imports("nav/search/wave", code).len(), 3);
}

#[test]
fn nav_reads_nothing_of_the_ecs() {
    let ecs =
        ["World", "DeferredWorld", "EntityRef", "Query", "QueryData", "Res", "SystemParam", "App"];
    for (module, code) in all_sources()
        .into_iter()
        .filter(|it| it.0.starts_with("nav/") || it.0.starts_with("model/"))
    {
        let mut words = code.split(|symbol: char| !symbol.is_alphanumeric());
        assert_eq!(words.find(|word| ecs.contains(word)), None, "in `{module}`");
    }
}
