//! A hex map from Tiled. Its tiles' classes name their terrain, and its objects become units.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_tactical_movement::prelude::*;

const HELP: &str = "Edit assets/island.tmx or assets/skirmish.rules.ron while this runs.";
/// In the order of the rows of `units.png`.
const CLASSES: [&str; 3] = ["Soldier", "Rider", "Eagle"];

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TiledPlugin::default()))
        .add_plugins(TacticalMovementPlugins::default())
        .insert_resource(ClearColor(Color::srgb_u8(24, 20, 37)))
        .add_systems(Startup, setup)
        .add_observer(dress)
        // There are no turns here: a unit has its points back after each move.
        .add_observer(|ended: On<MoveEnded>, mut commands: Commands| {
            commands.trigger(Refill { entity: ended.entity })
        })
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(vec3(1.0 / 3.0, 1.0 / 3.0, 1.0))));
    commands.spawn((Text::new(HELP), Node { margin: px(12).into(), ..default() }));
    commands.spawn((
        TiledMap(assets.load("island.tmx")),
        TiledBoard::default().with_units("Units"),
        BoardRules(assets.load("skirmish.rules.ron")),
        TilemapAnchor::Center,
    ));
}

fn dress(
    placed: On<UnitPlaced<tiled::ObjectData>>,
    mut commands: Commands,
    assets: Res<AssetServer>,
) {
    let class = &placed.object.user_type;
    let top = 16.0 * CLASSES.iter().position(|name| name == class).unwrap_or(0) as f32;
    let rect = Some(Rect::new(0.0, top, 16.0, top + 16.0));
    let sprite = Sprite { rect, ..Sprite::from_image(assets.load("units.png")) };
    let mut unit = commands.entity(placed.entity);
    unit.insert((sprite, ClassName::new(class.clone()), Selectable));
    if let Some(tiled::PropertyValue::IntValue(points)) = placed.object.properties.get("points") {
        unit.insert((MovementPoints::new(points.unsigned_abs()), OneTurnOrders));
    }
}
