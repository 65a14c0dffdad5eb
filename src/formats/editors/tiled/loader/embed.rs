//! Copies a map's tilesets and templates into it, since the loader reads each file only once.

use std::path::Path;

use bevy::platform::collections::HashMap;

use super::{
    files::{Files, reference},
    xml::{Element, edited},
};
use crate::formats::{FileFault, FileLimit};

/// The map at `path`, with no need of its other files.
pub fn embed(map: &Element, path: &Path, files: &Files) -> Result<Vec<u8>, FileFault> {
    let roots = files.iter().map(|(path, file)| Ok((path, Element::parse(file)?)));
    let roots = roots.collect::<Result<HashMap<_, _>, FileFault>>()?;
    let first_gid_of = |tileset: &Path| {
        let mut tilesets = map.children_named("tileset");
        tilesets.find(|it| reference(it, path).as_deref() == Some(tileset))?.number("firstgid")
    };
    let (mut edits, mut length) = (Vec::new(), 0);
    for element in map.descendants() {
        let Some(file) = reference(element, path) else { continue };
        let Some(root) = roots.get(&file) else { continue };
        let copy = match element.name() {
            "tileset" => tileset(element, root),
            _ => object(element, root, |it| first_gid_of(&reference(it, &file)?)),
        };
        length += copy.as_ref().map_or(0, Vec::len);
        FileLimit::Bytes.check(length)?;
        edits.extend(copy.map(|copy| (element.outer.clone(), copy)));
    }
    Ok(edited(map, edits))
}

fn tileset(reference: &Element, tileset: &Element) -> Option<Vec<u8>> {
    let source = reference.get("source")?;
    let mut edits = vec![tileset.setting("firstgid", &reference.get("firstgid")?)];
    for element in tileset.descendants() {
        let key = if element.name() == "image" { "source" } else { "template" };
        if let Some(relative) = element.get(key) {
            let from_map = Path::new(&*source).with_file_name(&*relative);
            edits.push(element.setting(key, from_map.to_str()?));
        }
    }
    Some(edited(tileset, edits))
}

/// Tiled adds a template's tileset to each map that uses it. Where it has not, there is no copy.
fn object(
    instance: &Element,
    template: &Element,
    first_gid_in_map: impl Fn(&Element) -> Option<u32>,
) -> Option<Vec<u8>> {
    let defaults = template.children_named("object").next()?;
    let mut attributes: HashMap<_, _> = defaults.attributes().collect();
    if let Some(gid) = defaults.number::<u32>("gid") {
        let tileset = template.children_named("tileset").next()?;
        let gid = gid
            .checked_sub(tileset.number("firstgid")?)?
            .checked_add(first_gid_in_map(tileset)?)?;
        attributes.insert("gid", gid.to_string().into());
    }
    attributes.extend(instance.attributes());
    attributes.remove("template");

    // The loader takes the last shape, and the last property of each name.
    let parts = || defaults.children.iter().chain(&instance.children);
    let properties = parts().filter(|it| it.name() == "properties").flat_map(|it| &it.children);
    let shapes = parts().filter(|it| it.name() != "properties");
    let mut copy = [b"<", &*Element::tag("object", attributes), b"><properties>"].concat();
    copy.extend(properties.flat_map(Element::bytes));
    copy.extend(b"</properties>");
    copy.extend(shapes.flat_map(Element::bytes));
    copy.extend(b"</object>");
    Some(copy)
}
