//! What each kind of ground costs the selected unit.

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    battlefield::{DOOR_COST, TILE},
    hud::{FAINT, INK, label},
};

/// In the order of the rows of `terrain.png`.
const GROUNDS: [&str; 10] =
    ["Grass", "Road", "Forest", "Hills", "Swamp", "Water", "Wall", "Bridge", "Floor", "Mountain"];
/// Each row has this many pictures.
const VARIANTS: u32 = 16;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, show_costs);
}

#[derive(Component)]
struct Title;

#[derive(Component)]
struct CostOf(&'static str);

pub fn spawn(panel: &mut ChildSpawnerCommands, assets: &AssetServer) {
    let atlas = |file, columns, rows, index| {
        let layout = assets.add(TextureAtlasLayout::from_grid(
            UVec2::splat(TILE),
            columns,
            rows,
            None,
            None,
        ));
        ImageNode::from_atlas_image(assets.load(file), TextureAtlas { layout, index })
    };
    panel.spawn((Title, label("", 20.0, INK)));
    for (index, ground) in GROUNDS.into_iter().enumerate() {
        let picture =
            atlas("terrain.png", VARIANTS, GROUNDS.len() as u32, index * VARIANTS as usize + 10);
        let cost = (CostOf(ground), label("", 18.0, INK));
        panel.spawn(row(picture, ground, cost));
    }
    panel.spawn(row(
        atlas("door.png", 2, 1, 0),
        "Shut door",
        label(format!("+{DOOR_COST}"), 18.0, INK),
    ));
}

fn row(picture: ImageNode, name: &'static str, cost: impl Bundle) -> impl Bundle {
    (
        Node { column_gap: px(12), align_items: AlignItems::Center, ..default() },
        children![
            (picture, Node { width: px(32), ..default() }),
            (label(name, 18.0, INK), Node { flex_grow: 1.0, ..default() }),
            cost,
        ],
    )
}

fn show_costs(
    selected: Option<Single<&ClassName, With<Selected>>>,
    (file, files): (Single<&BoardRules>, Res<Assets<MovementRules>>),
    mut title: Single<&mut Text, With<Title>>,
    mut costs: Query<(&CostOf, &mut Text, &mut TextColor), Without<Title>>,
) {
    let Some(rules) = files.get(&file.0) else {
        return;
    };
    let name = selected.map_or("Soldier", |class| &class.into_inner().0);
    title.set_if_neq(Text(format!("{name}'s costs")));
    for (CostOf(ground), mut text, mut color) in &mut costs {
        let cost = rules.class(name).and_then(|class| class.cost(rules.terrain(ground)?));
        let (cost, ink) = cost.map_or(("no".into(), FAINT), |cost| (cost.to_string(), INK));
        text.set_if_neq(Text(cost));
        color.set_if_neq(TextColor(ink));
    }
}
