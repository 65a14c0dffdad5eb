//! Thin walls, doors and stairs over two floors, as in X-COM.

mod common;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

const DOOR: Crossing = Crossing::ClosedDoor(Cost::new(2));

fn main() {
    common::app("Two floors, joined by the stairs. An orange door costs 2 to open, and a red one is locked.")
        .add_systems(Startup, setup)
        .add_systems(Update, draw_edges)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let plan: TextMap = "........\n".repeat(8).parse()?;
    let [ground, upstairs] = [-300.0, 300.0].map(|x| {
        let (map, _) = common::spawn_map(
            &mut commands,
            &assets,
            &plan,
            TilemapType::Square,
            Vec2::splat(common::CELL),
        );
        commands.entity(map).insert((Transform::from_xyz(x, 0.0, 0.0), Diagonals::default()));
        map
    });
    for (floor, gaps) in
        [(ground, [(1, DOOR), (6, Crossing::LockedDoor)]), (upstairs, [(2, DOOR), (5, DOOR)])]
    {
        for along in 0..8 {
            let crossing =
                gaps.iter().find(|gap| gap.0 == along).map_or(Crossing::Wall, |gap| gap.1);
            commands
                .spawn((Edge::on(floor, TilePos::new(3, along), TilePos::new(4, along)), crossing));
        }
        for along in 4..7 {
            commands.spawn((
                Edge::on(floor, TilePos::new(along, 3), TilePos::new(along, 4)),
                Crossing::Wall,
            ));
        }
    }
    let [from, to] = [ground, upstairs].map(|floor| Place::new(floor, TilePos::new(6, 6)));
    commands.spawn((Edge { from, to }, Crossing::Portal(Cost::new(2))));
    commands.spawn((
        common::soldier(&assets, Side(0)),
        UnitOf(ground),
        OnTile::new(1, 5),
        Selected,
    ));
    Ok(())
}

/// A bar across each edge, and a flight of steps at each end of a portal.
fn draw_edges(
    edges: Query<(Entity, &Edge, &Crossing), Changed<Crossing>>,
    map: BoardGeometry,
    mut commands: Commands,
) {
    for (entity, edge, crossing) in &edges {
        let [from, to] =
            [edge.from, edge.to].map(|place| map.center(place).unwrap_or_default().xy());
        let bar = |color, at: Vec2, size| {
            (Sprite::from_color(color, size), Transform::from_translation(at.extend(0.4)))
        };
        let across = (to - from).perp().abs() + 8.0;
        let bars = match crossing {
            Crossing::Portal(_) => [from, to]
                .into_iter()
                .flat_map(|at| {
                    [0.0, 1.0, 2.0].map(|step| {
                        bar(
                            Color::srgb(0.45, 0.35, 0.6),
                            at + vec2(step * 8.0, step * 15.0 - 15.0),
                            vec2(48.0 - step * 16.0, 13.0),
                        )
                    })
                })
                .collect(),
            Crossing::ClosedDoor(_) => {
                vec![bar(Color::srgb(0.95, 0.55, 0.1), from.midpoint(to), across)]
            }
            Crossing::LockedDoor => {
                vec![bar(Color::srgb(0.7, 0.1, 0.15), from.midpoint(to), across)]
            }
            Crossing::OpenDoor => Vec::new(),
            _ => vec![bar(Color::srgb(0.2, 0.19, 0.3), from.midpoint(to), across)],
        };
        commands.entity(entity).despawn_children().insert((
            Transform::default(),
            Visibility::default(),
            Children::spawn(bars),
        ));
    }
}
