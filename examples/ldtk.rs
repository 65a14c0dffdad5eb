//! Two LDtk levels as one board. IntGrid values name the terrain, and entities become units.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_tactical_movement::prelude::*;

const HELP: &str = "The meadow and the keep are two levels of assets/keep.ldtk.";
/// In the order of the rows of `units.png`.
const CLASSES: [&str; 3] = ["Soldier", "Rider", "Eagle"];

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), LdtkPlugin))
        .add_plugins(TacticalMovementPlugins::default())
        .insert_resource(ClearColor(Color::srgb_u8(24, 20, 37)))
        .insert_resource(LevelSelection::index(0))
        .insert_resource(LdtkSettings {
            level_spawn_behavior: LevelSpawnBehavior::UseWorldTranslation {
                load_level_neighbors: true,
            },
            ..default()
        })
        .add_systems(Startup, setup)
        .add_observer(dress)
        // There are no turns here: a unit has its points back after each move.
        .add_observer(|ended: On<MoveEnded>, mut commands: Commands| {
            commands.trigger(Refill { entity: ended.entity })
        })
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((
        Camera2d,
        Transform::from_xyz(168.0, -88.0, 0.0).with_scale(vec3(1.0 / 3.0, 1.0 / 3.0, 1.0)),
    ));
    commands.spawn((Text::new(HELP), Node { margin: px(12).into(), ..default() }));
    commands.spawn((
        LdtkWorldBundle { ldtk_handle: assets.load("keep.ldtk").into(), ..default() },
        LdtkBoard::default().with_units("Units"),
        BoardRules(assets.load("skirmish.rules.ron")),
    ));
}

fn dress(
    placed: On<UnitPlaced<EntityInstance>>,
    mut commands: Commands,
    assets: Res<AssetServer>,
) -> Result {
    let class = &placed.object.identifier;
    let top = 16.0 * CLASSES.iter().position(|name| name == class).unwrap_or(0) as f32;
    let rect = Some(Rect::new(0.0, top, 16.0, top + 16.0));
    let sprite = Sprite { rect, ..Sprite::from_image(assets.load("units.png")) };
    let points = placed.object.get_int_field("points")?.unsigned_abs();
    commands.entity(placed.entity).insert((
        sprite,
        ClassName::new(class.clone()),
        MovementPoints::new(points),
        OneTurnOrders,
        Selectable,
    ));
    Ok(())
}
